//! Letting each thread read its own part of a plain file of lines.
//!
//! The serial stage then only looks at a few bytes for each cut. A part's first line number is
//! known once the part before it has been read, so the numbers pass down a chain.

use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::mem;
use std::num::NonZeroUsize;
use std::sync::{Arc, OnceLock};

use memchr::memchr2;

use super::PlainFile;
use super::chunk::{self, Chunk};
use crate::text::{count_lines, past_line_end};
use crate::{Batch, Layout, ReadError};

/// A smaller part is not worth a second system call.
pub(super) const SMALLEST: usize = 1 << 14;
/// How far a cut looks for the end of a line.
const PROBE_BYTES: usize = 1 << 11;

/// Whole records, which may not have been read from their file yet.
///
/// Reading one waits until the span before it has been read or dropped. So does the next call of
/// [`Chunks::next_span`](crate::Chunks::next_span), at times: a thread must be done with one span
/// before it takes another.
#[derive(Debug)]
pub struct Span(Content);

#[derive(Debug)]
enum Content {
    Read(Chunk),
    Unread(Part),
}

#[derive(Debug)]
struct Part {
    layout: Arc<Layout>,
    /// Where the part begins.
    cursor: Cursor,
    len: usize,
    next_line: Arc<OnceLock<u64>>,
}

/// A place in a file, at the start of a line.
#[derive(Clone, Debug)]
pub(super) struct Cursor {
    file: Arc<dyn PlainFile>,
    pub(super) offset: u64,
    line: Arc<OnceLock<u64>>,
}

impl Cursor {
    pub(super) fn new(file: &Arc<dyn PlainFile>, offset: u64, line: u64) -> Self {
        Self { file: Arc::clone(file), offset, line: Arc::new(line.into()) }
    }

    /// Moves past a span of a little over `wanted` bytes, if a line ends there.
    pub(super) fn cut(&mut self, layout: &Arc<Layout>, wanted: usize) -> Option<Span> {
        let mut probe = [0; PROBE_BYTES];
        read_at(self.file.file(), &mut probe, self.offset + wanted as u64).ok()?;
        // The last byte is there to tell whether a CR has an LF after it.
        let end = memchr2(b'\n', b'\r', &probe[..PROBE_BYTES - 1])?;
        let len = wanted + past_line_end(&probe, end);
        let next_line = Arc::default();
        let next =
            Self { offset: self.offset + len as u64, line: Arc::clone(&next_line), ..self.clone() };
        let layout = Arc::clone(layout);
        let cursor = mem::replace(self, next);
        Some(Span(Content::Unread(Part { layout, cursor, len, next_line })))
    }

    /// Has ordinary reads of the file go on from here, and returns the line's number.
    pub(super) fn resume_reading(self) -> io::Result<u64> {
        self.file.file().seek(SeekFrom::Start(self.offset))?;
        Ok(*self.line.wait())
    }
}

impl From<Chunk> for Span {
    fn from(chunk: Chunk) -> Self {
        Self(Content::Read(chunk))
    }
}

impl Span {
    /// The size in bytes.
    pub fn size(&self) -> usize {
        match &self.0 {
            Content::Read(chunk) => chunk.size(),
            Content::Unread(part) => part.len,
        }
    }

    /// Reads the records, and replaces what the batch holds with them.
    pub fn parse(self, batch: &mut Batch) -> Result<(), ReadError> {
        self.read(batch).map(|chunk| chunk.parse(batch))
    }

    /// [`parse`](Self::parse), keeping one record in every `step`. `first` is told how many there
    /// are in all, and gives the position of the first to keep. Bare 9x9 lines that are not kept are
    /// not parsed.
    pub fn parse_every(
        self,
        batch: &mut Batch,
        step: NonZeroUsize,
        first: impl FnOnce(usize) -> usize,
    ) -> Result<(), ReadError> {
        self.read(batch).map(|chunk| chunk.parse_every(batch, step, first))
    }

    /// Reads into the batch's memory, which parsing the chunk gives back.
    pub fn read(self, batch: &mut Batch) -> Result<Chunk, ReadError> {
        match self.0 {
            Content::Read(chunk) => Ok(chunk),
            Content::Unread(part) => {
                part.read(mem::take(&mut batch.text)).inspect_err(|_| *batch = Batch::default())
            }
        }
    }
}

impl Part {
    fn read(self, mut text: Vec<u8>) -> Result<Chunk, ReadError> {
        text.resize(self.len, 0);
        let failed = |error| ReadError::io(self.layout.name(), &error);
        read_at(self.cursor.file.file(), &mut text, self.cursor.offset).map_err(failed)?;
        let lines = count_lines(&text);
        let first_line = *self.cursor.line.wait();
        self.next_line.get_or_init(|| first_line + lines);
        if !text.is_ascii() {
            text = self.cursor.file.decode(&text, first_line).map_err(failed)?;
        }
        let layout = Arc::clone(&self.layout);
        let content = chunk::Content::Text { text, pieces: Vec::new() };
        Ok(Chunk { layout, content, first_line, is_first: false })
    }
}

/// The parts after one that was never read get wrong line numbers, but do not wait for ever.
impl Drop for Part {
    fn drop(&mut self) {
        self.next_line.get_or_init(|| 0);
    }
}

#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

/// Elsewhere a read at an offset moves the file's position, so no span is ever cut.
#[cfg(not(unix))]
fn read_at(_: &File, _: &mut [u8], _: u64) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
