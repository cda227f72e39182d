//! Writing JSON Lines.

use std::io::Write;

use serde::de::IgnoredAny;

use super::Value;
use super::placement::free_name;
use crate::Layout;
use crate::syntax::{Field, Fields, Members};
use crate::text::is_unprintable;

/// The names of the added members, each free of those that the file's first record has.
#[derive(Clone, Debug)]
pub(super) struct Jsonl {
    added: Vec<String>,
}

impl Jsonl {
    pub(super) fn new(layout: &Layout, added: &[String]) -> Self {
        let is_taken = |name: &str| layout.columns().iter().any(|n| n.eq_ignore_ascii_case(name));
        Self { added: added.iter().map(|name| free_name(name, is_taken)).collect() }
    }

    pub(super) fn row(&self, out: &mut Vec<u8>, layout: &Layout, fields: &Fields, added: &[Value]) {
        let start = out.len();
        for (name, field) in layout.columns().iter().zip(&fields.columns) {
            field.iter().for_each(|field| member(out, name, field));
        }
        let is_column = |name: &str| layout.columns().iter().any(|known| known == name);
        for (name, field) in &fields.others {
            member(out, &free_name(name, is_column), field);
        }
        let is_other = |name: &str| fields.others.iter().any(|(other, _)| other == name);
        for (name, &value) in self.added.iter().zip(added) {
            match is_other(name) {
                true => key(out, &free_name(name, |name| is_other(name) || is_column(name))),
                false => key(out, name),
            }
            match value {
                Value::Null => out.extend_from_slice(b"null"),
                Value::Text(text) => string(out, text),
                Value::Decimal(number) if !number.is_finite() => out.extend_from_slice(b"null"),
                Value::Bool(_) | Value::Number(_) | Value::Decimal(_) => {
                    value.write(out, layout.symbols())
                }
                Value::Json(text) => json(out, text),
                Value::Grid(_) | Value::Puzzle(_) => {
                    out.push(b'"');
                    value.write(out, layout.symbols());
                    out.push(b'"');
                }
            }
        }
        close(out, start);
        out.push(b'\n');
    }
}

/// Members as one JSON object.
pub(super) fn object_text(members: &Members) -> String {
    let mut out = Vec::new();
    members.iter().for_each(|(name, field)| member(&mut out, name, field));
    close(&mut out, 0);
    String::from_utf8_lossy(&out).into_owned()
}

/// Makes an object of the members since `start`, each of which has a comma before it.
fn close(out: &mut Vec<u8>, start: usize) {
    match out.get_mut(start) {
        Some(comma) => *comma = b'{',
        None => out.push(b'{'),
    }
    out.push(b'}');
}

fn key(out: &mut Vec<u8>, name: &str) {
    out.push(b',');
    string(out, name);
    out.push(b':');
}

fn member(out: &mut Vec<u8>, name: &str, field: &Field) {
    key(out, name);
    let text = &*field.text;
    // A puzzle that was written as a number must not be rounded by the next reader.
    let is_long_number = text.len() > 20 && text.bytes().all(|byte| byte.is_ascii_digit());
    if !field.is_json || is_long_number {
        string(out, text);
    } else {
        json(out, text);
    }
}

/// Writes JSON on one line, or as a string if it is not valid.
fn json(out: &mut Vec<u8>, text: &str) {
    if text == "NaN" {
        out.extend_from_slice(b"null");
    } else if serde_json::from_str::<IgnoredAny>(text).is_ok() {
        // Within valid JSON, a line ending or a tab can only be space between tokens.
        text.split(['\n', '\r', '\t'])
            .for_each(|line| escaped(out, line.trim_ascii(), is_unprintable));
    } else {
        string(out, text);
    }
}

fn string(out: &mut Vec<u8>, text: &str) {
    let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) & (byte != b'"') & (byte != b'\\');
    out.push(b'"');
    if text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
        out.extend_from_slice(text.as_bytes());
    } else {
        escaped(out, text, |character| is_unprintable(character) || "\"\\".contains(character));
    }
    out.push(b'"');
}

/// JSON allows some control characters in strings, but a terminal may be showing them.
fn escaped(out: &mut Vec<u8>, text: &str, needs_escape: impl Fn(char) -> bool) {
    for character in text.chars() {
        let written = match character {
            _ if !needs_escape(character) => write!(out, "{character}"),
            '"' | '\\' | '\n' | '\r' | '\t' => write!(out, "{}", character.escape_default()),
            _ => write!(out, "\\u{:04x}", u32::from(character)),
        };
        written.expect("a vector takes any write");
    }
}
