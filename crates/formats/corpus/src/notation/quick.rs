//! Short cuts for the ways in which nearly every puzzle is written. They only ever accept text, and
//! read it as the general rules would; whatever they decline goes to those.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x32};
use sudex_board::{Grid, Puzzle, Shape};

use super::Notation;

/// The cells of a 9x9 grid.
pub(crate) type Nine = [u8; 81];

/// What each byte is in a notation: a digit, 0 for a blank, or one of these.
pub(super) type Meanings = [u8; 256];
const GAP: u8 = 0xfe;
const OTHER: u8 = 0xff;

impl Notation {
    pub(super) fn with_meanings(mut self) -> Self {
        self.meanings = std::array::from_fn(|byte| match byte as u8 {
            b' ' | b'|' => GAP,
            byte if byte.is_ascii_graphic() && self.symbols.size().is_some() => {
                self.digit(char::from(byte).encode_utf8(&mut [0; 4])).unwrap_or(OTHER)
            }
            _ => OTHER,
        });
        self
    }

    /// Reads the first 81 bytes if they are a 9x9 grid in digits and blanks.
    #[inline(always)]
    pub(crate) fn quick_nine(&self, text: &[u8], digits: &mut Nine) -> bool {
        dispatch!(Level::new(), simd => self.quick_nine_with(simd, text, digits))
    }

    /// The same, for a loop that has chosen its vector level.
    #[inline(always)]
    pub(crate) fn quick_nine_with<S: Simd>(&self, simd: S, text: &[u8], digits: &mut Nine) -> bool {
        let Some(text) = text.first_chunk().filter(|_| self.is_plain) else { return false };
        read_nine(simd, text, digits)
    }

    /// The length of each line with its ending, if the text is nothing but whole lines that are
    /// all alike: a puzzle for [`Notation::quick_nine`] and [`Notation::push_nine`], and no more.
    pub(crate) fn uniform_line_len(&self, text: &[u8]) -> Option<usize> {
        let ending = first_ending(text);
        let may_be_uniform = self.is_plain && !self.is_jigsaw();
        (may_be_uniform && dispatch!(Level::new(), simd => are_nines(simd, text, ending)))
            .then_some(81 + ending.len())
    }

    /// Whether the puzzles are classic 9x9 in the usual symbols.
    pub(crate) fn is_plain_classic(&self) -> bool {
        self.is_plain && self.shape.as_ref().is_some_and(Shape::is_classic)
    }

    /// Replaces `puzzles` with those of such lines, if that is what the text is.
    pub(crate) fn read_uniform_lines(&self, text: &[u8], puzzles: &mut Vec<Nine>) -> bool {
        self.is_plain
            && dispatch!(Level::new(), simd => match first_ending(text) {
                b"\n" => read_nines(simd, text, b"\n", puzzles),
                _ => read_nines(simd, text, b"\r\n", puzzles),
            })
    }

    /// Appends the puzzle of a grid from [`Notation::quick_nine`], unless it needs a region map.
    #[inline(always)]
    pub(crate) fn push_nine(&self, puzzles: &mut Vec<Puzzle>, digits: &Nine) -> bool {
        const CHECKED: &str = "a 9x9 of digits";
        match &self.shape {
            Some(shape) if shape.is_classic() => {
                puzzles.push_mut(Puzzle::BLANK_CLASSIC).set_classic(digits).expect(CHECKED)
            }
            Some(shape) => {
                let givens = Grid::from_9x9(*digits).expect(CHECKED);
                puzzles.push(Puzzle::new(shape.clone(), givens).expect(CHECKED));
            }
            None => return false,
        }
        true
    }

    /// Appends `count` digits if the text has a character for each, in groups of one length.
    pub(crate) fn quick_cells(&self, text: &[u8], count: usize, digits: &mut Vec<u8>) -> bool {
        let start = digits.len();
        let meaning = |byte: &u8| self.meanings[usize::from(*byte)];
        let mut groups = text.split(|byte| meaning(byte) == GAP).filter(|group| !group.is_empty());
        let length = groups.clone().next().map_or(0, <[u8]>::len);
        let is_sound = (length == count || length <= self.size)
            && groups.all(|group| {
                digits.extend(group.iter().map(meaning));
                group.len() == length
            })
            && digits.len() - start == count
            && !digits[start..].contains(&OTHER)
            && !(self.size > 9 && meaning(&b'0') == 0 && text.contains(&b'0'));
        digits.truncate(start + if is_sound { count } else { 0 });
        is_sound
    }
}

