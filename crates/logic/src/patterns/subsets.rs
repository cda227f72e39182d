//! Naked and hidden pairs, triples and quads.
//!
//! A naked subset of a house is the complement of a hidden one, and the scale sees only the
//! smaller of the two. Hence the least numbers of empty cells.

use std::ops::ControlFlow;

use super::locked::in_table;
use super::{LockedSet, Visit};
use crate::Technique;
use crate::deduction::Deduction;
use crate::geometry::{Constraint, House};
use crate::marks::{Changes, Marks};

pub(crate) fn naked<T>(
    marks: &Marks,
    changes: Changes,
    size: usize,
    visit: &mut impl Visit<T>,
) -> ControlFlow<T> {
    for house in changes.houses().filter(|&house| marks.empty_cells_in(house) >= 2 * size) {
        let cell = |position| Constraint::cell(house.cell(position));
        let digits = std::array::from_fn(|position| marks.mask(cell(position as u8)));
        in_table(&digits, size, cell, |digit| Constraint::house(house, digit), visit)?;
    }
    ControlFlow::Continue(())
}

pub(crate) fn hidden<T>(
    marks: &Marks,
    changes: Changes,
    size: usize,
    visit: &mut impl Visit<T>,
) -> ControlFlow<T> {
    changes
        .houses()
        .filter(|&house| marks.empty_cells_in(house) > 2 * size)
        .try_for_each(|house| hidden_in(marks, house, size, visit))
}

/// A hidden subset that leaves another digit one place in its house.
pub(crate) fn direct_hidden(
    marks: &Marks,
    changes: Changes,
    size: usize,
    technique: Technique,
) -> Option<Deduction> {
    changes.houses().find_map(|house| {
        let mut place = |set: LockedSet| {
            let step = (0..9).find_map(|digit| set.direct_step(technique, marks, house, digit));
            step.map_or(ControlFlow::Continue(()), ControlFlow::Break)
        };
        hidden_in(marks, house, size, &mut place).break_value()
    })
}

fn hidden_in<T>(
    marks: &Marks,
    house: House,
    size: usize,
    visit: &mut impl Visit<T>,
) -> ControlFlow<T> {
    let cell = |position| Constraint::cell(house.cell(position));
    in_table(marks.positions(house), size, |digit| Constraint::house(house, digit), cell, visit)
}
