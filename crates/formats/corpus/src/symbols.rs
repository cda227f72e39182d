//! The symbols in which a file writes its digits.

use std::fmt;
use std::str::FromStr;

use sudex_board::{Grid, MAX_SIZE, MIN_SIZE, Puzzle};

use crate::OptionError;

/// Digits and then letters: the order in which a range such as `0-F` runs.
const SEQUENCE: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// How digits are written: a character each, or as numbers with separators between them.
///
/// As text it is `numbers`, `numbers-from-0`, or the characters in ascending order, with ranges.
///
/// ```
/// let symbols: sudex_corpus::Symbols = "A-D".parse()?;
/// assert_eq!(symbols.grid_text(&"12.. .... .... ..34".parse()?), "AB............CD");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbols(Spelling);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Spelling {
    /// `characters[d]` stands for digit `d`, up to `size`; `characters[0]` is the blank.
    Characters { characters: [u8; MAX_SIZE + 1], size: u8 },
    /// The number `first` stands for digit 1.
    Numbers { first: u8 },
}

impl Symbols {
    /// `1` to `9` and then letters, as many as a grid of this size needs.
    pub fn usual(size: usize) -> Self {
        Self::starting_at(b'1', size)
    }

    pub(crate) const fn numbers_from(first: u8) -> Self {
        Self(Spelling::Numbers { first })
    }

    /// A run of [`SEQUENCE`].
    pub(crate) fn starting_at(first: u8, size: usize) -> Self {
        let start = SEQUENCE.iter().position(|&symbol| symbol == first).unwrap_or(1);
        Self::of(&SEQUENCE[start..][..size.min(MAX_SIZE)])
    }

    fn of(symbols: &[u8]) -> Self {
        let mut characters = [b'.'; MAX_SIZE + 1];
        characters[1..=symbols.len()].copy_from_slice(symbols);
        Self(Spelling::Characters { characters, size: symbols.len() as u8 })
    }

    /// The same symbols in lower case.
    pub(crate) fn lowered(mut self) -> Self {
        if let Spelling::Characters { characters, .. } = &mut self.0 {
            characters.make_ascii_lowercase();
        }
        self
    }

    /// The size of grid that the symbols are for; numbers serve any.
    pub fn size(&self) -> Option<usize> {
        match self.0 {
            Spelling::Characters { size, .. } => Some(size.into()),
            Spelling::Numbers { .. } => None,
        }
    }

    /// The digit that a number stands for in a grid of this size.
    pub(crate) fn digit_of_number(&self, number: u8, size: usize) -> Option<u8> {
        match self.0 {
            Spelling::Characters { .. } if number > 9 => None,
            Spelling::Characters { .. } => self.digit_of_character(b'0' + number),
            Spelling::Numbers { first } => {
                number.checked_sub(first).filter(|&n| usize::from(n) < size).map(|n| n + 1)
            }
        }
    }

    /// The digit that a character of either case stands for.
    pub(crate) fn digit_of_character(&self, character: u8) -> Option<u8> {
        let Spelling::Characters { characters, size } = &self.0 else { return None };
        (1..=*size).find(|&digit| characters[usize::from(digit)].eq_ignore_ascii_case(&character))
    }

    /// A grid on one line, with `.` for a blank.
    pub fn grid_text(&self, grid: &Grid) -> String {
        let mut text = Vec::new();
        self.write_grid(&mut text, grid);
        text.into_iter().map(char::from).collect()
    }

    /// A puzzle on one line, as it is read: its givens or pencilmarks, then any region map.
    pub fn puzzle_text(&self, puzzle: &Puzzle) -> String {
        let mut text = Vec::new();
        self.write_puzzle(&mut text, puzzle);
        text.into_iter().map(char::from).collect()
    }

    #[inline(always)]
    pub(crate) fn write_grid(&self, out: &mut Vec<u8>, grid: &Grid) {
        match (grid.as_9x9(), &self.0) {
            (Some(cells), Spelling::Characters { characters, .. })
                if characters.starts_with(b".123456789") =>
            {
                out.extend_from_slice(&in_usual_symbols(cells));
            }
            // An output takes its symbols from a first record, which may be smaller than this one.
            _ if self.size().is_some_and(|size| size < grid.size()) => {
                Self::usual(grid.size()).write_digits(out, grid.cells())
            }
            _ => self.write_digits(out, grid.cells()),
        }
    }

