//! A way round parsing, for an operation that needs nothing of a record but its digits.

use std::sync::Arc;

use sudex_board::Monitor;
use sudex_corpus::{BarePuzzles, Chunk, Rows};

/// A chunk of [bare](BarePuzzles) puzzles.
pub(crate) struct BareBlock<'a> {
    pub(crate) chunk: &'a Chunk,
    pub(crate) puzzles: &'a BarePuzzles,
    /// The index of its first record in the whole input.
    pub(crate) first_index: u64,
}

/// One thread's means of answering bare puzzles.
///
/// It may decline a chunk, which then takes the general path. So it need never report anything.
pub(crate) trait Shortcut {
    /// Adds a row for each puzzle, or returns false.
    fn answer(&mut self, block: &BareBlock<'_>, rows: &mut Rows, monitor: &dyn Monitor) -> bool;
}

/// Makes a shortcut for each thread.
pub(crate) type MakeShortcut = Arc<dyn Fn() -> Box<dyn Shortcut> + Send + Sync>;
