//! From the text of one puzzle to a [`Puzzle`], whatever format it came in.

pub mod cells;
mod evidence;
pub(crate) mod forms;
mod lookalike;
mod probe;
pub(crate) mod prose;
mod quick;

use std::sync::LazyLock;

use sudex_board::{BoxSize, Digits, Grid, Position, Puzzle, Shape, ShapeError, Variant};

use sudex_replies::Found;

use cells::Token;
pub use evidence::Evidence;
pub use lookalike::{is_figure, is_placeholder};
pub use probe::{Confidence, Probe};
pub(crate) use quick::Nine;

use crate::error::{Damage, DamageKind, Hint};
use crate::options::ReadOptions;
use crate::symbols::Symbols;
use crate::text::{decode, excerpt};

/// The characters of a 9x9 puzzle that lists nine candidates, or blanks, for each cell.
pub const PENCILMARKS: usize = 729;

/// How a file writes its puzzles, and which rules they follow.
#[derive(Clone, Debug)]
pub struct Notation {
    size: usize,
    symbols: Symbols,
    /// What the file writes for a blank, if that is none of the usual ones.
    other_blank: Option<char>,
    /// Whether puzzles are 9x9 in the digits 1 to 9, which [`Notation::quick_nine`] reads.
    is_plain: bool,
    meanings: quick::Meanings,
    /// `None` for a jigsaw, where each record brings its own.
    shape: Option<Shape>,
    /// The other boxes that the file might be meant to have, when the caller named none.
    rival_shapes: Vec<Shape>,
}

impl Notation {
    /// The notation of a file whose first puzzle is like this.
    pub fn new(probe: &Probe, options: &ReadOptions) -> Result<Self, Damage> {
        Self::in_symbols(probe.size, probe.symbols(options), probe.seen.other_blank(probe.size))
            .with_rules(options.variant, options.boxes)
    }

    /// A notation that reads grids, and puzzles only with their region maps.
    pub fn shapeless(size: usize, symbols: Symbols) -> Self {
        // Every job on puzzles in memory needs this one, and it takes microseconds to make.
        static PLAIN: LazyLock<Notation> =
            LazyLock::new(|| Notation::in_symbols(9, Symbols::usual(9), None));
        match (size, symbols) == (PLAIN.size, PLAIN.symbols) {
            true => PLAIN.clone(),
            false => Self::in_symbols(size, symbols, None),
        }
    }

    /// The same way of writing, without rules, for grids that may have another size.
    pub(crate) fn resized(&self, size: usize, symbols: Symbols) -> Self {
        match self.other_blank.filter(|_| size == self.size) {
            Some(blank) => Self::in_symbols(size, symbols, Some(blank)),
            None => Self::shapeless(size, symbols),
        }
    }

    fn in_symbols(size: usize, symbols: Symbols, other_blank: Option<char>) -> Self {
        let is_plain = size == 9 && symbols == Symbols::usual(9);
        let meanings = [0; 256];
        let shape = None;
        let rival_shapes = Vec::new();
        Self { size, symbols, other_blank, is_plain, meanings, shape, rival_shapes }.with_meanings()
    }

    /// The same, for puzzles of this variant with these boxes or else the usual ones.
    pub(crate) fn with_rules(
        mut self,
        variant: Variant,
        chosen: Option<BoxSize>,
    ) -> Result<Self, Damage> {
        if variant == Variant::Jigsaw {
            return Ok(self);
        }
        // Cages are no part of a notation: a killer's own text states them.
        let variant = if variant == Variant::Killer { Variant::Classic } else { variant };
        let boxes = chosen.map_or(BoxSize::usual(self.size), Ok);
        let boxes =
            boxes.map_err(|error| misshapen(error).hinting(Hint::JigsawOrLatin(self.size)))?;
        self.shape = Some(Shape::new(boxes, variant).map_err(misshapen)?);
        if chosen.is_none() {
            let rivals = BoxSize::all(self.size).filter(|&rival| rival != boxes);
            self.rival_shapes =
                rivals.filter_map(|rival| Shape::new(rival, variant).ok()).collect();
        }
        Ok(self)
    }

    pub(crate) fn variant(&self) -> Variant {
        self.shape.as_ref().map_or(Variant::Jigsaw, Shape::variant)
    }

