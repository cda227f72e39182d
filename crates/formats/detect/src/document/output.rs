//! A document's records, each on a line after the number of the line that it came from.

use std::borrow::Cow;

use sudex_corpus::syntax::json::{self, children};

/// A note keeps this much of its text: enough for a grid to be seen in it.
const NOTE_BYTES: usize = 1 << 12;

/// Lines that are yet to be read.
#[derive(Default)]
pub(super) struct Output(pub(super) Vec<u8>);

/// A record that is being put together.
pub(super) struct Object<'a>(&'a mut Vec<u8>);

/// JSON has line breaks only where any space would do. A tab still shows that it was indented.
pub(super) fn on_one_line(text: &[u8]) -> Cow<'_, [u8]> {
    let tab = |&byte: &u8| if matches!(byte, b'\n' | b'\r') { b'\t' } else { byte };
    match memchr::memchr2(b'\n', b'\r', text) {
        Some(_) => text.iter().map(tab).collect(),
        None => text.into(),
    }
}

impl Output {
    fn start(&mut self, line: u64) {
        self.0.extend_from_slice(itoa::Buffer::new().format(line).as_bytes());
        self.0.push(json::AFTER_LINE_NUMBER);
    }

    pub(super) fn record(&mut self, line: u64, value: &[u8]) {
        self.start(line);
        self.0.extend_from_slice(&on_one_line(value));
        self.0.push(b'\n');
    }

    /// Adds what is no record, as a comment.
    pub(super) fn note(&mut self, line: u64, text: &[u8]) {
        self.record(line, &[b"// ", &text[..text.len().min(NOTE_BYTES)]].concat());
    }

    pub(super) fn object(&mut self, line: u64) -> Object<'_> {
        self.start(line);
        self.0.push(b'{');
        Object(&mut self.0)
    }
}

impl Object<'_> {
    /// `name` is JSON too.
    pub(super) fn member(&mut self, name: &str, value: &[u8]) {
        for part in [name.as_bytes(), b":", &on_one_line(value), b","] {
            self.0.extend_from_slice(part);
        }
    }

    /// Adds the elements of an array under these names, or else under their numbers.
    pub(super) fn row(&mut self, names: &[String], row: &[u8]) {
        for (index, child) in children(row).enumerate() {
            let number = || format!("\"column_{}\"", index + 1);
            self.member(
                &names.get(index).map_or_else(|| Cow::Owned(number()), Cow::from),
                child.value,
            );
        }
    }

    pub(super) fn close(self) {
        self.0.pop_if(|byte| *byte == b',');
        self.0.extend_from_slice(b"}\n");
    }
}
