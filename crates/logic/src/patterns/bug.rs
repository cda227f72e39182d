//! The bivalue universal grave (BUG).
//!
//! If every constraint has two options, the candidates that a solution leaves are a solution too.

use super::deadly::{Deadly, Threat};
use crate::Technique;
use crate::deduction::Deduction;
use crate::geometry::{Candidate, Constraint, House};
use crate::marks::Marks;
use crate::sets::Mask;

pub(crate) fn find(marks: &Marks) -> Option<Deduction> {
    let cells = marks.cells_with(3..=9);
    let mut grave = marks.clone();
    for house in House::all() {
        for digit in 0..9 {
            if marks.mask(Constraint::house(house, digit)).len() > 2 {
                let suspects = marks.places(digit) & house.cells() & cells;
                match suspects.single() {
                    Some(cell) => grave.remove(Candidate { cell, digit }),
                    None if suspects.is_empty() => return None,
                    // Another house may tell which of them is the extra.
                    None => {}
                }
            }
        }
    }
    let is_grave = |(before, after): (&_, &_)| Mask::is_empty(*before) || Mask::len(*after) == 2;
    if !marks.options.iter().zip(&grave.options).all(is_grave) {
        return None;
    }
    let pair = &|cell| grave.digits(cell);
    let threat = Threat { marks, technique: Technique::Bug, deadly: Deadly::Grave, cells, pair };
    let simple = || Some(threat.one_digit().or_else(|| threat.locked_digit())?.harder_by(1));
    threat.one_cell().or_else(simple).or_else(|| subset(&threat))
}

fn subset(threat: &Threat<'_>) -> Option<Deduction> {
    if !threat.extra_digits().has_several() {
        return None;
    }
    House::holding(threat.cells).find_map(|house| {
        (2..=6).find_map(|size| Some(threat.naked_set(house, size)?.harder_by(size)))
    })
}
