//! Deduction: naked singles, hidden singles and locked candidates, in every lane at once.
//!
//! A *triad* is the three cells that a box shares with a row (a triad *across*) or with a column
//! (*down*). In a band, a digit takes one triad across of each box, and one of each row:
//!
//! ```text
//! +-------+-------+-------+
//! | T T T | . . . | . . . |
//! | . . . | a a a | b b b |
//! | . . . | b b b | a a a |
//! +-------+-------+-------+
//! ```
//!
//! So it can lie in `T` only if both `a` allow it, or both `b`. The same goes for the triads down
//! in a stack. That one rule is all of locked candidates, and it carries whatever a box finds out
//! to the rest of its rows and columns. Singles need only be sought within boxes.

use fearless_simd::Simd;

use crate::lanes::{Lanes, Stack, Word, sum};
use crate::logic::{across, all, any, down, left_open_by, nine, repeated, several, three};
use crate::node::{DIGITS, FIELD, FIELD_WIDTH, GUARDS};

/// A set of digits for each of a box's three triads across, or down.
type Triads<S> = [Word<S>; 3];

/// What the last sweep of a round saw of each lane.
pub(crate) struct Survey<S: Simd> {
    /// Guard bits, cleared once a cell has no candidate.
    filled: Word<S>,
    /// The digits that have a place in every box.
    in_boxes: Word<S>,
    /// If no cell is open, the top field is full only if every column has every digit: three sets
    /// of three digits add up to nine bits only if they have none in common.
    in_columns: Word<S>,
    /// Zero if no digit has two places in a box. Without a contradiction, no cell is then open.
    pub(crate) open: Word<S>,
    /// The number of words that the sweep changed.
    pub(crate) changes: Word<S>,
}

impl<S: Simd> Survey<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let none = Word::splat(simd, 0);
        let every = Word::splat(simd, u32::MAX);
        Self { filled: every, in_boxes: every, in_columns: every, open: none, changes: none }
    }

    #[inline(always)]
    fn add(&mut self, before: &Stack<S>, after: &Stack<S>) {
        let triads_across = across(after);
        let triads_down = down(after);
        self.filled = self.filled & all(three!(|r| all(three!(|c| after[r][c] + DIGITS))));
        self.in_boxes = self.in_boxes & any(triads_across);
        self.in_columns = self.in_columns & all(three!(|c| triads_down[c].summed_to_top()));
        self.open = self.open | several(triads_across) | several(triads_down);
        let unchanged = sum(three!(|r| sum(three!(|c| after[r][c].equals(before[r][c])))));
        self.changes = self.changes + unchanged + 9;
    }

    /// Zero if every cell has a candidate, and every box a place for every digit.
    ///
    /// With no cell open the columns are tested too, and that is the whole of the rules: the stack
    /// swept last has only the triads across that the other two left it, so the rows are right.
    #[inline(always)]
    pub(crate) fn contradictions(&self) -> Word<S> {
        let wrong_columns = !self.in_columns >> (2 * FIELD_WIDTH) & FIELD & self.open.is_zero();
        !self.filled & GUARDS | !self.in_boxes & DIGITS | wrong_columns
    }
}

/// Sweeps twice. More would be wasted on nodes that are done; fewer would mean more rounds, each
/// with its transposing and bookkeeping.
///
/// A sweep takes the stacks in turn, so that each starts from what the one before has found.
#[inline(always)]
pub(crate) fn deduce<S: Simd>(simd: S, lanes: &mut Lanes<S>) -> Survey<S> {
    // The two stacks swept last are always the two beside the next.
    let mut beside = [across(&lanes.stack(1)), across(&lanes.stack(2))];
    for s in 0..3 {
        lanes.set_stack(s, &sweep_stack(&lanes.stack(s), &mut beside));
    }
    let mut survey = Survey::new(simd);
    for s in 0..3 {
        let after = sweep_stack(&lanes.stack(s), &mut beside);
        survey.add(&lanes.stack(s), &after);
        lanes.set_stack(s, &after);
    }
    survey
}

/// The order of these steps sways the compiler's use of registers, and the speed by up to a tenth.
#[inline(always)]
fn sweep_stack<S: Simd>(stack: &Stack<S>, beside: &mut [Triads<S>; 2]) -> Stack<S> {
    let in_rows = left_open_by(*beside);
    let stack = nine!(|r, c| stack[r][c] & in_rows[r]);

    let singles = nine!(|r, c| stack[r][c].singles());
    let taken_down = elsewhere(down(&singles));
    let taken_across = elsewhere(across(&singles));
    let present_down = down(&stack);
    let free_down = three!(|c| present_down[c] & !taken_down[c]);
    let other_bands = [three!(|c| free_down[c].rotated(1)), three!(|c| free_down[c].rotated(2))];
    let left_down = left_open_by(other_bands);
    let in_columns = three!(|c| left_down[c] & !taken_down[c]);
    let stack = nine!(|r, c| stack[r][c] & !taken_across[r] & in_columns[c]);

    let stack = with_hidden_singles_placed(&stack);
    *beside = [beside[1], across(&stack)];
    stack
}

/// Narrows each cell to the digits that have no other place in its box, if it has any.
#[inline(always)]
fn with_hidden_singles_placed<S: Simd>(stack: &Stack<S>) -> Stack<S> {
    let repeated = repeated(stack);
    nine!(|r, c| stack[r][c] & (stack[r][c] & !repeated).or_every_digit())
}

/// For each triad, the digits of the other two in its box.
#[inline(always)]
fn elsewhere<S: Simd>(triads: Triads<S>) -> Triads<S> {
    three!(|own| triads[(own + 1) % 3] | triads[(own + 2) % 3])
}
