//! Choosing the cell to guess in, in every lane at once.
//!
//! A cell with two candidates comes first, then one with three. Among those, the best is the one
//! whose value would reach furthest. It scores 1 for each open peer outside its own two triads,
//! and 2 for each of its digits that a two-candidate cell has in another box of its row or
//! column. Peers within its triads are left out because counting them costs a fifth more guesses.
//!
//! Scores are sums in the fields of a word, so all three bands are scored at once.

use fearless_simd::Simd;

use crate::lanes::{Cells, Word, any, column, nine, others, sum, three, word_index};
use crate::node::{Cell, DIGITS, FIELD_WIDTH, ONES};

/// A rank is a score above a cell's name, so that the largest rank names the best cell.
const NAME_BITS: u32 = 10;
/// A name is the shift of the cell's field above the index of its word.
const WORD_BITS: u32 = 5;

/// The cell that a rank names.
#[inline(always)]
pub(crate) fn ranked_cell(rank: u32) -> Cell {
    let name = rank % (1 << NAME_BITS);
    Cell { word: name as usize % (1 << WORD_BITS), shift: name >> WORD_BITS }
}

/// The rank of the best cell of each lane.
#[inline(always)]
pub(crate) fn best_rank<S: Simd>(simd: S, cells: &Cells<S>) -> Word<S> {
    const SCORE: u32 = (1 << FIELD_WIDTH) - 1;
    const WORD: u32 = (1 << WORD_BITS) - 1;
    let scores = scores(cells);
    // The best of each band. Only the lowest field has to move to make room for the index.
    let mut best = [Word::splat(simd, 0); 3];
    three!(|s| nine!(|r, c| {
        let (score, word) = (scores[s][r][c], word_index(s, r, c) as u32);
        best[0] = best[0].max(score << 22 | word);
        best[1] = best[1].max(score & SCORE << 10 | word);
        best[2] = best[2].max(score & SCORE << 20 | word);
    }));
    let [top, middle, bottom] = three!(|band| {
        let score = best[band] >> [22, 10, 20][band];
        score << NAME_BITS | (band as u32 * FIELD_WIDTH) << WORD_BITS | best[band] & WORD
    });
    top.max(middle).max(bottom)
}

/// The score of each cell, in its field. The top bits put the cells in order of size.
#[inline(always)]
fn scores<S: Simd>(cells: &Cells<S>) -> Cells<S> {
    let rest = three!(|s| nine!(|r, c| cells[s][r][c].without_lowest()));
    let open = three!(|s| nine!(|r, c| rest[s][r][c].occupied() >> 9));
    let pairs = three!(|s| nine!(|r, c| {
        let is_pair = rest[s][r][c].occupied() ^ rest[s][r][c].without_lowest().occupied();
        cells[s][r][c] & (is_pair - (is_pair >> 9))
    }));
    let open_across = nine!(|s, r| sum(open[s][r]));
    let pairs_across = nine!(|r, s| any(pairs[s][r]));
    let open_in_row = three!(|r| sum(three!(|s| open_across[s][r])));
    three!(|s| {
        let open_in_box = sum(open_across[s]);
        let across = three!(|r| open_in_row[r] + open_in_box - (open_across[s][r] << 1));
        let down = three!(|c| {
            let own = sum(column(&open[s], c));
            ((own << 10) + (own << 20) + (own >> 10) + (own >> 20) + ONES * 3 - own) & DIGITS
        });
        let in_row = three!(|r| others(pairs_across[r], s));
        let in_column = three!(|c| any(column(&pairs[s], c)).other_bands());
        nine!(|r, c| {
            let shared = pairs[s][r][c] & (in_row[r] | in_column[c]);
            let links = (shared.occupied() + shared.without_lowest().occupied()) >> 8;
            let third = rest[s][r][c].without_lowest();
            let size = (third.occupied() + third.without_lowest().occupied()) >> 3;
            across[r] + down[c] + links + (open[s][r][c] << 8) + ONES * 128 - size
        })
    })
}
