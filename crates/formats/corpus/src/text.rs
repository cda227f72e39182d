//! Users' text: its lines and comments, and showing it safely.

use std::borrow::Cow;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};

/// Text that is safe to show on a terminal: control characters, and the marks that reorder text,
/// become escapes.
///
/// ```
/// assert_eq!(sudex_corpus::printable("red\x1b[31m\n"), r"red\u{1b}[31m\n");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(is_unprintable) {
        return text.into();
    }
    let mut shown = String::new();
    for character in text.chars() {
        if is_unprintable(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown.into()
}

pub(crate) fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The start of some text in quotes, for a message.
pub fn excerpt(text: &str) -> String {
    const LENGTH: usize = 40;
    match text.char_indices().nth(LENGTH) {
        Some((end, _)) => format!("\"{}\"...", &text[..end]),
        None => format!("\"{text}\""),
    }
}

/// The text of a field or a line. A file is UTF-8 by the time that it is parsed, so only bytes from
/// memory can be anything else.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from)
}

/// The length of the first line, without and with its ending: LF, CRLF or CR.
#[inline]
pub(crate) fn first_line(text: &[u8]) -> Option<(usize, usize)> {
    memchr::memchr2(b'\n', b'\r', text).map(|end| (end, past_line_end(text, end)))
}

/// Where the next line starts, if one ends at `end`.
#[inline]
pub(crate) fn past_line_end(text: &[u8], end: usize) -> usize {
    if text[end..].starts_with(b"\r\n") { end + 2 } else { text.len().min(end + 1) }
}

/// The number of line endings.
pub fn count_lines(text: &[u8]) -> u64 {
    let (mut count, has_returns) = dispatch!(Level::new(), simd => count_feeds(simd, text));
    if has_returns {
        // Summing in bytes, a block at a time, lets the compiler use vectors.
        for (these, next) in text.chunks(128).zip(text[1..].chunks(128)) {
            let is_bare = |(&this, &next)| u8::from((this == b'\r') & (next != b'\n'));
            count += usize::from(these.iter().zip(next).map(is_bare).fold(0, u8::wrapping_add));
        }
        count += usize::from(text.ends_with(b"\r"));
    }
    count as u64
}

/// The number of line feeds, and whether there is a carriage return. Asking `memchr` for each takes
/// three times as long, which is felt on easy puzzles.
#[inline(always)]
fn count_feeds<S: Simd>(simd: S, text: &[u8]) -> (usize, bool) {
    let (blocks, rest) = text.as_chunks::<32>();
    let mut count = rest.iter().filter(|&&byte| byte == b'\n').count();
    let mut returns = u8x32::splat(simd, 0);
    // A byte can count so far.
    for blocks in blocks.chunks(255) {
        let mut counts = u8x32::splat(simd, 0);
        for &block in blocks {
            let bytes = u8x32::simd_from(simd, block);
            counts -= bytes.simd_eq(b'\n').to_vector().bitcast::<u8x32<S>>();
            returns |= bytes.simd_eq(b'\r').to_vector().bitcast::<u8x32<S>>();
        }
        count += counts.as_slice().iter().map(|&it| usize::from(it)).sum::<usize>();
    }
    (count, rest.contains(&b'\r') || !returns.simd_eq(0).all_true())
}

/// Whether a line is a comment or a Markdown fence.
#[inline]
pub fn is_comment(line: &[u8]) -> bool {
    match line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_start() {
        line @ [b'#', ..] => !starts_with_spreadsheet_error(line) && !has_hashes_for_blanks(line),
        line => matches!(line, [b'/', b'/', ..] | [b'`', b'`', b'`', ..]),
    }
}

/// The length of a line without the comment at its end.
pub(crate) fn len_before_comment(line: &[u8]) -> usize {
    // Inside a frame, `#` marks a cell.
    let is_framed = || matches!(line.trim_ascii(), [b'|', .., b'|']);
    let start = memchr::memchr(b'#', line).filter(|_| !has_hashes_for_blanks(line) && !is_framed());
    start.unwrap_or(line.len())
}

/// A line without the comment at its end.
pub fn before_comment(line: &str) -> &str {
    &line[..len_before_comment(line.as_bytes())]
}

/// Whether a line is a row of a 9x9, or all of one, with `#` for a blank.
fn has_hashes_for_blanks(line: &[u8]) -> bool {
    let cells = || line.iter().filter(|byte| !b" \t|,;".contains(byte));
    cells().all(|byte| matches!(byte, b'1'..=b'9' | b'#'))
        && cells().any(u8::is_ascii_digit)
        && matches!(cells().count(), 9 | 81)
}

/// Whether text starts with what a spreadsheet shows for a formula that failed, in any language:
/// `#N/A`, `#REF!`, `#NAME?` and the like.
pub(crate) fn starts_with_spreadsheet_error(text: &[u8]) -> bool {
    let word = text.split(|byte| b" \t,;|".contains(byte)).next().unwrap_or(text);
    match word {
        b"#NV" | b"#N/A" | b"#N/D" | b"#N/B" => true,
        [b'#', name @ .., b'!' | b'?'] => {
            name.len() >= 3 && !name.iter().any(|byte| byte.is_ascii_lowercase() || *byte == b'#')
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_ending_is_counted_once_in_text_of_any_length() {
        for line in ["\n", "\r", "\r\n", "puzzle\n"] {
            for count in [0, 1, 31, 32, 33, 20_000] {
                let text = line.repeat(count);
                assert_eq!(count_lines(text.as_bytes()), count as u64, "{line:?}");
                assert_eq!(count_lines((text + "last\r").as_bytes()), count as u64 + 1, "{line:?}");
            }
        }
    }
}
