//! Deduction on many cases at once. There is a vector for each of the 729 candidates, with a bit for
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

use crate::givens::Givens;

/// The lanes in which something holds. A lane is one bit of every vector, and has one case.
pub(crate) type Lanes<S> = <S as Simd>::u64s;

/// How far deduction has taken the case in each lane.
#[derive(Debug)]
pub(crate) struct Board<S: Simd> {
    /// The candidates, by box, then cell, then digit.
    boxes: [[[Lanes<S>; 9]; 9]; 9],
    /// By box and then digit, the three rows and the three columns where it may lie.
    lines: [[[Lanes<S>; 6]; 9]; 9],
}

/// What a sweep has shown of each case. One that is neither solved nor open has no solution.
pub(crate) struct Swept<S: Simd> {
    /// The case has exactly one solution.
    pub(crate) solved: Lanes<S>,
    /// The rules have not told yet.
    pub(crate) open: Lanes<S>,
}

impl<S: Simd> Board<S> {
    /// A board with every candidate in every lane.
    #[inline(always)]
    pub(crate) fn new(simd: S) -> Self {
        let all = Lanes::<S>::splat(simd, u64::MAX);
        Self { boxes: [[[all; 9]; 9]; 9], lines: [[[all; 6]; 9]; 9] }
    }

    /// Gives these lanes every candidate again.
    #[inline(always)]
    pub(crate) fn clear(&mut self, lanes: Lanes<S>) {
        for candidate in self.boxes.as_flattened_mut().as_flattened_mut() {
            *candidate |= lanes;
        }
    }

    /// Strikes a digit from a cell in the lanes `without` it, and the others in those `with` it.
    #[inline(always)]
    pub(crate) fn split(&mut self, cell: usize, digit: u8, with: Lanes<S>, without: Lanes<S>) {
        let (row, column) = (cell / 9, cell % 9);
        let candidates = &mut self.boxes[row / 3 * 3 + column / 3][row % 3 * 3 + column % 3];
        let own = usize::from(digit - 1);
        let left = candidates[own] & !without;
        for candidate in &mut *candidates {
            *candidate &= !with;
        }
        candidates[own] = left;
    }

    /// Fills in the givens of new cases, applies rule 1 to them, and brings all lines up to date.
    #[inline(always)]
    pub(crate) fn fill_in(&mut self, simd: S, givens: &Givens) {
        let none = Lanes::<S>::splat(simd, 0);
        for (own, (cells, lines)) in self.boxes.iter_mut().zip(&mut self.lines).enumerate() {
            // By cell, the lanes in which its given has each value of the low two bits, and the high.
            let mut low = [[none; 4]; 9];
            let mut high = [[none; 3]; 9];
            for cell in 0..9 {
                let number = 9 * (own / 3 * 3 + cell / 3) + own % 3 * 3 + cell % 3;
                let [a, b, c, d] = givens.bits(simd, number);
                low[cell] = [!a & !b, a & !b, !a & b, a & b];
                high[cell] = [!c & !d, c & !d, !c & d];
            }
            for digit in 0..9 {
                let mut places = [none; 9];
                for cell in 0..9 {
                    places[cell] = low[cell][(digit + 1) % 4] & high[cell][(digit + 1) / 4];
                }
                let is_given = count::<S>(places).any;
                for cell in 0..9 {
                    let is_blank = low[cell][0] & high[cell][0];
                    places[cell] = (places[cell] | is_blank & !is_given) & cells[cell][digit];
                }
                store::<S>(places, digit, cells, lines);
            }
        }
    }

    /// Applies the rules once to every box, for the cases that were `open`.
    ///
    /// If that leaves no cell with two digits and no box without a digit, every box is complete.
    /// The last box of each band and stack has then obeyed rule 3, so every row and column is too.
    #[inline(always)]
    pub(crate) fn sweep(&mut self, simd: S, open: Lanes<S>) -> Swept<S> {
        let mut possible = open;
        let mut open = Lanes::<S>::splat(simd, 0);
        for (own, cells) in self.boxes.iter_mut().enumerate() {
            let (is_possible, is_open) = sweep_box(simd, own, cells, &mut self.lines);
            possible &= is_possible;
            open |= is_open;
        }
        Swept { solved: possible & !open, open: possible & open }
    }
}

