//! Constraints with one option left.

use crate::Technique;
use crate::geometry::{Candidate, Constraint, House};
use crate::marks::Marks;
use crate::step::{Reason, Step};

/// What a hidden single costs more in a line than in a box.
const LINE_TENTHS: usize = 3;

pub(crate) fn full_house(marks: &Marks) -> Option<Step> {
    House::all().find_map(|house| {
        let placed = only_option(marks, Constraint::cell((marks.empty & house.cells()).single()?))?;
        Some(Step::placing(Technique::FullHouse, placed, Reason::FullHouse(house)))
    })
}

pub(crate) fn hidden(marks: &Marks) -> Option<Step> {
    House::all().find_map(|house| {
        let placed =
            (0..9).find_map(|digit| only_option(marks, Constraint::house(house, digit)))?;
        let step = Step::placing(Technique::HiddenSingle, placed, Reason::HiddenSingle(house));
        Some(step.harder_by(if house.is_box() { 0 } else { LINE_TENTHS }))
    })
}

pub(crate) fn naked(marks: &Marks) -> Option<Step> {
    let placed = (0..81).find_map(|cell| only_option(marks, Constraint::cell(cell)))?;
    Some(Step::placing(Technique::NakedSingle, placed, Reason::NakedSingle))
}

fn only_option(marks: &Marks, constraint: Constraint) -> Option<Candidate> {
    marks.mask(constraint).single().map(|bit| constraint.option(bit))
}
