//! Aligned pair and triplet exclusion.
//!
//! List the ways to fill two or three cells. Strike those that repeat a digit in a house, and those
//! that take every candidate of an *excluder*, a cell that sees them all. A candidate that is in
//! none of the rest is false.

use crate::Technique;
use crate::deduction::{Deduction, Reason};
use crate::geometry::{Candidate, peers, peers_among};
use crate::marks::{Changes, Marks};
use crate::sets::{Cells, Mask};

pub(crate) fn pair(marks: &Marks, changes: Changes) -> Option<Deduction> {
    let bivalue = marks.cells_with(2..=2);
    let emptiable = marks.empty.iter().filter(|&cell| can_be_emptied(marks, cell, bivalue));
    let pairs = pairs(marks, bivalue, emptiable.collect());
    pairs.filter(|&pair| has_changed(pair, changes)).find_map(|([first, second], excluders)| {
        let mut possible = [Mask::NONE; 2];
        for digit in marks.digits(first).iter() {
            let taken = Mask::only(digit);
            let left = left_for(marks, second, taken, excluders) - if_peers(first, second, taken);
            if !left.is_empty() {
                possible = [possible[0] | taken, possible[1] | left];
            }
        }
        step(marks, Technique::AlignedPairExclusion, [first, second], possible, excluders)
    })
}

pub(crate) fn triplet(marks: &Marks, changes: Changes) -> Option<Deduction> {
    let small = marks.cells_with(2..=3);
    pairs(marks, small, Cells::ALL).find_map(|([first, second], excluders)| {
        let mut thirds = small - Cells::only(first) - Cells::only(second);
        if !has_changed(([first, second], excluders), changes) {
            thirds &= changes.cells;
        }
        if !thirds.is_empty() {
            thirds &= seeing_several(excluders);
        }
        if small.contains(second) {
            // These triplets came before, with `second` as their third cell.
            let near = if peers(second).contains(first) { Cells::ALL } else { peers(second) };
            thirds -= near & Cells::below(second);
        }
        let mut thirds =
            peers_among(first, thirds).chain(peers_among(second, thirds - peers(first)));
        thirds.find_map(|third| {
            let cells = [first, second, third];
            let excluders = excluders & peers(third);
            let possible = possible_in_triplet(marks, cells, excluders)?;
            step(marks, Technique::AlignedTripletExclusion, cells, possible, excluders)
        })
    })
}

/// Whether some digit elsewhere could leave a cell none: for each of the cell's other digits, it sees
/// a cell with just those two.
fn can_be_emptied(marks: &Marks, cell: u8, bivalue: Cells) -> bool {
    let mut paired_with = [Mask::NONE; 9];
    for excluder in (bivalue & peers(cell)).iter() {
        let pair = marks.digits(excluder);
        pair.iter().for_each(|digit| paired_with[usize::from(digit)] |= pair);
    }
    paired_with.iter().any(|&digits| marks.digits(cell).is_subset(digits))
}

/// The pairs of empty cells that both see two or more of the `small` cells, with those cells. One of
/// each pair is among the `needed`.
fn pairs(marks: &Marks, small: Cells, needed: Cells) -> impl Iterator<Item = ([u8; 2], Cells)> {
    marks.empty.iter().flat_map(move |second| {
        let near = small & peers(second);
        let mut firsts = marks.empty & Cells::below(second);
        if !needed.contains(second) {
            firsts &= needed;
        }
        if !firsts.is_empty() {
            firsts &= seeing_several(near);
        }
        firsts.iter().map(move |first| ([first, second], near & peers(first)))
    })
}

fn has_changed((pair, excluders): ([u8; 2], Cells), changes: Changes) -> bool {
    !((Cells::from_iter(pair) | excluders) & changes.cells).is_empty()
}

/// The cells that see two or more of these.
fn seeing_several(cells: Cells) -> Cells {
    let add = |(any, several), cell| (any | peers(cell), several | any & peers(cell));
    cells.iter().fold((Cells::NONE, Cells::NONE), add).1
}

/// The digits that each cell has in some filling of all three, unless it is plain that all do.
fn possible_in_triplet(marks: &Marks, cells: [u8; 3], excluders: Cells) -> Option<[Mask; 3]> {
    let [first, second, third] = cells;
    let all = cells.map(|cell| marks.digits(cell));
    let is_within = |digits: &Mask| digits.is_subset(all[0] | all[1] | all[2]);
    let needed = excluders.iter().map(|cell| marks.digits(cell)).filter(is_within);
    let needed = needed.fold(Mask::NONE, |needed, digits| needed | digits);
    // A cell with a digit that harms no other can be left out, and pairs have nothing to remove.
    let is_bound = |at: usize| {
        let seen = |other: usize| if_peers(cells[at], cells[other % 3], all[other % 3]);
        all[at].is_subset(needed | seen(at + 1) | seen(at + 2))
    };
    if needed.is_empty() || (0..3).filter(|&at| is_bound(at)).count() < 2 {
        return None;
    }
    let mut possible = [Mask::NONE; 3];
    for a in all[0].iter().map(Mask::only) {
        for b in (all[1] - if_peers(first, second, a)).iter().map(Mask::only) {
            let seen = if_peers(first, third, a) | if_peers(second, third, b);
            let left = left_for(marks, third, a | b, excluders) - seen;
            if !left.is_empty() {
                possible = [possible[0] | a, possible[1] | b, possible[2] | left];
            }
        }
    }
    Some(possible)
}

/// The digits that the last cell may take without emptying an excluder, once others are `taken`.
#[inline]
fn left_for(marks: &Marks, last: u8, taken: Mask, excluders: Cells) -> Mask {
    excluders.iter().fold(marks.digits(last), |left, excluder| {
        match marks.digits(excluder) - taken {
            Mask::NONE => Mask::NONE,
            rest if rest.has_several() => left,
            needed => left - needed,
        }
    })
}

#[inline]
fn if_peers(one: u8, other: u8, digits: Mask) -> Mask {
    if peers(one).contains(other) { digits } else { Mask::NONE }
}

fn step<const N: usize>(
    marks: &Marks,
    technique: Technique,
    cells: [u8; N],
    possible: [Mask; N],
    excluders: Cells,
) -> Option<Deduction> {
    if cells.map(|cell| marks.digits(cell)) == possible {
        return None;
    }
    let removed = cells.into_iter().zip(possible).flat_map(|(cell, possible)| {
        (marks.digits(cell) - possible).iter().map(move |digit| Candidate { cell, digit })
    });
    let cells = Cells::from_iter(cells);
    let is_within = |&cell: &u8| marks.digits(cell).is_subset(marks.digits_of(cells));
    let excluders = excluders.iter().filter(is_within).collect();
    let step = Deduction::removing(technique, removed, Reason::Exclusion { cells, excluders })?;
    Some(step.with_pattern(marks.candidates(cells | excluders, Mask::ALL)))
}