    pub(crate) fn write_digits(&self, out: &mut Vec<u8>, digits: &[u8]) {
        match self.0 {
            Spelling::Characters { characters, .. } => {
                out.extend(digits.iter().map(|&digit| characters[usize::from(digit)]));
            }
            Spelling::Numbers { first } => {
                for (index, &digit) in digits.iter().enumerate() {
                    if index > 0 {
                        out.push(b' ');
                    }
                    match digit {
                        0 => out.push(b'.'),
                        _ => out.extend(itoa::Buffer::new().format(digit - 1 + first).bytes()),
                    }
                }
            }
        }
    }

    /// The givens, or the pencilmarks if there are any.
    pub(crate) fn write_cells(&self, out: &mut Vec<u8>, puzzle: &Puzzle) {
        let Some(pencilmarks) = puzzle.pencilmarks() else {
            return self.write_grid(out, puzzle.givens());
        };
        let digits = 1..=puzzle.shape().size() as u8;
        let marks = pencilmarks.iter().flat_map(|marks| {
            digits.clone().map(|digit| if marks.contains(digit) { digit } else { 0 })
        });
        self.write_digits(out, &marks.collect::<Vec<_>>());
    }

    pub(crate) fn write_puzzle(&self, out: &mut Vec<u8>, puzzle: &Puzzle) {
        if puzzle.shape().has_constraints()
            && let Some(text) = sudex_variants::to_iss(puzzle)
        {
            return out.extend_from_slice(text.as_bytes());
        }
        self.write_cells(out, puzzle);
        if let Some(regions) = puzzle.shape().regions() {
            out.push(b' ');
            write_regions(out, regions);
        }
    }
}

/// A 9x9 grid as text. Unlike a table, this arithmetic on a fixed length becomes vector code: only a
/// blank wraps round and meets the cap, which makes it a dot.
#[inline(always)]
pub(crate) fn in_usual_symbols(cells: &[u8; 81]) -> [u8; 81] {
    let mut text = *cells;
    for byte in &mut text {
        *byte = byte.wrapping_sub(1).min(b'.'.wrapping_sub(b'1')).wrapping_add(b'1');
    }
    text
}

/// A letter for each cell's region.
pub(crate) fn write_regions(out: &mut Vec<u8>, regions: &[u8]) {
    out.extend(regions.iter().map(|region| b'A' + region));
}

impl FromStr for Symbols {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Self, OptionError> {
        match text {
            "numbers" => return Ok(Self::numbers_from(1)),
            "numbers-from-0" => return Ok(Self::numbers_from(0)),
            _ => {}
        }
        let refuse = |why: &str| {
            OptionError(format!("{text:?} {why}; examples are 1-9A-G, 0-F, A-P and numbers"))
        };
        let symbols =
            expand_ranges(text.as_bytes()).ok_or_else(|| refuse("is not digits and letters"))?;
        if !(MIN_SIZE..=MAX_SIZE).contains(&symbols.len()) {
            return Err(refuse(&format!("is not {MIN_SIZE} to {MAX_SIZE} symbols")));
        }
        let folded = symbols.to_ascii_uppercase();
        if (1..folded.len()).any(|index| folded[..index].contains(&folded[index])) {
            return Err(refuse("has a symbol twice"));
        }
        Ok(Self::of(&symbols))
    }
}

fn expand_ranges(mut text: &[u8]) -> Option<Vec<u8>> {
    let place =
        |symbol: u8| SEQUENCE.iter().position(|&known| known == symbol.to_ascii_uppercase());
    let mut symbols = Vec::new();
    while !text.is_empty() {
        let (first, last, rest) = match *text {
            [first, b'-', last, ..] => (first, last, &text[3..]),
            _ => (text[0], text[0], &text[1..]),
        };
        let run = SEQUENCE.get(place(first)?..=place(last)?).filter(|run| !run.is_empty())?;
        symbols.extend(if last.is_ascii_lowercase() {
            run.to_ascii_lowercase()
        } else {
            run.into()
        });
        text = rest;
    }
    Some(symbols)
}

impl fmt::Display for Symbols {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Spelling::Numbers { first: 0 } => f.write_str("numbers-from-0"),
            Spelling::Numbers { .. } => f.write_str("numbers"),
            Spelling::Characters { characters, size } => {
                characters[1..=size.into()].escape_ascii().fmt(f)
            }
        }
    }
}
