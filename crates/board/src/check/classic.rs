//! The rules check for classic 9x9 in vector code, since it runs on every answer of a bulk run.
//!
//! The digits 1 to 8 each get a bit of a byte, and 9 gets none. If the bytes of a unit XOR to all
//! ones, each of those eight is there an odd number of times. Nine cells leave no room for one to
//! be there three times, so the cell left over is a 9 or a blank. Blanks are ruled out apart.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x32};

const BIT_OF_DIGIT: [u8; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0];

/// Whether `cells` solve the puzzle with these givens.
pub(super) fn solves(givens: &[u8; 81], cells: &[u8; 81]) -> bool {
    solves_at(Level::new(), givens, cells)
}

/// The rules check in bulk: whether the second of each pair of classic 9x9 grids solves the first.
pub fn are_solutions<'a>(
    pairs: impl Iterator<Item = (&'a [u8; 81], &'a [u8; 81])> + Clone,
) -> bool {
    dispatch!(Level::new(), simd => {
        let mut are_all = true;
        // In one loop the compiler pieces each row together from the other test's loads, slowly.
        for (givens, cells) in pairs.clone() {
            are_all &= fills_in(simd, givens, cells);
        }
        let mut grids = pairs.map(|(_, cells)| cells);
        while let Some(one) = grids.next() {
            are_all &= have_whole_units(simd, [one, grids.next().unwrap_or(one)]);
        }
        are_all
    })
}

#[inline(always)]
fn solves_at(level: Level, givens: &[u8; 81], cells: &[u8; 81]) -> bool {
    dispatch!(level, simd => fills_in(simd, givens, cells) & have_whole_units(simd, [cells; 2]))
}

/// Whether every cell is from 1 to 9, and every given is kept.
#[inline(always)]
fn fills_in<S: Simd>(simd: S, givens: &[u8; 81], cells: &[u8; 81]) -> bool {
    let mut most = u8x32::splat(simd, 8);
    let mut changed = u8x32::splat(simd, 0);
    for start in [0, 32, 81 - 32] {
        let given = u8x32::from_slice(simd, &givens[start..][..32]);
        let digit = u8x32::from_slice(simd, &cells[start..][..32]);
        most = most.max(digit - 1);
        changed |= given.min(given ^ digit);
    }
    (changed | most ^ 8).simd_eq(0).all_true()
}

/// Whether every row, column and box has each of the digits 1 to 8 just once, in two grids. Each
/// has half of a vector.
#[inline(always)]
fn have_whole_units<S: Simd>(simd: S, grids: [&[u8; 81]; 2]) -> bool {
    let bit_of_digit = u8x32::block_splat(u8x16::from_slice(simd, &BIT_OF_DIGIT));
    let mut rows = u8x32::splat(simd, u8::MAX);
    let mut boxes = u8x32::splat(simd, u8::MAX);
    let mut columns = u8x32::splat(simd, 0);
    for top in [0, 3, 6] {
        let first = bit_of_digit.swizzle_dyn_within_blocks(both_rows(simd, grids, top));
        let second = bit_of_digit.swizzle_dyn_within_blocks(both_rows(simd, grids, top + 1));
        let third = bit_of_digit.swizzle_dyn_within_blocks(both_rows(simd, grids, top + 2));
        // If the boxes of a band and two of its rows are right, so is the third row.
        rows &= of_nine(of_three(first)) & of_nine(of_three(second));
        let down = first ^ second ^ third;
        boxes &= of_three(down);
        columns ^= down;
    }
    is_whole(rows, 0b1) & is_whole(boxes, 0b100_1001) & is_whole(columns, 0b1_1111_1111)
}

#[inline(always)]
fn both_rows<S: Simd>(simd: S, [one, other]: [&[u8; 81]; 2], index: usize) -> u8x32<S> {
    row(simd, one, index).combine(row(simd, other, index))
}

/// The digits of a row, in the first nine lanes.
#[inline(always)]
fn row<S: Simd>(simd: S, cells: &[u8; 81], row: usize) -> u8x16<S> {
    match cells[9 * row..].get(..16) {
        Some(digits) => u8x16::from_slice(simd, digits),
        None => u8x16::from_slice(simd, &cells[81 - 16..]).slide::<7>(0),
    }
}

