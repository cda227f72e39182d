//! A way round parsing, for an operation that needs nothing of a record but its digits.

use std::sync::Arc;

use sudex_board::Monitor;
use sudex_corpus::Rows;

/// One thread's means of answering [bare](sudex_corpus::Chunk::read_bare) puzzles with lines.
///
/// It may decline a chunk, which then takes the general path. So it need never report anything.
pub(crate) trait Shortcut {
    /// Adds a row for each puzzle, or returns false.
    fn answer(&mut self, puzzles: &[[u8; 81]], rows: &mut Rows, monitor: &dyn Monitor) -> bool;
}

/// Makes a shortcut for each thread.
pub(crate) type MakeShortcut = Arc<dyn Fn() -> Box<dyn Shortcut> + Send + Sync>;
