//! Streaming the records of files through workers.

use std::sync::Arc;
use std::time::Instant;

use sudex_corpus::{Batch, ReadError, Reader, Record};

use super::input::{Chunk, Input};
use super::ordered::{ITEMS_IN_FLIGHT_PER_THREAD, Outlet, try_in_order};
use super::pace::Pace;
use super::{Shard, Threads};

/// Reads files, hands their records to workers in blocks, and collects the results in order.
///
/// Only cutting the bytes into chunks and running the sink are serial. Where the blocks begin and
/// end depends on timing, so a worker's result for a record must not depend on its neighbours.
///
/// ```
/// use sudex_corpus::{ReadError, ReadOptions, Reader};
/// use sudex_engine::pipeline::{Block, Outlet, Pipeline, Threads};
///
/// let text = format!("12{}\n", ".".repeat(79)).repeat(1000);
/// let reader = Reader::new("example", std::io::Cursor::new(text), &ReadOptions::default())?;
/// let count_clues = |block: &Block<()>, _: &Outlet<usize>| {
///     block.batch().puzzles().iter().map(|puzzle| puzzle.givens().filled()).sum()
/// };
///
/// let mut clues = 0;
/// let add = |more| Ok::<_, ReadError>(clues += more);
/// Pipeline::new(Threads::default()).run([Ok((reader, ()))], || count_clues, add)?;
/// assert_eq!(clues, 2000);
/// # Ok::<(), ReadError>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Pipeline {
    threads: Threads,
    shard: Shard,
}

impl Pipeline {
    /// A pipeline over every record.
    pub fn new(threads: Threads) -> Self {
        Self { threads, shard: Shard::WHOLE }
    }

    /// Keeps only one shard of the records, which are numbered through all the files.
    #[must_use]
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Runs as [`in_order`](super::in_order) does. Each file comes with a context, such as its encoder, that the
    /// workers see with each of its blocks. A file is taken when the one before it has been read.
    pub fn run<Context, Output, Error, Worker>(
        &self,
        files: impl IntoIterator<Item = Result<(Reader, Context), Error>, IntoIter: Send>,
        make_worker: impl Fn() -> Worker + Sync,
        sink: impl FnMut(Output) -> Result<(), Error> + Send,
    ) -> Result<(), Error>
    where
        Context: Send + Sync,
        Output: Send,
        Error: From<ReadError> + Send,
        Worker: FnMut(&Block<'_, Context>, &Outlet<'_, Output>) -> Output,
    {
        let inputs = files.into_iter();
        let inputs = inputs.map(|file| file.map(|(reader, context)| (reader.into(), context)));
        self.run_inputs(inputs, Error::from, make_worker, sink)
    }

    /// [`run`](Self::run), for puzzles in memory as well as files.
    pub(crate) fn run_inputs<'a, Context, Output, Error, Worker>(
        &self,
        inputs: impl Iterator<Item = Result<(Input<'a>, Context), Error>> + Send,
        read_error: fn(ReadError) -> Error,
        make_worker: impl Fn() -> Worker + Sync,
        sink: impl FnMut(Output) -> Result<(), Error> + Send,
    ) -> Result<(), Error>
    where
        Context: Send + Sync,
        Output: Send,
        Error: Send,
        Worker: FnMut(&Block<'_, Context>, &Outlet<'_, Output>) -> Output,
    {
        let Self { threads, shard } = *self;
        let pace = &Pace::new(threads);
        let mut cutter = Cutter { inputs, read_error, current: None, bytes_counted: 0 };
        let pieces = std::iter::from_fn(move || cutter.next_piece(pace).transpose());

        let make_block_worker = || {
            let (mut worker, mut batch) = (make_worker(), Batch::default());
            move |piece: Piece<'a, Context>, outlet: &Outlet<'_, Output>| {
                let (size, start) = (piece.chunk.size(), Instant::now());
                let number = |count| outlet.accumulate(count);
                let first_index =
                    piece.chunk.parse(&mut batch, shard, number).map_err(read_error)?;
                let (context, source_bytes) = (&*piece.context, piece.source_bytes);
                let block = Block {
                    batch: &batch,
                    context,
                    shard,
                    first_rank: shard.rank(first_index),
                    source_bytes,
                };
                let output = worker(&block, outlet);
                pace.record(size, start.elapsed());
                Ok(output)
            }
        };
        try_in_order(ITEMS_IN_FLIGHT_PER_THREAD, threads, pieces, make_block_worker, sink)
    }
}

/// Consecutive records of one file, or those of them that belong to the pipeline's shard.
pub struct Block<'a, Context> {
    batch: &'a Batch,
    context: &'a Context,
    shard: Shard,
    first_rank: u64,
    source_bytes: u64,
}

impl<'a, Context> Block<'a, Context> {
    /// The records.
    pub fn batch(&self) -> &'a Batch {
        self.batch
    }

    /// The context of their file.
    pub fn context(&self) -> &'a Context {
        self.context
    }

    /// Each record with its index, from 0, in the whole input: all files and all shards.
    pub fn records(&self) -> impl Iterator<Item = (u64, Record<'a>)> + use<'a, Context> {
        let shard = self.shard;
        (self.first_rank..)
            .zip(self.batch.records())
            .map(move |(rank, record)| (shard.index(rank), record))
    }

    /// The number of this run's records that came before the block.
    pub(crate) fn first_rank(&self) -> u64 {
        self.first_rank
    }

    /// For each of the batch's puzzles, the number of this run's records that came before it.
    pub fn puzzle_ranks(&self) -> impl Iterator<Item = u64> + use<'a, Context> {
        let ranked = (self.first_rank..).zip(self.batch.records());
        ranked.filter_map(|(rank, record)| record.puzzle().is_ok().then_some(rank))
    }

    /// The bytes read from the source for this block, before decompression, to show progress by.
    pub fn source_bytes(&self) -> u64 {
        self.source_bytes
    }
}

struct Piece<'a, Context> {
    chunk: Chunk<'a>,
    context: Arc<Context>,
    source_bytes: u64,
}

/// The serial stage: one input after another, cut into chunks.
struct Cutter<'a, Inputs, Context, Error> {
    inputs: Inputs,
    read_error: fn(ReadError) -> Error,
    current: Option<(Input<'a>, Arc<Context>)>,
    bytes_counted: u64,
}

impl<'a, Inputs, Context, Error> Cutter<'a, Inputs, Context, Error>
where
    Inputs: Iterator<Item = Result<(Input<'a>, Context), Error>>,
{
    fn next_piece(&mut self, pace: &Pace) -> Result<Option<Piece<'a, Context>>, Error> {
        loop {
            if let Some((input, context)) = &mut self.current
                && let size = pace.chunk_size(input.bytes_left())
                && let Some(chunk) = input.next_chunk(size).map_err(self.read_error)?
            {
                // A reader gives back what it had read ahead when the workers take over the reading.
                let source_bytes = input.bytes_read().saturating_sub(self.bytes_counted);
                self.bytes_counted += source_bytes;
                return Ok(Some(Piece { chunk, context: Arc::clone(context), source_bytes }));
            }
            let Some((input, context)) = self.inputs.next().transpose()? else { return Ok(None) };
            (self.current, self.bytes_counted) = (Some((input, Arc::new(context))), 0);
        }
    }
}
