//! Writing JSON Lines.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::io::Write;

use serde::de::IgnoredAny;

use super::dropped::Dropped;
use super::placement::{free_name, free_names};
use super::rows::Row;
use super::{AddedColumn, Value};
use crate::record::Origin;
use crate::syntax::json::{Child, children, string_end};
use crate::syntax::{Field, Fields, Json, Members, Syntax};
use crate::text::is_unprintable;
use crate::{Layout, Record, Symbols};

/// How the records of one file become objects.
#[derive(Debug)]
pub(super) struct Jsonl {
    columns: Vec<Key>,
    /// The index of each of the layout's columns.
    indices: HashMap<String, usize>,
    /// The added columns, as they were asked for and under names that the layout leaves free.
    wanted: Vec<AddedColumn>,
    added: Vec<Key>,
    dropped: Dropped,
}

/// A member's name, and how it is written: `,"name":`.
#[derive(Debug)]
struct Key {
    name: String,
    written: Vec<u8>,
}

impl Key {
    fn new(name: String) -> Self {
        let mut written = Vec::new();
        key(&mut written, &name);
        Self { name, written }
    }
}

impl Jsonl {
    pub(super) fn new(layout: &Layout, added: &[AddedColumn], dropped: Dropped) -> Self {
        let names = layout.columns();
        Self {
            columns: names.iter().cloned().map(Key::new).collect(),
            indices: names.iter().cloned().zip(0..).collect(),
            wanted: added.into(),
            added: free_names(added, names).into_iter().map(Key::new).collect(),
            dropped,
        }
    }

    pub(super) fn continued(&self, layout: &Layout) -> Self {
        Self::new(layout, &self.wanted, self.dropped.clone())
    }

    #[inline]
    pub(super) fn row(&self, out: &mut Vec<u8>, row: &mut Row, added: &[Value]) {
        match (row.plain_text(), &row.layout.syntax) {
            (Some([members @ .., b'}']), Syntax::JsonLines(_)) => {
                out.extend_from_slice(members);
                for (key, added) in self.added.iter().zip(added) {
                    out.extend_from_slice(&key.written);
                    value(out, added, row.layout.symbols());
                }
                out.extend_from_slice(b"}\n");
            }
            _ => self.rebuilt_row(out, row, added),
        }
    }

    fn rebuilt_row(&self, out: &mut Vec<u8>, row: &mut Row, added: &[Value]) {
        let start = out.len();
        let mut fields = row.take_fields();
        let object = row.record.and_then(nested_object).unwrap_or_default();
        self.nested_members(out, &object, "", &mut fields);
        let mut taken: HashSet<_> = children(&object).map(|child| child.key).collect();

        for (key, field) in self.columns.iter().zip(&fields.columns) {
            if let Some(field) = field {
                out.extend_from_slice(&key.written);
                field_value(out, field);
            }
        }
        let is_column = |name: &str| self.indices.contains_key(name);
        for (name, field) in &fields.others {
            let name = free_name(name, is_column);
            key(out, &name);
            field_value(out, field);
            taken.insert(name.into());
        }
        for (own, added) in self.added.iter().zip(added) {
            if taken.is_empty() {
                out.extend_from_slice(&own.written);
            } else {
                key(out, &free_name(&own.name, |name| taken.contains(name) || is_column(name)));
            }
            value(out, added, row.layout.symbols());
        }
        close(out, start);
        out.push(b'\n');
    }

    /// Writes the members of an object that was taken apart, each where it stood, and takes them
    /// out of the fields.
    fn nested_members(&self, out: &mut Vec<u8>, object: &[u8], prefix: &str, fields: &mut Fields) {
        for Child { key: own, value, .. } in children(object) {
            let name = if prefix.is_empty() { own.to_string() } else { format!("{prefix}.{own}") };
            let in_column = self.indices.get(&name).and_then(|&index| fields.columns[index].take());
            let in_others = || {
                let place = fields.others.iter().position(|(other, _)| *other == name)?;
                Some(fields.others.remove(place).1)
            };
            if let Some(field) = in_column.or_else(in_others) {
                key(out, &own);
                field_value(out, &field);
            } else if value.starts_with(b"{") && !self.dropped.contains(&name) {
                key(out, &own);
                let start = out.len();
                self.nested_members(out, value, &name, fields);
                close(out, start);
            }
        }
    }
}

