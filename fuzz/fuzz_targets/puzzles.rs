//! A file of puzzles reads the same however its bytes arrive.

#![no_main]

use std::io::{self, Cursor, Read};

use libfuzzer_sys::fuzz_target;
use sudex_corpus::{Batch, ReadError, ReadErrorKind, ReadOptions};
use sudex_detect::{Reader};

/// A source that gives at most `step` bytes a read.
struct Trickle {
    bytes: Cursor<Vec<u8>>,
    step: usize,
}

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.step.min(buffer.len());
        self.bytes.read(&mut buffer[..len])
    }
}

#[derive(Debug, Default, PartialEq)]
struct Outcome {
    records: Vec<String>,
    warnings: Vec<String>,
    error: Option<String>,
}

fn read_into(outcome: &mut Outcome, bytes: &[u8], step: usize) -> Result<(), ReadError> {
    let source = Trickle { bytes: Cursor::new(bytes.into()), step };
    let mut reader = Reader::new("file", source, &ReadOptions::default())?.chunks();
    let mut batch = Batch::default();
    while let Some(chunk) = reader.next_chunk(step)? {
        chunk.parse(&mut batch);
        outcome.warnings.extend(batch.warnings().iter().map(ToString::to_string));
        outcome.records.extend(batch.records().map(|record| {
            let puzzle = record.puzzle().map_or_else(ToString::to_string, ToString::to_string);
            format!("{}: {puzzle} {:?} {:?}", record.line(), record.fields(), record.solution())
        }));
    }
    Ok(())
}

/// `None` for corrupt compression, where what comes out first depends on the size of the reads.
fn read(bytes: &[u8], step: usize) -> Option<Outcome> {
    let mut outcome = Outcome::default();
    match read_into(&mut outcome, bytes, step) {
        Err(error) if error.kind() == ReadErrorKind::Io => None,
        result => Some(Outcome { error: result.err().map(|error| error.to_string()), ..outcome }),
    }
}

fuzz_target!(|bytes: &[u8]| {
    let (Some(whole), Some(split)) = (read(bytes, 1 << 16), read(bytes, 7)) else { return };
    assert_eq!(whole, split);
    let mut messages = whole.records.iter().chain(&whole.warnings).chain(&whole.error);
    assert!(!messages.any(|message| message.contains(char::is_control)));
});
