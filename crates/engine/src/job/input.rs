//! A file or a run of puzzles in memory, cut into chunks alike.

use std::ops::Range;
use std::sync::Arc;

use sudex_corpus::{Batch, Chunks, Layout, ReadError, Span};
use sudex_detect::Reader;

use sudex_pipeline::Shard;

/// The most files, and the most text in them, by which an output's types are settled.
const SURVEYED_FILES: usize = 64;
const SURVEYED_BYTES: usize = 1 << 24;

/// The first inputs, opened early so that an output of typed columns can choose types that hold them
/// all. The choice does not depend on which records are written.
pub(super) fn look_ahead<'a>(
    first: Input<'a>,
    later: impl Iterator<Item = Result<Input<'a>, ReadError>>,
) -> Vec<Result<Input<'a>, ReadError>> {
    let mut opened = Vec::new();
    let mut bytes_left = SURVEYED_BYTES;
    for mut input in [Ok(first)].into_iter().chain(later).take(SURVEYED_FILES) {
        if let Ok(Input::File(chunks)) = &mut input {
            bytes_left -= chunks.survey_types(bytes_left);
        }
        let is_last = input.is_err() || bytes_left == 0;
        opened.push(input);
        if is_last {
            break;
        }
    }
    opened
}

/// Replaces what a batch holds with the records that have these indices.
pub(crate) type Fill<'a> = dyn Fn(&mut Batch, &Arc<Layout>, Range<usize>) + Send + Sync + 'a;

pub(crate) enum Input<'a> {
    File(Box<Chunks>),
    Memory(Memory<'a>),
}

/// Some of the records in memory. Their size in bytes is that of their lines in a file.
#[derive(Clone)]
pub(crate) struct Memory<'a> {
    pub(crate) layout: Arc<Layout>,
    pub(crate) indices: Range<usize>,
    pub(crate) fill: Arc<Fill<'a>>,
}

pub(super) enum Chunk<'a> {
    File(Span),
    Memory(Memory<'a>),
}

impl From<Reader> for Input<'_> {
    fn from(reader: Reader) -> Self {
        Self::File(Box::new(reader.chunks()))
    }
}

impl<'a> Input<'a> {
    pub(crate) fn layout(&self) -> &Arc<Layout> {
        match self {
            Self::File(reader) => reader.layout(),
            Self::Memory(memory) => &memory.layout,
        }
    }

    pub(super) fn bytes_read(&self) -> u64 {
        match self {
            Self::File(reader) => reader.bytes_read(),
            Self::Memory(memory) => (memory.indices.start * memory.record_size()) as u64,
        }
    }

    pub(super) fn bytes_left(&self) -> Option<u64> {
        match self {
            Self::File(reader) => reader.bytes_left(),
            Self::Memory(memory) => Some(memory.size() as u64),
        }
    }

    pub(super) fn next_chunk(&mut self, size: usize) -> Result<Option<Chunk<'a>>, ReadError> {
        match self {
            Self::File(reader) => Ok(reader.next_span(size)?.map(Chunk::File)),
            Self::Memory(memory) => Ok(memory.split_off_front(size).map(Chunk::Memory)),
        }
    }
}

impl Memory<'_> {
    fn record_size(&self) -> usize {
        self.layout.size().pow(2) + 1
    }

    fn size(&self) -> usize {
        self.indices.len() * self.record_size()
    }

    fn split_off_front(&mut self, size: usize) -> Option<Self> {
        let Range { start, end } = self.indices;
        self.indices.start = end.min(start + size.div_ceil(self.record_size()));
        (start < end).then(|| Self { indices: start..self.indices.start, ..self.clone() })
    }
}

impl Chunk<'_> {
    pub(super) fn size(&self) -> usize {
        match self {
            Self::File(span) => span.size(),
            Self::Memory(memory) => memory.size(),
        }
    }

    /// Replaces what the batch holds with a shard's records. `number` is told how many there are in
    /// all, and gives the index of the first. Returns that index.
    pub(super) fn parse(
        self,
        batch: &mut Batch,
        shard: Shard,
        number: impl FnOnce(u64) -> u64,
    ) -> Result<u64, ReadError> {
        match self {
            Self::File(span) if shard != Shard::WHOLE => {
                let mut first_index = 0;
                span.parse_every(batch, shard.step(), |count| {
                    first_index = number(count as u64);
                    shard.distance(first_index)
                })?;
                Ok(first_index)
            }
            Self::File(span) => span.parse(batch).map(|()| number(batch.len() as u64)),
            Self::Memory(memory) => {
                (memory.fill)(batch, &memory.layout, memory.indices);
                let first_index = number(batch.len() as u64);
                if shard != Shard::WHOLE {
                    batch.retain(|position| shard.contains(first_index + position as u64));
                }
                Ok(first_index)
            }
        }
    }
}
