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
//! arithmetic on all three fields at once. One more word holds the node's [slack](SLACK).

use sudex_board::{Grid, Puzzle};

/// Words that hold cells.
pub(crate) const WORDS: usize = 27;
/// The word after them: how many words the last sweep of a round may change if the node is to
/// count as stalled.
pub(crate) const SLACK: usize = WORDS;
/// Words that mean something.
pub(crate) const LIVE_WORDS: usize = WORDS + 1;
/// Words in a node: a whole number of vectors of any width.
pub(crate) const PADDED_WORDS: usize = 32;
/// The slack of every node but the root. A sweep that finds so little is most likely the last to
/// find anything, and an early guess costs less than the round that would make sure.
const SLACK_AFTER_GUESS: u32 = 4;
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

/// The candidates of a grid.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Node(pub(crate) [u32; PADDED_WORDS]);

/// Where a node keeps a cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    pub(crate) word: usize,
    /// The position of the field's lowest bit.
    pub(crate) shift: u32,
}

impl Cell {
    /// The cell with this number in reading order.
    fn at(cell: usize) -> Self {
        Self { word: cell % WORDS, shift: (cell / WORDS) as u32 * FIELD_WIDTH }
    }
}

/// The digits of a solved node in reading order, and room for the padding of the last band.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spelling([u8; 2 * WORDS + PADDED_WORDS]);

impl Spelling {
    pub(crate) const BLANK: Self = Self([0; _]);

    #[inline(always)]
    pub(crate) fn write(&mut self, node: &Node) {
        for band in 0..3 {
            let digits = &mut self.0[band * WORDS..][..PADDED_WORDS];
            for (digit, word) in digits.iter_mut().zip(&node.0) {
                let field = word >> (band as u32 * FIELD_WIDTH) & FIELD;
                // A float's exponent is a logarithm that every vector unit can take.
                *digit = ((field as f32).to_bits() >> 23).wrapping_sub(126) as u8;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn copy_to(&self, grid: &mut Grid) {
        let cells = self.0.first_chunk().expect("three bands are 81 cells");
        grid.set_9x9(cells).expect("a field has nine digits");
    }
}

/// Two runs of this many words, which overlap, cover a node. Unlike 27, it is a vector's length.
const RUN: usize = 16;
const RUN_STARTS: [usize; 2] = [0, WORDS - RUN];

impl Node {
    /// Whether the puzzle is classic 9x9, with givens or pencilmarks.
    #[inline(always)]
    pub(crate) fn can_hold(puzzle: &Puzzle) -> bool {
        puzzle.shape().is_classic()
    }

    /// Becomes the root of the search for a puzzle that a node [can hold](Self::can_hold).
    #[inline(always)]
    pub(crate) fn load(&mut self, puzzle: &Puzzle) {
        match puzzle.as_classic() {
            Some(givens) => self.load_givens(givens),
            None => self.load_pencilmarks(puzzle),
        }
    }

    #[inline(always)]
    fn load_givens(&mut self, givens: &[u8; 81]) {
        for start in RUN_STARTS {
            let mut words = [0; RUN];
            for band in 0..3 {
                for (word, &given) in words.iter_mut().zip(&givens[band * WORDS + start..]) {
                    let field = if given == 0 { FIELD } else { (1 << (given & 15)) >> 1 };
                    *word |= field << (band as u32 * FIELD_WIDTH);
                }
            }
            self.0[start..][..RUN].copy_from_slice(&words);
        }
        self.0[SLACK] = 0;
    }

    fn load_pencilmarks(&mut self, puzzle: &Puzzle) {
        *self = Self::default();
        for cell in 0..81 {
            let Cell { word, shift } = Cell::at(cell);
            self.0[word] |= puzzle.candidates(cell).bits() << shift;
        }
    }

    /// The field of the cell with this number in reading order.
    pub(crate) fn candidates(&self, cell: usize) -> u32 {
        let Cell { word, shift } = Cell::at(cell);
        self.0[word] >> shift & FIELD
    }

    /// The grid of a node in which every cell has one candidate.
    #[inline(always)]
    pub(crate) fn solution(&self) -> Grid {
        let (mut spelling, mut grid) = (Spelling::BLANK, Grid::BLANK_9X9);
        spelling.write(self);
        spelling.copy_to(&mut grid);
        grid
    }

    /// One side of a guess: a cell's lowest candidate is its value.
    #[inline(always)]
    pub(crate) fn keep_lowest(&mut self, Cell { word, shift }: Cell) {
        let field = self.0[word] & FIELD << shift;
        self.0[word] ^= field & field.wrapping_sub(1);
        self.0[SLACK] = SLACK_AFTER_GUESS;
    }

    /// The other side: it is not.
    #[inline(always)]
    pub(crate) fn strike_lowest(&mut self, Cell { word, shift }: Cell) {
        let field = self.0[word] & FIELD << shift;
        self.0[word] ^= field & field.wrapping_neg();
        self.0[SLACK] = SLACK_AFTER_GUESS;
    }
}
