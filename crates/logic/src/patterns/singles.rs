//! Constraints with one option left.

use crate::Technique;
use crate::deduction::{Deduction, Reason};
use crate::geometry::{Candidate, Constraint, House};
use crate::marks::Marks;

/// What a hidden single costs more in a line than in a box.
const LINE_TENTHS: usize = 3;

pub(crate) fn full_house(marks: &Marks) -> Option<Deduction> {
    House::all().find_map(|house| {
        let placed = only_option(marks, Constraint::cell((marks.empty & house.cells()).single()?))?;
        Some(Deduction::placing(Technique::FullHouse, placed, Reason::FullHouse(house)))
    })
}

pub(crate) fn hidden(marks: &Marks) -> Option<Deduction> {
    House::all().find_map(|house| {
        let placed =
            (0..9).find_map(|digit| only_option(marks, Constraint::house(house, digit)))?;
        let step = Deduction::placing(Technique::HiddenSingle, placed, Reason::HiddenSingle(house));
        Some(step.harder_by(if house.is_box() { 0 } else { LINE_TENTHS }))
    })
}

pub(crate) fn naked(marks: &Marks) -> Option<Deduction> {
    let placed = (0..81).find_map(|cell| only_option(marks, Constraint::cell(cell)))?;
    Some(Deduction::placing(Technique::NakedSingle, placed, Reason::NakedSingle))
}

fn only_option(marks: &Marks, constraint: Constraint) -> Option<Candidate> {
    marks.mask(constraint).single().map(|bit| constraint.option(bit))
}
