//! Recognising JSON and XML, and where their puzzles are.

use super::names::Role;
use super::probe::{Confidence, Probe};
use super::{Finding, Goal, columns};
use crate::Format;
use crate::error::Refusal;
use crate::layout::Columns;
use crate::limits::{JSON_DEPTH, PREFIX_BYTES};
use crate::read::Input;
use crate::syntax::document::is_numbered;
use crate::syntax::json::{self, Flaw, Json};
use crate::syntax::{Edge, Kind, Syntax, xml};
use crate::text::decode;

/// Keeps the first of the most confident findings, and says whether it is good enough.
fn keep_best(best: &mut Option<Finding>, found: Option<Finding>) -> bool {
    let confidence = |finding: &Option<Finding>| finding.as_ref().map(|finding| finding.confidence);
    if confidence(&found) > confidence(best) {
        *best = found;
    }
    confidence(best) > Some(Confidence::Weak)
}

/// What a document that starts on the line at `offset` says of its file.
pub(super) fn find(
    input: &mut Input,
    offset: usize,
    goal: &Goal,
) -> Result<Option<Finding>, Refusal> {
    let window = input.window(offset);
    let (line, len) = window.line().unwrap_or((window.text, window.text.len()));
    let value = line.trim_ascii_start();
    let (start, mut next) = (offset + line.len() - value.len(), offset + len);
    let is_json = match (value.first(), value.get(1..).unwrap_or_default().trim_ascii_start()) {
        (Some(b'<'), _) if goal.allows(&[Format::Xml]) => return find_xml(input, start, goal),
        (Some(b'{' | b'['), [] | [b'"' | b'\'', ..]) => true,
        (Some(b'['), [b'[' | b'{' | b'0'..=b'9' | b'-' | b'n', ..]) => true,
        _ => false,
    };
    if !is_json || !goal.allows(&[Format::Json]) {
        return Ok(None);
    }
    let is_for_json_lines = match json::value_len(value) {
        Ok(len) => Probe::puzzle(&decode(&value[..len]), &goal.options).is_some(),
        // An object that is cut short, with another below it, is a damaged line.
        Err(_) if value.starts_with(b"{") && len > line.len() => {
            input.has_more(&mut next) && input.window(next).text.starts_with(b"{")
        }
        Err(_) => false,
    };
    if is_for_json_lines { Ok(None) } else { find_json(input, start, goal) }
}

/// What the first games say of an XML file.
fn find_xml(input: &mut Input, mut offset: usize, goal: &Goal) -> Result<Option<Finding>, Refusal> {
    let (mut framer, mut best) = (xml::Framer::default(), None);
    while offset < PREFIX_BYTES
        && let Some(piece) = input.wait_for(offset, |window| framer.piece(window))
    {
        let text = &input.window(offset).text[..piece.len];
        offset += piece.len;
        if piece.kind == Kind::Record
            && let Ok(members) = xml::attributes(text)
            && keep_best(
                &mut best,
                columns::of_members(&members, goal, Format::Xml, |_| Syntax::Xml)?,
            )
        {
            break;
        }
    }
    Ok(best)
}

/// What a line says of its file, if it is a JSON object that is a record.
pub(super) fn find_json_line(line: &[u8], goal: &Goal) -> Result<Option<Finding>, Refusal> {
    let is_object = line.trim_ascii_start().starts_with(b"{");
    if is_object && goal.allows(&[Format::Json, Format::Jsonl]) {
        of_object(line.trim_ascii(), goal, Format::Jsonl, Syntax::JsonLines)
    } else {
        Ok(None)
    }
}

/// What the array or object at `offset` says of its file, if it holds a puzzle.
fn find_json(input: &mut Input, offset: usize, goal: &Goal) -> Result<Option<Finding>, Refusal> {
    let len = input.wait_for(offset, |window| match json::value_len(window.text) {
        Err(Flaw::Unfinished) if window.edge == Edge::Open => None,
        len => Some(len),
    });
    let text = input.window(offset).text;
    let (value, is_whole) = match len {
        Some(Ok(len)) => (&text[..len], true),
        Some(Err(Flaw::Unfinished)) => (text, false),
        Some(Err(Flaw::TooDeep)) => return Err(Refusal::new(Flaw::TooDeep)),
        // How much has arrived past the flaw depends on timing, so none of it may count.
        Some(Err(Flaw::Malformed(at))) => (&text[..at], false),
        None => return Ok(None),
    };
    let mut best = None;
    search(value, is_whole, 0, goal, &mut best)?;
    Ok(best)
}

/// Looks for a record from the outside in, and says whether a good one has been found.
fn search(
    value: &[u8],
    is_whole: bool,
    depth: usize,
    goal: &Goal,
    best: &mut Option<Finding>,
) -> Result<bool, Refusal> {
    let found = match value {
        _ if !is_whole => None,
        [b'{', ..] if is_numbered(value) => None,
        [b'{', ..] => of_object(value, goal, Format::Json, Syntax::Json)?,
        _ => Probe::puzzle(&json::field(value).text, &goal.options).map(|probe| Finding {
            format: Format::Json,
            syntax: Syntax::Json(Json::default()),
            columns: Columns::puzzle_only(),
            confidence: probe.confidence(&goal.options),
            probe,
        }),
    };
    if found.is_some() || depth == JSON_DEPTH {
        return Ok(keep_best(best, found));
    }
    for child in json::children(value) {
        let is_wanted = goal.wants_answers || !matches!(Role::of(&child.key), Role::Solution(_));
        if is_wanted && search(child.value, child.is_whole, depth + 1, goal, best)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// An object is a record if a member is a grid, or a member of just one inner object is; but not
/// if it has a list of puzzles.
fn of_object(
    object: &[u8],
    goal: &Goal,
    format: Format,
    syntax: fn(Json) -> Syntax,
) -> Result<Option<Finding>, Refusal> {
    let is_open = |text: &str| Probe::puzzle(text, &goal.options).is_some_and(|p| p.seen.is_open());
    let has_puzzle = |value: &[u8]| {
        let members = Json { key: None, is_nested: true }.members(value).unwrap_or_default();
        members.iter().any(|(_, field)| is_open(&field.text))
    };
    let (inner, own): (Vec<_>, Vec<_>) =
        json::children(object).partition(|child| child.value.starts_with(b"{"));
    let is_list = |child: &json::Child| {
        let mut puzzles =
            json::children(child.value).filter(|child| is_open(&json::field(child.value).text));
        matches!(Role::of(&child.key), Role::Puzzle(_))
            && !is_open(&json::field(child.value).text)
            && puzzles.next().is_some()
    };
    if own.iter().any(is_list) {
        return Ok(None);
    }
    let inner: Vec<_> = inner.iter().filter(|child| has_puzzle(child.value)).take(2).collect();
    let is_nested = matches!(inner[..], [only] if !is_numbered(only.value))
        && !own.iter().any(|child| is_open(&json::field(child.value).text));

    let Ok(members) = (Json { key: None, is_nested }).members(object) else { return Ok(None) };
    columns::of_members(&members, goal, format, |key| {
        syntax(Json { key: Some(key.into()), is_nested })
    })
}
