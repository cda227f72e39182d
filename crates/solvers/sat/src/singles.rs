//! Naked and hidden singles, which shrink the formula before it is written.

use sudex_board::{Digits, Puzzle};

/// The candidates of each cell once no single is left. Only digits that no solution uses are
/// removed; noticing a contradiction is left to the formula.
pub(crate) fn narrow(puzzle: &Puzzle) -> Vec<Digits> {
    let shape = puzzle.shape();
    let mut cells: Vec<_> =
        (0..shape.cell_count()).map(|cell| puzzle.candidates(cell).bits()).collect();
    while shape.units().filter(|unit| narrow_unit(&mut cells, unit)).count() > 0 {}
    cells.into_iter().map(Digits::from_bits).collect()
}

/// Says whether anything changed.
fn narrow_unit(cells: &mut [u32], unit: &[u16]) -> bool {
    let mut placed = 0;
    let mut seen = 0;
    let mut seen_twice = 0;
    for digits in unit.iter().map(|&cell| cells[usize::from(cell)]) {
        placed |= if digits.is_power_of_two() { digits } else { 0 };
        seen_twice |= seen & digits;
        seen |= digits;
    }
    let mut changed = false;
    for &cell in unit {
        let digits = &mut cells[usize::from(cell)];
        if !digits.is_power_of_two() {
            let only_here = *digits & !seen_twice;
            let left = if only_here == 0 { *digits & !placed } else { only_here };
            changed |= std::mem::replace(digits, left) != left;
        }
    }
    changed
}