/// Applies the rules to a box's candidates, by cell and then by digit, and updates its lines.
/// Returns where no cell or digit has run out, and where a cell may still have several digits.
#[inline(always)]
fn sweep_box<S: Simd>(
    simd: S,
    own: usize,
    cells: &mut [[Lanes<S>; 9]; 9],
    lines: &mut [[[Lanes<S>; 6]; 9]; 9],
) -> (Lanes<S>, Lanes<S>) {
    let none = Lanes::<S>::splat(simd, 0);
    let mut possible = !none;
    let mut open = none;
    let band = own / 3 * 3;
    let stack = own % 3;
    let left = band + (own + 1) % 3;
    let right = band + (own + 2) % 3;
    let above = stack + (band + 3) % 9;
    let below = stack + (band + 6) % 9;

    let mut has_several_places = [none; 9];
    for digit in 0..9 {
        let [a, b, c, ..] = lines[left][digit];
        let [x, y, z, ..] = lines[right][digit];
        let rows = lines_left::<S>([a, b, c], [x, y, z]);
        let [.., a, b, c] = lines[above][digit];
        let [.., x, y, z] = lines[below][digit];
        let columns = lines_left::<S>([a, b, c], [x, y, z]);
        let mut places = [none; 9];
        for cell in 0..9 {
            places[cell] = rows[cell / 3] & columns[cell % 3] & cells[cell][digit];
            cells[cell][digit] = places[cell];
        }
        has_several_places[digit] = count::<S>(places).several;
    }

    let mut is_claimed = [none; 9];
    let mut has_several_digits = [none; 9];
    for cell in 0..9 {
        let digits = count::<S>(cells[cell]);
        let claims = count_singles::<S>(cells[cell], &has_several_places);
        is_claimed[cell] = claims.any;
        has_several_digits[cell] = digits.several & !claims.any;
        possible &= digits.any & !claims.several;
        open |= has_several_digits[cell];
    }

    for digit in 0..9 {
        let mut places = [none; 9];
        for cell in 0..9 {
            let by_rule_2 = is_claimed[cell] & has_several_places[digit];
            places[cell] = cells[cell][digit] & !by_rule_2;
        }
        let homes = count_singles::<S>(places, &has_several_digits);
        for cell in 0..9 {
            let by_rule_1 = homes.any & has_several_digits[cell];
            places[cell] &= !by_rule_1;
        }
        possible &= store::<S>(places, digit, cells, &mut lines[own]) & !homes.several;
    }
    (possible, open)
}

/// Stores a digit's places in a box, and the lines that they lie in. Returns where it has any.
#[inline(always)]
fn store<S: Simd>(
    places: [Lanes<S>; 9],
    digit: usize,
    cells: &mut [[Lanes<S>; 9]; 9],
    lines: &mut [[Lanes<S>; 6]; 9],
) -> Lanes<S> {
    for cell in 0..9 {
        cells[cell][digit] = places[cell];
    }
    let [a, b, c, d, e, f, g, h, i] = places;
    lines[digit] = [a | b | c, d | e | f, g | h | i, a | d | g, b | e | h, c | f | i];
    lines[digit][0] | lines[digit][1] | lines[digit][2]
}

/// Rule 3: the lines that two boxes leave to the third.
#[inline(always)]
fn lines_left<S: Simd>([a, b, c]: [Lanes<S>; 3], [x, y, z]: [Lanes<S>; 3]) -> [Lanes<S>; 3] {
    [b & z | c & y, a & z | c & x, a & y | b & x]
}

/// Just one of nine candidates is true, and one that has no alternative must be. So such a *single*
/// strikes those that have one, and two singles contradict each other.
#[inline(always)]
fn count_singles<S: Simd>(
    mut candidates: [Lanes<S>; 9],
    has_alternative: &[Lanes<S>; 9],
) -> Count<S> {
    for i in 0..9 {
        candidates[i] &= !has_alternative[i];
    }
    count(candidates)
}

/// Where at least one of some candidates is left, and where at least two are.
struct Count<S: Simd> {
    any: Lanes<S>,
    several: Lanes<S>,
}

#[inline(always)]
fn count<S: Simd>([first, second, rest @ ..]: [Lanes<S>; 9]) -> Count<S> {
    let mut any = first | second;
    let mut several = first & second;
    for candidate in rest {
        several |= any & candidate;
        any |= candidate;
    }
    Count { any, several }
}