/// A record as JSON, if its fields are the members of inner objects.
fn nested_object<'a>(record: &Record<'a>) -> Option<Cow<'a, [u8]>> {
    let (Syntax::Json(json) | Syntax::JsonLines(json)) = &record.layout.syntax else { return None };
    let Json { is_nested: true, .. } = json else { return None };
    match (record.origin, &record.layout.schema) {
        (Origin::Row(table, row), Some(schema)) => {
            let mut object = Vec::new();
            schema.write_json(&mut object, table, row, 0);
            Some(object.into())
        }
        _ => {
            let text = record.text.trim_ascii();
            (text.starts_with(b"{") && json.members(text).is_ok()).then_some(text.into())
        }
    }
}

/// A field as JSON.
pub(crate) fn json_of(field: &Field) -> String {
    let mut out = Vec::new();
    field_value(&mut out, field);
    String::from_utf8(out).expect("JSON is UTF-8")
}

/// Members as one JSON object.
pub(super) fn object_text(members: &Members) -> String {
    let mut out = Vec::new();
    for (name, field) in members {
        key(&mut out, name);
        field_value(&mut out, field);
    }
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

#[inline(always)]
fn value(out: &mut Vec<u8>, value: &Value, symbols: &Symbols) {
    match *value {
        Value::Null => out.extend_from_slice(b"null"),
        Value::Text(text) => string(out, text),
        Value::Decimal(number) if !number.is_finite() => out.extend_from_slice(b"null"),
        Value::Bool(_) | Value::Number(_) | Value::Decimal(_) => value.write(out, symbols),
        Value::Json(text) => json(out, text),
        Value::Grid(_) | Value::Puzzle(_) => {
            out.push(b'"');
            value.write(out, symbols);
            out.push(b'"');
        }
    }
}

fn field_value(out: &mut Vec<u8>, field: &Field) {
    let text = &*field.text;
    // A puzzle that was written as a number must not be rounded by the next reader.
    let is_long_number = || text.len() > 20 && text.bytes().all(|byte| byte.is_ascii_digit());
    if !field.is_json || is_long_number() {
        string(out, text);
    } else {
        json(out, text);
    }
}

/// Writes JSON on one line, or as a string if it is not valid.
fn json(out: &mut Vec<u8>, text: &str) {
    let standard = without_pythons_numbers(text);
    if serde_json::from_str::<IgnoredAny>(&standard).is_ok() {
        // Within valid JSON, a line ending or a tab can only be space between tokens.
        let lines = standard.split(['\n', '\r', '\t']);
        lines.for_each(|line| escaped(out, line.trim_ascii(), is_unprintable));
    } else {
        string(out, text);
    }
}

/// Python writes three words that JSON lacks. Outside its strings, JSON has neither capital.
fn without_pythons_numbers(text: &str) -> Cow<'_, str> {
    const WORDS: [(&str, &str); 3] =
        [("NaN", "null"), ("Infinity", "\"Infinity\""), ("-Infinity", "\"-Infinity\"")];
    if !text.contains(['N', 'I']) {
        return text.into();
    }
    let mut standard = String::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let (len, new) = match WORDS.iter().find(|(word, _)| rest.starts_with(word)) {
            Some((word, new)) => (word.len(), Some(*new)),
            None if first == '"' => (string_end(rest.as_bytes(), 0).unwrap_or(rest.len()), None),
            None => (first.len_utf8(), None),
        };
        standard.push_str(new.unwrap_or(&rest[..len]));
        rest = &rest[len..];
    }
    standard.into()
}

#[inline]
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
fn escaped(out: &mut Vec<u8>, mut text: &str, needs_escape: impl Fn(char) -> bool) {
    while let Some((at, character)) = text.char_indices().find(|&(_, it)| needs_escape(it)) {
        out.extend_from_slice(&text.as_bytes()[..at]);
        let written = match character {
            '"' | '\\' | '\n' | '\r' | '\t' => write!(out, "{}", character.escape_default()),
            _ => write!(out, "\\u{:04x}", u32::from(character)),
        };
        written.expect("a vector takes any write");
        text = &text[at + character.len_utf8()..];
    }
    out.extend_from_slice(text.as_bytes());
}
