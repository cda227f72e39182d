//! Unique rectangles and loops.
//!
//! Take a cycle of cells that all have the digits a and b, and that meets each of its houses once
//! at an odd and once at an even place. If a and b filled it, they could be swapped.

use super::deadly::{Deadly, Threat};
use crate::Technique;
use crate::deduction::{Deduction, Reason};
use crate::geometry::House;
use crate::marks::Marks;
use crate::sets::{Cells, Mask};

/// The step of the lowest rating, and then of the lowest type.
pub(crate) fn find(marks: &Marks) -> Option<Deduction> {
    let bivalue = marks.cells_with(2..=2);
    let mut steps = Vec::new();
    for start in bivalue.iter() {
        let digits = marks.digits(start);
        let with_both = digits.iter().fold(Cells::ALL, |cells, digit| cells & marks.places(digit));
        // A loop through an earlier bivalue cell was found from there.
        let usable = with_both - (bivalue & Cells::below(start));
        let Some(usable) = with_partners(usable, start) else { continue };
        let mut search = LoopFinder { marks, digits, start, usable, loops: Vec::new() };
        search.extend(Path::default(), start);
        for path in search.loops {
            steps.extend(steps_of(marks, digits, &path));
        }
    }
    steps.into_iter().min_by_key(|step| match step.reason {
        Reason::Uniqueness(_, escape) => (step.rating, escape.type_number()),
        _ => unreachable!("every step of a loop rests on uniqueness"),
    })
}

/// The cells that keep another in each of their houses, as those of a loop do, if `start` is one.
fn with_partners(mut cells: Cells, start: u8) -> Option<Cells> {
    let is_partnered = |cell: u8, cells: Cells| {
        House::around(cell).iter().all(|house| (house.cells() & cells).has_several())
    };
    while is_partnered(start, cells) {
        let kept = cells.iter().filter(|&cell| is_partnered(cell, cells)).collect();
        if std::mem::replace(&mut cells, kept) == kept {
            return Some(cells);
        }
    }
    None
}

#[derive(Clone, Copy, Default)]
struct Path {
    cells: Cells,
    with_extras: Cells,
    extras: Mask,
    /// As bits, the houses met at the parity of the next cell, and at the other.
    houses: [u32; 2],
}

struct LoopFinder<'a> {
    marks: &'a Marks,
    digits: Mask,
    start: u8,
    usable: Cells,
    loops: Vec<Path>,
}

impl LoopFinder<'_> {
    fn extend(&mut self, mut path: Path, cell: u8) {
        let around = House::around(cell);
        let houses = around.iter().fold(0, |bits, house| bits | 1 << house.index());
        let extras = self.marks.digits(cell) - self.digits;
        if !extras.is_empty() {
            path.with_extras |= Cells::only(cell);
            path.extras |= extras;
        }
        let fits_a_type = !path.extras.has_several() || path.with_extras.len() <= 2;
        if path.houses[0] & houses != 0 || !fits_a_type {
            return;
        }
        path.cells |= Cells::only(cell);
        path.houses = [path.houses[1], path.houses[0] | houses];
        if path.houses[0] == path.houses[1] {
            let closes = around.iter().any(|house| house.cells().contains(self.start));
            if closes && self.loops.iter().all(|known| known.cells != path.cells) {
                self.loops.push(path);
            }
            return;
        }
        for house in around.into_iter().filter(|house| path.houses[0] >> house.index() & 1 == 0) {
            for next in ((house.cells() & self.usable) - path.cells).iter() {
                self.extend(path, next);
            }
        }
    }
}

fn steps_of(marks: &Marks, digits: Mask, path: &Path) -> impl Iterator<Item = Deduction> {
    let (technique, for_length) = match path.cells.len() {
        4 => (Technique::UniqueRectangle, 0),
        6 => (Technique::UniqueLoop, 0),
        8 => (Technique::UniqueLoop, 1),
        _ => (Technique::UniqueLoop, 4),
    };
    let deadly = Deadly::Loop { cells: path.cells, digits };
    let threat = Threat { marks, technique, deadly, cells: path.with_extras, pair: &|_| digits };
    let steps = match path.with_extras.len() {
        1 => [threat.one_cell(), None],
        _ if path.extras.has_several() => [subset(&threat, digits), threat.locked_digit()],
        _ => [threat.one_digit(), threat.locked_digit()],
    };
    steps.into_iter().flatten().map(move |step| step.harder_by(for_length))
}

/// The easiest subset that two cells with extras are part of.
fn subset(threat: &Threat<'_>, pair: Mask) -> Option<Deduction> {
    let mut steps = Vec::new();
    for size in threat.extra_digits().len()..=4 {
        for house in House::holding(threat.cells) {
            let empty = threat.marks.empty_cells_in(house);
            if 2 * size <= empty {
                steps.extend(threat.naked_set(house, size).map(|step| step.harder_by(size - 1)));
            }
            if 2 * size < empty {
                let hidden = threat.hidden_set(house, size, pair);
                steps.extend(hidden.map(|step| step.harder_by(size - 2)));
            }
        }
    }
    steps.into_iter().min_by_key(|step| step.rating)
}
