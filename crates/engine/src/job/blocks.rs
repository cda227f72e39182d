//! Streaming the records of files through workers.

use std::sync::Arc;
use std::time::Instant;

use sudex_board::{Budget, Puzzle, Solver, Task, Verdict};
use sudex_corpus::{Batch, Record, RowEncoder};
use sudex_pipeline::{ITEMS_IN_FLIGHT_PER_THREAD, Outlet, Shard, Threads, try_in_order};

use super::Error;
use super::input::{Chunk, Input};
use super::pace::Pace;
use crate::Auto;

/// Hands the records of the inputs to workers in blocks, and collects the results in order. An input
/// is taken when the one before it has been read.
///
/// Only cutting the bytes into chunks and running the sink are serial. Where the blocks begin and
/// end depends on timing, so a worker's result for a record must not depend on its neighbours.
///
/// A worker that `solves_classics` finds the variants among them itself, and only where a puzzle
/// turns out to have several solutions. That spares reading every stored solution.
pub(super) fn map_blocks<'a, Output, E, Worker>(
    threads: Threads,
    shard: Shard,
    solves_classics: bool,
    inputs: impl Iterator<Item = Result<(Input<'a>, Option<RowEncoder>), Error>> + Send,
    make_worker: impl Fn() -> Worker + Sync,
    sink: impl FnMut(Output) -> Result<(), E> + Send,
) -> Result<(), E>
where
    Output: Send,
    E: From<Error> + Send,
    Worker: FnMut(&Block<'_>, &Outlet<'_, Output>) -> Output,
{
    let pace = &Pace::new(threads);
    let mut cutter = Cutter { inputs, current: None, bytes_counted: 0 };
    let pieces = std::iter::from_fn(move || cutter.next_piece(pace).map_err(E::from).transpose());

    let make_block_worker = || {
        let mut worker = make_worker();
        let mut batch = Batch::default();
        move |piece: Piece<'a>, outlet: &Outlet<'_, Output>| {
            let size = piece.chunk.size();
            let start = Instant::now();
            let number = |count| outlet.accumulate(count);
            let first_index = piece.chunk.parse(&mut batch, shard, number).map_err(Error::from)?;
            batch.admit_proper_puzzles(is_proper);
            let is_suspect = |puzzle: &Puzzle, _| !(solves_classics && puzzle.shape().is_classic());
            batch.correct(batch.proven_variants(is_suspect, is_proper));
            let block = Block {
                batch: &batch,
                encoder: piece.encoder.as_deref(),
                shard,
                first_rank: shard.rank(first_index),
                source_bytes: piece.source_bytes,
            };
            let output = worker(&block, outlet);
            pace.record(size, batch.len(), start.elapsed());
            Ok(output)
        }
    };
    try_in_order(ITEMS_IN_FLIGHT_PER_THREAD, threads, pieces, make_block_worker, sink)
}

/// Whether a puzzle has exactly one solution, for the few records whose rules depend on that.
pub(crate) fn is_proper(puzzle: &Puzzle) -> bool {
    // A puzzle that lacks some of its rules can be far harder than any that a setter meant.
    const BUDGET: Budget = Budget::steps(1 << 22);
    Auto::new().solve(puzzle, &Task::unique().with_budget(BUDGET)).verdict() == Verdict::Unique
}

/// Consecutive records of one file, or those of them that belong to the job's shard.
pub struct Block<'a> {
    batch: &'a Batch,
    encoder: Option<&'a RowEncoder>,
    shard: Shard,
    first_rank: u64,
    source_bytes: u64,
}

impl<'a> Block<'a> {
    /// The records.
    pub fn batch(&self) -> &'a Batch {
        self.batch
    }

    /// The same block with a corrected copy of its records.
    pub(crate) fn with_batch(&self, batch: &'a Batch) -> Self {
        Self { batch, ..*self }
    }

    /// Their encoder, if the job has a sink.
    pub fn encoder(&self) -> Option<&'a RowEncoder> {
        self.encoder
    }

    /// Each record with its index, from 0, in the whole input: all files and all shards.
    pub fn records(&self) -> impl Iterator<Item = (u64, Record<'a>)> + use<'a> {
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
    pub fn puzzle_ranks(&self) -> impl Iterator<Item = u64> + use<'a> {
        let ranked = (self.first_rank..).zip(self.batch.records());
        ranked.filter_map(|(rank, record)| record.puzzle().is_ok().then_some(rank))
    }

    /// The bytes read from the source for this block, before decompression, to show progress by.
    pub(super) fn source_bytes(&self) -> u64 {
        self.source_bytes
    }
}

struct Piece<'a> {
    chunk: Chunk<'a>,
    encoder: Option<Arc<RowEncoder>>,
    source_bytes: u64,
}

/// The serial stage: one input after another, cut into chunks.
struct Cutter<'a, Inputs> {
    inputs: Inputs,
    current: Option<(Input<'a>, Option<Arc<RowEncoder>>)>,
    bytes_counted: u64,
}

impl<'a, Inputs> Cutter<'a, Inputs>
where
    Inputs: Iterator<Item = Result<(Input<'a>, Option<RowEncoder>), Error>>,
{
    fn next_piece(&mut self, pace: &Pace) -> Result<Option<Piece<'a>>, Error> {
        loop {
            if let Some((input, encoder)) = &mut self.current
                && let size = pace.chunk_size(input.bytes_left())
                && let Some(chunk) = input.next_chunk(size)?
            {
                // A reader gives back what it had read ahead when the workers take over the reading.
                let source_bytes = input.bytes_read().saturating_sub(self.bytes_counted);
                self.bytes_counted += source_bytes;
                return Ok(Some(Piece { chunk, encoder: encoder.clone(), source_bytes }));
            }
            let Some((input, encoder)) = self.inputs.next().transpose()? else { return Ok(None) };
            self.current = Some((input, encoder.map(Arc::new)));
            self.bytes_counted = 0;
        }
    }
}
