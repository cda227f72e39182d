//! A node of the search: the candidates of all 81 cells, packed into 27 words.
//!
//! Word `9 * row + column` holds that cell of each of the three bands:
//!
//! ```text
//!  31 30 29 28       20 19 18       10  9 8         0
//! +-----+--+-----------+--+-----------+--+-----------+
//! |  0  |g | row + 6   |g | row + 3   |g | row       |
//! +-----+--+-----------+--+-----------+--+-----------+
//!           987654321      987654321      987654321
//! ```
//!
//! Each *field* has a bit for each digit. The guard bits `g` are zero; they catch the carries of
//! arithmetic on all three fields at once.

use sudex_board::{Digits, Grid, Puzzle};

/// Words that hold cells.
pub(crate) const WORDS: usize = 27;
/// Bits from one field to the next.
pub(crate) const FIELD_WIDTH: u32 = 10;
/// Every digit of the lowest field.
pub(crate) const FIELD: u32 = 0x1ff;
/// The lowest bit of each field.
pub(crate) const ONES: u32 = 1 | 1 << FIELD_WIDTH | 1 << (2 * FIELD_WIDTH);
/// Every digit of each field.
pub(crate) const DIGITS: u32 = FIELD * ONES;
/// The guard bit of each field.
pub(crate) const GUARDS: u32 = ONES << 9;

/// The candidates of a grid, padded to a whole number of vectors of any width.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Node(pub(crate) [u32; 32]);

/// One digit of one cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub(crate) word: usize,
    pub(crate) bit: u32,
}

/// Two runs of this many words, which overlap, cover a node. Unlike 27, it is a vector's length.
const RUN: usize = 16;
const RUN_STARTS: [usize; 2] = [0, WORDS - RUN];

impl Node {
    /// The root of a puzzle's search, if the puzzle is classic 9x9.
    #[inline(always)]
    pub(crate) fn of(puzzle: &Puzzle) -> Option<Self> {
        match puzzle.as_classic() {
            Some(givens) => Some(Self::from_givens(givens)),
            None => puzzle.pencilmarks().filter(|_| puzzle.shape().is_classic()).map(Self::marked),
        }
    }

    #[inline(always)]
    fn from_givens(givens: &[u8; 81]) -> Self {
        let mut node = Self::default();
        for start in RUN_STARTS {
            let mut words = [0; RUN];
            for band in 0..3 {
                for (word, &given) in words.iter_mut().zip(&givens[band * WORDS + start..]) {
                    let field = if given == 0 { FIELD } else { (1 << (given & 15)) >> 1 };
                    *word |= field << (band as u32 * FIELD_WIDTH);
                }
            }
            node.0[start..][..RUN].copy_from_slice(&words);
        }
        node
    }

    fn marked(pencilmarks: &[Digits]) -> Self {
        let mut node = Self::default();
        for (cell, marks) in pencilmarks.iter().enumerate() {
            node.0[cell % WORDS] |= marks.bits() << ((cell / WORDS) as u32 * FIELD_WIDTH);
        }
        node
    }

    /// The grid of a node in which every cell has one candidate.
    #[inline(always)]
    pub(crate) fn solution(&self) -> Grid {
        let mut cells = [0; 81];
        for band in 0..3 {
            for start in RUN_STARTS {
                let digits = &mut cells[band * WORDS + start..][..RUN];
                for (digit, word) in digits.iter_mut().zip(&self.0[start..]) {
                    let field = word >> (band as u32 * FIELD_WIDTH) & FIELD;
                    // A float's exponent is a logarithm that every vector unit can take.
                    *digit = ((field as f32).to_bits() >> 23).wrapping_sub(126) as u8;
                }
            }
        }
        Grid::from_9x9(cells).expect("a field has nine digits")
    }

    /// Makes a candidate the value of its cell.
    #[inline(always)]
    pub(crate) fn place(&mut self, Candidate { word, bit }: Candidate) {
        let field = FIELD << (bit.trailing_zeros() / FIELD_WIDTH * FIELD_WIDTH);
        self.0[word] &= !field | bit;
    }

    /// Rules a candidate out.
    #[inline(always)]
    pub(crate) fn strike(&mut self, Candidate { word, bit }: Candidate) {
        self.0[word] &= !bit;
    }
}
