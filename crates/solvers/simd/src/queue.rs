//! The puzzles of a batch on their way to a seat. The opening answers easy ones before they need it.

use std::ops::Range;

use fearless_simd::Simd;
use sudex_board::{Ending, Evidence, EvidenceSink, Task};

use crate::Level;
use crate::entries::Entries;
use crate::node::Node;
use crate::opening::{self, Opening};
use crate::slices::MAX_BLOCK;

/// An opening costs the same however many puzzles it solves. One in so many is enough to repay it.
const PUZZLES_PER_SOLVED: usize = 3;

/// A puzzle, and where its search starts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Start {
    /// The puzzle's index in the batch.
    pub(crate) puzzle: usize,
    /// Whether it goes on from the grid that the opening has left.
    pub(crate) is_advanced: bool,
}

/// Puzzles join the queue a block at a time, when it is empty.
#[derive(Default)]
pub(crate) struct Queue {
    block_len: usize,
    /// The indices of those that have not joined.
    outside: Range<usize>,
    /// The index of the first of the last block.
    first: usize,
    /// The next is the last.
    waiting: Vec<Start>,
    /// Whether the next block goes through the opening.
    opens: bool,
    /// It is made for the first block that does.
    opening: Option<Box<dyn Opening>>,
}

impl Queue {
    /// Starts a batch of this many puzzles.
    pub(crate) fn reset(&mut self, len: usize, block_len: usize) {
        self.block_len = block_len;
        self.outside = 0..len;
        self.waiting.clear();
        self.opens = true;
    }

    /// Whether it is time to [let a block in](Self::let_block_in).
    #[inline(always)]
    pub(crate) fn wants_block(&self) -> bool {
        self.waiting.is_empty() && !self.outside.is_empty()
    }

    /// Makes `root` that of the next puzzle, unless none waits.
    #[inline(always)]
    pub(crate) fn next<S: Simd>(
        &mut self,
        simd: S,
        entries: &Entries<'_>,
        root: &mut Node,
    ) -> Option<Start> {
        let start = self.waiting.pop()?;
        match &self.opening {
            Some(opening) if start.is_advanced => {
                root.load_givens(simd, &opening.opened().grids[start.puzzle - self.first]);
            }
            _ => entries.load(simd, start.puzzle, root),
        }
        Some(start)
    }

    /// Has a puzzle wait for a search from its givens.
    pub(crate) fn push(&mut self, puzzle: usize) {
        self.waiting.push(Start { puzzle, is_advanced: false });
    }

    /// Answers those puzzles of the next block that the opening solves, and has the others wait.
    #[inline(never)]
    pub(crate) fn let_block_in(
        &mut self,
        level: Level,
        entries: &mut Entries<'_>,
        task: &Task<'_>,
        mut sink: Option<&mut EvidenceSink<'_>>,
    ) {
        let block = self.outside.start..self.outside.end.min(self.outside.start + self.block_len);
        (self.first, self.outside.start) = (block.start, block.end);
        if !self.opens || !self.open(level, entries, block.clone()) {
            return block.rev().filter(|&it| entries.is_supported(it)).for_each(|it| self.push(it));
        }
        let opened = self.opening.as_deref().expect("the block has been opened").opened();
        self.opens = opened.solved.len() >= self.block_len / PUZZLES_PER_SOLVED;
        let (ending, evidence) = match task.limit() {
            1 => (Ending::ReachedLimit, Evidence::partial(&[], &[0])),
            _ => (Ending::Exhausted, Evidence::exhaustive(&[])),
        };
        for (place, puzzle) in block.enumerate() {
            if opened.solved.has(place) {
                entries.keep(puzzle, &opened.grids[place]);
                entries.finish(puzzle, 1, 0, ending);
                if let Some(sink) = &mut sink {
                    sink(puzzle, evidence);
                }
            } else if entries.is_supported(puzzle) {
                let is_advanced = opened.sound.has(place) && entries.givens(puzzle).is_some();
                self.waiting.push(Start { puzzle, is_advanced });
            }
        }
    }

    /// Takes a block through the opening, if enough of its puzzles have nothing but givens.
    fn open(&mut self, level: Level, entries: &Entries<'_>, block: Range<usize>) -> bool {
        let mut givens = [&[0; 81]; MAX_BLOCK];
        let mut count = 0;
        for (own, puzzle) in givens.iter_mut().zip(block) {
            if let Some(digits) = entries.givens(puzzle) {
                *own = digits;
                count += 1;
            }
        }
        if count < 2 * self.block_len / PUZZLES_PER_SOLVED {
            return false;
        }
        self.opening.get_or_insert_with(|| opening::at(level)).run(&givens);
        true
    }
}
