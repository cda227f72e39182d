//! Pointing and claiming: a house has a digit only where it crosses another.

use std::ops::ControlFlow;

use super::{LockedSet, Visit};
use crate::Technique;
use crate::deduction::Deduction;
use crate::geometry::{Constraint, House, Need};
use crate::marks::Marks;
use crate::sets::Mask;

/// The thirds of a line, which are also the rows of a box.
const THIRDS: [Mask; 3] = [Mask(0o007), Mask(0o070), Mask(0o700)];
const BOX_COLUMNS: [Mask; 3] = [Mask(0o111), Mask(0o222), Mask(0o444)];

pub(crate) fn pointing<T>(marks: &Marks, visit: &mut impl Visit<T>) -> ControlFlow<T> {
    scan(marks, House::of_box, BOX_COLUMNS, |of, third| House::column(of % 3 * 3 + third), visit)?;
    scan(marks, House::of_box, THIRDS, |of, third| House::row(of / 3 * 3 + third), visit)
}

pub(crate) fn claiming<T>(marks: &Marks, visit: &mut impl Visit<T>) -> ControlFlow<T> {
    scan(marks, House::column, THIRDS, |of, third| House::of_box(third * 3 + of / 3), visit)?;
    scan(marks, House::row, THIRDS, |of, third| House::of_box(of / 3 * 3 + third), visit)
}

/// The scale has direct claiming too, but a hidden single or direct pointing always comes first.
pub(crate) fn direct_pointing(marks: &Marks) -> Option<Deduction> {
    let place = |set: LockedSet| {
        let Need::PlaceFor { digit, house: line } = set.cover()[0].need() else { return None };
        let boxes = [0, 3, 6].map(|position| House::around(line.cell(position))[0]);
        boxes.iter().find_map(|&to| set.direct_step(Technique::DirectPointing, marks, to, digit))
    };
    pointing(marks, &mut |set| place(set).map_or(ControlFlow::Continue(()), ControlFlow::Break))
        .break_value()
}

#[inline]
fn scan<T>(
    marks: &Marks,
    base: impl Fn(u8) -> House,
    thirds: [Mask; 3],
    crossing: impl Fn(u8, u8) -> House,
    visit: &mut impl Visit<T>,
) -> ControlFlow<T> {
    for number in 0..9 {
        let base = base(number);
        let positions = marks.positions(base);
        for (third, within) in (0..).zip(thirds) {
            let cover = crossing(number, third);
            let is_locked = |(&at, &across): (&Mask, &Mask)| {
                at.is_subset(within) & !at.is_empty() & leaves_third(across, cover, base)
            };
            let digits = (0..).zip(positions.iter().zip(marks.positions(cover)).map(is_locked));
            let locked = digits.fold(0, |bits, (digit, locked)| bits | u16::from(locked) << digit);
            for digit in Mask(locked).iter() {
                let pair = (Constraint::house(base, digit), Constraint::house(cover, digit));
                visit(LockedSet::new([pair]))?;
            }
        }
    }
    ControlFlow::Continue(())
}

/// Whether some of these positions in `cover` lie outside `base`.
#[inline]
fn leaves_third(positions: Mask, cover: House, base: House) -> bool {
    let number = base.index() % 9;
    let shared = match (base.index() / 9, cover.index() / 9) {
        (0, 1) => THIRDS[number / 3],
        (1, _) => BOX_COLUMNS[number % 3],
        _ => THIRDS[number % 3],
    };
    !positions.is_subset(shared)
}
