//! Deduction on 256 cases at once. There is a vector for each of the 729 candidates, with a bit for
//! each case, so every rule is plain logic. Three rules strike candidates:
//!
//! 1. A digit that is alone in a cell is in no other cell of that box.
//! 2. A cell that is a digit's only place in its box has no other digit.
//! 3. The three boxes of a band have a digit in three different rows. So a box can have it in one
//!    row only if the other two boxes can have it in the other two rows. Likewise for the columns
//!    of a stack.
//!
//! Only code that is inlined into [`settle`] is compiled for the vector instructions.

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use crate::cases::Cases;
use crate::lanes::Lanes;

/// More than the candidates that a case can lose, so one that is open after this many stays open.
const MOST_SWEEPS: usize = 729;

/// The lanes in which something holds.
type Bits<S> = u64x4<S>;

/// Where each case ended up. One that is neither solved nor open has no solution.
pub(crate) struct Settled {
    /// The case has exactly one solution.
    pub(crate) solved: Lanes,
    /// The rules do not tell.
    pub(crate) open: Lanes,
}

/// Applies the rules until every case is settled or nothing more can follow, and empties `cases`.
#[inline(always)]
pub(crate) fn settle<S: Simd>(simd: S, cases: &mut Cases) -> Settled {
    let none = Bits::splat(simd, 0);
    let all = Bits::splat(simd, u64::MAX);
    let mut boxes = [[[none; 9]; 9]; 9];
    let mut lines = [[Lines { rows: [all; 3], columns: [all; 3] }; 9]; 9];
    for cell in 0..81 {
        let (row, column) = (cell / 9, cell % 9);
        boxes[row / 3 * 3 + column / 3][row % 3 * 3 + column % 3] = cases.take(simd, cell);
    }

    // If a sweep leaves no cell with two digits and no box without a digit, every box is complete.
    // The last box of each band and stack has then obeyed rule 3, so every row and column is too.
    let mut possible = all;
    let mut open = all;
    for _ in 0..MOST_SWEEPS {
        open = none;
        for (own, cells) in boxes.iter_mut().enumerate() {
            let (is_possible, is_open) = sweep_box(simd, own, cells, &mut lines);
            possible &= is_possible;
            open |= is_open;
        }
        if Lanes((possible & open).into()) == Lanes::NONE {
            break;
        }
    }
    Settled { solved: Lanes((possible & !open).into()), open: Lanes((possible & open).into()) }
}

/// The rows and the columns of a box in which a digit may lie.
#[derive(Clone, Copy)]
struct Lines<S: Simd> {
    rows: [Bits<S>; 3],
    columns: [Bits<S>; 3],
}

/// Applies the rules to a box's candidates, by cell and then by digit, and updates its lines.
/// Returns where no cell or digit has run out, and where a cell may still have several digits.
#[inline(always)]
fn sweep_box<S: Simd>(
    simd: S,
    own: usize,
    cells: &mut [[Bits<S>; 9]; 9],
    lines: &mut [[Lines<S>; 9]; 9],
) -> (Bits<S>, Bits<S>) {
    let none = Bits::splat(simd, 0);
    let all = Bits::splat(simd, u64::MAX);
    let mut possible = all;
    let mut open = none;
    let band = own / 3 * 3;
    let stack = own % 3;
    let left = band + (own + 1) % 3;
    let right = band + (own + 2) % 3;
    let above = stack + (band + 3) % 9;
    let below = stack + (band + 6) % 9;

    let mut has_several_places = [none; 9];
    for digit in 0..9 {
        let rows = lines_left(lines[left][digit].rows, lines[right][digit].rows);
        let columns = lines_left(lines[above][digit].columns, lines[below][digit].columns);
        let mut places = [none; 9];
        for cell in 0..9 {
            places[cell] = cells[cell][digit] & rows[cell / 3] & columns[cell % 3];
            cells[cell][digit] = places[cell];
        }
        has_several_places[digit] = count(places).several;
    }

    let mut has_several_digits = [none; 9];
    for cell in 0..9 {
        possible &= !keep_single(&mut cells[cell], &has_several_places);
        let digits = count(cells[cell]);
        has_several_digits[cell] = digits.several;
        possible &= digits.any;
        open |= digits.several;
    }

    for digit in 0..9 {
        let mut places = [none; 9];
        for cell in 0..9 {
            places[cell] = cells[cell][digit];
        }
        possible &= !keep_single(&mut places, &has_several_digits);
        for cell in 0..9 {
            cells[cell][digit] = places[cell];
        }
        let [a, b, c, d, e, f, g, h, i] = places;
        let rows = [a | b | c, d | e | f, g | h | i];
        lines[own][digit] = Lines { rows, columns: [a | d | g, b | e | h, c | f | i] };
        possible &= rows[0] | rows[1] | rows[2];
    }
    (possible, open)
}

/// Rule 3: the lines that two boxes leave to the third.
#[inline(always)]
fn lines_left<S: Simd>([a, b, c]: [Bits<S>; 3], [x, y, z]: [Bits<S>; 3]) -> [Bits<S>; 3] {
    [b & z | c & y, a & z | c & x, a & y | b & x]
}

/// Rules 1 and 2. Just one of nine candidates is true, and one that has no alternative must be. So
/// such a *single* strikes those that have one. Returns where two singles contradict each other.
#[inline(always)]
fn keep_single<S: Simd>(candidates: &mut [Bits<S>; 9], has_alternative: &[Bits<S>; 9]) -> Bits<S> {
    let mut singles = *candidates;
    for i in 0..9 {
        singles[i] &= !has_alternative[i];
    }
    let singles = count(singles);
    for i in 0..9 {
        candidates[i] &= !(singles.any & has_alternative[i]);
    }
    singles.several
}

/// Where at least one of some candidates is left, and where at least two are.
struct Count<S: Simd> {
    any: Bits<S>,
    several: Bits<S>,
}

#[inline(always)]
fn count<S: Simd>([first, second, rest @ ..]: [Bits<S>; 9]) -> Count<S> {
    let mut any = first | second;
    let mut several = first & second;
    for candidate in rest {
        several |= any & candidate;
        any |= candidate;
    }
    Count { any, several }
}
