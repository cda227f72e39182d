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
//! arithmetic on all three fields at once. Two more words hold the node's [slack](SLACK) and its
//! [case](CASE).

/// Words that hold cells.
pub(crate) const WORDS: usize = 27;
/// The word after them: how many words the last sweep of a round may change if the node is to
/// count as stalled.
pub(crate) const SLACK: usize = WORDS;
/// Words that deduction reads.
pub(crate) const LIVE_WORDS: usize = WORDS + 1;
/// The word after those: the node's case in the [evidence](sudex_board::Evidence) of its search.
pub(crate) const CASE: usize = LIVE_WORDS;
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
    pub(crate) fn at(cell: usize) -> Self {
        Self { word: cell % WORDS, shift: (cell / WORDS) as u32 * FIELD_WIDTH }
    }

    /// The cell's number in reading order.
    #[inline(always)]
    pub(crate) fn number(self) -> usize {
        (self.shift / FIELD_WIDTH) as usize * WORDS + self.word
    }
}

impl Node {
    /// The field of the cell with this number in reading order.
    pub(crate) fn candidates(&self, cell: usize) -> u32 {
        let Cell { word, shift } = Cell::at(cell);
        self.0[word] >> shift & FIELD
    }

    /// The lowest candidate of a cell that has some.
    #[inline(always)]
    pub(crate) fn lowest(&self, Cell { word, shift }: Cell) -> u8 {
        (self.0[word] >> shift).trailing_zeros() as u8 + 1
    }

    /// Guesses that a cell has its lowest candidate, and adds to `saved` the node where it has not.
    #[inline(always)]
    pub(crate) fn split<'a>(&mut self, cell: Cell, saved: &'a mut Vec<Self>) -> &'a mut Self {
        // Reading the word again from the fresh copy would stall the processor.
        let word = self.0[cell.word];
        let field = word & FIELD << cell.shift;
        debug_assert!(field.count_ones() > 1, "a guess needs an open cell");
        let lowest = field & field.wrapping_neg();
        let alternative = saved.push_mut(*self);
        (alternative.0[cell.word], alternative.0[SLACK]) = (word ^ lowest, SLACK_AFTER_GUESS);
        (self.0[cell.word], self.0[SLACK]) = (word ^ field ^ lowest, SLACK_AFTER_GUESS);
        alternative
    }
}
