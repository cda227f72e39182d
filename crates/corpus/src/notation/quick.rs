//! Short cuts for the ways in which nearly every puzzle is written. They only ever accept text, and
//! read it as the general rules would; whatever they decline goes to those.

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

    /// Reads the first 81 bytes if they are a 9x9 grid in digits and blanks. The loop has a fixed
    /// length and no branch, so it becomes vector code.
    #[inline(always)]
    pub(crate) fn quick_nine(&self, text: &[u8], digits: &mut Nine) -> bool {
        let Some(text) = text.first_chunk::<81>().filter(|_| self.is_plain) else { return false };
        let mut strays = 0;
        for (digit, &byte) in digits.iter_mut().zip(text) {
            let is_digit = byte.wrapping_sub(b'0') <= 9;
            let is_blank = (byte == b'.') | (byte == b'_') | (byte == b'-') | (byte == b'*');
            *digit = if is_digit { byte - b'0' } else { 0 };
            strays |= u8::from(!(is_digit | is_blank));
        }
        strays == 0
    }

    /// Makes puzzles of grids from [`Notation::quick_nine`].
    pub(crate) fn extend_with_nines(&self, puzzles: &mut Vec<Puzzle>, nines: &[Nine]) {
        const CHECKED: &str = "a 9x9 of digits";
        match &self.shape {
            Some(shape) if *shape != Shape::CLASSIC => {
                puzzles.extend(nines.iter().map(|&digits| {
                    Puzzle::new(shape.clone(), Grid::from_9x9(digits).expect(CHECKED))
                        .expect(CHECKED)
                }))
            }
            _ => {
                for digits in nines {
                    puzzles.push_mut(Puzzle::BLANK_CLASSIC).set_classic(digits).expect(CHECKED);
                }
            }
        }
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
