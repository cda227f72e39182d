//! Deduction: naked singles, hidden singles and locked candidates, in every lane at once.
//!
//! All three are statements about *triads*, the three cells that a box shares with a row (a triad
//! *across*) or with a column (*down*). A triad has four neighbours, two in its line and two in
//! its box:
//!
//! ```text
//! +-------+-------+-------+
//! | T T T | l l l | l l l |
//! | b b b | . . . | . . . |
//! | b b b | . . . | . . . |
//! +-------+-------+-------+
//! ```
//!
//! A digit *must* lie in a triad if it is missing from both `l`, or from both `b`, or if it is
//! the last candidate of one of the triad's cells. It is then barred from all four neighbours,
//! and if only one cell of the triad can take it, it is that cell's value.

use fearless_simd::Simd;

use crate::lanes::{Cells, Stack, Word, all, any, any_of, column, nine, others, several, three};
use crate::node::{DIGITS, FIELD, GUARDS};

/// Sweeps in a round. More would be wasted on nodes that are done; fewer would mean more rounds,
/// each with its transposing and bookkeeping.
const SWEEPS: usize = 3;

/// A set of digits for each triad of a stack.
#[derive(Clone, Copy)]
struct Triads<S: Simd> {
    across: [Word<S>; 3],
    down: [Word<S>; 3],
}

impl<S: Simd> Triads<S> {
    /// The digits that some cell of each triad has.
    #[inline(always)]
    fn of(stack: &Stack<S>) -> Self {
        Self { across: three!(|r| any(stack[r])), down: three!(|c| any(column(stack, c))) }
    }

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        Self {
            across: three!(|r| self.across[r] | other.across[r]),
            down: three!(|c| self.down[c] | other.down[c]),
        }
    }
}

/// What a stack tells the other two: the digits that may lie in its part of each row, and those
/// that must.
#[derive(Clone, Copy)]
struct Rows<S: Simd> {
    may: [Word<S>; 3],
    must: [Word<S>; 3],
}

impl<S: Simd> Rows<S> {
    #[inline(always)]
    fn union(self, other: Self) -> Self {
        Self {
            may: three!(|r| self.may[r] | other.may[r]),
            must: three!(|r| self.must[r] | other.must[r]),
        }
    }
}

/// Runs a round of sweeps, and returns zero in each lane where further sweeps would find nothing.
///
/// A sweep takes the stacks in turn, so that each starts from what the one before has found.
#[inline(always)]
pub(crate) fn deduce<S: Simd>(simd: S, cells: &mut Cells<S>) -> Word<S> {
    let must = [Word::splat(simd, 0); 3];
    // The two stacks swept last are always the two beside the next.
    let mut older = Rows { may: Triads::of(&cells[1]).across, must };
    let mut newer = Rows { may: Triads::of(&cells[2]).across, must };
    let mut before_last = *cells;
    for sweep in 0..SWEEPS {
        if sweep == SWEEPS - 1 {
            before_last = *cells;
        }
        three!(|s| (older, newer) = (newer, sweep_stack(&mut cells[s], &older.union(newer))));
    }
    // The first two stacks have yet to hear of what the later ones found.
    bar_from_rows(&mut cells[0], &older.union(newer));
    bar_from_rows(&mut cells[1], &newer);
    any(three!(|s| any_of(nine!(|r, c| before_last[s][r][c] ^ cells[s][r][c]))))
}

#[inline(always)]
fn sweep_stack<S: Simd>(stack: &mut Stack<S>, beside: &Rows<S>) -> Rows<S> {
    bar_from_rows(stack, beside);
    let locked = locked_candidates(stack, beside);
    let hidden = hidden_singles(stack, &locked);
    // Looking for naked singles before placing the hidden ones lets the CPU do both at once.
    let solved = Triads::of(&nine!(|r, c| hidden[r][c] | stack[r][c].singles()));
    let must = locked.union(solved);
    place(stack, &hidden);
    bar_from_neighbours(stack, &must);
    Rows { may: Triads::of(stack).across, must: must.across }
}

/// Removes what must lie in other stacks from the rest of its row.
#[inline(always)]
fn bar_from_rows<S: Simd>(stack: &mut Stack<S>, beside: &Rows<S>) {
    *stack = nine!(|r, c| stack[r][c] & !beside.must[r]);
}

/// The digits for which a triad's line, or its box, has no other place.
#[inline(always)]
fn locked_candidates<S: Simd>(stack: &Stack<S>, beside: &Rows<S>) -> Triads<S> {
    let Triads { across, down } = Triads::of(stack);
    Triads {
        across: three!(|r| across[r] & !(beside.may[r] & others(across, r))),
        down: three!(|c| down[c] & !(down[c].other_bands() & others(down, c))),
    }
}

/// For each cell, the digits that are locked in one of its triads and fit nowhere else there.
#[inline(always)]
fn hidden_singles<S: Simd>(stack: &Stack<S>, locked: &Triads<S>) -> Stack<S> {
    let across = three!(|r| locked.across[r] & !several(stack[r]));
    let down = three!(|c| locked.down[c] & !several(column(stack, c)));
    nine!(|r, c| stack[r][c] & (across[r] | down[c]))
}

/// Narrows each cell to its digits in `values`, if it has any there.
#[inline(always)]
fn place<S: Simd>(stack: &mut Stack<S>, values: &Stack<S>) {
    *stack = nine!(|r, c| stack[r][c] & (values[r][c] | !values[r][c].flooded()));
}

/// Removes what must lie in each triad from its neighbours within the stack.
#[inline(always)]
fn bar_from_neighbours<S: Simd>(stack: &mut Stack<S>, must: &Triads<S>) {
    let across = three!(|r| others(must.across, r));
    let down = three!(|c| others(must.down, c) | must.down[c].other_bands());
    *stack = nine!(|r, c| stack[r][c] & !(across[r] | down[c]));
}

/// Zero in each lane where no cell has more than one candidate.
#[inline(always)]
pub(crate) fn open_cells<S: Simd>(cells: &Cells<S>) -> Word<S> {
    any(three!(|s| any_of(nine!(|r, c| cells[s][r][c].without_lowest()))))
}

/// Zero in each lane where every cell has a candidate and every unit a place for every digit.
/// With no cell open, that is the whole of the rules.
#[inline(always)]
pub(crate) fn contradictions<S: Simd>(cells: &Cells<S>) -> Word<S> {
    let triads = three!(|s| Triads::of(&cells[s]));
    let filled = all(three!(|s| all(three!(|r| all(three!(|c| cells[s][r][c].occupied()))))));
    let in_rows = all(three!(|r| any(three!(|s| triads[s].across[r]))));
    let in_boxes = all(three!(|s| any(triads[s].across)));
    let in_columns =
        all(three!(|s| all(three!(|c| triads[s].down[c] | triads[s].down[c].other_bands()))));
    !filled & GUARDS | !(in_rows & in_boxes) & DIGITS | !in_columns & FIELD
}
