//! One pass over a plain row or object, as programs write them. It finds where the record ends and
//! where its grids are, and that the record can be written again as it stands.
//!
//! These only ever accept text, and read it as the general rules would.

use std::ops::Range;

use fearless_simd::prelude::*;
use serde::de::IgnoredAny;

use crate::syntax::{Columns, Json, Syntax, json};

/// What every plain record of a file looks like.
#[derive(Clone, Debug)]
pub(crate) enum Pattern {
    /// This many fields of ASCII, none of which needs quotes or looks like a formula.
    Row { separator: u8, fields: usize },
    /// Valid JSON in ASCII, with members of these names in this order. The names have their quotes.
    Object(Vec<Vec<u8>>),
}

/// Where the 81 cells of a plain record's puzzle and solution start in its text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Places {
    puzzle: u32,
    /// `None` too if the solution has another length.
    solution: Option<u32>,
}

impl Places {
    #[inline(always)]
    pub(crate) fn puzzle(self) -> Range<usize> {
        cells_from(self.puzzle)
    }

    #[inline(always)]
    pub(crate) fn solution(self) -> Option<Range<usize>> {
        self.solution.map(cells_from)
    }
}

#[inline(always)]
fn cells_from(start: u32) -> Range<usize> {
    start as usize..start as usize + 81
}

/// The places found so far.
struct PlaceFinder<'a> {
    columns: &'a Columns,
    puzzle: Option<u32>,
    solution: Option<u32>,
}

impl PlaceFinder<'_> {
    /// Hears of a column's field, without any quotes.
    #[inline(always)]
    fn note(&mut self, column: usize, field: Range<usize>) {
        if field.len() != 81 {
            return;
        }
        if column == self.columns.puzzle {
            self.puzzle = field.start.try_into().ok();
        } else if Some(column) == self.columns.solution {
            self.solution = field.start.try_into().ok();
        }
    }
}

impl Pattern {
    pub(crate) fn of(syntax: &Syntax, columns: &Columns) -> Option<Self> {
        match syntax {
            _ if columns.states_rules() || columns.has_prose => None,
            Syntax::Table(table) => {
                Some(Self::Row { separator: table.separator, fields: columns.names.len() })
            }
            Syntax::JsonLines(Json { key: Some(_), is_nested: false, .. }) => {
                let names = columns.names.iter().map(|name| json::string(name).into_bytes());
                Some(Self::Object(names.collect()))
                    .filter(|_| columns.names.iter().all(|it| it.is_ascii()))
            }
            _ => None,
        }
    }

    /// The length of the text's first record without its line ending, and the places of its grids,
    /// if the record is plain and its puzzle has 81 cells.
    #[inline(always)]
    pub(crate) fn scan<S: Simd>(
        &self,
        simd: S,
        text: &[u8],
        columns: &Columns,
    ) -> Option<(usize, Places)> {
        let mut finder = PlaceFinder { columns, puzzle: None, solution: None };
        let len = match self {
            Self::Row { separator, fields } => row(simd, text, *separator, *fields, &mut finder)?,
            Self::Object(names) => object(simd, text, names, &mut finder)?,
        };
        let places = Places { puzzle: finder.puzzle?, solution: finder.solution };
        matches!(text.get(len), None | Some(b'\n' | b'\r')).then_some((len, places))
    }
}

/// A vector of the bytes from `start` on, with line feeds past the end of the text.
#[inline(always)]
fn block<S: Simd>(simd: S, text: &[u8], start: usize) -> S::u8s {
    if let Some(bytes) = text.get(start..start + S::u8s::LEN) {
        return S::u8s::from_slice(simd, bytes);
    }
    let rest = text.get(start..).unwrap_or_default();
    let mut padded = S::u8s::splat(simd, b'\n');
    padded.as_mut_slice()[..rest.len()].copy_from_slice(rest);
    padded
}

/// A bit for each byte that is a quote, a control character or not ASCII.
#[inline(always)]
fn unusual<S: Simd>(bytes: S::u8s) -> u64 {
    ((bytes - b' ').simd_gt(b'~' - b' ') | bytes.simd_eq(b'"')).to_bitmask()
}