    /// The boxes, if the puzzles have any.
    pub fn boxes(&self) -> Option<BoxSize> {
        self.shape.as_ref()?.boxes()
    }

    /// The side of the grid.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The number of cells.
    pub fn cell_count(&self) -> usize {
        self.size * self.size
    }

    pub(crate) fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    pub(crate) fn is_jigsaw(&self) -> bool {
        self.shape.is_none()
    }

    /// Reads a puzzle. A jigsaw's map is in `regions`, or else follows the givens in `text`.
    pub(crate) fn puzzle(&self, text: &[u8], regions: &[u8]) -> Result<Puzzle, Damage> {
        self.plain_puzzle(text, regions).or_else(|damage| match forms::plain(&decode(text)) {
            _ if sudex_variants::recognises(text) => variant_puzzle(text, false),
            Some(plain) if damage.kind() == DamageKind::Cells => {
                self.plain_puzzle(plain.as_bytes(), regions)
            }
            _ => Err(damage),
        })
    }

    /// Reads the puzzle that stands amid other text, if there is one of this size.
    pub(crate) fn puzzle_within(
        &self,
        text: &str,
        regions: &str,
    ) -> Option<Result<Puzzle, Damage>> {
        let labels = cells::split(regions, self.cell_count(), self.size).unwrap_or_default();
        Some(self.givens_within(text)?.and_then(|givens| self.puzzle_of(givens, &labels)))
    }

    /// The same, without the rules.
    pub(crate) fn givens_within(&self, text: &str) -> Option<Result<Grid, Damage>> {
        let mut puzzles = prose::puzzles(text);
        puzzles.retain(|cells| cells.len() == self.cell_count());
        Some(match &puzzles[..] {
            [] => return None,
            [cells] => self.grid_of(cells),
            _ => Err(DamageKind::Ambiguous
                .because(format_args!("the text holds {} different puzzles", puzzles.len()))),
        })
    }

    /// Reads the grid that is somebody's answer: the text itself, or the final answer of a reply.
    pub(crate) fn answer(&self, text: &str) -> Option<Grid> {
        let whole = self.grid(text.trim().as_bytes()).ok();
        whole.or_else(|| sudex_replies::final_answer(text, self.cell_count(), |it| self.find(it)))
    }

    /// The grid that a text is, or else those amid its words.
    fn find(&self, text: &str) -> Vec<Found> {
        if let Ok(grid) = self.grid(text.trim().as_bytes()) {
            return vec![Found { span: 0..text.len(), grid }];
        }
        let place = |cell: &str| cell.as_ptr().addr() - text.as_ptr().addr();
        let found = |cells: Vec<&str>| {
            let last = cells.last().filter(|_| cells.len() == self.cell_count())?;
            let span = place(cells[0])..place(last) + last.len();
            Some(Found { span, grid: self.grid_of(&cells).ok()? })
        };
        prose::grids(text).into_iter().filter_map(found).collect()
    }

    fn plain_puzzle(&self, text: &[u8], regions: &[u8]) -> Result<Puzzle, Damage> {
        let Some(shape) = &self.shape else { return self.jigsaw(&decode(text), &decode(regions)) };
        if let Some(pencilmarks) = self.pencilmarks(text) {
            return Puzzle::with_pencilmarks(shape.clone(), &pencilmarks).map_err(misshapen);
        }
        self.puzzle_of(self.grid(text)?, &[])
    }

    /// A puzzle of these givens and, for a jigsaw, region labels.
    pub(crate) fn puzzle_of(&self, givens: Grid, labels: &[&str]) -> Result<Puzzle, Damage> {
        let shape = self.shape.clone().map_or_else(|| Shape::jigsaw(labels), Ok);
        let puzzle = Puzzle::new(shape.map_err(misshapen)?, givens).map_err(misshapen)?;
        if self.rival_shapes.is_empty() {
            return Ok(puzzle);
        }
        let fits = |rival: &&Shape| {
            Puzzle::new((*rival).clone(), puzzle.givens().clone())
                .is_ok_and(|p| p.clash().is_none())
        };
        let better = puzzle.clash().and_then(|_| self.rival_shapes.iter().find(fits)?.boxes());
        match (puzzle.shape().boxes(), better) {
            (Some(usual), Some(better)) => {
                let cause = format!("the givens clash in {usual} boxes but fit {better}");
                Err(misshapen(cause).hinting(Hint::Boxes(better)))
            }
            _ => Ok(puzzle),
        }
    }

