//! Recognising JSON and XML, and which of their members are the puzzles.

use super::{Finding, Place, ReadRequest, columns};
use crate::document;
use sudex_corpus::Format;
use sudex_corpus::error::Refusal;
use sudex_corpus::input::Input;
use sudex_corpus::limits::PREFIX_BYTES;
use sudex_corpus::names::{self, Role};
use sudex_corpus::notation::{Confidence, Probe};
use sudex_corpus::syntax::json::{self, Flaw, Json};
use sudex_corpus::syntax::{Columns, Field, Kind, Syntax, xml};
use sudex_corpus::text::is_comment;
use sudex_corpus::window::Edge;

/// Keeps the first of the most confident findings, and says whether it is good enough.
fn keep_best(best: &mut Option<Finding>, found: Option<Finding>) -> bool {
    let confidence = |finding: &Option<Finding>| finding.as_ref().map(|finding| finding.confidence);
    if confidence(&found) > confidence(best) {
        *best = found;
    }
    confidence(best) > Some(Confidence::Weak)
}

/// Whether a JSON document with records in it starts on the line at `offset`.
pub(super) fn is_json(
    input: &mut Input,
    offset: usize,
    request: &ReadRequest,
) -> Result<bool, Refusal> {
    let window = input.window(offset);
    let (line, len) = window.line().unwrap_or((window.text, window.text.len()));
    let value = line.trim_ascii_start().to_vec();
    let start = offset + line.len() - value.len();
    let mut next = offset + len;
    let is_ended = len > line.len();
    let is_json = matches!(
        (value.first(), value.get(1..).unwrap_or_default().trim_ascii_start()),
        (Some(b'{' | b'['), [] | [b'"' | b'\'', ..])
            | (Some(b'['), [b'[' | b'{' | b'0'..=b'9' | b'-' | b'n', ..])
    );
    if !is_json || !request.allows(&[Format::Json]) {
        return Ok(false);
    }
    let mut next_line_starts =
        |start: u8| input.has_more(&mut next) && input.window(next).text[0] == start;
    match json::value_len(&value) {
        Ok(len) if json::filler_len(&value[len..]) == value.len() - len => {
            return Ok(document::starts_on_line(&value[..len], &request.options, || {
                next_line_starts(value[0])
            }));
        }
        // A board with other text after it is a line of a line file.
        Ok(len)
            if value[0] == b'[' && json::field(&value[..len]).probe(&request.options).is_some() =>
        {
            return Ok(false);
        }
        // An object that is cut short, with another below it, is a damaged line.
        Err(_) if value[0] == b'{' && is_ended && next_line_starts(b'{') => return Ok(false),
        _ => {}
    }
    let len = input.wait_for(start, |window| match json::value_len(window.text) {
        Err(Flaw::Unfinished) if window.edge == Edge::Open => None,
        len => Some(len),
    });
    let text = input.window(start).text;
    let (value, is_whole) = match len {
        Some(Ok(len)) => (&text[..len], true),
        Some(Err(Flaw::Unfinished)) | None => (text, false),
        Some(Err(Flaw::TooDeep)) => return Err(Flaw::TooDeep.into()),
        // How much has arrived past the flaw depends on timing, so none of it may count.
        Some(Err(Flaw::Malformed(at))) => (&text[..at], false),
    };
    Ok(document::holds_records(value, is_whole, &request.options))
}

/// What the first records that a [`Document`](document::Document) gives say of their file.
pub(super) fn find_json(
    input: &mut Input,
    request: &ReadRequest,
) -> Result<Option<Finding>, Refusal> {
    let mut place = Place::START;
    let mut best = None;
    while place.offset < PREFIX_BYTES
        && let Some((line, len)) = input.line(place.offset)
    {
        let (number, value) = json::numbered(line);
        let found = match value {
            _ if is_comment(value) => None,
            [b'{', ..] => {
                of_object(value, request, Format::Json, Syntax::Json).map_err(|it| it.at(number))?
            }
            _ => json::field(value).probe(&request.options).map(|probe| {
                let columns = Columns { has_prose: probe.is_within_text, ..Columns::puzzle_only() };
                let confidence = probe.confidence(&request.options);
                Finding::new(
                    Format::Json,
                    Syntax::Json(Json::default()),
                    columns,
                    probe,
                    confidence,
                )
            }),
        };
        if keep_best(&mut best, found.map(|found| found.at(Place { line: number, ..place }, len))) {
            break;
        }
        place.offset += len;
    }
    Ok(best)
}

