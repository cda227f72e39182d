//! Conflict-driven clause learning, made for Sudoku.
//!
//! Every rule of Sudoku says that exactly one of some candidates is true. This solver keeps each
//! such constraint whole, where a SAT solver needs a clause for every pair, so it starts quickly.
//! It shares no code with `sudex-sat`: on a hard, large grid, each is the only check of the other.
//!
//! Solutions are counted by forbidding each one found, which suits small counts only. A search step
//! is a decision.
//!
//! ```
//! use sudex_board::{Puzzle, Shape, Solver, Task, Verdict};
//!
//! let empty = Puzzle::empty(Shape::usual(16)?);
//! assert_eq!(sudex_cdcl::Cdcl::new().solve(&empty, &Task::unique()).verdict(), Verdict::Multiple);
//! # Ok::<(), sudex_board::ShapeError>(())
//! ```
//!
//! | Module | Job |
//! |---|---|
//! | `encoding` | A puzzle as variables and constraints |
//! | `constraints` | The rules, and what they imply |
//! | `target` | The best partial solution so far |
//! | `search` | Decisions, restarts and forgetting |

mod constraints;
mod encoding;
mod search;
mod target;

use sudex_board::{Halt, Meter, Puzzle, Solver, Visitor};

use crate::encoding::Encoding;
use crate::search::Learner;

/// The clause learner, for pencilmarks and every shape without constraints. It keeps memory between
/// puzzles, but nothing that it has learnt.
#[derive(Debug, Default)]
pub struct Cdcl {
    encoding: Encoding,
    search: Learner,
}

impl Cdcl {
    /// The solver.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Solver for Cdcl {
    fn supports(&self, puzzle: &Puzzle) -> bool {
        !puzzle.shape().has_constraints()
    }

    fn search(
        &mut self,
        puzzle: &Puzzle,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        let candidates = self.encoding.encode(puzzle, &mut self.search.formula);
        self.search.start(candidates);
        while self.search.find_model(meter)? {
            if visit(&self.encoding.decode(puzzle, &self.search.formula)).is_break() {
                break;
            }
            self.search.forbid_model();
        }
        Ok(())
    }
}
