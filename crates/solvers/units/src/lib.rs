//! A solver for Sudoku of any shape up to 9x9, which gives each vector lane a unit of the grid.
//!
//! It works on one puzzle at a time, so each may have a shape of its own, as jigsaws do.
//!
//! ```
//! use sudex_board::{BoxSize, Puzzle, Shape, Solver, Task, Variant};
//! use sudex_units::Units;
//!
//! let empty = Puzzle::empty(Shape::new(BoxSize::usual(4)?, Variant::Diagonal)?);
//! assert_eq!(Units::new().solve(&empty, &Task::count(1000)).count, 48);
//! # Ok::<(), sudex_board::ShapeError>(())
//! ```
//!
//! Each digit has 32 lanes of 16 bits: a lane for each unit, with a bit for each cell where the
//! digit may lie. A hidden single is then a lane with one bit, and a naked single a bit that only
//! one digit has. A sweep finds one single in each unit, and each is placed with a mask of its
//! cell's peers. Windoku also gets the five groups of cells that its rules force to hold every
//! digit, which saves three guesses in four.
//!
//! A guess goes to the cell with two candidates, or else three, that has the most open peers. After
//! 64 failures without a solution, the cells of the last eight failed guesses come first. That
//! keeps the search on a contradiction hidden in a sparse grid. Of 100,000 random diagonal and
//! windoku grids with 4 to 17 givens, the worst takes 3,314 guesses; without that rule some take
//! over 200,000. `auto` hands a puzzle to `cdcl` after 5,000.
//!
//! Two ideas lost, on a Zen 3. A puzzle in each 16-bit lane, swept unit by unit, was no faster, and
//! needs a batch of one shape. Striking the common peers of a digit's two places in a unit halved
//! the guesses, but was 4% to 15% slower.
//!
//! | Module | Job |
//! |---|---|
//! | `layout` | Which lanes and bits stand for each cell of a shape |
//! | `node` | The candidates of a grid, and deduction |
//! | `choose` | The choice of a guess |
//!
//! Whatever touches a vector is `#[inline(always)]`, because only code inlined into a dispatched
//! function is compiled for its level.

mod choose;
mod layout;
mod node;

use fearless_simd::{Level, Simd, dispatch};
use sudex_board::{Halt, Meter, Puzzle, Solver, Visitor};

use crate::choose::Chooser;
use crate::layout::{Layout, MAX_SIZE};
use crate::node::{Node, State};

/// The vector solver for grids up to 9x9 of any shape without constraints, with givens or pencilmarks.
///
/// An outcome is the same at every vector level.
#[derive(Debug)]
pub struct Units {
    level: Level,
    /// The layout of the latest puzzle.
    layout: Option<Box<Layout>>,
    /// The nodes that are yet to be searched, the deepest last.
    stack: Vec<Node>,
}

impl Units {
    /// A solver at the best vector level that this CPU has.
    pub fn new() -> Self {
        Self::with_level(Level::new())
    }

    /// A solver at a chosen vector level, such as a `sudex_simd::Level`.
    pub fn with_level(level: impl Into<Level>) -> Self {
        Self { level: level.into(), layout: None, stack: Vec::new() }
    }

    #[inline(always)]
    fn search_with<S: Simd>(
        &mut self,
        simd: S,
        puzzle: &Puzzle,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        let Self { layout, stack, .. } = self;
        let layout = match layout {
            Some(layout) if layout.shape == *puzzle.shape() => layout,
            _ => layout.insert(Box::new(Layout::new(puzzle.shape()))),
        };
        let mut chooser = Chooser::default();
        stack.clear();
        stack.push(Node::root(simd, layout, puzzle));
        while let Some(node) = stack.last_mut() {
            match node.deduce(simd, layout) {
                State::Solved if visit(&node.solution(layout)).is_break() => break,
                State::Solved => {
                    chooser.record_solution();
                    stack.pop();
                }
                State::Failed => {
                    chooser.record_failure(node.guessed);
                    stack.pop();
                }
                State::Stalled => {
                    meter.step()?;
                    let (cell, digit) = chooser.guess(simd, layout, node);
                    node.guessed = cell;
                    stack.extend_from_within(stack.len() - 1..);
                    let [without, with] = stack.last_chunk_mut().expect("it has been copied");
                    without.strike(simd, layout, cell, digit);
                    with.place(simd, layout, cell, digit);
                }
            }
        }
        Ok(())
    }
}

impl Default for Units {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver for Units {
    fn supports(&self, puzzle: &Puzzle) -> bool {
        puzzle.shape().size() <= MAX_SIZE && !puzzle.shape().has_constraints()
    }

    fn search(
        &mut self,
        puzzle: &Puzzle,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        if !self.supports(puzzle) {
            return Err(Halt::Unsupported);
        }
        dispatch!(self.level, simd => self.search_with(simd, puzzle, meter, visit))
    }
}
