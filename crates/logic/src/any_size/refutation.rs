//! Assuming a candidate, and following the singles that it makes to a contradiction.

use std::collections::BTreeSet;

use sudex_board::{Halt, Meter};

use super::board::{Board, step};
use crate::{Inference, Step, Technique};

/// Later assumptions are tried for a shorter chain only until this many have failed.
const ENOUGH_REFUTATIONS: usize = 16;

/// Candidates of which exactly one is true: the digits of a cell, or a digit's places in a unit.
struct Need {
    /// What it is when none is left, as in `digit for r1c2`.
    name: String,
    options: Vec<usize>,
}

/// The open needs of a board. A candidate is known by its index in `candidates`.
struct Needs {
    candidates: Vec<(usize, u8)>,
    all: Vec<Need>,
    /// For each candidate, the indices of its needs.
    of_candidate: Vec<Vec<usize>>,
}

/// The candidates that an assumption turns on, each with the need that it is the last option of.
struct Trail {
    on: Vec<(usize, Option<usize>)>,
    /// For each candidate that is off, the index in `on` of the one that turned it off.
    off_by: Vec<Option<usize>>,
    emptied: usize,
}

/// The shortest of the first refutations, trying the cells with the fewest candidates first.
pub(super) fn find(board: &Board<'_>, meter: &mut Meter<'_>) -> Result<Option<Step>, Halt> {
    let needs = Needs::of(board);
    let mut order: Vec<_> = (0..needs.candidates.len()).collect();
    order.sort_by_key(|&candidate| board.candidates[needs.candidates[candidate].0].len());
    let mut steps = Vec::new();
    for assumed in order {
        meter.step()?;
        steps.extend(needs.follow(assumed).map(|trail| needs.step(board, &trail)));
        if steps.len() == ENOUGH_REFUTATIONS {
            break;
        }
    }
    Ok(steps.into_iter().min_by_key(|step| step.chains[0].len()))
}

impl Needs {
    fn of(board: &Board<'_>) -> Self {
        let cells = 0..board.candidates.len();
        let of_cell = |cell: usize| board.candidates[cell].iter().map(move |digit| (cell, digit));
        let candidates: Vec<_> = cells.clone().flat_map(of_cell).collect();
        let index = |candidate| candidates.binary_search(&candidate).expect("it is one of them");

        let mut all = Vec::new();
        for cell in cells {
            let name = format!("digit for {}", board.position(cell));
            all.push(Need { name, options: of_cell(cell).map(index).collect() });
        }
        for (unit, cells) in board.units() {
            for digit in board.digits() {
                let places = board.places(&cells, digit).into_iter();
                let options = places.map(|cell| index((cell, digit))).collect();
                all.push(Need { name: format!("place for {digit} in {unit}"), options });
            }
        }
        let mut of_candidate = vec![Vec::new(); candidates.len()];
        for (number, need) in all.iter().enumerate() {
            need.options.iter().for_each(|&option| of_candidate[option].push(number));
        }
        Self { candidates, all, of_candidate }
    }

    /// The trail of an assumption, if it leaves some need no option.
    fn follow(&self, assumed: usize) -> Option<Trail> {
        let mut on = vec![(assumed, None)];
        let mut off_by = vec![None; self.candidates.len()];
        let mut next = 0;
        while let Some(&(candidate, _)) = on.get(next) {
            let needs = self.of_candidate[candidate].iter();
            for &rival in needs.flat_map(|&need| &self.all[need].options) {
                if rival == candidate || off_by[rival].is_some() {
                    continue;
                }
                off_by[rival] = Some(next);
                for &need in &self.of_candidate[rival] {
                    let mut left =
                        self.all[need].options.iter().filter(|&&it| off_by[it].is_none());
                    match (left.next(), left.next()) {
                        (None, _) => return Some(Trail { on, off_by, emptied: need }),
                        (Some(&last), None) if on.iter().all(|&(known, _)| known != last) => {
                            on.push((last, Some(need)));
                        }
                        _ => {}
                    }
                }
            }
            next += 1;
        }
        None
    }

    /// The step of a trail, with only the singles that its contradiction rests on.
    fn step(&self, board: &Board<'_>, trail: &Trail) -> Step {
        let causes = |need: usize, but: Option<usize>| -> BTreeSet<usize> {
            let others = self.all[need].options.iter().filter(|&&option| Some(option) != but);
            others.filter_map(|&option| trail.off_by[option]).collect()
        };
        let parents = |node: usize| {
            let (candidate, need) = trail.on[node];
            need.map(|need| causes(need, Some(candidate))).unwrap_or_default()
        };
        let mut used = causes(trail.emptied, None);
        for node in (0..trail.on.len()).rev() {
            if used.contains(&node) {
                used.extend(parents(node));
            }
        }
        let used = Vec::from_iter(used);
        let candidate = |node: usize| self.candidates[trail.on[node].0];
        let inference = |&node: &usize| Inference {
            candidate: board.candidate(candidate(node).0, candidate(node).1),
            on: true,
            from: parents(node).iter().map(|&it| used.partition_point(|&at| at < it)).collect(),
            by: None,
        };
        let chain: Vec<_> = used.iter().map(inference).collect();
        let assumed = chain[0].candidate;
        let reason = format!(
            "assuming that {} is {} leaves no {}",
            assumed.position, assumed.digit, self.all[trail.emptied].name
        );
        Step {
            chains: vec![chain],
            cells: used.iter().map(|&node| candidate(node).0).collect(),
            ..step(Technique::DynamicChains, &reason, Vec::new(), vec![assumed])
        }
    }
}