    fn jigsaw(&self, text: &str, regions: &str) -> Result<Puzzle, Damage> {
        let size = self.size;
        let count = self.cell_count();
        if let Some(both) = cells::split(text, 2 * count, count).filter(|_| regions.is_empty()) {
            return self.puzzle_of(self.grid_of(&both[..count])?, &both[count..]);
        }
        let (text, regions) = match text.trim().rsplit_once(cells::is_separator) {
            Some(parts) if regions.is_empty() && parts.1.len() > size => parts,
            _ => (text, regions),
        };
        let givens = self.grid(text.as_bytes())?;
        match (cells::split(regions, count, size), cells::counts(regions)) {
            (Some(labels), _) => self.puzzle_of(givens, &labels),
            (None, [.., 0]) => Err(misshapen(ShapeError::MissingRegions)),
            (None, [_, 1, labels] | [_, labels, _]) => {
                Err(misshapen(format_args!("the region map has {labels} labels, not {count}")))
            }
        }
    }

    fn pencilmarks(&self, text: &[u8]) -> Option<Vec<Digits>> {
        (self.size == 9 && text.len() >= PENCILMARKS).then(|| pencilmarks(&decode(text)))?
    }

    /// Reads a grid.
    pub fn grid(&self, text: &[u8]) -> Result<Grid, Damage> {
        let mut nine = [0; 81];
        let mut digits = Vec::new();
        if text.len() == 81 && self.quick_nine(text, &mut nine) {
            return Grid::from_9x9(nine).map_err(misshapen);
        }
        if self.quick_cells(text, self.cell_count(), &mut digits) {
            return Grid::new(&digits).map_err(misshapen);
        }
        let text = decode(text);
        match self.split(&text, self.cell_count()) {
            Some(cells) => self.grid_of(&cells),
            None => Err(self.explain(&text, self.cell_count())),
        }
    }

