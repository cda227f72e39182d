//! Recognising grids that are drawn over several lines.

use sudex_board::MAX_SIZE;

use super::Finding;
use sudex_corpus::notation::cells::{self, Token, is_frame};
use sudex_corpus::notation::{Confidence, Evidence, Probe};
use sudex_corpus::syntax::{Columns, Grids, Syntax, grid};
use sudex_corpus::{Format, ReadOptions};

/// A short row suits every larger size, and trying them all on each line would be slow.
const RAGGED_SIZES: [usize; 5] = [4, 6, 9, 12, 16];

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
    /// The most cells in a row, which may lack its empty fields at the end.
    width: usize,
    /// Whether some row lacks such fields, and whether some row is of a kind that never has any.
    has_ragged_row: bool,
    has_other_row: bool,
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
        let is_delimited = line.contains([',', ';', '\t']);
        if is_frame(line) && !(is_delimited && cells::words(line).next().is_none()) {
            return None;
        }
        let counts = cells::counts(line);
        let is_sparse = is_delimited && cells::padded(line, counts[0]).is_some();
        let in_frame = cells::framed(line).map(|cells| cells.len());
        for (size, streak) in self.current.iter_mut().enumerate() {
            let is_whole =
                counts[..if is_sparse { 2 } else { 3 }].contains(&size) || in_frame == Some(size);
            let whole = is_whole.then(|| Probe::row(line, size, options)).flatten();
            let is_last = streak.rows + 1 == size;
            let remarked =
                || Probe::row(is_last.then(|| grid::before_remark(line, size))??, size, options);
            let may_be_ragged = (is_sparse || streak.seen.has_blank(b' '))
                && options.fixed_size().map_or(RAGGED_SIZES.contains(&size), |fixed| fixed == size);
            let ragged = || may_be_ragged.then(|| Probe::padded_row(line, size, options))?;
            let row = whole.or_else(remarked);
            let is_ragged = row.is_none();
            let is_other = whole.is_some() && !is_sparse;
            // One grid does not have both kinds, so what went before was a title.
            if (is_ragged && streak.has_other_row) || (is_other && streak.has_ragged_row) {
                *streak = Streak::default();
            }
            *streak = match row.or_else(ragged) {
                Some(row) if !is_puzzle || !repeats_a_digit(line, size) => Streak {
                    size,
                    rows: streak.rows + 1,
                    rows_that_are_puzzles: streak.rows_that_are_puzzles + usize::from(is_puzzle),
                    width: streak.width.max(if is_ragged { counts[0] } else { size }),
                    has_ragged_row: streak.has_ragged_row || is_ragged,
                    has_other_row: streak.has_other_row || is_other,
                    seen: streak.seen.with(row.seen, true),
                },
                _ => Streak::default(),
            };
        }
        let best = *self
            .current
            .iter()
            .filter(|s| s.rows > 0 && s.is_wide())
            .max_by_key(|s| (s.is_grid(), s.rows))?;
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

    /// Short rows would suit any larger size, so some row must reach nearly to the last column.
    fn is_wide(&self) -> bool {
        4 * self.width > 3 * self.size
    }

    pub(super) fn finding(&self) -> Finding {
        let syntax = Syntax::Grids(Grids { seen: self.seen, ..Grids::default() });
        let probe = Probe::new(self.size, self.seen);
        Finding::new(Format::Grid, syntax, Columns::puzzle_only(), probe, Confidence::Sure)
    }
}

fn repeats_a_digit(line: &str, size: usize) -> bool {
    let cells = cells::split(line, size, size).unwrap_or_default();
    let is_given =
        |cell: &str| !matches!(Token::of(cell), Some(Token::Blank(_) | Token::Number(0)));
    cells.iter().enumerate().any(|(index, cell)| is_given(cell) && cells[..index].contains(cell))
}
