//! Recognising a line that holds a whole puzzle.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::probe::{Confidence, Probe, fixed_size};
use super::{Finding, Goal, names};
use crate::layout::Columns;
use crate::notation::{Evidence, Notation};
use crate::syntax::{Json, Lines, Syntax, lines};
use crate::text::decode;
use crate::{Column, Format, ReadOptions};

/// What a line says of its file, if a puzzle stands on it.
pub(super) fn find(line: &[u8], is_first: bool, goal: &Goal) -> Option<Finding> {
    let options = &goal.options;
    let probe = largest_puzzle(line, options).or_else(|| near_miss(line, options))?;
    // Letters or digits without a blank could as well be an id, unless there are 81 of them.
    let is_doubtful = probe.size != 9 && !probe.seen.is_open();
    let confidence = if is_doubtful { Confidence::Weak } else { probe.confidence(options) };

    let value = line.trim_ascii();
    let is_json = matches!(value, [b'[' | b'"', ..]) && Json::default().members(value).is_ok();
    if value.starts_with(b"{")
        && goal.allows(&[Format::Jsonl])
        && serde_json::from_slice::<IgnoredAny>(value).is_ok()
    {
        // A puzzle amid other text in an object's member is no sign of a line file.
        return None;
    }
    if is_json
        && goal.allows(&[Format::Json, Format::Jsonl])
        && (is_first || options.format.is_some())
    {
        let (syntax, columns) = (Syntax::JsonLines(Json::default()), Columns::puzzle_only());
        return Some(Finding { format: Format::Jsonl, syntax, columns, probe, confidence });
    }
    let lines = match &options.column {
        _ if !goal.allows(&[Format::Line]) => return None,
        Some(Column::Number(number)) => Lines { word: number.checked_sub(1) },
        Some(name) if !names::is_default(name) => return None,
        _ => Lines::default(),
    };
    let notation = Notation::new(probe.size, &probe.seen, options);
    let columns =
        notation.map_or(Columns::puzzle_only(), |notation| lines.columns(&notation, line));
    Some(Finding { format: Format::Line, syntax: Syntax::Lines(lines), columns, probe, confidence })
}

fn largest_puzzle(line: &[u8], options: &ReadOptions) -> Option<Probe> {
    let probe = |range: Range<usize>| Probe::puzzle(&decode(&line[range]), options);
    let words = lines::words(line).filter(|word| word.len() >= 16 && word.len() < line.len());
    let probes = lines::stretches(line).chain(words).filter_map(probe);
    probes.max_by_key(|probe| (probe.size, probe.seen.is_open()))
}

/// 81 characters with a stray one leave no doubt either, and whoever sent them awaits an answer.
fn near_miss(line: &[u8], options: &ReadOptions) -> Option<Probe> {
    let cells = line.iter().filter(|&&byte| byte.is_ascii_digit() || byte == b'.').count();
    let is_near =
        line.len() == 81 && cells == 80 && fixed_size(options).is_none_or(|size| size == 9);
    Evidence::of(&["1"], "").filter(|_| is_near).map(|seen| Probe { size: 9, seen })
}