/// The digits and blanks of a plain 9x9 all differ in their low four bits, so those index these
/// tables. Places 11 and 12 have no symbol, and no byte that leads there equals their `0`.
const SYMBOL_BY_LOW_BITS: &[u8; 16] = b"0123456789*00-._";
const DIGIT_BY_LOW_BITS: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0, 0, 0, 0];

/// No store overlaps another, so that the digits can be read back at once without a stall.
#[inline(always)]
fn read_nine<S: Simd>(simd: S, text: &[u8; 81], digits: &mut Nine) -> bool {
    let values = u8x16::from_slice(simd, &DIGIT_BY_LOW_BITS);
    let is_nine = is_nine(simd, text);
    for (run, bytes) in digits.chunks_exact_mut(16).zip(text.chunks_exact(16)) {
        let low_bits = u8x16::from_slice(simd, bytes) & 15;
        values.swizzle_dyn_within_blocks(low_bits).store_slice(run);
    }
    digits[80] = DIGIT_BY_LOW_BITS[usize::from(text[80] & 15)];
    is_nine
}

/// Whether every byte is a digit or a blank.
#[inline(always)]
fn is_nine<S: Simd>(simd: S, text: &[u8; 81]) -> bool {
    let symbols = u8x32::block_splat(u8x16::from_slice(simd, SYMBOL_BY_LOW_BITS));
    let mut strays = u8x32::splat(simd, 0);
    for start in [0, 32, 81 - 32] {
        let bytes = u8x32::from_slice(simd, &text[start..][..32]);
        strays |= bytes ^ symbols.swizzle_dyn_within_blocks(bytes & 15);
    }
    strays.simd_eq(0).all_true()
}

#[inline(always)]
fn are_nines<S: Simd>(simd: S, text: &[u8], ending: &[u8]) -> bool {
    for line in text.chunks(81 + ending.len()) {
        let Some((cells, rest)) = line.split_first_chunk() else { return false };
        if !is_nine(simd, cells) || !rest.iter().eq(ending) {
            return false;
        }
    }
    true
}

#[inline(always)]
fn read_nines<S: Simd>(simd: S, text: &[u8], ending: &[u8], puzzles: &mut Vec<Nine>) -> bool {
    let lines = text.chunks_exact(81 + ending.len());
    if !lines.remainder().is_empty() {
        return false;
    }
    puzzles.resize(lines.len(), [0; 81]);
    for (line, digits) in lines.zip(puzzles) {
        let (cells, rest) = line.split_first_chunk().expect("a line has its cells");
        if !read_nine(simd, cells, digits) || rest != ending {
            return false;
        }
    }
    true
}

#[inline(always)]
fn first_ending(text: &[u8]) -> &'static [u8] {
    if text.get(81) == Some(&b'\r') { b"\r\n" } else { b"\n" }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Symbols;

    #[test]
    fn any_byte_in_any_cell_is_read_by_the_general_rules_or_declined() {
        let notation = Notation::shapeless(9, Symbols::usual(9));
        for level in [Level::new(), Level::baseline()] {
            for (cell, byte) in (0..81).flat_map(|cell| (0..=255).map(move |byte| (cell, byte))) {
                let mut text = [b'5'; 81];
                let mut digits = [0; 81];
                let mut expected = [5; 81];
                text[cell] = byte;
                let is_read = dispatch!(level, simd => read_nine(simd, &text, &mut digits));
                assert_eq!(is_read, b"0123456789.*-_".contains(&byte), "{byte} in cell {cell}");
                if is_read {
                    expected[cell] = notation.digit(&char::from(byte).to_string()).unwrap();
                    assert_eq!(digits, expected);
                }
            }
        }
    }
}
