//! Recognising grids that are drawn over several lines.

use sudex_board::MAX_SIZE;

use super::Finding;
use super::probe::{Confidence, Probe};
use crate::layout::Columns;
use crate::notation::Evidence;
use crate::notation::cells::{self, Token};
use crate::syntax::grid::is_frame;
use crate::syntax::{Grids, Syntax};
use crate::{Format, ReadOptions};

/// For each size, the rows seen since the last line that was not one.
#[derive(Default)]
pub(super) struct Streaks {
    current: [Streak; MAX_SIZE + 1],
    longest: Streak,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Streak {
    size: usize,
    pub(super) rows: usize,
    /// The rows that are also whole puzzles of a smaller size.
    pub(super) rows_that_are_puzzles: usize,
    seen: Evidence,
}

impl Streaks {
    /// Adds a line, which may be a whole puzzle too, and returns the longest streak that it extends.
    pub(super) fn add(
        &mut self,
        line: &str,
        is_puzzle: bool,
        options: &ReadOptions,
    ) -> Option<Streak> {
        if is_frame(line) {
            return None;
        }
        let counts = cells::counts(line);
        for (size, streak) in self.current.iter_mut().enumerate() {
            let row = counts.contains(&size).then(|| Probe::row(line, size, options)).flatten();
            *streak = match row.filter(|_| !is_puzzle || !repeats_a_digit(line, size)) {
                None => Streak::default(),
                Some(row) => Streak {
                    size,
                    rows: streak.rows + 1,
                    rows_that_are_puzzles: streak.rows_that_are_puzzles + usize::from(is_puzzle),
                    seen: streak.seen.with(row.seen, true),
                },
            };
        }
        let best =
            *self.current.iter().filter(|s| s.rows > 0).max_by_key(|s| (s.is_grid(), s.rows))?;
        if best.rows > self.longest.rows {
            self.longest = best;
        }
        Some(best)
    }

    /// The longest streak so far, if it is too long to be chance.
    pub(super) fn longest(&self) -> Option<Streak> {
        Some(self.longest).filter(|streak| streak.rows >= 3)
    }
}

impl Streak {
    pub(super) fn is_grid(&self) -> bool {
        self.rows == self.size
    }

    pub(super) fn finding(&self) -> Finding {
        Finding {
            format: Format::Grid,
            syntax: Syntax::Grids(Grids { seen: self.seen }),
            columns: Columns::puzzle_only(),
            probe: Probe { size: self.size, seen: self.seen },
            confidence: Confidence::Sure,
        }
    }
}

fn repeats_a_digit(line: &str, size: usize) -> bool {
    let cells = cells::split(line, size, size).unwrap_or_default();
    let is_given =
        |cell: &str| !matches!(Token::of(cell), Some(Token::Blank(_) | Token::Number(0)));
    cells.iter().enumerate().any(|(index, cell)| is_given(cell) && cells[..index].contains(cell))
}
