//! Cutting text into numbered lines and words, and making names of words.

use std::borrow::Cow;

/// The lines that are neither blank nor one of Knuth's comments, numbered from 1.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    // Classic Mac OS ended lines with a lone carriage return.
    let end = if text.contains('\n') { '\n' } else { '\r' };
    let has_content = |line: &str| line.chars().find(|&c| !is_blank(c)).is_some_and(|c| c != '|');
    (1..).zip(text.split(end)).filter(move |(_, line)| has_content(line))
}

pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_blank).filter(|word| !word.is_empty())
}

/// The numbers of a line that could be a size: one or two, and nothing else.
pub(super) fn size(line: &str) -> Option<Vec<usize>> {
    let numbers: Option<Vec<_>> = words(line).take(3).map(|word| word.parse().ok()).collect();
    numbers.filter(|numbers| numbers.len() <= 2)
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