    /// The text of `count` cells. Numbers that can have two digits are never run together.
    pub(crate) fn split<'a>(&self, text: &'a str, count: usize) -> Option<Vec<&'a str>> {
        let must_be_spaced = self.size > 9 && self.symbols.size().is_none();
        cells::split(text, count, self.size)
            .filter(|_| !must_be_spaced || cells::counts(text)[..2].contains(&count))
    }

    /// The grid with this text in its cells.
    pub(crate) fn grid_of(&self, cells: &[&str]) -> Result<Grid, Damage> {
        let digits = |blank: Option<&str>| {
            let digit = |(index, &cell): (usize, &&str)| {
                self.digit(cell).or((Some(cell) == blank).then_some(0)).ok_or(index)
            };
            cells.iter().enumerate().map(digit).collect::<Result<Vec<_>, _>>()
        };
        let digits = digits(None)
            .or_else(|_| digits(self.own_blank(cells)))
            .map_err(|index| self.stray(cells[index], Position::of(index, self.size)))?;
        if self.size > 9 {
            // Beside another blank, 0 is probably a value: this record counts from 0, unlike its file.
            let blanks = cells.iter().zip(&digits).filter(|(_, digit)| **digit == 0);
            let mut are_zero = blanks.map(|(cell, _)| Token::of(cell) == Some(Token::Number(0)));
            if are_zero.next().is_some_and(|first| are_zero.any(|other| other != first)) {
                let symbols = self.symbols;
                let cause = format!(
                    "0 stands beside another blank, but is not among the file's symbols ({symbols})"
                );
                return Err(DamageKind::Cells.because(cause).hinting(Hint::Symbols));
            }
        }
        Grid::new(&digits).map_err(misshapen)
    }

    /// A record may have a blank of its own, if it has no other and more than a stray one of it.
    fn own_blank<'a>(&self, cells: &[&'a str]) -> Option<&'a str> {
        let mut others = cells.iter().filter(|cell| self.digit(cell).is_none_or(|it| it == 0));
        let blank = others.next()?;
        let more = others.clone().count();
        let is_mark = matches!(Token::of(blank), Some(Token::Letter(_) | Token::Mark(_)));
        (is_mark && (1..cells.len() - 1).contains(&more) && others.all(|other| other == blank))
            .then_some(blank)
    }

    /// The digit in a cell, or 0 for a blank.
    pub(crate) fn digit(&self, cell: &str) -> Option<u8> {
        match Token::of(cell)? {
            Token::Blank(_) => Some(0),
            Token::Number(number) => {
                self.symbols.digit_of_number(number, self.size).or((number == 0).then_some(0))
            }
            Token::Letter(letter) => {
                let is_blank = self.other_blank == Some(letter.to_ascii_uppercase().into());
                self.symbols.digit_of_character(letter).or(is_blank.then_some(0))
            }
            Token::Mark(mark) => (self.other_blank == Some(mark)).then_some(0),
        }
    }

    fn stray(&self, cell: &str, position: Position) -> Damage {
        let expected = match self.symbols.size() {
            Some(_) => format!("one of {}", self.symbols),
            None => format!("a number of a {0}x{0} grid", self.size),
        };
        DamageKind::Cells.because(format_args!(
            "{} at {position} is neither a blank nor {expected}",
            excerpt(cell)
        ))
    }

    /// Why text does not split into `count` cells.
    pub(crate) fn explain(&self, text: &str, count: usize) -> Damage {
        let [_, words, characters] = cells::counts(text);
        let found = if words > 1 && words * 3 > characters { words } else { characters };
        let symbols = cells::words(text).flat_map(cells::characters).collect::<Vec<_>>();
        let is_garbled =
            symbols.iter().filter(|cell| self.digit(cell).is_none()).count() * 4 > found;
        let is_other_size = found != count
            && count == self.cell_count()
            && Probe::puzzle(text, &ReadOptions::default()).is_some();
        DamageKind::Cells.because(if found == 0 {
            return DamageKind::Missing.because("the puzzle is missing");
        } else if is_placeholder(text.trim()) {
            return DamageKind::Missing
                .because(format_args!("{} stands in place of the puzzle", excerpt(text.trim())));
        } else if lookalike::is_rounded_number(text) {
            format!(
                "{} is a puzzle that a spreadsheet has rounded to a number: \
                 import the column as text and export it again",
                text.trim()
            )
        } else if found == PENCILMARKS && self.size == 9 {
            "a pencilmark is out of place: each cell lists 1 to 9 in order, or blanks".into()
        } else if symbols.len() == 2 * count && cells::is_region_map(&symbols[count..], self.size) {
            return region_map_unasked();
        } else if found != count && is_garbled {
            format!("{} is not a puzzle", excerpt(text.trim()))
        } else if is_other_size {
            format!("expected {count} cells, found {found}, as a grid of another size has")
        } else if found != count {
            format!("expected {count} cells, found {found}")
        } else if let Err(damage) = self.grid_of(&symbols)
            && words == 1
        {
            return damage;
        } else {
            "the cells are in rows or groups of different lengths".into()
        })
    }
}

/// Reads a puzzle in a notation of variant Sudoku.
pub(crate) fn variant_puzzle(text: &[u8], ignores_prose: bool) -> Result<Puzzle, Damage> {
    use sudex_variants::Error;

    let parsed = sudex_variants::parse(text).map_err(|error| match error {
        Error::UnknownRule(_) | Error::Picture => DamageKind::Unsupported.because(error),
        Error::Puzzle(_) => DamageKind::Shape.because(error),
        _ => DamageKind::Syntax.because(error),
    })?;
    match parsed.unread.filter(|_| !ignores_prose) {
        Some(place) => Err(crate::rules::unread(parsed.puzzle, place)),
        None => Ok(parsed.puzzle),
    }
}

/// The damage of a region map in a file that is not read as jigsaw.
pub fn region_map_unasked() -> Damage {
    misshapen("the record seems to carry a region map").hinting(Hint::Variant(Variant::Jigsaw))
}

fn misshapen(cause: impl std::fmt::Display) -> Damage {
    DamageKind::Shape.because(cause)
}

/// The candidates of each cell, if the text lists them.
pub(crate) fn pencilmarks(text: &str) -> Option<Vec<Digits>> {
    let marks = cells::split(text, PENCILMARKS, 9)?;
    let candidate = |(mark, digit): (&&str, u8)| match Token::of(mark)? {
        Token::Blank(_) | Token::Number(0) => Some(0),
        token => (token == Token::Number(digit)).then_some(digit),
    };
    marks.chunks(9).map(|cell| cell.iter().zip(1..).map(candidate).collect()).collect()
}
