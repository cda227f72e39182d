//! Scoring a model's or another solver's answers, by puzzles and by cells.

use sudex_board::{Grid, Outcome, Puzzle, Verdict};
use sudex_corpus::{Record, StoredSolution};

use super::examine::{self, Flaw};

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
    /// All the cells of the grid.
    pub all_cells: u64,
    /// Those of them that it has right, givens included.
    pub right_of_all_cells: u64,
}

impl Mark {
    /// Marks an answer, or the lack of one, given the solver's outcome for the record. A record
    /// that is invalid or has no solution gets no mark.
    pub fn of(record: &Record<'_>, outcome: &Outcome, answer: Result<&Grid, Flaw>) -> Option<Self> {
        let puzzle = record.puzzle().ok().filter(|_| outcome.verdict() != Verdict::None)?;
        let all_cells = puzzle.shape().cell_count() as u64;
        let cells = all_cells - puzzle.givens().filled() as u64;
        let result = answer.and_then(|grid| examine::check(puzzle, grid));
        let (right_cells, right_of_all_cells) = match (answer, result) {
            (_, Ok(())) => (cells, all_cells),
            (Ok(grid), Err(Flaw::Wrong(_))) => {
                key(record, puzzle, outcome).map_or((0, 0), |key| agreement(puzzle, grid, &key))
            }
            _ => (0, 0),
        };
        Some(Self { result, cells, right_cells, all_cells, right_of_all_cells })
    }
}

/// The solution that a wrong answer's cells are compared with: the dataset's own if that is right.
fn key(record: &Record<'_>, puzzle: &Puzzle, outcome: &Outcome) -> Option<Grid> {
    match record.solution() {
        StoredSolution::Grid(stored) if puzzle.check(&stored).is_ok() => Some(stored),
        _ => outcome.solution.clone(),
    }
}

/// The cells in which an answer agrees with the key: among the blanks, and in all.
fn agreement(puzzle: &Puzzle, answer: &Grid, key: &Grid) -> (u64, u64) {
    let cells = puzzle.givens().cells().iter().zip(answer.cells()).zip(key.cells());
    let agreeing = cells.filter(|&((_, answer), key)| answer == key);
    (
        agreeing.clone().filter(|&((&given, _), _)| given == 0).count() as u64,
        agreeing.count() as u64,
    )
}

/// How a file of answers did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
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
    /// All the cells of the records scored.
    pub all_cells: u64,
    /// Those of them that were answered right, givens included.
    pub right_of_all_cells: u64,
}

impl Score {
    /// Counts a record's mark, or that it has none.
    pub fn add(&mut self, mark: Option<Mark>) {
        let Some(mark) = mark else { return self.unscored += 1 };
        self.puzzles += 1;
        self.cells += mark.cells;
        self.right_cells += mark.right_cells;
        self.all_cells += mark.all_cells;
        self.right_of_all_cells += mark.right_of_all_cells;
        *match mark.result {
            Ok(()) => &mut self.right,
            Err(Flaw::Wrong(_)) => &mut self.wrong,
            Err(Flaw::Malformed) => &mut self.malformed,
            Err(Flaw::Missing) => &mut self.missing,
        } += 1;
    }
}
