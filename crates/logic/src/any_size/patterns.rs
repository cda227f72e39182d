//! Singles, intersections and subsets.

use sudex_board::Unit;

use super::board::{Board, is_box, step};
use crate::explanation::list;
use crate::{Step, Technique};

type Units = [(Unit, Vec<usize>)];

/// The naked and the hidden subset of each size from 2.
const SUBSETS: [[Technique; 2]; 3] = [
    [Technique::NakedPair, Technique::HiddenPair],
    [Technique::NakedTriple, Technique::HiddenTriple],
    [Technique::NakedQuad, Technique::HiddenQuad],
];

/// The first step in the order of the scale.
pub(super) fn easiest(board: &Board<'_>) -> Option<Step> {
    let units = board.units();
    let subset = |(size, [naked, hidden]): (usize, [Technique; 2])| {
        let in_units = |find: fn(&Board<'_>, Unit, &[usize], usize, Technique) -> Option<Step>,
                        it| {
            units.iter().find_map(|(unit, cells)| find(board, *unit, cells, size, it))
        };
        in_units(naked_subset, naked).or_else(|| in_units(hidden_subset, hidden))
    };
    full_house(board, &units)
        .or_else(|| hidden_single(board, &units))
        .or_else(|| naked_single(board))
        .or_else(|| intersection(board, &units))
        .or_else(|| (2..).zip(SUBSETS).find_map(subset))
}

fn full_house(board: &Board<'_>, units: &Units) -> Option<Step> {
    units.iter().find_map(|(unit, cells)| {
        let cell = only(cells.iter().copied().filter(|&cell| board.filled[cell] == 0))?;
        let digit = only(board.candidates[cell].iter())?;
        let reason = format!("only {digit} is missing from {unit}");
        let placed = vec![board.candidate(cell, digit)];
        Some(Step {
            cells: cells.clone(),
            ..step(Technique::FullHouse, &reason, placed, Vec::new())
        })
    })
}

fn hidden_single(board: &Board<'_>, units: &Units) -> Option<Step> {
    units.iter().find_map(|(unit, cells)| {
        board.digits().find_map(|digit| {
            let places = cells.iter().copied().filter(|&it| board.candidates[it].contains(digit));
            let placed = vec![board.candidate(only(places)?, digit)];
            let reason = format!("{unit} has one place left for {digit}");
            let ratings = Technique::HiddenSingle.ratings();
            Some(Step {
                rating: if is_box(*unit) { *ratings.start() } else { *ratings.end() },
                cells: cells.clone(),
                ..step(Technique::HiddenSingle, &reason, placed, Vec::new())
            })
        })
    })
}

fn naked_single(board: &Board<'_>) -> Option<Step> {
    board.candidates.iter().enumerate().find_map(|(cell, digits)| {
        let digit = only(digits.iter())?;
        let reason = format!("every digit but {digit} is ruled out of one cell");
        Some(step(Technique::NakedSingle, &reason, vec![board.candidate(cell, digit)], Vec::new()))
    })
}

/// A digit whose places in one unit all lie in another.
fn intersection(board: &Board<'_>, units: &Units) -> Option<Step> {
    for (base, cells) in units {
        for digit in board.digits() {
            let places = board.places(cells, digit);
            let holds_all = |cells: &[usize]| places.iter().all(|place| cells.contains(place));
            for (cover, cells) in units.iter().filter(|(_, it)| !places.is_empty() && holds_all(it))
            {
                let technique =
                    if is_box(*base) { Technique::Pointing } else { Technique::Claiming };
                let reason = format!("in {base}, {digit} can go only in {cover}");
                let targets = (&*without(cells, &places), &[digit][..]);
                if let Some(step) = locked(board, technique, &reason, (&places, &[digit]), targets)
                {
                    return Some(step);
                }
            }
        }
    }
    None
}

fn naked_subset(
    board: &Board<'_>,
    unit: Unit,
    cells: &[usize],
    size: usize,
    technique: Technique,
) -> Option<Step> {
    let masks: Vec<_> = cells.iter().map(|&cell| board.candidates[cell].bits()).collect();
    tight_set(&masks, size, &mut Vec::new(), &|chosen| {
        let set: Vec<_> = chosen.iter().map(|&index| cells[index]).collect();
        let digits: Vec<_> =
            board.digits().filter(|&it| !board.places(&set, it).is_empty()).collect();
        let names = list(set.iter().map(|&cell| board.position(cell)), "and");
        let reason = format!("{names} must take {} between them in {unit}", list(&digits, "and"));
        locked(board, technique, &reason, (&set, &digits), (&without(cells, &set), &digits))
    })
}

fn hidden_subset(
    board: &Board<'_>,
    unit: Unit,
    cells: &[usize],
    size: usize,
    technique: Technique,
) -> Option<Step> {
    let all: Vec<_> = board.digits().collect();
    let places_of = |digit| {
        let has_it = |&index: &usize| board.candidates[cells[index]].contains(digit);
        (0..cells.len()).filter(has_it).fold(0, |bits, index| bits | 1 << index)
    };
    let masks: Vec<_> = board.digits().map(places_of).collect();
    tight_set(&masks, size, &mut Vec::new(), &|chosen| {
        let digits: Vec<_> = chosen.iter().map(|&index| all[index]).collect();
        let holds_one =
            |&cell: &usize| digits.iter().any(|&it| board.candidates[cell].contains(it));
        let set: Vec<_> = cells.iter().copied().filter(holds_one).collect();
        let names = list(set.iter().map(|&cell| board.position(cell)), "and");
        let reason = format!("in {unit}, {} can go only in {names}", list(&digits, "and"));
        locked(board, technique, &reason, (&set, &digits), (&set, &without(&all, &digits)))
    })
}

/// The first step that `try_set` makes of `size` masks that have `size` bits between them.
fn tight_set(
    masks: &[u32],
    size: usize,
    chosen: &mut Vec<usize>,
    try_set: &dyn Fn(&[usize]) -> Option<Step>,
) -> Option<Step> {
    let bits = chosen.iter().fold(0, |union, &index| union | masks[index]).count_ones() as usize;
    if bits > size || chosen.len() == size {
        return (bits == size).then(|| try_set(chosen))?;
    }
    let first = chosen.last().map_or(0, |last| last + 1);
    (first..masks.len()).filter(|&index| masks[index] != 0).find_map(|index| {
        chosen.push(index);
        let step = tight_set(masks, size, chosen, try_set);
        chosen.pop();
        step
    })
}

/// The step of a pattern, if it has any targets. Each is some digits in some cells.
fn locked(
    board: &Board<'_>,
    technique: Technique,
    reason: &str,
    pattern: (&[usize], &[u8]),
    targets: (&[usize], &[u8]),
) -> Option<Step> {
    let removed = board.candidates_in(targets.0, targets.1);
    (!removed.is_empty()).then(|| Step {
        pattern: board.candidates_in(pattern.0, pattern.1),
        cells: pattern.0.to_vec(),
        ..step(technique, reason, Vec::new(), removed)
    })
}

fn without<T: Copy + PartialEq>(all: &[T], some: &[T]) -> Vec<T> {
    all.iter().copied().filter(|item| !some.contains(item)).collect()
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
