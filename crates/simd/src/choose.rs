//! Choosing the cell to guess in, in every lane at once.
//!
//! Cells with two candidates, *pairs*, come first, then cells with three. Among equals, the best
//! is the one whose value would reach furthest. It scores 1 for each open peer outside its own two
//! triads, and a pair scores 2 more if each of its digits is also in a pair in another box of its
//! row or column.
//!
//! A score fills its cell's field and guard bit, so all three bands are scored at once:
//!
//! ```text
//!     9      8       7        6 ... 0
//! +------+------+-----------+---------+
//! | pair | open | at most 3 |  reach  |
//! +------+------+-----------+---------+
//! ```

use fearless_simd::Simd;

use crate::lanes::{Cells, Stack, Word, any, column, nine, others, sum, three, word_index};
use crate::node::{Cell, DIGITS, FIELD_WIDTH, ONES};

/// A rank is a score above a cell's name, so that the largest rank names the best cell.
const NAME_BITS: u32 = 10;
/// A name is the shift of the cell's field above the index of its word.
const WORD_BITS: u32 = 5;

/// The bits of a score, and those of a word's index.
const SCORE: u32 = (1 << FIELD_WIDTH) - 1;
const WORD: u32 = (1 << WORD_BITS) - 1;

/// The cell that a rank names.
#[inline(always)]
pub(crate) fn ranked_cell(rank: u32) -> Cell {
    let name = rank % (1 << NAME_BITS);
    Cell { word: (name & WORD) as usize, shift: name >> WORD_BITS }
}

/// The rank of the best cell of each lane.
#[inline(always)]
pub(crate) fn best_rank<S: Simd>(simd: S, cells: &Cells<S>) -> Word<S> {
    let stacks = three!(|s| Census::of(&cells[s]));
    let open_in_row = three!(|r| sum(three!(|s| stacks[s].open_across[r])));
    let pairs_across = nine!(|r, s| stacks[s].pairs_across[r]);
    // The best score of each band, with its word's index below it. To make room for that, the
    // lowest field moves to the top, which also shifts the other two out.
    let mut best = [Word::splat(simd, 0); 3];
    three!(|s| {
        let scores = stacks[s].scores(open_in_row, three!(|r| others(pairs_across[r], s)));
        nine!(|r, c| {
            let (score, word) = (scores[r][c], word_index(s, r, c) as u32);
            best[0] = best[0].max(score << 22 | word);
            best[1] = best[1].max(score & SCORE << 10 | word);
            best[2] = best[2].max(score & SCORE << 20 | word);
        })
    });
    let [top, middle, bottom] = three!(|band| {
        let score = best[band] >> [22, 10, 20][band];
        score << NAME_BITS | (band as u32 * FIELD_WIDTH) << WORD_BITS | best[band] & WORD
    });
    top.max(middle).max(bottom)
}

/// The open cells and the pairs of a stack.
struct Census<S: Simd> {
    /// The highest bits of each cell's score, which go by its number of candidates.
    class: Stack<S>,
    /// The digits of each cell that is a pair.
    pairs: Stack<S>,
    pairs_across: [Word<S>; 3],
    /// The number of open cells in each triad.
    open_across: [Word<S>; 3],
    open_down: [Word<S>; 3],
}

impl<S: Simd> Census<S> {
    #[inline(always)]
    fn of(stack: &Stack<S>) -> Self {
        let past_one = nine!(|r, c| stack[r][c].without_lowest());
        let past_two = nine!(|r, c| past_one[r][c].without_lowest());
        let open = nine!(|r, c| past_one[r][c].occupied());
        let is_pair = nine!(|r, c| open[r][c] & past_two[r][c].vacant());
        let is_small = nine!(|r, c| past_two[r][c].without_lowest().vacant());
        let pairs = nine!(|r, c| stack[r][c] & is_pair[r][c].digits_under_guards());
        Self {
            class: nine!(|r, c| is_pair[r][c] | open[r][c] >> 1 | is_small[r][c] >> 2),
            pairs,
            pairs_across: three!(|r| any(pairs[r])),
            open_across: three!(|r| sum(open[r]) >> 9),
            open_down: three!(|c| sum(column(&open, c)) >> 9),
        }
    }

    /// The score of each cell, in its field.
    #[inline(always)]
    fn scores(&self, open_in_row: [Word<S>; 3], pairs_beside: [Word<S>; 3]) -> Stack<S> {
        // Row + box + column counts each of the cell's triads twice. Up to a constant, then, the
        // peers outside them are (row + box - 2 across) + (column - 2 down).
        let open_in_box = sum(self.open_across);
        let across = three!(|r| open_in_row[r] + open_in_box - (self.open_across[r] << 1));
        let down = three!(|c| {
            let own = self.open_down[c];
            // The 3 keeps a field from borrowing from the next.
            (own.sum_of_other_bands() + 3 * ONES - own) & DIGITS
        });
        let pairs_down = three!(|c| any(column(&self.pairs, c)).other_bands());
        nine!(|r, c| {
            let unshared = self.pairs[r][c] & !(pairs_beside[r] | pairs_down[c]);
            self.class[r][c] + across[r] + down[c] + (unshared.vacant() >> 8)
        })
    }
}
