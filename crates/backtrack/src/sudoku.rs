//! The textbook Sudoku search.

use std::ops::ControlFlow;

use sudex_board::{Grid, Puzzle, Solver, Visitor};
use sudex_meter::{Halt, Meter};

/// Takes the first empty cell in reading order, tries its digits in ascending order against the
/// cell's row, column and box (or whatever units the shape has), and recurses.
///
/// It deduces nothing, so every digit that it places is a guess. Solutions come in
/// lexicographic order.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Backtrack;

impl Backtrack {
    /// The solver.
    pub const fn new() -> Self {
        Self
    }
}

impl Solver for Backtrack {
    fn supports(&self, _: &Puzzle) -> bool {
        true
    }

    fn search(
        &mut self,
        puzzle: &Puzzle,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        let mut units_of = vec![Vec::new(); puzzle.shape().cell_count()];
        for unit in puzzle.shape().units() {
            for &cell in unit {
                units_of[usize::from(cell)].push(unit);
            }
        }
        let mut search = Search { puzzle, units_of, grid: puzzle.givens().clone(), meter, visit };
        if search.givens_fit() {
            let _ = search.fill_from(0)?;
        }
        Ok(())
    }
}

struct Search<'a, 'm, 'v> {
    puzzle: &'a Puzzle,
    /// For each cell, the cells of each unit that it lies in.
    units_of: Vec<Vec<&'a [u16]>>,
    grid: Grid,
    meter: &'a mut Meter<'m>,
    visit: &'a mut Visitor<'v>,
}

impl Search<'_, '_, '_> {
    fn givens_fit(&self) -> bool {
        self.grid
            .cells()
            .iter()
            .enumerate()
            .all(|(cell, &digit)| digit == 0 || self.fits(cell, digit))
    }

    /// Whether no other cell of the cell's units holds the digit.
    fn fits(&self, cell: usize, digit: u8) -> bool {
        let cells = self.grid.cells();
        self.units_of[cell].iter().all(|unit| {
            unit.iter()
                .map(|&other| usize::from(other))
                .all(|other| cells[other] != digit || other == cell)
        })
    }

    /// Tries every way to fill the empty cells, all of which are at or after `start`.
    fn fill_from(&mut self, start: usize) -> Result<ControlFlow<()>, Halt> {
        let cells = self.grid.cells();
        let Some(cell) = (start..cells.len()).find(|&cell| cells[cell] == 0) else {
            return Ok((self.visit)(&self.grid));
        };
        for digit in self.puzzle.candidates(cell).iter() {
            if self.fits(cell, digit) {
                self.meter.step()?;
                self.grid.set(cell, digit);
                if self.fill_from(cell + 1)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
                self.grid.set(cell, 0);
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
