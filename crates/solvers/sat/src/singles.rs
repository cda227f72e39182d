//! The little that is deduced before the formula is written, to shrink it: naked and hidden singles,
//! and the digits that a cage cannot hold.

use sudex_board::{Constraint, Digits, MAX_SIZE, Puzzle};

use crate::sets::{subsets, union};

/// The candidates of each cell once no single is left. Only digits that no solution uses are
/// removed; noticing a contradiction is left to the formula.
pub(crate) fn narrow(puzzle: &Puzzle) -> Vec<Digits> {
    let shape = puzzle.shape();
    let mut cells: Vec<_> =
        (0..shape.cell_count()).map(|cell| puzzle.candidates(cell).bits()).collect();
    loop {
        let by_cages = shape.constraints().iter().filter(|it| narrow_cage(&mut cells, it)).count();
        if by_cages + shape.units().filter(|unit| narrow_unit(&mut cells, unit)).count() == 0 {
            break;
        }
    }
    cells.into_iter().map(Digits::from_bits).collect()
}

/// Whether each cell of a unit can be given a candidate of its own. Where they cannot, clause learning
/// may take time exponential in the unit's size to find that out.
pub(crate) fn can_be_filled(candidates: &[Digits], unit: &[u16]) -> bool {
    /// Finds a cell a digit that has not been `tried`, if need be by finding its holder another.
    fn seat(
        cell: u16,
        candidates: &[Digits],
        holders: &mut [Option<u16>],
        tried: &mut u32,
    ) -> bool {
        for digit in candidates[usize::from(cell)].iter().map(usize::from) {
            if *tried >> digit & 1 == 0 {
                *tried |= 1 << digit;
                if holders[digit].is_none_or(|holder| seat(holder, candidates, holders, tried)) {
                    holders[digit] = Some(cell);
                    return true;
                }
            }
        }
        false
    }
    let mut holders = [None; MAX_SIZE + 1];
    unit.iter().all(|&cell| seat(cell, candidates, &mut holders, &mut 0))
}

/// Says whether anything changed.
fn narrow_cage(cells: &mut [u32], constraint: &Constraint) -> bool {
    let Constraint::Cage { cells: cage, total } = constraint else { return false };
    let candidates = || cage.iter().map(|&cell| Digits::from_bits(cells[usize::from(cell)]));
    let any = union(candidates());
    let mut sets = subsets(any, cage.len(), Some((*total).into()));
    sets.retain(|set| candidates().all(|digits| digits.bits() & set.bits() != 0));
    let allowed = union(sets);
    cage.iter().for_each(|&cell| cells[usize::from(cell)] &= allowed.bits());
    allowed != any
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