/// Each lane with the two after it.
#[inline(always)]
fn of_three<S: Simd>(lanes: u8x32<S>) -> u8x32<S> {
    lanes ^ lanes.slide_within_blocks::<1>(0) ^ lanes.slide_within_blocks::<2>(0)
}

/// Each lane with the eight after it, given [`of_three`].
#[inline(always)]
fn of_nine<S: Simd>(threes: u8x32<S>) -> u8x32<S> {
    threes ^ threes.slide_within_blocks::<3>(0) ^ threes.slide_within_blocks::<6>(0)
}

/// Whether these lanes of both halves, a bit for each, are all ones.
#[inline(always)]
fn is_whole<S: Simd>(units: u8x32<S>, lanes: u64) -> bool {
    let lanes = lanes | lanes << 16;
    units.simd_eq(u8::MAX).to_bitmask() & lanes == lanes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Grid, Puzzle, Shape};

    fn agree(puzzle: &Puzzle, cells: [u8; 81]) -> bool {
        let by_units = puzzle.check_each_rule(&Grid::from_9x9(cells).unwrap()).is_ok();
        for level in [Level::new(), Level::baseline()] {
            let quickly = solves_at(level, puzzle.as_classic().unwrap(), &cells);
            assert_eq!(quickly, by_units, "{cells:?} at {level:?}");
        }
        let right = valid();
        for place in 0..3 {
            let mut pairs = [(&right, &right); 3];
            pairs[place] = (puzzle.as_classic().unwrap(), &cells);
            assert_eq!(are_solutions(pairs.into_iter()), by_units, "{cells:?} in place {place}");
        }
        by_units
    }

    fn valid() -> [u8; 81] {
        std::array::from_fn(|cell| ((cell + cell / 9 * 3 + cell / 27) % 9) as u8 + 1)
    }

    #[test]
    fn a_changed_cell_or_a_swap_is_judged_as_by_the_general_check() {
        let valid = valid();
        let empty = Puzzle::empty(Shape::CLASSIC);
        for cell in 0..81 {
            for digit in 0..=9 {
                let mut changed = valid;
                changed[cell] = digit;
                assert_eq!(agree(&empty, changed), digit == valid[cell]);
                let kept = agree(&Puzzle::classic(changed).unwrap(), valid);
                assert_eq!(kept, digit == 0 || digit == valid[cell]);
            }
            // A swap within a triad breaks only rows or only columns.
            for other in 0..81 {
                let mut swapped = valid;
                swapped.swap(cell, other);
                assert_eq!(agree(&empty, swapped), valid[cell] == valid[other]);
            }
        }
    }

    #[test]
    fn a_byte_that_is_no_digit_is_wrong_even_in_place_of_a_nine() {
        for byte in 0..=u8::MAX {
            let cells = valid().map(|digit| if digit == 9 { byte } else { digit });
            let pairs = [(&[0; 81], &valid()), (&[0; 81], &cells), (&valid(), &valid())];
            assert_eq!(are_solutions(pairs.into_iter()), byte == 9, "{byte}");
        }
    }

    #[test]
    fn an_exchange_of_rows_or_columns_can_break_the_boxes_alone() {
        let empty = Puzzle::empty(Shape::CLASSIC);
        let mut broken = 0;
        for (one, other) in (0..81).map(|pair| (pair / 9, pair % 9)) {
            for (line, step) in [(9, 1), (1, 9)] {
                let mut exchanged = valid();
                (0..9).for_each(|i| exchanged.swap(line * one + step * i, line * other + step * i));
                broken += usize::from(!agree(&empty, exchanged));
            }
        }
        assert!(broken >= 54, "only {broken} exchanges broke a box");
    }

    #[test]
    fn one_digit_in_place_of_another_throughout_is_wrong() {
        let empty = Puzzle::empty(Shape::CLASSIC);
        for lost in 1..=9 {
            for digit in 0..=9 {
                let merged = valid().map(|own| if own == lost { digit } else { own });
                assert_eq!(agree(&empty, merged), digit == lost);
            }
        }
    }
}
