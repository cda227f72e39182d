//! The textbook Sudoku search.

use sudex_board::{Constraint, Digits, Grid, Puzzle, Solver, Visitor};
use sudex_meter::{Halt, Meter};

/// Takes the first empty cell in reading order, and tries in ascending order the digits that its
/// row, column and box (or whatever units the shape has) do not hold yet. When a cell has none left
/// to try, it goes back to the cell before. A constraint is tested once all its cells are filled.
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
        // A cell has a row, a column and a box, and at most two diagonals or a window besides.
        match puzzle.shape().units().len() == 3 * puzzle.shape().size() {
            true => search::<3>(puzzle, meter, visit),
            false => search::<5>(puzzle, meter, visit),
        }
    }
}

fn search<const UNITS: usize>(
    puzzle: &Puzzle,
    meter: &mut Meter<'_>,
    visit: &mut Visitor<'_>,
) -> Result<(), Halt> {
    let mut held = Held([0; _]);
    let mut empty = Vec::with_capacity(puzzle.shape().cell_count());
    for (number, units) in units_of_cells::<UNITS>(puzzle).into_iter().enumerate() {
        let candidates = puzzle.candidates(number).bits();
        match Digits::only(puzzle.givens().cells()[number]).bits() {
            0 => empty.push(Cell { number, units, candidates, digit: 0, untried: 0 }),
            given if given & held.by(units) != 0 => return Ok(()),
            given => held.insert(units, given),
        }
    }

    // The first `filled` of the empty cells have a digit.
    let shape = puzzle.shape();
    let due = constraints_due(puzzle, &empty);
    let mut grid = puzzle.givens().clone();
    let mut filled = 0;
    loop {
        let is_broken = due.get(filled).is_some_and(|due| {
            let grid = written(&empty[filled.saturating_sub(1)..filled], &mut grid);
            due.iter().any(|constraint| !constraint.holds(shape, grid.cells()))
        });
        let mut untried = match empty.get(filled) {
            _ if is_broken => 0,
            Some(cell) => cell.candidates & !held.by(cell.units),
            None if visit(written(&empty, &mut grid)).is_break() => return Ok(()),
            None => 0,
        };
        while untried == 0 {
            if filled == 0 {
                return Ok(());
            }
            filled -= 1;
            held.remove(empty[filled].units, empty[filled].digit);
            untried = empty[filled].untried;
        }
        meter.step()?;
        let cell = &mut empty[filled];
        let lowest = untried & untried.wrapping_neg();
        (cell.digit, cell.untried) = (lowest, untried & !lowest);
        held.insert(cell.units, lowest);
        filled += 1;
    }
}

/// A cell without a given. Each set of digits has a bit for each, as [`Digits`] does.
struct Cell<const UNITS: usize> {
    number: usize,
    units: [u8; UNITS],
    /// The digits that the puzzle allows.
    candidates: u32,
    /// While it is filled: its digit, and those that fit and are yet to be tried.
    digit: u32,
    untried: u32,
}

/// The digits that each unit holds.
struct Held([u32; 256]);

impl Held {
    fn by<const UNITS: usize>(&self, units: [u8; UNITS]) -> u32 {
        units.iter().fold(0, |digits, &unit| digits | self.0[usize::from(unit)])
    }

    fn insert<const UNITS: usize>(&mut self, units: [u8; UNITS], digit: u32) {
        units.iter().for_each(|&unit| self.0[usize::from(unit)] |= digit);
    }

    fn remove<const UNITS: usize>(&mut self, units: [u8; UNITS], digit: u32) {
        units.iter().for_each(|&unit| self.0[usize::from(unit)] &= !digit);
    }
}

/// The units that each cell lies in. If they are fewer than `UNITS`, the last is repeated.
fn units_of_cells<const UNITS: usize>(puzzle: &Puzzle) -> Vec<[u8; UNITS]> {
    let mut units = vec![[0; UNITS]; puzzle.shape().cell_count()];
    let mut found = vec![0; units.len()];
    for (unit, cells) in (0..).zip(puzzle.shape().units()) {
        for cell in cells.iter().map(|&cell| usize::from(cell)) {
            units[cell][found[cell]] = unit;
            found[cell] += 1;
        }
    }
    for (units, found) in units.iter_mut().zip(found) {
        (found..UNITS).for_each(|place| units[place] = units[found - 1]);
    }
    units
}

/// For each number of the empty cells, the constraints that filling so many completes. Empty if
/// there are no constraints.
fn constraints_due<'a, const UNITS: usize>(
    puzzle: &'a Puzzle,
    empty: &[Cell<UNITS>],
) -> Vec<Vec<&'a Constraint>> {
    let mut due = Vec::new();
    for constraint in puzzle.shape().constraints() {
        let cells = constraint.cells();
        let last = empty.iter().rposition(|cell| cells.contains(&(cell.number as u16)));
        due.resize(empty.len() + 1, Vec::new());
        due[last.map_or(0, |last| last + 1)].push(constraint);
    }
    due
}

/// The grid, with the digits of these cells written in.
fn written<'a, const UNITS: usize>(cells: &[Cell<UNITS>], grid: &'a mut Grid) -> &'a Grid {
    cells.iter().for_each(|cell| grid.set(cell.number, cell.digit.ilog2() as u8 + 1));
    grid
}
