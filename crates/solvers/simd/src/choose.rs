//! Choosing the cell to guess in, in every lane at once.
//!
//! The best cell is the one where both sides of a guess lead to the most deduction. An open cell
//! scores:
//!
//! | For | Points |
//! |---|--:|
//! | Having at most three candidates | 16 |
//! | Having just two, as a *pair* | 8 |
//! | A candidate that no other cell of its two triads has, so that losing it locks candidates | 8 |
//! | Each open cell of its row, and of its column | 1 |
//! | Each other open cell of its box | 2 |
//!
//! A score and the cell's place in its box fill the cell's field and guard bit, so all three bands
//! are scored at once:
//!
//! ```text
//!   9 ... 4   3 2    1 0
//! +---------+-----+--------+
//! |  score  | row | column |
//! +---------+-----+--------+
//! ```

use fearless_simd::Simd;

use crate::lanes::{Lanes, Stack, Word, sum, word_index};
use crate::logic::{column, nine, several, three};
use crate::node::{Cell, FIELD_WIDTH, ONES};

/// Points from the table above.
const SMALL: u32 = 16;
const PAIR_OR_UNSHARED: u32 = 8;

/// The bit of a field that is worth one point.
const POINT: u32 = 4;
/// The bit of a field that is its guard.
const GUARD: u32 = FIELD_WIDTH - 1;

/// A cell's score and place in the top bits of a word, so that the largest names the best cell.
/// The lowest bits name its box: one of three is set for its stack, and above them one for its band.
#[derive(Clone, Copy)]
pub(crate) struct Rank(pub(crate) u32);

impl Rank {
    const PLACE: u32 = u32::BITS - FIELD_WIDTH;
    const BOX_BITS: u32 = 0b111_111;

    /// The cell, if it is open.
    #[inline(always)]
    pub(crate) fn open_cell(self) -> Option<Cell> {
        (self.0 >> Self::PLACE != 0).then(|| self.cell())
    }

    #[inline(always)]
    pub(crate) fn cell(self) -> Cell {
        let stack = self.0.trailing_zeros();
        let band = (self.0 >> 3).trailing_zeros();
        let place = (self.0 >> Self::PLACE) as usize;
        Cell {
            word: word_index(stack as usize, place >> 2 & 3, place & 3),
            shift: band * FIELD_WIDTH,
        }
    }
}

/// What is noted of each cell before its peers are known.
pub(crate) struct Notes<S: Simd> {
    /// The points won or lost by its own candidates and those of its triads.
    points: Lanes<S>,
    /// The whole field and its guard if the cell is open, and else none.
    masks: Lanes<S>,
}

impl<S: Simd> Notes<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S) -> Self {
        Self { points: Lanes::new(simd), masks: Lanes::new(simd) }
    }
}

/// The [`Rank`] of the best cell of each lane, and of the best that is in another band and another
/// stack.
#[inline(always)]
pub(crate) fn best_ranks<S: Simd>(simd: S, cells: &Lanes<S>, notes: &mut Notes<S>) -> [Word<S>; 2] {
    let zero = Word::splat(simd, 0);
    let mut across = [[zero; 3]; 3];
    let mut down = [[zero; 3]; 3];
    for s in 0..3 {
        let open = note_stack(s, cells, notes);
        (across[s], down[s]) = (three!(|r| sum(open[r])), three!(|c| sum(column(&open, c))));
    }
    let in_row = three!(|r| sum(column(&across, r)));

    let mut boxes = [[zero; 3]; 3];
    for s in 0..3 {
        // The other cells of the box are box - across - down + 1. `SMALL` goes to every cell, and
        // is taken from the large ones. A field may borrow from the next until all is added up.
        let by_row = three!(|r| {
            let constant = (2 + SMALL) << POINT | (r as u32) << 2;
            in_row[r] + ((sum(across[s]) - across[s][r]) << 1) + constant * ONES
        });
        let mut best = [zero; 3];
        three!(|c| {
            let own = down[s][c];
            let by_column = own.rotated(1) + own.rotated(2) - own + c as u32 * ONES;
            three!(|r| {
                let word = word_index(s, r, c);
                let scores = (notes.points.0[word] + by_row[r] + by_column) & notes.masks.0[word];
                best = [best[0].max(scores << 22), best[1].max(scores << 12), best[2].max(scores)];
            })
        });
        boxes[s] = [best[0], best[1], best[2] << 2];
    }
    let boxes = nine!(|s, band| boxes[s][band] & u32::MAX << Rank::PLACE | (8 << band | 1 << s));

    let first = largest(boxes);
    let lines = first & Rank::BOX_BITS;
    [first, largest(nine!(|s, band| boxes[s][band] & (boxes[s][band] & lines).is_zero()))]
}

#[inline(always)]
fn largest<S: Simd>(ranks: [[Word<S>; 3]; 3]) -> Word<S> {
    let [a, b, c] = three!(|i| ranks[i][0].max(ranks[i][1]).max(ranks[i][2]));
    a.max(b).max(c)
}

/// So many points, a power of two, for each guard bit.
#[inline(always)]
fn worth<S: Simd>(guards: Word<S>, points: u32) -> Word<S> {
    guards >> (GUARD - POINT - points.ilog2())
}

/// Writes the notes on a stack's cells. Returns a point for each that is open.
#[inline(always)]
fn note_stack<S: Simd>(s: usize, cells: &Lanes<S>, notes: &mut Notes<S>) -> Stack<S> {
    let stack = cells.stack(s);
    let shared_across = three!(|r| several(stack[r]));
    let shared_down = three!(|c| several(column(&stack, c)));
    nine!(|r, c| {
        let past_one = stack[r][c].without_lowest();
        let past_two = past_one.without_lowest();
        let is_open = past_one.guards();
        let is_pair = is_open ^ past_two.guards();
        let is_large = past_two.without_lowest().guards();
        let has_unshared = (stack[r][c] & !(shared_across[r] | shared_down[c])).guards();

        let word = word_index(s, r, c);
        notes.points.0[word] =
            worth(is_pair + has_unshared, PAIR_OR_UNSHARED) - worth(is_large, SMALL);
        notes.masks.0[word] = (is_open << 1) - (is_open >> GUARD);
        worth(is_open, 1)
    })
}
