//! Deduction on 256 cases at once. There is a vector for each of the 729 candidates, with a bit for
//! each case, so every rule is plain logic. Three rules strike candidates:
//!
//! 1. A digit that is alone in a cell is in no other cell of that box.
//! 2. A cell that is a digit's only place in its box has no other digit.
//! 3. The three boxes of a band have a digit in three different rows. So a box can have it in one
//!    row only if the other two boxes can have it in the other two rows. Likewise for the columns
//!    of a stack.
//!
//! Only code that is inlined into a dispatched function is compiled for the vector instructions.

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use crate::cases::Cases;
use crate::lanes::Lanes;

/// The lanes in which something holds.
type Bits<S> = u64x4<S>;

/// How far deduction has taken the case in each lane.
#[derive(Debug)]
pub(crate) struct Board {
    /// The candidates, by box, then cell, then digit.
    boxes: [[[Lanes; 9]; 9]; 9],
    /// By box and then digit, the three rows and the three columns where it may lie.
    lines: [[[Lanes; 6]; 9]; 9],
}

/// What a sweep has shown of each case. One that is neither solved nor open has no solution.
#[derive(Clone, Copy)]
pub(crate) struct Swept {
    /// The case has exactly one solution.
    pub(crate) solved: Lanes,
    /// The rules have not told yet.
    pub(crate) open: Lanes,
}

impl Board {
    pub(crate) const EMPTY: Self =
        Self { boxes: [[[Lanes::NONE; 9]; 9]; 9], lines: [[[Lanes::NONE; 6]; 9]; 9] };

    /// Starts the `new` lanes afresh, with the cases that are stated for them, and empties `cases`.
    #[inline(always)]
    pub(crate) fn admit<S: Simd>(&mut self, simd: S, new: Lanes, cases: &mut Cases) {
        let new = Bits::simd_from(simd, new.0);
        for cell in 0..81 {
            let (row, column) = (cell / 9, cell % 9);
            let candidates = &mut self.boxes[row / 3 * 3 + column / 3][row % 3 * 3 + column % 3];
            for (lanes, ruled_out) in candidates.iter_mut().zip(cases.take(simd, cell)) {
                lanes.0 = ((new | Bits::simd_from(simd, lanes.0)) & !ruled_out).into();
            }
        }
        for lanes in self.lines.as_flattened_mut().as_flattened_mut() {
            lanes.0 = (new | Bits::simd_from(simd, lanes.0)).into();
        }
    }

    /// Applies the rules once to every box, for the cases that were `open`.
    ///
    /// If that leaves no cell with two digits and no box without a digit, every box is complete.
    /// The last box of each band and stack has then obeyed rule 3, so every row and column is too.
    #[inline(always)]
    pub(crate) fn sweep<S: Simd>(&mut self, simd: S, open: Lanes) -> Swept {
        let mut possible = Bits::simd_from(simd, open.0);
        let mut open = Bits::splat(simd, 0);
        for (own, cells) in self.boxes.iter_mut().enumerate() {
            let (is_possible, is_open) = sweep_box(simd, own, cells, &mut self.lines);
            possible &= is_possible;
            open |= is_open;
        }
        Swept { solved: Lanes((possible & !open).into()), open: Lanes((possible & open).into()) }
    }
}

#[inline(always)]
fn load<S: Simd, const N: usize>(simd: S, lanes: &[Lanes; N]) -> [Bits<S>; N] {
    let mut bits = [Bits::splat(simd, 0); N];
    for i in 0..N {
        bits[i] = Bits::simd_from(simd, lanes[i].0);
    }
    bits
}

/// Applies the rules to a box's candidates, by cell and then by digit, and updates its lines.
/// Returns where no cell or digit has run out, and where a cell may still have several digits.
#[inline(always)]
fn sweep_box<S: Simd>(
    simd: S,
    own: usize,
    cells: &mut [[Lanes; 9]; 9],
    lines: &mut [[[Lanes; 6]; 9]; 9],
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
        let [a, b, c, ..] = load(simd, &lines[left][digit]);
        let [x, y, z, ..] = load(simd, &lines[right][digit]);
        let rows = lines_left([a, b, c], [x, y, z]);
        let [.., a, b, c] = load(simd, &lines[above][digit]);
        let [.., x, y, z] = load(simd, &lines[below][digit]);
        let columns = lines_left([a, b, c], [x, y, z]);
        let mut places = [none; 9];
        for cell in 0..9 {
            places[cell] =
                rows[cell / 3] & columns[cell % 3] & Bits::simd_from(simd, cells[cell][digit].0);
            cells[cell][digit].0 = places[cell].into();
        }
        has_several_places[digit] = count(places).several;
    }

    let mut is_claimed = [none; 9];
    let mut has_several_digits = [none; 9];
    for cell in 0..9 {
        let candidates = load(simd, &cells[cell]);
        let digits = count(candidates);
        let claims = count_singles(candidates, &has_several_places);
        is_claimed[cell] = claims.any;
        has_several_digits[cell] = digits.several & !claims.any;
        possible &= digits.any & !claims.several;
        open |= has_several_digits[cell];
    }

    for digit in 0..9 {
        let mut places = [none; 9];
        for cell in 0..9 {
            let by_rule_2 = is_claimed[cell] & has_several_places[digit];
            places[cell] = Bits::simd_from(simd, cells[cell][digit].0) & !by_rule_2;
        }
        let homes = count_singles(places, &has_several_digits);
        possible &= !homes.several;
        for cell in 0..9 {
            let by_rule_1 = homes.any & has_several_digits[cell];
            places[cell] &= !by_rule_1;
            cells[cell][digit].0 = places[cell].into();
        }
        let [a, b, c, d, e, f, g, h, i] = places;
        let new = [a | b | c, d | e | f, g | h | i, a | d | g, b | e | h, c | f | i];
        for line in 0..6 {
            lines[own][digit][line].0 = new[line].into();
        }
        possible &= new[0] | new[1] | new[2];
    }
    (possible, open)
}

/// Rule 3: the lines that two boxes leave to the third.
#[inline(always)]
fn lines_left<S: Simd>([a, b, c]: [Bits<S>; 3], [x, y, z]: [Bits<S>; 3]) -> [Bits<S>; 3] {
    [b & z | c & y, a & z | c & x, a & y | b & x]
}

/// Just one of nine candidates is true, and one that has no alternative must be. So such a *single*
/// strikes those that have one, and two singles contradict each other.
#[inline(always)]
fn count_singles<S: Simd>(
    mut candidates: [Bits<S>; 9],
    has_alternative: &[Bits<S>; 9],
) -> Count<S> {
    for i in 0..9 {
        candidates[i] &= !has_alternative[i];
    }
    count(candidates)
}

/// Where at least one of some candidates is left, and where at least two are.
pub(crate) struct Count<S: Simd> {
    pub(crate) any: Bits<S>,
    pub(crate) several: Bits<S>,
}

#[inline(always)]
pub(crate) fn count<S: Simd>([first, second, rest @ ..]: [Bits<S>; 9]) -> Count<S> {
    let mut any = first | second;
    let mut several = first & second;
    for candidate in rest {
        several |= any & candidate;
        any |= candidate;
    }
    Count { any, several }
}
