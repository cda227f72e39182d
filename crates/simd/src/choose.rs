//! Choosing the cell to guess in, in every lane at once.
//!
//! Cells with two candidates, *pairs*, come first, then cells with three. Among equals, the best
//! is the one whose value would reach furthest. It scores 1 for each open peer outside its own two
//! triads, and a pair scores 2 more if each of its digits is also in a pair in another box of its
//! row or column.
//!
//! A score fills its cell's field and guard bit, so all three bands are scored at once. Its class
//! is 3 for a pair, 2 for three candidates, 1 for more and 0 for a solved cell:
//!
//! ```text
//!   9   8   7 ... 0
//! +-------+---------+
//! | class |  reach  |
//! +-------+---------+
//! ```

use fearless_simd::Simd;

use crate::lanes::{Lanes, Word, any, nine, several, sum, three, word_index};
use crate::node::{Cell, DIGITS, FIELD_WIDTH, GUARDS, ONES, WORDS};

/// A *rank* has a score in its top bits and a cell's name in its lowest, so the largest rank names
/// the best cell. The bits between only break ties.
///
/// A name is the shift of the cell's field, above the number of words scored after its own.
const WORD_BITS: u32 = 5;
const NAME_BITS: u32 = 10;

/// The words in the reverse of the order in which they are scored.
const LAST_FIRST: [u8; 1 << WORD_BITS] = {
    let (mut words, mut turn) = ([0; _], 0);
    while turn < WORDS {
        words[WORDS - 1 - turn] = word_index(turn / 9, turn % 3, turn / 3 % 3) as u8;
        turn += 1;
    }
    words
};

/// The cell that a rank names.
#[inline(always)]
pub(crate) fn ranked_cell(rank: u32) -> Cell {
    let name = rank % (1 << NAME_BITS);
    Cell { word: LAST_FIRST[name as usize % (1 << WORD_BITS)].into(), shift: name >> WORD_BITS }
}

/// The rank of the best cell of each lane. Both `cells` and `classes` are overwritten.
#[inline(always)]
pub(crate) fn best_rank<S: Simd>(simd: S, cells: &mut Lanes<S>, classes: &mut Lanes<S>) -> Word<S> {
    let zero = Word::splat(simd, 0);
    let none = Tally { open: zero, in_pairs: zero };
    let (mut across, mut down) = ([[none; 3]; 3], [[none; 3]; 3]);
    for s in 0..3 {
        (across[s], down[s]) = classify_stack(s, cells, classes);
    }
    let pairs = &*cells;
    let open_in_row = three!(|r| sum(three!(|s| across[s][r].open)));
    let shared_in_row = three!(|r| several(three!(|s| across[s][r].in_pairs)));

    let mut best = [zero; 3];
    for s in 0..3 {
        // Row + box + column counts each of the cell's triads twice. Up to a constant, then, the
        // peers outside them are (row + box - 2 across) + (column - 2 down). The constant keeps a
        // field from borrowing from the next.
        let open_in_box = sum(three!(|r| across[s][r].open)) + 3 * ONES;
        let reach_across = three!(|r| open_in_row[r] + open_in_box - (across[s][r].open << 1));
        three!(|c| {
            let Tally { open, in_pairs } = down[s][c];
            let reach_down = ((open.rotated(1) + open.rotated(2)) & DIGITS) - open;
            let shared_in_column = in_pairs.rotated(1) | in_pairs.rotated(2);
            three!(|r| {
                let word = word_index(s, r, c);
                let unshared = pairs.0[word] & !(shared_in_row[r] | shared_in_column);
                let reach = reach_across[r] + reach_down + (unshared.vacant() >> 8);
                best = challenged(best, classes.0[word] + reach);
            })
        });
    }
    let [top, middle, bottom] =
        three!(|band| best[band] | (band as u32 * FIELD_WIDTH) << WORD_BITS);
    top.max(middle).max(bottom)
}

/// The best rank of each band after one more word of scores. A rank that holds counts that word.
#[inline(always)]
fn challenged<S: Simd>(best: [Word<S>; 3], scores: Word<S>) -> [Word<S>; 3] {
    let ranks = [scores << 22, scores << 12, (scores >> 20) << 22];
    three!(|band| ranks[band].max(best[band] + 1))
}

/// Writes the classes of a stack's cells, and empties those that are not pairs. Returns the
/// tallies of its triads across, and down.
#[inline(always)]
fn classify_stack<S: Simd>(
    stack: usize,
    cells: &mut Lanes<S>,
    classes: &mut Lanes<S>,
) -> ([Tally<S>; 3], [Tally<S>; 3]) {
    let tallies = nine!(|r, c| {
        let word = word_index(stack, r, c);
        let (class, tally) = classify(cells.0[word]);
        (classes.0[word], cells.0[word]) = (class, tally.in_pairs);
        tally
    });
    (
        three!(|r| Tally::of_triad(tallies[r])),
        three!(|c| Tally::of_triad(three!(|r| tallies[r][c]))),
    )
}

/// How many of some cells are open, and the digits of those that are pairs.
#[derive(Clone, Copy)]
struct Tally<S: Simd> {
    open: Word<S>,
    in_pairs: Word<S>,
}

impl<S: Simd> Tally<S> {
    #[inline(always)]
    fn of_triad(cells: [Self; 3]) -> Self {
        Self { open: sum(three!(|i| cells[i].open)), in_pairs: any(three!(|i| cells[i].in_pairs)) }
    }
}

/// The class of each cell of a word, and its tally.
#[inline(always)]
fn classify<S: Simd>(cells: Word<S>) -> (Word<S>, Tally<S>) {
    let past_one = cells.without_lowest();
    let past_two = past_one.without_lowest();
    let is_open = past_one.vacant() ^ GUARDS;
    let is_pair = is_open & past_two.vacant();
    let is_small = is_open & past_two.without_lowest().vacant();
    let tally = Tally { open: is_open >> 9, in_pairs: cells & is_pair.digits_under_guards() };
    ((is_open + is_small + is_pair) >> 1, tally)
}
