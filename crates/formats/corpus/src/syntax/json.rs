//! JSON values, measured without being built.
//!
//! A document can be larger than memory, and files from Python hold `NaN` or Latin-1, so values are
//! only measured here. `serde_json` decodes strings, and checks whatever is written out again.

use std::borrow::Cow;

use super::{Field, Members};
use crate::error::{Damage, DamageKind, ReadErrorKind, Refusal};
use crate::limits::JSON_DEPTH;
use crate::text::decode;

/// The syntax of JSON records.
#[derive(Clone, Debug, Default)]
pub struct Json {
    /// The member that holds the puzzle; `None` if records are bare boards.
    pub key: Option<String>,
    /// Whether the puzzle is in an inner object, whose members are then named `outer.inner`.
    pub is_nested: bool,
    /// The line that describes the file, though it stands where a record could.
    pub metadata_line: Option<u64>,
}

/// What follows the number before each record of a document.
pub const AFTER_LINE_NUMBER: u8 = b' ';

/// The line that a record of a document came from, and its text.
pub fn numbered(line: &[u8]) -> (u64, &[u8]) {
    let (digits, rest) =
        line.split_at(line.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let number = digits.iter().fold(0, |number, digit| number * 10 + u64::from(digit - b'0'));
    (number, rest.strip_prefix(&[AFTER_LINE_NUMBER]).unwrap_or(rest))
}

/// Why a value has no length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    /// The text ends inside the value.
    #[error("the JSON is cut short")]
    Unfinished,
    /// The text is sound up to this offset.
    #[error("the JSON is malformed")]
    Malformed(usize),
    /// The value is nested past the limit.
    #[error("the JSON is nested deeper than the limit of {JSON_DEPTH} levels")]
    TooDeep,
}

impl From<Flaw> for Refusal {
    fn from(flaw: Flaw) -> Self {
        if flaw == Flaw::TooDeep { ReadErrorKind::Limit } else { ReadErrorKind::Syntax }
            .because(flaw)
    }
}

/// The length of the value that starts the text.
pub fn value_len(text: &[u8]) -> Result<usize, Flaw> {
    // A bit for each open bracket, set for an object.
    let mut open = 0u64;
    let mut depth = 0;
    let mut at = 0;
    loop {
        match *text.get(at).ok_or(Flaw::Unfinished)? {
            b'"' => at = string_end(text, at)?,
            b'[' | b'{' if depth == JSON_DEPTH => return Err(Flaw::TooDeep),
            byte @ (b'[' | b'{') => {
                (open, depth, at) = (open << 1 | u64::from(byte == b'{'), depth + 1, at + 1);
            }
            byte @ (b']' | b'}') if depth > 0 && (open & 1 == 1) == (byte == b'}') => {
                (open, depth, at) = (open >> 1, depth - 1, at + 1);
            }
            b']' | b'}' => return Err(Flaw::Malformed(at)),
            _ if depth > 0 => at += 1,
            _ => {
                let ends = |byte: &u8| is_filler(*byte) || b"[]{}\"".contains(byte);
                return Ok(text.iter().position(ends).unwrap_or(text.len()).max(1));
            }
        }
        if depth == 0 {
            return Ok(at);
        }
    }
}

pub(crate) fn string_end(text: &[u8], start: usize) -> Result<usize, Flaw> {
    let mut at = start + 1;
    loop {
        let rest = text.get(at..).ok_or(Flaw::Unfinished)?;
        at += memchr::memchr3(b'"', b'\\', b'\n', rest).ok_or(Flaw::Unfinished)?;
        match text[at] {
            b'"' => return Ok(at + 1),
            b'\\' => at += 2,
            _ => return Err(Flaw::Malformed(start)),
        }
    }
}

fn is_filler(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == b',' || byte == b':'
}

/// The length of the space and punctuation before the next key or value.
pub fn filler_len(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| is_filler(byte)).count()
}

/// A member or an element. One that the text cuts off has all the rest of the text.
pub struct Child<'a> {
    /// Empty in an array.
    pub key: Cow<'a, str>,
    /// The member's value, as written.
    pub value: &'a [u8],
    /// Whether the value ended before the text did.
    pub is_whole: bool,
}

