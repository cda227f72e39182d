//! Testing whether some text is a puzzle, of any size and in any symbols.

use sudex_board::{MAX_SIZE, MIN_SIZE, Variant};

use crate::ReadOptions;
use crate::notation::{Evidence, PENCILMARKS, cells, pencilmarks};
use crate::syntax::grid::is_frame;

/// Text that reads as a puzzle, or as a row of one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Probe {
    pub(super) size: usize,
    pub(super) seen: Evidence,
}

/// How far one record goes to settle its file's layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Confidence {
    /// It counts only if the prefix holds nothing better.
    Weak,
    /// A second one settles it.
    Likely,
    Sure,
}

/// The size that the options leave no choice about.
pub(super) fn fixed_size(options: &ReadOptions) -> Option<usize> {
    options.boxes.map(|boxes| boxes.size()).or(options.symbols.and_then(|symbols| symbols.size()))
}

impl Probe {
    /// The text as a whole puzzle.
    pub(super) fn puzzle(text: &str, options: &ReadOptions) -> Option<Self> {
        let of_count = |count: usize| {
            if count == PENCILMARKS && fixed_size(options).is_none_or(|size| size == 9) {
                let seen = Evidence::of(&["1", "."], "")?;
                return pencilmarks(text).map(|_| Self { size: 9, seen });
            }
            let size = if count.isqrt().pow(2) == count { count } else { count / 2 }.isqrt();
            let has_map = options.variant == Variant::Jigsaw && count == 2 * size * size;
            // The givens and the map may each be one word.
            let width = if has_map { size * size } else { size };
            let cells =
                (has_map || count == size * size).then(|| cells::split(text, count, width))??;
            let givens = &cells[..size * size];
            let probe = Self::of_cells(givens, text, size, options)
                .filter(|_| !cells::is_region_map(givens, size))?;
            // Many givens but none past 9 are small puzzles run together, not a large one.
            let is_plausible =
                size <= 9 || probe.seen.goes_past_nine() || probe.seen.givens() <= size;
            (is_plausible || fixed_size(options).is_some()).then_some(probe)
        };
        cells::counts(text).into_iter().find_map(of_count).or_else(|| {
            let rows: Vec<_> = text.lines().filter(|line| !is_frame(line)).collect();
            let is_picture = rows.len() >= MIN_SIZE && !text.contains('[');
            is_picture.then(|| Self::puzzle(&rows.join(" "), options))?
        })
    }

    /// The text as one row of a grid of this size.
    pub(super) fn row(text: &str, size: usize, options: &ReadOptions) -> Option<Self> {
        Self::of_cells(&cells::split(text, size, size)?, text, size, options)
    }

    fn of_cells(cells: &[&str], text: &str, size: usize, options: &ReadOptions) -> Option<Self> {
        let is_allowed = fixed_size(options).is_none_or(|fixed| fixed == size);
        let seen = (is_allowed && (MIN_SIZE..=MAX_SIZE).contains(&size))
            .then(|| Evidence::of(cells, text))??;
        let fits = match &options.symbols {
            Some(symbols) => seen.fits(symbols, size),
            None => seen.symbols(size).is_some(),
        };
        fits.then_some(Self { size, seen })
    }

    /// Whether there are only blanks of the kinds that also draw lines.
    pub(super) fn is_drawn(&self) -> bool {
        self.seen.givens() == 0 && b"_-* ".iter().any(|&blank| self.seen.has_blank(blank))
    }

    /// A small grid could be a 9x9 that was cut short, and an empty one a line drawn under a title.
    pub(super) fn confidence(&self, options: &ReadOptions) -> Confidence {
        match self.seen.givens() {
            0 if self.is_drawn() => Confidence::Weak,
            _ if self.size == 9 || fixed_size(options).is_some() => Confidence::Sure,
            0 => Confidence::Weak,
            _ if self.size > 9 && self.seen.goes_past_nine() => Confidence::Sure,
            _ => Confidence::Likely,
        }
    }
}
