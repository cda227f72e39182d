//! How one answer did, by the puzzle and by its cells, and the totals of many.

use sudex_board::{Grid, Outcome, Puzzle, Verdict, Violation};
use sudex_corpus::{Damage, DamageKind, Record, StoredSolution};

/// Why an answer does not solve its puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// There is no answer for the record.
    #[error("there is no answer")]
    Missing,
    /// The answer is not a grid of the puzzle's size.
    #[error("the answer is not a grid of the puzzle's size")]
    Malformed,
    /// The grid breaks a rule or a given.
    #[error(transparent)]
    Wrong(#[from] Violation),
    /// The grid is not the stored solution of a record whose rules cannot be read.
    #[error("the answer is not the stored solution")]
    NotStored,
}

impl Flaw {
    /// `missing`, `malformed` or `wrong`, and `right` for an answer with no flaw.
    pub fn word(result: Result<(), Self>) -> &'static str {
        match result {
            Ok(()) => "right",
            Err(Self::Missing) => "missing",
            Err(Self::Malformed) => "malformed",
            Err(Self::Wrong(_) | Self::NotStored) => "wrong",
        }
    }
}

/// Whether a grid solves a puzzle.
pub(crate) fn check(puzzle: &Puzzle, answer: &Grid) -> Result<(), Flaw> {
    puzzle.check(answer).map_err(|violation| match violation {
        Violation::WrongSize(_) => Flaw::Malformed,
        _ => Flaw::Wrong(violation),
    })
}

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
    /// that no answer is known to solve gets no mark.
    pub(super) fn of(
        record: &Record<'_>,
        outcome: Option<&Outcome>,
        answer: Result<&Grid, Flaw>,
    ) -> Option<Self> {
        let puzzle = match record.puzzle() {
            Ok(puzzle) => puzzle,
            Err(damage) => return Self::by_stored_solution(record, damage, answer),
        };
        let outcome = outcome.filter(|outcome| outcome.verdict() != Verdict::None)?;
        let result = answer.and_then(|grid| check(puzzle, grid));
        let key = matches!(result, Err(Flaw::Wrong(_))).then(|| key(record, puzzle, outcome));
        Some(Self::new(result, puzzle.givens().cells(), answer.ok().zip(key.flatten().as_ref())))
    }

    /// The mark for a record with rules that sudex lacks.
    fn by_stored_solution(
        record: &Record<'_>,
        damage: &Damage,
        answer: Result<&Grid, Flaw>,
    ) -> Option<Self> {
        let StoredSolution::Grid(stored) = record.solution() else { return None };
        let cells = stored.cells().len();
        if damage.kind() != DamageKind::Unsupported || stored.filled() < cells {
            return None;
        }
        let answer = answer
            .and_then(|it| if it.cells().len() == cells { Ok(it) } else { Err(Flaw::Malformed) });
        let result =
            answer.and_then(|it| if *it == stored { Ok(()) } else { Err(Flaw::NotStored) });
        let givens = record.givens().filter(|givens| givens.cells().len() == cells);
        let givens = givens.map_or_else(|| vec![0; cells], |givens| givens.cells().into());
        Some(Self::new(result, &givens, answer.ok().zip(Some(&stored))))
    }

    /// `compared` is a wrong answer, with the solution whose cells it should have.
    fn new(result: Result<(), Flaw>, givens: &[u8], compared: Option<(&Grid, &Grid)>) -> Self {
        let is_right = |cell: &usize| match compared {
            _ if result.is_ok() => true,
            Some((answer, key)) => answer.cells()[*cell] == key.cells()[*cell],
            None => false,
        };
        let all = 0..givens.len();
        let blanks = all.clone().filter(|&cell| givens[cell] == 0);
        Self {
            result,
            cells: blanks.clone().count() as u64,
            right_cells: blanks.filter(is_right).count() as u64,
            all_cells: givens.len() as u64,
            right_of_all_cells: all.filter(is_right).count() as u64,
        }
    }
}

/// The solution that a wrong answer's cells are compared with: the dataset's own if that is right.
fn key(record: &Record<'_>, puzzle: &Puzzle, outcome: &Outcome) -> Option<Grid> {
    match record.solution() {
        StoredSolution::Grid(stored) if puzzle.check(&stored).is_ok() => Some(stored),
        _ => outcome.solution.clone(),
    }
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
    /// Records without an answer.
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
    pub(super) fn add(&mut self, mark: Option<Mark>) {
        let Some(mark) = mark else { return self.unscored += 1 };
        self.puzzles += 1;
        self.cells += mark.cells;
        self.right_cells += mark.right_cells;
        self.all_cells += mark.all_cells;
        self.right_of_all_cells += mark.right_of_all_cells;
        match mark.result {
            Ok(()) => self.right += 1,
            Err(Flaw::Wrong(_) | Flaw::NotStored) => self.wrong += 1,
            Err(Flaw::Malformed) => self.malformed += 1,
            Err(Flaw::Missing) => self.missing += 1,
        }
    }
}
