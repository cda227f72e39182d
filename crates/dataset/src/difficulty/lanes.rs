//! Grading proper 9x9 puzzles many at a time. Each cell has a vector, with a lane of nine digit
//! bits for each puzzle. A proper puzzle meets no contradiction, so none is looked for.
//!
//! Only code that is inlined into [`grade`] is compiled for the vector instructions.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x16};

use super::class::Difficulty;

pub(super) const LANES: usize = 16;
const EVERY_DIGIT: u16 = 0x1ff;

type Digits<S> = u16x16<S>;
type Cells<S> = [Digits<S>; 81];

/// The cells of each box, row and column.
const UNITS: [[u8; 9]; 27] = {
    let mut units = [[0; 9]; 27];
    let mut cell = 0;
    while cell < 81 {
        let (row, column) = (cell / 9, cell % 9);
        units[row / 3 * 3 + column / 3][row % 3 * 3 + column % 3] = cell as u8;
        units[9 + row][column] = cell as u8;
        units[18 + column][row] = cell as u8;
        cell += 1;
    }
    units
};

/// The line and the box of each three cells that they share in a band.
const TRIADS: [(usize, usize); 9] =
    [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2)];

/// The classes of up to [`LANES`] puzzles that each have exactly one solution.
pub(super) fn grade(puzzles: &[&[u8; 81]]) -> [Difficulty; LANES] {
    // A spare lane is left without candidates, which no rule changes.
    let mut candidates = [[0; LANES]; 81];
    for (lane, givens) in puzzles.iter().enumerate() {
        for (cell, &given) in candidates.iter_mut().zip(*givens) {
            cell[lane] = if given == 0 { EVERY_DIGIT } else { 1 << (given - 1) };
        }
    }
    let [after_singles, after_locking] = dispatch!(Level::new(), simd => deduce(simd, &candidates));
    from_fn(|lane| match (after_singles[lane], after_locking[lane]) {
        (0, _) => Difficulty::Easy,
        (_, 0) => Difficulty::Medium,
        _ => Difficulty::Hard,
    })
}

/// What [`settle`] returns with singles alone, and then with locked candidates too.
#[inline(always)]
fn deduce<S: Simd>(simd: S, candidates: &[[u16; LANES]; 81]) -> [[u16; LANES]; 2] {
    let mut cells = [Digits::splat(simd, 0); 81];
    for (cell, lanes) in cells.iter_mut().zip(candidates) {
        *cell = Digits::from_slice(simd, lanes);
    }
    let after_singles = settle(simd, &mut cells, false);
    let is_done = after_singles == [0; LANES];
    [after_singles, if is_done { after_singles } else { settle(simd, &mut cells, true) }]
}

/// Applies the rules for as long as they change a puzzle that is not solved. Returns 0 in the lane
/// of each that is.
#[inline(always)]
fn settle<S: Simd>(simd: S, cells: &mut Cells<S>, with_locking: bool) -> [u16; LANES] {
    let none = Digits::splat(simd, 0);
    // Rules only clear bits, so a lane's sum falls whenever it changes, and it cannot overflow.
    let mut last_sums = !none;
    loop {
        if with_locking {
            apply_locked_candidates(cells, 9, 1);
            apply_locked_candidates(cells, 1, 9);
        }
        apply_singles(simd, cells);
        let mut open = none;
        let mut sums = none;
        for &digits in &*cells {
            open |= without_lowest(digits);
            sums += digits;
        }
        if (open.simd_eq(none) | sums.simd_eq(last_sums)).all_true() {
            return open.into();
        }
        last_sums = sums;
    }
}

#[inline(always)]
fn without_lowest<S: Simd>(digits: Digits<S>) -> Digits<S> {
    digits & (digits - 1)
}

#[inline(always)]
fn apply_singles<S: Simd>(simd: S, cells: &mut Cells<S>) {
    let none = Digits::splat(simd, 0);
    for unit in &UNITS {
        let mut once = none;
        let mut twice = none;
        let mut placed = none;
        let mut singles = [none; 9];
        for (single, &cell) in singles.iter_mut().zip(unit) {
            let digits = cells[usize::from(cell)];
            *single = without_lowest(digits).simd_eq(none).select(digits, none);
            twice |= once & digits;
            once |= digits;
            placed |= *single;
        }
        for (&single, &cell) in singles.iter().zip(unit) {
            let digits = &mut cells[usize::from(cell)];
            let hidden = *digits & !twice;
            *digits = hidden.simd_eq(none).select(*digits & !placed | single, hidden);
        }
    }
}

/// In a band, a digit can lie where a box meets a line only if the other two boxes can have it in
/// the other two lines. Lines are `across` cells apart, and the cells of a line `along`.
#[inline(always)]
fn apply_locked_candidates<S: Simd>(cells: &mut Cells<S>, across: usize, along: usize) {
    for band in 0..3 {
        let first = |line: usize, part: usize| (3 * band + line) * across + 3 * part * along;
        let mut triads = [[cells[0]; 3]; 3];
        for (line, part) in TRIADS {
            let cell = first(line, part);
            triads[line][part] = cells[cell] | cells[cell + along] | cells[cell + 2 * along];
        }
        for (line, part) in TRIADS {
            let next = &triads[(line + 1) % 3];
            let last = &triads[(line + 2) % 3];
            let one = (part + 1) % 3;
            let other = (part + 2) % 3;
            let allowed = next[one] & last[other] | next[other] & last[one];
            for step in 0..3 {
                cells[first(line, part) + step * along] &= allowed;
            }
        }
    }
}
