//! Testing whether some text is a puzzle, of any size and in any symbols.

use sudex_board::{BoxSize, MAX_SIZE, MIN_SIZE, Variant};

use super::{Evidence, PENCILMARKS, cells, forms, pencilmarks, prose};
use crate::options::ReadOptions;
use crate::symbols::Symbols;

/// Text that reads as a puzzle, or as a row of one.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    /// The side of the grid.
    pub size: usize,
    /// The symbols that its cells show.
    pub seen: Evidence,
    /// Whether other words stand around the grid.
    pub is_within_text: bool,
    /// Whether it is in a notation of variant Sudoku.
    pub is_variant: bool,
}

/// How far one record goes to settle its file's layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    /// It counts only if the prefix holds nothing better.
    Weak,
    /// A second one settles it.
    Likely,
    /// It can be nothing else.
    Sure,
}

impl Probe {
    /// A puzzle of this size, with these symbols.
    pub fn new(size: usize, seen: Evidence) -> Self {
        Self { size, seen, is_within_text: false, is_variant: false }
    }

    /// A 9x9 puzzle in the usual symbols.
    pub fn usual(options: &ReadOptions) -> Option<Self> {
        let seen = Evidence::of(&["1", "."], "")?;
        options.fixed_size().is_none_or(|size| size == 9).then(|| Self::new(9, seen))
    }

    /// The text as a whole puzzle.
    pub fn puzzle(text: &str, options: &ReadOptions) -> Option<Self> {
        if sudex_variants::recognises(text.as_bytes()) {
            return Self::of_variant(text);
        }
        if text.len() < MIN_SIZE * MIN_SIZE - 1 {
            return None;
        }
        let other_form = forms::plain(text).and_then(|text| Self::plain(&text, options));
        other_form.or_else(|| Self::plain(text, options))
    }

    /// A puzzle in a notation of variant Sudoku, sound or damaged.
    fn of_variant(text: &str) -> Option<Self> {
        let parsed = sudex_variants::parse(text.as_bytes()).ok();
        let size = parsed.and_then(|it| it.puzzle.shape().boxes()).map_or(9, |boxes| boxes.size());
        let size = if BoxSize::usual(size).is_ok() { size } else { 9 };
        Some(Self { is_variant: true, ..Self::new(size, Evidence::of(&["1", "."], "1.")?) })
    }

    /// The puzzle amid other text, or else the last full grid there.
    pub(crate) fn within(text: &str, options: &ReadOptions) -> Option<Self> {
        let cells = prose::puzzles(text).pop().or_else(|| prose::grids(text).pop())?;
        let is_spaced = cells.iter().any(|cell| cell.len() > 1);
        let spelled = cells.join(if is_spaced { " " } else { "" });
        let probe = Self::of_cells(&cells, &spelled, cells.len().isqrt(), options)?;
        Some(Self { is_within_text: true, ..probe }).filter(|probe| probe.is_plausible(options))
    }

    fn plain(text: &str, options: &ReadOptions) -> Option<Self> {
        let of_count = |count: usize| {
            if count == PENCILMARKS && options.fixed_size().is_none_or(|size| size == 9) {
                return pencilmarks(text).and(Self::usual(options));
            }
            let size = if count.isqrt().pow(2) == count { count } else { count / 2 }.isqrt();
            let shows_map = || options.leaves_variant_open() && cells::ends_in_region_map(text);
            let has_map =
                count == 2 * size * size && (options.variant == Variant::Jigsaw || shows_map());
            // The givens and the map may each be one word.
            let width = if has_map { size * size } else { size };
            let cells =
                (has_map || count == size * size).then(|| cells::split(text, count, width))??;
            let givens = &cells[..size * size];
            Self::of_cells(givens, text, size, options)
                .filter(|probe| !cells::is_region_map(givens, size) && probe.is_plausible(options))
        };
        let separated = cells::has_separator_for_blank(text).then_some(text.len());
        separated.into_iter().chain(cells::counts(text)).find_map(of_count)
    }

    /// Whether this is a puzzle with blanks, whose symbols speak for its size.
    pub(crate) fn is_proof_of_size(&self) -> bool {
        self.is_open() && self.seen.is_supported(self.size)
    }

    /// Many givens but none past 9 are small puzzles run together, not a large one.
    pub fn is_plausible(&self, options: &ReadOptions) -> bool {
        let Self { size, seen, .. } = self;
        *size <= 9
            || seen.goes_past_nine()
            || seen.givens() <= *size
            || options.fixed_size().is_some()
    }

    /// The text as one row of a grid of this size.
    pub fn row(text: &str, size: usize, options: &ReadOptions) -> Option<Self> {
        if size == 9 && forms::candidates(text, size).is_some() {
            return Self::usual(options);
        }
        Self::of_cells(&cells::split(text, size, size)?, text, size, options)
    }

    /// The same for a row that may lack its empty fields at the end.
    pub fn padded_row(text: &str, size: usize, options: &ReadOptions) -> Option<Self> {
        Self::of_cells(&cells::padded(text, size)?, text, size, options)
    }

    fn of_cells(cells: &[&str], text: &str, size: usize, options: &ReadOptions) -> Option<Self> {
        let is_allowed = options.fixed_size().is_none_or(|fixed| fixed == size);
        let seen = (is_allowed && (MIN_SIZE..=MAX_SIZE).contains(&size))
            .then(|| Evidence::of(cells, text))??;
        let fits = match &options.symbols {
            Some(symbols) => seen.fits(symbols, size),
            None => seen.symbols(size).is_some(),
        };
        fits.then(|| Self::new(size, seen))
    }

    /// Whether the puzzle has a blank.
    pub fn is_open(&self) -> bool {
        self.seen.is_open(self.size)
    }

    /// The symbols that were chosen, or else the likeliest.
    pub(crate) fn symbols(&self, options: &ReadOptions) -> Symbols {
        options.symbols.or(self.seen.symbols(self.size)).unwrap_or(Symbols::usual(self.size))
    }

    /// Whether there are only blanks of the kinds that also draw lines.
    pub fn is_drawn(&self) -> bool {
        self.seen.givens() == 0 && b"_-* ".iter().any(|&blank| self.seen.has_blank(blank))
    }

    /// A small grid could be a 9x9 that was cut short, and an empty one a line drawn under a title.
    pub fn confidence(&self, options: &ReadOptions) -> Confidence {
        match self.seen.givens() {
            _ if self.is_variant => Confidence::Sure,
            0 if self.is_drawn() => Confidence::Weak,
            _ if self.size == 9 || options.fixed_size().is_some() => Confidence::Sure,
            0 => Confidence::Weak,
            _ if self.size > 9 && self.seen.goes_past_nine() => Confidence::Sure,
            _ => Confidence::Likely,
        }
    }
}
