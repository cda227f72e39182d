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

/// Sweeps in a round. More would spend longer on nodes that are done, fewer on moving nodes.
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
}

/// What some stacks say of the rows: the digits that may lie in them, and those that must.
#[derive(Clone, Copy)]
struct Rows<S: Simd> {
    may: [Word<S>; 3],
    must: [Word<S>; 3],
}

impl<S: Simd> Rows<S> {
    /// What the two stacks other than `own` say together.
    #[inline(always)]
    fn beside(stacks: &[Self; 3], own: usize) -> Self {
        let (left, right) = (&stacks[[1, 2, 0][own]], &stacks[[2, 0, 1][own]]);
        Self {
            may: three!(|r| left.may[r] | right.may[r]),
            must: three!(|r| left.must[r] | right.must[r]),
        }
    }
}

/// Runs a round of sweeps, and returns zero in each lane where further sweeps would find nothing.
///
/// A sweep takes the stacks in turn, so that each starts from what the one before has found.
#[inline(always)]
pub(crate) fn deduce<S: Simd>(simd: S, cells: &mut Cells<S>) -> Word<S> {
    let zero = Word::splat(simd, 0);
    let mut rows = three!(|s| Rows { may: Triads::of(&cells[s]).across, must: [zero; 3] });
    let mut removed = zero;
    for _ in 0..SWEEPS {
        removed = zero;
        for (s, stack) in cells.iter_mut().enumerate() {
            let mut swept = *stack;
            rows[s] = sweep_stack(&mut swept, &Rows::beside(&rows, s));
            removed = removed | any_of(nine!(|r, c| stack[r][c] ^ swept[r][c]));
            *stack = swept;
        }
    }
    // The first two stacks have yet to hear of what the later ones found.
    for s in 0..2 {
        let barred = Rows::beside(&rows, s).must;
        removed = removed | any(three!(|r| rows[s].may[r] & barred[r]));
        cells[s] = nine!(|r, c| cells[s][r][c] & !barred[r]);
    }
    removed
}

#[inline(always)]
fn sweep_stack<S: Simd>(stack: &mut Stack<S>, beside: &Rows<S>) -> Rows<S> {
    *stack = nine!(|r, c| stack[r][c] & !beside.must[r]);
    let mut must = locked_candidates(stack, beside);
    place_hidden_singles(stack, &must);
    add_naked_singles(stack, &mut must);
    bar_from_neighbours(stack, &must);
    Rows { may: Triads::of(stack).across, must: must.across }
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

/// Gives a cell any digit that must lie in one of its triads and fits nowhere else there.
#[inline(always)]
fn place_hidden_singles<S: Simd>(stack: &mut Stack<S>, must: &Triads<S>) {
    let across = three!(|r| must.across[r] & !several(stack[r]));
    let down = three!(|c| must.down[c] & !several(column(stack, c)));
    *stack = nine!(|r, c| {
        let hidden = stack[r][c] & (across[r] | down[c]);
        stack[r][c] & (hidden | !hidden.flooded())
    });
}

/// A cell's last candidate must lie in both of its triads.
#[inline(always)]
fn add_naked_singles<S: Simd>(stack: &Stack<S>, must: &mut Triads<S>) {
    let solved = Triads::of(&nine!(|r, c| stack[r][c].singles()));
    must.across = three!(|r| must.across[r] | solved.across[r]);
    must.down = three!(|c| must.down[c] | solved.down[c]);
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
