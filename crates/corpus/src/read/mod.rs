//! From bytes to records.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use sudex_board::{Grid, Puzzle, Shape};

use crate::batch::Entry;
use crate::{Batch, Column, Damage, Layout, OwnedRecord, ReadError, ReadOptions, Record};

/// Cuts a file into chunks of whole records.
pub struct Reader {
    source: BufReader<Box<dyn Read + Send>>,
    layout: Arc<Layout>,
    line: u64,
    bytes_read: u64,
}

impl Reader {
    /// Opens a file, and reads as much as it takes to settle the layout.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, ReadError> {
        let name = path.as_ref().display().to_string();
        let file = File::open(path).map_err(|error| ReadError::io(&name, &error))?;
        Self::new(name, file, options)
    }

    /// The same for any source of bytes, with a name for messages.
    pub fn new(
        name: impl Into<String>,
        source: impl Read + Send + 'static,
        _options: &ReadOptions,
    ) -> Result<Self, ReadError> {
        let mut layout = Layout::for_shape(&Shape::CLASSIC);
        layout.name = name.into();
        let source = BufReader::with_capacity(1 << 18, Box::new(source) as _);
        Ok(Self { source, layout: Arc::new(layout), line: 1, bytes_read: 0 })
    }

    /// The file's layout.
    pub fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }

    /// The bytes taken from the source so far, before any decompression.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    /// About `size_hint` bytes of whole records, or `None` at the end. It waits for the source only
    /// while it has no whole record. A chunk may turn out to hold nothing but titles.
    pub fn next_chunk(&mut self, size_hint: usize) -> Result<Option<Chunk>, ReadError> {
        let failed = |error| ReadError::io(&self.layout.name, &error);
        let ready = self.source.fill_buf().map_err(failed)?;
        let mut text = ready[..size_hint.min(ready.len())].to_vec();
        self.source.consume(text.len());
        if !text.ends_with(b"\n") {
            self.source.read_until(b'\n', &mut text).map_err(failed)?;
        }
        let line = self.line;
        self.line += memchr::memchr_iter(b'\n', &text).count() as u64;
        self.bytes_read += text.len() as u64;
        Ok((!text.is_empty()).then(|| Chunk { layout: Arc::clone(&self.layout), text, line }))
    }

    /// The records one by one.
    pub fn records(self) -> Records {
        Records { reader: self, ready: Vec::new().into_iter() }
    }
}

/// Whole records, not yet parsed.
#[derive(Clone, Debug)]
pub struct Chunk {
    layout: Arc<Layout>,
    text: Vec<u8>,
    line: u64,
}

impl Chunk {
    /// The size in bytes.
    pub fn size(&self) -> usize {
        self.text.len()
    }

    /// Replaces what the batch holds with the chunk's records.
    pub fn parse(self, batch: &mut Batch) {
        batch.entries.clear();
        batch.puzzles.clear();
        let mut start = 0;
        for (text, line) in self.text.split(|&byte| byte == b'\n').zip(self.line..) {
            let span = start..start + text.len();
            start = span.end + 1;
            let text = String::from_utf8_lossy(text);
            if !text.trim().is_empty() && !text.starts_with('#') {
                let puzzle = text.parse::<Puzzle>().map(|puzzle| batch.puzzles.push(puzzle));
                batch.entries.push(Entry { line, span, damage: puzzle.err().map(Damage::new) });
            }
        }
        (batch.layout, batch.text) = (self.layout, self.text);
    }
}

/// An iterator over a file's records, made by [`Reader::records`].
pub struct Records {
    reader: Reader,
    ready: std::vec::IntoIter<OwnedRecord>,
}

impl Iterator for Records {
    type Item = Result<OwnedRecord, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.len() == 0 {
            let mut batch = Batch::default();
            match self.reader.next_chunk(1 << 16).transpose()? {
                Ok(chunk) => chunk.parse(&mut batch),
                Err(error) => return Some(Err(error)),
            }
            self.ready = batch.records().map(Record::into_owned).collect::<Vec<_>>().into_iter();
        }
        self.ready.next().map(Ok)
    }
}

/// One line or row of a file of answers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The line on which it starts, from 1.
    pub line: u64,
    /// The grid, which may have blanks; `None` if the answer is malformed.
    pub grid: Option<Grid>,
}

/// An iterator over a file of answers, in which a malformed one keeps its place.
pub struct Answers(Records);

impl Answers {
    /// Opens the answers to puzzles of this layout, which are in `column` if that is given.
    pub fn open(
        path: impl AsRef<Path>,
        _puzzles: &Layout,
        _column: Option<&Column>,
    ) -> Result<Self, ReadError> {
        Ok(Self(Reader::open(path, &ReadOptions::default())?.records()))
    }
}

impl Iterator for Answers {
    type Item = Result<Answer, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.next()?.map(|record| Answer {
            line: record.view().line(),
            grid: record.view().puzzle().ok().map(|puzzle| puzzle.givens().clone()),
        }))
    }
}
