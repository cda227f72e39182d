//! Markup, taken out by one rule: what ends a row becomes a line break, and the rest a space.

use std::borrow::Cow;

/// A line that starts with one of these and a number checks a grid, and is no row of one.
const OTHER_UNITS: [&str; 6] = ["column", "col", "box", "block", "subgrid", "square"];
/// The longest tag, or argument of a command, that is taken for markup.
const LONGEST: usize = 120;

/// The text without LaTeX, HTML, Markdown and the indentation of lists.
pub fn without_markup(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find(['\\', '<', '[', '&', '$', '*']) {
        plain.push_str(&rest[..start]);
        let (len, replacement) = markup(&rest[start..]);
        plain.push_str(&replacement);
        rest = &rest[start + len..];
    }
    plain.push_str(rest);
    let lines: Vec<_> = plain.lines().filter_map(without_lead).collect();
    lines.join("\n")
}

/// The length of the markup that starts the text, and what takes its place.
fn markup(text: &str) -> (usize, Cow<'_, str>) {
    match text.as_bytes() {
        [b'\\', b'\\', ..] => (2, "\n".into()),
        // Text that has been through JSON once too often has its line breaks spelled out.
        [b'\\', b'n', next, ..] if !next.is_ascii_lowercase() => (2, "\n".into()),
        [b'\\', ..] => (command_len(text), " ".into()),
        [b'<', ..] if let Some(tag) = enclosed(text, '>').filter(|tag| is_tag(tag)) => {
            let ends_row = ["</tr", "<br", "</p", "</li"].iter().any(|end| tag.starts_with(end));
            let around = if tag.starts_with("</t") && !ends_row { &text[tag.len()..] } else { "" };
            // The cells of an HTML table often have a line each.
            let len = tag.len() + around.len() - around.trim_start().len();
            (len, if ends_row { "\n" } else { " " }.into())
        }
        [b'[', ..] if let Some(list) = innermost_list(text) => {
            (list.len(), list.replace(['\n', '\r'], " ").into())
        }
        [b'*', b'*', next, ..] if next.is_ascii_alphanumeric() => {
            match text[2..].split_once("**") {
                Some((bold, _)) if !bold.contains(['*', '\n']) => (bold.len() + 4, bold.into()),
                _ => (2, "**".into()),
            }
        }
        [b'&' | b'$', ..] => (1, " ".into()),
        _ => (1, text[..1].into()),
    }
}

/// A LaTeX command, with those of its arguments that name a layout and hold no content.
fn command_len(text: &str) -> usize {
    let name_len = text[1..].bytes().take_while(u8::is_ascii_alphabetic).count();
    let mut len = 1 + name_len;
    if ["begin", "end", "cline", "color", "textcolor"].contains(&&text[1..len]) {
        let is_layout = |argument: &&str| {
            argument.starts_with('{') && argument.contains(|c: char| c.is_alphabetic() || c == '-')
        };
        while let Some(argument) = enclosed(&text[len..], '}').filter(is_layout) {
            len += argument.len();
        }
    }
    len
}

/// The start of a text, up to and including a character that comes soon.
fn enclosed(text: &str, close: char) -> Option<&str> {
    let (end, _) = text.char_indices().take(LONGEST).find(|&(_, character)| character == close)?;
    Some(&text[..=end])
}

fn is_tag(text: &str) -> bool {
    text[1..].trim_start_matches('/').starts_with(|c: char| c.is_ascii_alphabetic())
}

/// A list of numbers with a line for each, which is one row however it is indented.
fn innermost_list(text: &str) -> Option<&str> {
    let end = 1 + text[1..].find(['[', ']'])?;
    let list = &text[..=end];
    let is_one_item = |line: &str| line.split(',').filter(|it| !it.trim().is_empty()).count() <= 1;
    (list.ends_with(']') && list.contains(',') && list.lines().all(is_one_item)).then_some(list)
}

/// A line without the number or bullet that makes it an item of a list. `None` if it can be no row: it is a
/// rule or an empty row of a table, or is about another unit.
fn without_lead(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let is_empty_row = line.starts_with('|') && line.chars().all(|c| " \t|:-".contains(c));
    let words = line.trim_start_matches(['-', '*', ' ']);
    let (word, after) = words.split_once(' ').unwrap_or_default();
    let is_other_unit = OTHER_UNITS.iter().any(|unit| word.eq_ignore_ascii_case(unit))
        && after.trim_start_matches('(').starts_with(|c: char| c.is_ascii_digit());
    if is_empty_row || is_other_unit {
        return None;
    }
    let past_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = (1..=2).contains(&(line.len() - past_number.len()));
    let item = match is_numbered {
        true => past_number.strip_prefix(". ").or(past_number.strip_prefix(") ")),
        false => line.strip_prefix("- ").or(line.strip_prefix("* ")),
    };
    // In a row with other blanks, what looks like a list's mark is a blank too.
    Some(item.filter(|item| !item.contains(['.', '-', '*'])).unwrap_or(line))
}