/// What the first games say of an XML file that starts on the line at `place`.
pub(super) fn find_xml(
    input: &mut Input,
    mut place: Place,
    request: &ReadRequest,
) -> Result<Option<Finding>, Refusal> {
    let mut framer = xml::Framer::default();
    let mut best = None;
    let window = input.window(place.offset);
    let line = window.line().map_or(window.text, |(line, _)| line);
    if !line.trim_ascii_start().starts_with(b"<") || !request.allows(&[Format::Xml]) {
        return Ok(None);
    }
    while place.offset < PREFIX_BYTES
        && let Some(piece) = input.wait_for(place.offset, |window| framer.piece(window))
    {
        let text = &input.window(place.offset).text[..piece.len];
        if piece.kind == Kind::Record
            && let Ok(members) = xml::attributes(text)
            && let found = columns::of_members(&members, request, Format::Xml, |_| Syntax::Xml)?
            && keep_best(&mut best, found.map(|found| found.at(place, piece.len)))
        {
            break;
        }
        place = place.after(text);
    }
    Ok(best)
}

/// What a line says of its file, if it is a JSON object that is a record.
pub(super) fn find_json_line(
    line: &[u8],
    request: &ReadRequest,
) -> Result<Option<Finding>, Refusal> {
    let is_object = line.trim_ascii_start().starts_with(b"{");
    if is_object && request.allows(&[Format::Json, Format::Jsonl]) {
        of_object(line.trim_ascii(), request, Format::Jsonl, Syntax::JsonLines)
    } else {
        Ok(None)
    }
}

/// Inner objects are taken apart if they have a better puzzle than the record's own members do, or
/// its only solution.
fn of_object(
    object: &[u8],
    request: &ReadRequest,
    format: Format,
    syntax: fn(Json) -> Syntax,
) -> Result<Option<Finding>, Refusal> {
    let members = |is_nested| Json { is_nested, ..Json::default() }.members(object);
    let (Ok(own), Ok(all)) = (members(false), members(true)) else { return Ok(None) };
    let worth = |members: &[(_, Field)]| {
        let grids: Vec<(&std::borrow::Cow<str>, Probe)> = members
            .iter()
            .filter_map(|(name, field)| Some((name, field.probe(&request.options)?)))
            .collect();
        let puzzles = grids.iter().filter(|(_, probe)| probe.is_open());
        let is_solution =
            |name: &str| matches!(Role::of(name), Role::Solution(_)) || names::is_label(name);
        let has_solution = grids.iter().any(|(name, probe)| !probe.is_open() && is_solution(name));
        let answers = if request.wants_answers { grids.len() } else { 0 };
        (puzzles.map(|(_, probe)| !probe.is_within_text).max(), has_solution, answers)
    };
    let is_named_inside = request
        .names
        .iter()
        .any(|name| all.iter().any(|it| it.0 == *name) && !own.iter().any(|it| it.0 == *name));
    let is_nested = is_named_inside || worth(&all) > worth(&own);
    columns::of_members(if is_nested { &all } else { &own }, request, format, |key| {
        syntax(Json { key: Some(key.into()), is_nested, ..Json::default() })
    })
}

/// The place of the first record of JSON, if that only describes the file: it is an object without
/// a grid, most of whose names the records do not have.
pub(super) fn metadata(prefix: &[u8], finding: &Finding, request: &ReadRequest) -> Option<usize> {
    let (Syntax::Json(json) | Syntax::JsonLines(json)) = &finding.syntax else { return None };
    let lines = prefix.split(|&byte| byte == b'\n');
    let values = lines
        .map(|line| if finding.format == Format::Json { json::numbered(line).1 } else { line });
    let (index, first) = values
        .enumerate()
        .find(|(_, value)| !is_comment(value) && !value.trim_ascii().is_empty())?;
    let members =
        json.members(first).ok().filter(|_| first.trim_ascii_start().starts_with(b"{"))?;
    let shared =
        members.iter().filter(|(name, _)| finding.columns.names.iter().any(|it| it == name));
    let is_record = |(name, field): &(std::borrow::Cow<str>, Field)| {
        Some(&**name) == json.key.as_deref()
            || ["id", "error"].contains(&&**name)
            || field.probe(&request.options).is_some()
    };
    (2 * shared.count() < members.len() && !members.iter().any(is_record)).then_some(index)
}
