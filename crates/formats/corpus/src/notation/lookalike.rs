//! Telling a damaged puzzle from a title or a note.

use super::Notation;
use super::cells::{characters, words};
use crate::text::starts_with_spreadsheet_error;

/// This many cell symbols in a row are more than a date, a count or a rating has.
const LONG_RUN: usize = 20;

impl Notation {
    /// Whether text that is not a puzzle was probably meant to be one.
    pub fn looks_like_puzzle(&self, text: &str) -> bool {
        let cells = self.cell_count();
        let is_lone_word = words(text).nth(1).is_none();
        let word_looks_so = |word: &str| {
            let length = word.chars().count();
            let longest_run = word.split(|c| !self.is_symbol(c)).map(str::len).max().unwrap_or(0);
            longest_run >= LONG_RUN.min(cells * 3 / 4)
                || (cells > 2 * LONG_RUN && length.abs_diff(cells) <= 2)
                || (longest_run == length
                    && length == 16
                    && word.contains(['.', '0'])
                    && !word.contains(|c| c > '4'))
                || (is_lone_word && longest_run == length && length >= 4 && !is_figure(word))
        };
        words(text).filter(|word| !is_rule(word)).any(word_looks_so)
            || self.is_mostly_cells(text, cells / 2) && !is_figure(text.trim())
            || self.has_spaces_for_blanks(text)
            || is_placeholder(text.trim())
            || text.split([' ', '\t', ',', ';', '"']).any(is_rounded_number)
    }

    /// An editor may have trimmed the spaces at the end.
    fn has_spaces_for_blanks(&self, text: &str) -> bool {
        let digits = text.bytes().filter(|byte| matches!(byte, b'1'..=b'9')).count();
        let spaces = text.bytes().filter(|&byte| byte == b' ').count();
        digits + spaces == text.len()
            && text.len() > self.cell_count() / 2
            && digits > self.size
            && text.contains("  ")
    }

    /// Whether there are `at_least` so many cell symbols, and little else but separators.
    pub(crate) fn is_mostly_cells(&self, text: &str, at_least: usize) -> bool {
        let all = words(text).filter(|word| word.len() < 3 || !is_rule(word)).flat_map(characters);
        let symbols = all.clone().filter(|text| text.starts_with(|c| self.is_symbol(c))).count();
        symbols >= at_least && symbols * 4 >= all.count() * 3
    }

    fn is_symbol(&self, character: char) -> bool {
        let is_cell = |cell| self.digit(cell).is_some();
        character.is_ascii_digit()
            || character == '…'
            || is_cell(character.encode_utf8(&mut [0; 4]))
    }
}

/// Whether text is what a spreadsheet, sudex or another program writes for a value that it lacks.
pub fn is_placeholder(text: &str) -> bool {
    ["NaN", "nan", "None", "null", "NULL", "NA", "N/A", "<NA>"].contains(&text)
        || ["multiple", "none", "unknown", "invalid"].contains(&text)
        || starts_with_spreadsheet_error(text.as_bytes())
}

/// Whether a word only draws a line.
fn is_rule(word: &str) -> bool {
    word.bytes().all(|byte| b"-=_*~".contains(&byte))
}

/// Whether a word is a count, a rating or a date.
pub fn is_figure(word: &str) -> bool {
    let parts: Vec<_> = word.trim_end_matches('.').split(['.', '-', '/']).collect();
    let lengths: Vec<_> = parts.iter().map(|part| part.len()).collect();
    parts.iter().all(|part| part.bytes().all(|byte| byte.is_ascii_digit()))
        && match lengths[..] {
            [1..=8] => word == "0" || !word.starts_with('0'),
            [1..=3, 1..=3] | [4, 2, 2] | [2, 2, 4] => true,
            _ => false,
        }
}

/// Whether text is a very large number in scientific notation, such as `4.3E+78`.
pub(super) fn is_rounded_number(text: &str) -> bool {
    text.trim().split_once(['E', 'e']).is_some_and(|(digits, exponent)| {
        let is_signed_or_decimal = exponent.starts_with('+') || digits.get(1..2) == Some(".");
        is_signed_or_decimal
            && digits.replace(',', ".").parse::<f64>().is_ok()
            && exponent.parse::<u16>().is_ok_and(|exponent| exponent >= 12)
    })
}
