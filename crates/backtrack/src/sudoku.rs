//! The textbook Sudoku search.

use std::ops::ControlFlow;

use sudex_board::{Digits, Grid, Puzzle, Solver, Visitor};
use sudex_meter::{Halt, Meter};

/// Takes the first empty cell in reading order, tries in ascending order the digits that its row,
/// column and box (or whatever units the shape has) do not hold yet, and recurses.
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
        let mut search = Search { grid: puzzle.givens().clone(), held: [0; 256], meter, visit };
        let mut cells = cells_of(puzzle);
        for (cell, &given) in cells.iter().zip(puzzle.givens().cells()) {
            let (held, given) = (search.held_by(cell), Digits::only(given).bits());
            if union(held) & given != 0 {
                return Ok(());
            }
            search.set_held(cell, held.map(|digits| digits | given));
        }
        cells.retain(|cell| puzzle.givens().cells()[cell.number] == 0);
        search.fill(&cells).map(|_| ())
    }
}

/// The centre of a diagonal Sudoku lies in five units.
const MOST_UNITS: usize = 5;

struct Cell {
    number: usize,
    /// The digits that the puzzle allows.
    candidates: u32,
    /// The units that the cell lies in. The first is repeated to fill the array.
    units: [u8; MOST_UNITS],
}

fn cells_of(puzzle: &Puzzle) -> Vec<Cell> {
    let cell =
        |number| Cell { number, candidates: puzzle.candidates(number).bits(), units: [0; _] };
    let mut cells: Vec<_> = (0..puzzle.shape().cell_count()).map(cell).collect();
    let mut units_found = vec![0; cells.len()];
    for (unit, members) in (0..).zip(puzzle.shape().units()) {
        for member in members.iter().map(|&member| usize::from(member)) {
            match units_found[member] {
                0 => cells[member].units = [unit; _],
                found => cells[member].units[found] = unit,
            }
            units_found[member] += 1;
        }
    }
    cells
}

struct Search<'a, 'm, 'v> {
    grid: Grid,
    /// The digits that each unit holds, a bit for each.
    held: [u32; 256],
    meter: &'a mut Meter<'m>,
    visit: &'a mut Visitor<'v>,
}

impl Search<'_, '_, '_> {
    /// Tries every way to fill these cells, which are all that are empty.
    fn fill(&mut self, empty: &[Cell]) -> Result<ControlFlow<()>, Halt> {
        let [cell, rest @ ..] = empty else {
            return Ok((self.visit)(&self.grid));
        };
        let held = self.held_by(cell);
        for digit in Digits::from_bits(cell.candidates & !union(held)).iter() {
            self.meter.step()?;
            self.grid.set(cell.number, digit);
            self.set_held(cell, held.map(|digits| digits | Digits::only(digit).bits()));
            if self.fill(rest)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        self.set_held(cell, held);
        Ok(ControlFlow::Continue(()))
    }

    fn held_by(&self, cell: &Cell) -> [u32; MOST_UNITS] {
        cell.units.map(|unit| self.held[usize::from(unit)])
    }

    fn set_held(&mut self, cell: &Cell, held: [u32; MOST_UNITS]) {
        for (unit, digits) in cell.units.into_iter().zip(held) {
            self.held[usize::from(unit)] = digits;
        }
    }
}

fn union(sets: [u32; MOST_UNITS]) -> u32 {
    sets.into_iter().fold(0, |union, set| union | set)
}
