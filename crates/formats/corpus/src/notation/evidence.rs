//! Working out a file's symbols from the cells seen so far.

use super::cells::{BLANKS, Token};
use crate::Symbols;

/// What has been written in some cells.
#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    /// Bit `n` is set once the number `n` has been seen.
    numbers: u32,
    /// Bit 0 is A.
    letters: u32,
    /// A bit for each of [`BLANKS`].
    blanks: u8,
    /// The one character that is no digit, letter or usual blank.
    mark: Option<char>,
    has_upper_case: bool,
    has_lower_case: bool,
    /// Whether cells stand apart, as numbers past 9 must.
    is_spaced: bool,
    zeros: usize,
    givens: usize,
}

impl Evidence {
    /// The evidence of some cells that were cut from `text`, unless one can be no cell.
    pub fn of(cells: &[&str], text: &str) -> Option<Self> {
        let mut words = super::cells::words(text);
        let is_spaced = words.clone().count() == cells.len()
            || words.all(|word| word.len() <= 4 && Token::of(word).is_some());
        let mut seen = Self { is_spaced, ..Self::default() };
        for cell in cells {
            let token = Token::of(cell)?;
            match token {
                Token::Blank(blank) => seen.blanks |= blank_bit(blank),
                Token::Number(number) => seen.numbers |= 1u32.checked_shl(number.into())?,
                Token::Mark(mark) => (*seen.mark.get_or_insert(mark) == mark).then_some(())?,
                Token::Letter(letter) => {
                    seen.letters |= 1 << (letter.to_ascii_uppercase() - b'A');
                    seen.has_upper_case |= letter.is_ascii_uppercase();
                    seen.has_lower_case |= letter.is_ascii_lowercase();
                }
            }
            seen.zeros += usize::from(token == Token::Number(0));
            seen.givens +=
                usize::from(!matches!(token, Token::Blank(_) | Token::Mark(_) | Token::Number(0)));
        }
        Some(seen)
    }

    /// The evidence of this and more cells together. The counts go on describing the first puzzle
    /// unless the cells are `of_same_puzzle`.
    pub fn with(self, more: Self, of_same_puzzle: bool) -> Self {
        Self {
            numbers: self.numbers | more.numbers,
            letters: self.letters | more.letters,
            blanks: self.blanks | more.blanks,
            mark: self.mark.or(more.mark),
            has_upper_case: self.has_upper_case | more.has_upper_case,
            has_lower_case: self.has_lower_case | more.has_lower_case,
            is_spaced: self.is_spaced | more.is_spaced,
            zeros: self.zeros + if of_same_puzzle { more.zeros } else { 0 },
            givens: self.givens + if of_same_puzzle { more.givens } else { 0 },
        }
    }

    /// The number of cells that are not blank.
    pub fn givens(&self) -> usize {
        self.givens
    }

    /// Whether this mark was seen as a blank.
    pub fn has_blank(&self, blank: u8) -> bool {
        self.blanks & blank_bit(blank) != 0
    }

    /// Whether there are blanks, taking 0 for one.
    pub(crate) fn is_open(&self, size: usize) -> bool {
        self.blanks != 0 || self.zeros > 0 || self.other_blank(size).is_some()
    }

    /// Where no usual blank stands among the digits, the one character that cannot be a digit is it.
    pub(crate) fn other_blank(&self, size: usize) -> Option<char> {
        let as_digits = if self.numbers == 0 { size } else { size.saturating_sub(9) };
        let digits = self.letters & ((1 << as_digits) - 1);
        let others = self.letters >> as_digits << as_digits;
        let has_usual = self.blanks != 0 || self.zeros > if size > 9 { size } else { 0 };
        let mut others = bits(others).map(|letter| char::from(b'A' + letter)).chain(self.mark);
        others
            .next()
            .filter(|_| others.next().is_none() && !has_usual && self.numbers | digits != 0)
    }

    /// The letters that are not the blank.
    fn letter_digits(&self, size: usize) -> u32 {
        let blank = self.other_blank(size).filter(char::is_ascii_uppercase);
        self.letters & !blank.map_or(0, |blank| 1 << (blank as u8 - b'A'))
    }

    /// Whether the symbols speak for this size: the highest is among its last, and none is past it.
    /// Part of a larger grid has higher ones, and smaller grids run together have only lower ones.
    pub fn is_supported(&self, size: usize) -> bool {
        let used = (self.numbers & !1).count_ones() + self.letter_digits(size).count_ones();
        2 * used as usize > size && self.symbols(size).is_some()
    }

    /// Whether there is a symbol that a 9x9 grid of digits has no use for.
    pub(crate) fn goes_past_nine(&self) -> bool {
        self.letters != 0 || self.numbers >> 10 != 0
    }

    /// Whether every cell is a blank or one of these symbols.
    pub(crate) fn fits(&self, symbols: &Symbols, size: usize) -> bool {
        let letters = self.letter_digits(size);
        (self.mark.is_none() || self.mark == self.other_blank(size))
            && bits(self.numbers & !1).all(|number| symbols.digit_of_number(number, size).is_some())
            && bits(letters).all(|letter| symbols.digit_of_character(b'A' + letter).is_some())
    }

    /// The families of symbols that fit, the likeliest first.
    fn candidates(&self, size: usize) -> impl Iterator<Item = Symbols> {
        let as_numbers = size > 9 && self.is_spaced && self.letter_digits(size) == 0;
        let from = |first: u8| match as_numbers {
            true => Symbols::numbers_from(first),
            false => Symbols::starting_at(b'0' + first, size),
        };
        // Beside another blank, and no more often than a digit can stand, 0 is a value.
        let has_blank = self.blanks != 0 || self.other_blank(size).is_some();
        let zero_is_value = self.numbers & 1 != 0 && has_blank && self.zeros <= size;
        let only_letters = self.numbers & !1 == 0 && self.letters != 0;
        let letters = only_letters.then(|| Symbols::starting_at(b'A', size));
        let families = [letters, zero_is_value.then(|| from(0)), Some(from(1))];
        families.into_iter().flatten().filter(move |symbols| self.fits(symbols, size))
    }

    /// The likeliest symbols, if any fit.
    pub fn symbols(&self, size: usize) -> Option<Symbols> {
        let symbols = self.candidates(size).next()?;
        Some(if self.has_lower_case && !self.has_upper_case { symbols.lowered() } else { symbols })
    }

    /// Whether more cells can no longer change the symbols. A puzzle may lack any one symbol, so a
    /// 16x16 with neither 0 nor G could be in `1-9A-G` or in `0-F`.
    pub fn is_conclusive(&self, size: usize) -> bool {
        let zero = Self { numbers: 1, blanks: blank_bit(b'.'), ..Self::default() };
        let one = Self { numbers: 2, ..Self::default() };
        let changes = |more| {
            self.with(more, false).symbols(size).is_some_and(|s| Some(s) != self.symbols(size))
        };
        size <= 9 || (self.goes_past_nine() && !changes(zero) && !changes(one))
    }
}

fn blank_bit(blank: u8) -> u8 {
    BLANKS.iter().position(|&known| known == blank).map_or(0, |index| 1 << index)
}

fn bits(set: u32) -> impl Iterator<Item = u8> {
    (0..32).filter(move |bit| set >> bit & 1 != 0)
}