/// The children of the array or object that starts the text.
pub fn children(text: &[u8]) -> impl Iterator<Item = Child<'_>> {
    let is_object = text.starts_with(b"{");
    let mut rest = if is_object || text.starts_with(b"[") { &text[1..] } else { &[] };
    let mut next_value = move || {
        rest = &rest[filler_len(rest)..];
        rest.first().filter(|byte| !b"]}".contains(byte))?;
        let len = value_len(rest).ok();
        let value;
        (value, rest) = rest.split_at(len.unwrap_or(rest.len()));
        Some((value, len.is_some()))
    };
    std::iter::from_fn(move || {
        let key = if is_object { field(next_value()?.0).text } else { "".into() };
        next_value().map(|(value, is_whole)| Child { key, value, is_whole })
    })
}

/// Whether an object has numbers for keys, as pandas writes a column.
pub fn is_numbered(object: &[u8]) -> bool {
    children(object).next().is_some_and(|child| child.key.parse::<u64>().is_ok())
}

/// Text as a JSON string.
pub fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A string's content, or any other value as it is written.
pub fn field(value: &[u8]) -> Field<'_> {
    let [b'"', content @ .., b'"'] = value else {
        return Field { text: decode(value), is_json: true };
    };
    let unescaped = content.contains(&b'\\').then(|| unescaped(value)).flatten();
    Field::text(unescaped.map_or_else(|| decode(content), Cow::Owned))
}

/// A string is decoded as bytes, since Python may write half of a surrogate pair. That is no
/// character, and becomes U+FFFD.
fn unescaped(string: &[u8]) -> Option<String> {
    struct Lossy;

    impl serde::de::Visitor<'_> for Lossy {
        type Value = String;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
            Ok(decode(bytes).into_owned())
        }
    }
    serde::Deserializer::deserialize_bytes(&mut serde_json::Deserializer::from_slice(string), Lossy)
        .ok()
}

impl Json {
    /// The members of a record. A bare board is its only member.
    pub fn members<'a>(&self, text: &'a [u8]) -> Result<Members<'a>, Damage> {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).trim_ascii();
        let (value, rest) =
            text.split_at(value_len(text).map_err(|flaw| DamageKind::Syntax.because(flaw))?);
        if filler_len(rest) < rest.len() {
            return Err(DamageKind::Syntax.because("the line is not one JSON value"));
        }
        let mut members = Vec::new();
        if value.starts_with(b"{") && sudex_variants::recognises(value) {
            self.collect_variant(value, &mut members);
        } else if value.starts_with(b"{") {
            self.collect(value, "", &mut members);
        } else {
            members.push((self.key.clone().map_or("puzzle".into(), Cow::Owned), field(value)));
        }
        Ok(members)
    }

    /// An object that is a puzzle as a whole, as f-puzzles writes one, is a single field. Its labels
    /// and its solution are fields too.
    fn collect_variant<'a>(&self, object: &'a [u8], members: &mut Members<'a>) {
        let name = self.key.as_deref().unwrap_or("puzzle");
        let is_label = |child: &Child| !matches!(child.value.first(), Some(b'[' | b'{'));
        // An object that only wraps the puzzle under that name is an ordinary record.
        if children(object).any(|it| it.key == name && sudex_variants::recognises(it.value)) {
            return self.collect(object, "", members);
        }
        members.push((name.to_owned().into(), field(object)));
        let others = children(object).filter(|child| child.key != name);
        let others = others.filter(|child| is_label(child) || child.key == "solution");
        members.extend(others.map(|child| (child.key, field(child.value))));
    }

    fn collect<'a>(&self, object: &'a [u8], prefix: &str, members: &mut Members<'a>) {
        for Child { key, value, .. } in children(object) {
            let key = if prefix.is_empty() { key } else { format!("{prefix}.{key}").into() };
            let is_object = value.starts_with(b"{") && !sudex_variants::recognises(value);
            if self.is_nested && is_object && key.len() < MAX_PREFIX {
                self.collect(value, &key, members);
            } else {
                members.push((key, field(value)));
            }
        }
    }
}

/// An object under a longer name stays whole, since each of its members would repeat the name.
const MAX_PREFIX: usize = 100;