#[inline(always)]
fn row<S: Simd>(
    simd: S,
    text: &[u8],
    separator: u8,
    fields: usize,
    finder: &mut PlaceFinder,
) -> Option<usize> {
    let mut count = 0;
    let mut start = 0;
    let mut offset = 0;
    loop {
        let bytes = block(simd, text, offset);
        let separators = bytes.simd_eq(separator).to_bitmask();
        let punctuation = bytes.simd_eq(b',') | bytes.simd_eq(b';') | bytes.simd_eq(b'|');
        let stops = (unusual::<S>(bytes) | punctuation.to_bitmask()) & !separators;
        // The separators before the first stop, and that stop.
        let mut ends = (separators | stops) & (stops ^ stops.wrapping_sub(1));
        while ends != 0 {
            let end = offset + ends.trailing_zeros() as usize;
            ends &= ends - 1;
            if !starts_plainly(&text[start..end]) {
                return None;
            }
            finder.note(count, start..end);
            count += 1;
            start = end + 1;
        }
        if stops != 0 {
            return (count == fields).then_some(start - 1);
        }
        offset += S::u8s::LEN;
    }
}

/// Whether a field can be neither a formula nor a comment.
#[inline(always)]
fn starts_plainly(field: &[u8]) -> bool {
    match field {
        [] | [b'0'..=b'9' | b'.' | b'A'..=b'Z' | b'a'..=b'z' | b'_', ..] => true,
        [b'-', number @ ..] => number_len(number) == Some(number.len()),
        _ => false,
    }
}

#[inline(always)]
fn object<S: Simd>(
    simd: S,
    text: &[u8],
    names: &[Vec<u8>],
    finder: &mut PlaceFinder,
) -> Option<usize> {
    let past = |at: usize, mark: u8| {
        (text.get(at) == Some(&mark)).then(|| at + 1 + usize::from(text.get(at + 1) == Some(&b' ')))
    };
    let mut has_inner_values = false;
    let mut end = 0;
    for (index, name) in names.iter().enumerate() {
        let key = past(end, if index == 0 { b'{' } else { b',' })?;
        let is_expected =
            text[key..].len() >= name.len() && name.iter().zip(&text[key..]).all(|(a, b)| a == b);
        let start = past(key + name.len(), b':').filter(|_| is_expected)?;
        let value = &text[start..];
        end = start
            + match *value.first()? {
                b'"' => string_len(simd, value)?,
                b'[' | b'{' => {
                    has_inner_values = true;
                    container_len(value)?
                }
                _ => word_len(value)?,
            };
        if value[0] == b'"' {
            finder.note(index, start + 1..end - 1);
        }
    }
    let len = (text.get(end) == Some(&b'}')).then_some(end + 1)?;
    let is_variant = has_inner_values && sudex_variants::recognises(&text[..len]);
    (!is_variant).then_some(len)
}

#[inline(always)]
fn string_len<S: Simd>(simd: S, text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        let bytes = block(simd, text, at);
        let stops = unusual::<S>(bytes) | bytes.simd_eq(b'\\').to_bitmask();
        if stops == 0 {
            at += S::u8s::LEN;
            continue;
        }
        at += stops.trailing_zeros() as usize;
        at += match text[at..] {
            [b'"', ..] => return Some(at + 1),
            [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
            // Half of a surrogate pair is no character, so those are left to the general rules.
            [b'\\', b'u', first, b, c, d, ..]
                if [first, b, c, d].iter().all(u8::is_ascii_hexdigit) && first | 0x20 != b'd' =>
            {
                6
            }
            _ => return None,
        };
    }
}

fn container_len(text: &[u8]) -> Option<usize> {
    let line = &text[..memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())];
    let value = &line[..json::value_len(line).ok()?];
    let is_plain = value.iter().all(|byte| matches!(byte, b' '..=b'~'));
    (is_plain && serde_json::from_slice::<IgnoredAny>(value).is_ok()).then_some(value.len())
}

#[inline(always)]
fn word_len(text: &[u8]) -> Option<usize> {
    match text {
        [b't', b'r', b'u', b'e', ..] | [b'n', b'u', b'l', b'l', ..] => Some(4),
        [b'f', b'a', b'l', b's', b'e', ..] => Some(5),
        [b'-', rest @ ..] => Some(1 + number_len(rest)?),
        _ => number_len(text),
    }
}

/// The length of a number without sign or exponent. One that is longer than any integer type may be
/// a grid, and is not plain.
#[inline(always)]
fn number_len(text: &[u8]) -> Option<usize> {
    let digits = |from: usize| text[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let whole = digits(0);
    if !(1..=20).contains(&whole) || (whole > 1 && text[0] == b'0') {
        return None;
    }
    match text.get(whole) {
        Some(b'.') => Some(digits(whole + 1)).filter(|&len| len > 0).map(|len| whole + 1 + len),
        _ => Some(whole),
    }
}
