//! X-wings, swordfish and jellyfish, without fins.

use std::ops::ControlFlow;

use super::Visit;
use super::locked::in_table;
use crate::geometry::{Constraint, House};
use crate::marks::Marks;

pub(crate) fn find<T>(marks: &Marks, size: usize, visit: &mut impl Visit<T>) -> ControlFlow<T> {
    scan(marks, size, House::column, House::row, visit)?;
    scan(marks, size, House::row, House::column, visit)
}

fn scan<T>(
    marks: &Marks,
    size: usize,
    line: impl Fn(u8) -> House,
    across: impl Fn(u8) -> House,
    visit: &mut impl Visit<T>,
) -> ControlFlow<T> {
    for digit in 0..9 {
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
