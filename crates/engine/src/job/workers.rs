//! Streaming the records of files through workers.

use std::iter;
use std::sync::Arc;
use std::time::Instant;

use sudex_board::{Budget, Monitor, Puzzle, Solver, Task, Verdict};
use sudex_corpus::{BarePuzzles, Batch, RowEncoder, Rows};
use sudex_pipeline::{ITEMS_IN_FLIGHT_PER_THREAD, Outlet, Shard, Threads, try_in_order};

use super::cancellation::Cancellation;
use super::input::{Chunk, Input};
use super::pace::Pace;
use super::page::{Page, Part};
use super::shortcut::{BareBlock, MakeShortcut, Shortcut};
use super::{Block, Error};
use crate::Auto;

/// What the threads of a job have in common.
pub(super) struct Workers<'a> {
    pub(super) threads: Threads,
    pub(super) shard: Shard,
    /// Whether a worker finds the variants among classic puzzles itself, and only where a puzzle
    /// turns out to have several solutions. That spares reading every stored solution.
    pub(super) solves_classics: bool,
    pub(super) shortcut: Option<MakeShortcut>,
    pub(super) cancellation: &'a Cancellation<'a>,
}

impl Workers<'_> {
    /// Hands the records of the inputs to workers in blocks, and collects their pages in order, each
    /// with the worker's result if it is the block's last. An input is taken when the one before it
    /// has been read.
    ///
    /// Only cutting the bytes into chunks and running the sink are serial. Where the blocks begin
    /// and end depends on timing, so a result for a record must not depend on its neighbours.
    pub(super) fn map_blocks<'a, T, E, Worker>(
        &self,
        inputs: impl Iterator<Item = Result<(Input<'a>, Option<RowEncoder>), Error>> + Send,
        make_worker: impl Fn() -> Worker + Sync,
        sink: impl FnMut((Part, Option<T>)) -> Result<(), E> + Send,
    ) -> Result<(), E>
    where
        T: Send,
        E: From<Error> + Send,
        Worker: FnMut(&Block<'_>, &mut Page<'_>, &dyn Monitor) -> T,
    {
        let pace = &Pace::new(self.threads);
        let mut cutter = Cutter { inputs, current: None, bytes_counted: 0 };
        let pieces = iter::from_fn(move || cutter.next_piece(pace).map_err(E::from).transpose());
        let make_block_worker = || {
            let mut worker = make_worker();
            let mut desk = Desk::new(self);
            move |piece: Piece<'a>, outlet: &Outlet<'_, (Part, Option<T>)>| {
                let start = Instant::now();
                let size = piece.chunk.size();
                let poll = |steps| {
                    outlet.poll(steps)?;
                    self.cancellation.poll(steps)
                };
                let Piece { chunk, encoder, source_bytes } = piece;
                let number = |count| outlet.accumulate(count);
                let output = match desk.take(chunk, encoder.as_deref(), number, &poll)? {
                    Taken::Answered(rows) => (Part::of_rows(*rows, source_bytes), None),
                    Taken::Parsed { first_index } => {
                        let block = Block {
                            batch: &desk.batch,
                            encoder: encoder.as_deref(),
                            shard: self.shard,
                            first_rank: self.shard.rank(first_index),
                            source_bytes,
                        };
                        let send = |part| outlet.send((part, None));
                        let mut page = Page::new(&block, &send);
                        let result = worker(&block, &mut page, &poll);
                        (page.into_part(), Some(result))
                    }
                };
                pace.record(size, desk.batch.len(), start.elapsed());
                Ok(output)
            }
        };
        try_in_order(ITEMS_IN_FLIGHT_PER_THREAD, self.threads, pieces, make_block_worker, sink)
    }
}

/// One thread's memory for the chunk in hand.
struct Desk<'a> {
    workers: &'a Workers<'a>,
    batch: Batch,
    shortcut: Option<Box<dyn Shortcut>>,
    bare: BarePuzzles,
}

/// What became of a chunk.
enum Taken {
    /// The shortcut has answered all of it.
    Answered(Box<Rows>),
    /// Its records are in the batch.
    Parsed { first_index: u64 },
}

impl<'a> Desk<'a> {
    fn new(workers: &'a Workers<'a>) -> Self {
        let shortcut = workers.shortcut.as_ref().map(|make| make());
        Self { workers, batch: Batch::default(), shortcut, bare: BarePuzzles::default() }
    }

    /// `number` is told once how many records there are, and gives the index of the first.
    fn take(
        &mut self,
        chunk: Chunk<'_>,
        encoder: Option<&RowEncoder>,
        number: impl Fn(u64) -> u64,
        monitor: &dyn Monitor,
    ) -> Result<Taken, Error> {
        let Self { workers, batch, shortcut, bare } = self;
        let encoder = encoder.filter(|encoder| encoder.takes_bare_puzzles());
        let mut numbered = None;
        let chunk = match (chunk, shortcut.as_mut().zip(encoder)) {
            (Chunk::File(span), Some((own, encoder))) => {
                let text = span.read(batch)?;
                if bare.read(&text) {
                    let count = bare.digits().len();
                    let first_index = *numbered.insert(number(count as u64));
                    let block = BareBlock { chunk: &text, puzzles: bare, first_index };
                    let mut rows = encoder.rows(count);
                    if own.answer(&block, &mut rows, monitor) {
                        text.recycle(batch);
                        return Ok(Taken::Answered(rows.into()));
                    }
                    // Other chunks are likely to be declined too, and each would be solved twice.
                    *shortcut = None;
                }
                Chunk::File(text.into())
            }
            (chunk, _) => chunk,
        };
        let number = |count| numbered.unwrap_or_else(|| number(count));
        let first_index = chunk.parse(batch, workers.shard, number)?;
        batch.admit_proper_puzzles(is_proper);
        let is_suspect =
            |puzzle: &Puzzle, _| !(workers.solves_classics && puzzle.shape().is_classic());
        batch.correct(batch.proven_variants(is_suspect, is_proper));
        Ok(Taken::Parsed { first_index })
    }
}

/// Whether a puzzle has exactly one solution, for the few records whose rules depend on that.
pub(crate) fn is_proper(puzzle: &Puzzle) -> bool {
    // A puzzle that lacks some of its rules can be far harder than any that a setter meant.
    const BUDGET: Budget = Budget::steps(1 << 22);
    Auto::new().solve(puzzle, &Task::unique().with_budget(BUDGET)).verdict() == Verdict::Unique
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
