//! Scoring a model's or another solver's answers, by puzzles and by cells.

use sudex_board::{Grid, Puzzle, Verdict};
use sudex_corpus::{Answer, Record, StoredSolution};

use super::examine::{self, Examined, Flaw};

/// How one answer did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mark {
    /// Whether it solves the puzzle. Any solution is right.
    pub result: Result<(), Flaw>,
    /// The cells that the puzzle leaves to fill.
    pub cells: u64,
    /// Those of them that it has right.
    pub right_cells: u64,
}

impl Mark {
    /// Marks an answer, unless the record is known to have no solution.
    pub(super) fn of(
        record: &Record<'_>,
        examined: &Examined,
        answer: Option<&Answer>,
    ) -> Option<Self> {
        let puzzle =
            record.puzzle().ok().filter(|_| examined.outcome.verdict() != Verdict::None)?;
        let cells = (puzzle.shape().cell_count() - puzzle.givens().filled()) as u64;
        let grid = answer.map_or(Err(Flaw::Missing), |it| it.grid.as_ref().ok_or(Flaw::Malformed));
        let result = grid.and_then(|grid| examine::check(puzzle, grid));
        let right_cells = match (grid, result) {
            (_, Ok(())) => cells,
            (Ok(grid), Err(Flaw::Wrong(_))) => {
                key(record, examined).map_or(0, |key| agreement(puzzle, grid, &key))
            }
            _ => 0,
        };
        Some(Self { result, cells, right_cells })
    }
}

/// The solution that a wrong answer's cells are compared with: the dataset's own if that is right.
fn key(record: &Record<'_>, examined: &Examined) -> Option<Grid> {
    match (examined.stored_answer, record.solution()) {
        (Some(Ok(())), StoredSolution::Grid(stored)) => Some(stored),
        _ => examined.outcome.solution.clone(),
    }
}

fn agreement(puzzle: &Puzzle, answer: &Grid, key: &Grid) -> u64 {
    let cells = puzzle.givens().cells().iter().zip(answer.cells()).zip(key.cells());
    cells.filter(|&((&given, answer), key)| given == 0 && answer == key).count() as u64
}

/// How a file of answers did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// The records scored, which the next four counts add up to.
    pub puzzles: u64,
    /// Answers that solve their puzzle.
    pub right: u64,
    /// Grids that break a rule or a given, or have blanks.
    pub wrong: u64,
    /// Answers that are not grids of the right size.
    pub malformed: u64,
    /// Records past the last answer.
    pub missing: u64,
    /// Records that no answer could solve, being damaged or without a solution.
    pub unscored: u64,
    /// The cells to fill in the records scored.
    pub cells: u64,
    /// Those of them that were answered right.
    pub right_cells: u64,
}

impl Score {
    pub(super) fn add(&mut self, mark: Option<Mark>) {
        let Some(mark) = mark else { return self.unscored += 1 };
        self.puzzles += 1;
        self.cells += mark.cells;
        self.right_cells += mark.right_cells;
        *match mark.result {
            Ok(()) => &mut self.right,
            Err(Flaw::Wrong(_)) => &mut self.wrong,
            Err(Flaw::Malformed) => &mut self.malformed,
            Err(Flaw::Missing) => &mut self.missing,
        } += 1;
    }
}
