//! Puzzles whose clues stand in given cells.
//!
//! The digits of a random grid in those cells hardly ever leave one solution. So a search changes one
//! clue at a time, always to the neighbour with the fewest solutions that it has not visited.

use std::collections::HashSet;
use std::str::FromStr;

use sudex_board::{Digits, Ending, Grid, GridError, Halt, Monitor, Puzzle, SeededRng, Task};
use sudex_engine::check::CheckedSolver;

/// The neighbours that one step compares.
const NEIGHBOURS: usize = 64;
/// Counts stop here: puzzles with more solutions are all as bad as each other.
const MOST_SOLUTIONS: u64 = 3_000;
/// A search of a 9x9 grid gives up after counting this many solutions, in about a tenth of a second.
/// Starting on a puzzle costs as much as some solutions do. Neither depends on the solver.
const EFFORT: u64 = 1_500_000;
const EFFORT_TO_START: u64 = 40;

/// The cells of a grid that hold clues.
///
/// As text it is any puzzle, a character a cell. `.`, `-` and `_` are blanks, and so is `0` where there
/// is none of those. Anything else is a clue, and white space is passed over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    size: usize,
    cells: Vec<usize>,
}

impl Pattern {
    /// The pattern of a grid's filled cells.
    pub fn of(grid: &Grid) -> Self {
        let cells = (0..grid.cells().len()).filter(|&cell| grid.cells()[cell] != 0).collect();
        Self { size: grid.size(), cells }
    }

    /// The side of the grid.
    pub fn size(&self) -> usize {
        self.size
    }

    pub(super) fn clue_count(&self) -> usize {
        self.cells.len()
    }

    /// Searches from a full grid for a puzzle of this pattern that has one solution.
    pub(super) fn search(
        &self,
        mut puzzle: Puzzle,
        solution: &Grid,
        rng: &mut SeededRng,
        solver: &mut CheckedSolver<'_>,
        monitor: &dyn Monitor,
    ) -> Result<Option<(Puzzle, Grid)>, Halt> {
        self.cells.iter().for_each(|&cell| puzzle.set(cell, solution.cells()[cell]));
        let most_effort = match self.size {
            // Small grids have few puzzles to visit, and large ones take far longer for each.
            ..=6 => EFFORT / 50,
            7..=9 => EFFORT,
            _ => EFFORT / 5,
        };
        let mut effort = 0;
        let mut limit = MOST_SOLUTIONS;
        let mut visited = HashSet::new();
        let mut neighbours = vec![puzzle.clone()];
        while effort < most_effort && !neighbours.is_empty() {
            monitor.poll(0).continue_value().ok_or(Halt::Cancelled)?;
            let task = Task::count(limit).with_monitor(monitor);
            let outcomes = &solver.solve_batch(&neighbours, 0.., &task).outcomes;
            for outcome in outcomes {
                effort += EFFORT_TO_START + outcome.count;
                if let Ending::Halted(halt) = outcome.ending {
                    return Err(halt);
                }
            }
            let solvable = neighbours.drain(..).zip(outcomes).filter(|(_, it)| it.count > 0);
            if let Some((best, outcome)) = solvable.min_by_key(|(_, outcome)| outcome.count) {
                if outcome.count == 1 {
                    return Ok(outcome.solution.clone().map(|solution| (best, solution)));
                }
                limit = (2 * outcome.count + 8).min(MOST_SOLUTIONS);
                visited.insert(best.givens().clone());
                puzzle = best;
            }
            neighbours = self.neighbours(&puzzle, rng);
            neighbours.retain(|neighbour| !visited.contains(neighbour.givens()));
        }
        Ok(None)
    }

    /// Some of the puzzles that differ in one clue, without a clash.
    fn neighbours(&self, puzzle: &Puzzle, rng: &mut SeededRng) -> Vec<Puzzle> {
        let givens = puzzle.givens().cells();
        let mut seen = vec![0; givens.len()];
        for unit in puzzle.shape().units() {
            let held: Digits = unit.iter().map(|&cell| givens[usize::from(cell)]).collect();
            unit.iter().for_each(|&cell| seen[usize::from(cell)] |= held.bits());
        }
        let free = |cell: usize| Digits::from_bits(Digits::all(self.size).bits() & !seen[cell]);
        let changes =
            self.cells.iter().flat_map(|&cell| free(cell).iter().map(move |it| (cell, it)));
        let mut changes: Vec<_> = changes.collect();
        rng.shuffle(&mut changes);
        let changed = |(cell, digit)| {
            let mut changed = puzzle.clone();
            changed.set(cell, digit);
            changed
        };
        changes.into_iter().take(NEIGHBOURS).map(changed).collect()
    }
}

impl FromStr for Pattern {
    type Err = GridError;

    fn from_str(text: &str) -> Result<Self, GridError> {
        const BLANKS: [char; 3] = ['.', '-', '_'];
        let blanks: &[_] = if text.contains(BLANKS) { &BLANKS } else { &['0'] };
        let symbols = text.chars().filter(|symbol| !symbol.is_whitespace());
        let cells: Vec<_> = symbols.map(|symbol| u8::from(!blanks.contains(&symbol))).collect();
        Ok(Self::of(&Grid::new(&cells)?))
    }
}
