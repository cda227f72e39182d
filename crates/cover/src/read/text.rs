//! Turning bytes into numbered lines, and words into names.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::{Fault, ReadError};

/// The text, and whether any bytes had to be replaced. Comments have no say in the encoding.
pub(super) fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
        if !line.is_ascii() && !line.trim_ascii_start().starts_with(b"|") {
            detector.feed(line, false);
        }
    }
    detector.feed(&[], true);
    let encoding: &'static Encoding = detector.guess(None, Utf8Detection::Allow);
    let (text, _, replaced) = encoding.decode(bytes);
    (text, replaced)
}

/// Refuses replaced bytes, which could make two names alike.
pub(super) fn decode_checked(bytes: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    let (text, replaced) = decode(bytes);
    let is_damaged = |line: &str| line.contains('\0') || (replaced && line.contains('\u{fffd}'));
    let damaged = lines(&text).find(|(_, line)| is_damaged(line)).map(|(number, _)| number);
    damaged.map_or(Ok(text), |number| Err(Fault::Encoding.at(number)))
}

/// The lines that are neither blank nor one of Knuth's comments, numbered from 1.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // Classic Mac OS ended lines with a lone carriage return.
    let end = if text.contains('\n') { '\n' } else { '\r' };
    let has_content = |line: &str| line.chars().find(|&c| !is_blank(c)).is_some_and(|c| c != '|');
    (1..).zip(text.split(end)).filter(move |(_, line)| has_content(line))
}

/// What separates words in Knuth's programs: C's `isspace`.
pub(super) fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r')
}

/// Spells out the characters that a name may not hold as they are, as in `\u{1b}`.
pub(super) fn printable(text: &str) -> Cow<'_, str> {
    let is_hidden = |c: char| (c.is_control() || c.is_whitespace()) && !is_blank(c);
    if !text.contains(is_hidden) {
        return text.into();
    }
    let mut spelled = String::new();
    for c in text.chars() {
        if is_hidden(c) { spelled.extend(c.escape_unicode()) } else { spelled.push(c) }
    }
    spelled.into()
}
