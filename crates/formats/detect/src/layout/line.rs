//! Recognising a line that holds a whole puzzle.

use serde::de::IgnoredAny;

use super::{Finding, ReadRequest};
use sudex_corpus::names;
use sudex_corpus::notation::{Confidence, Notation, Probe};
use sudex_corpus::rules::Rules;
use sudex_corpus::syntax::{Columns, Json, Lines, Syntax, json, lines};
use sudex_corpus::{Column, Format, ReadOptions};

/// What a line says of its file, if a puzzle stands on it.
pub(super) fn find(
    line: &[u8],
    is_first: bool,
    has_index: bool,
    request: &ReadRequest,
) -> Option<Finding> {
    let options = &request.options;
    let value = line.trim_ascii();
    let is_json = matches!(value, [b'[' | b'"', ..]) && Json::default().members(value).is_ok();
    let cells = &line[if has_index { lines::index_len(line) } else { 0 }..];
    let probe = (is_json.then(|| json::field(value).probe(options)).flatten())
        .or_else(|| lines::largest_puzzle(cells, options))
        .or_else(|| near_miss(line, options))?;
    // Letters or digits without a blank could as well be an id, unless there are 81 of them.
    let is_doubtful = probe.size != 9 && !probe.is_open();
    let confidence = if is_doubtful { Confidence::Weak } else { probe.confidence(options) };

    if value.starts_with(b"{")
        && request.allows(&[Format::Jsonl])
        && serde_json::from_slice::<IgnoredAny>(value).is_ok()
    {
        // A puzzle amid other text in an object's member is no sign of a line file.
        return None;
    }
    if is_json
        && request.allows(&[Format::Json, Format::Jsonl])
        && (is_first || options.format.is_some())
    {
        let columns = Columns { has_prose: probe.is_within_text, ..Columns::puzzle_only() };
        return Some(Finding::new(
            Format::Jsonl,
            Syntax::JsonLines(Json::default()),
            columns,
            probe,
            confidence,
        ));
    }
    let skips_solutions = probe.is_open() && !request.wants_answers;
    let word = match &options.column {
        _ if !request.allows(&[Format::Line]) => return None,
        Some(Column::Number(number)) => number.checked_sub(1),
        Some(name) if !names::is_default(name) => return None,
        _ => None,
    };
    let lines = Lines { word, has_index, skips_solutions };
    let mut rules = Rules::chosen(options);
    if lines::has_region_map(line) {
        rules.add_regions(options);
    }
    let notation = Notation::new(&probe, &request.options_for(&rules));
    let columns =
        notation.map_or(Columns::puzzle_only(), |notation| lines.columns(&notation, line));
    let finding = Finding::new(Format::Line, Syntax::Lines(lines), columns, probe, confidence);
    Some(Finding { rules: Some(rules), ..finding })
}

/// 81 characters with a stray one leave no doubt either, and whoever sent them awaits an answer.
fn near_miss(line: &[u8], options: &ReadOptions) -> Option<Probe> {
    let cells = line.iter().filter(|&&byte| byte.is_ascii_digit() || byte == b'.').count();
    Probe::usual(options).filter(|_| line.len() == 81 && cells == 80)
}
