//! X-wings, swordfish and jellyfish, without fins.

use std::ops::ControlFlow;

use super::Visit;
use super::locked::in_table;
use crate::geometry::{Constraint, House};
use crate::marks::{Changes, Marks};
use crate::sets::Mask;

pub(crate) fn find<T>(
    marks: &Marks,
    changes: Changes,
    size: usize,
    visit: &mut impl Visit<T>,
) -> ControlFlow<T> {
    scan(marks, changes.digits, size, House::column, House::row, visit)?;
    scan(marks, changes.digits, size, House::row, House::column, visit)
}

fn scan<T>(
    marks: &Marks,
    digits: Mask,
    size: usize,
    line: impl Fn(u8) -> House,
    across: impl Fn(u8) -> House,
    visit: &mut impl Visit<T>,
) -> ControlFlow<T> {
    for digit in digits.iter() {
        let base = |number| Constraint::house(line(number), digit);
        let positions = std::array::from_fn(|number| marks.mask(base(number as u8)));
        // With fewer lines open, the rest of them hold a smaller fish.
        if positions.iter().filter(|at| !at.is_empty()).count() >= 2 * size {
            let cover = |number| Constraint::house(across(number), digit);
            in_table(&positions, size, base, cover, visit)?;
        }
    }
    ControlFlow::Continue(())
}
