//! Which candidates chains can remove, found for all of them at once.
//!
//! What follows from an assumption does not depend on the order of search; only the shape of the
//! chains does. So every assumption gets a *lane*, one bit in each of two words for each candidate:
//!
//! ```text
//!                 lane of r1c1=4   lane of r1c1=7   ...
//! on[r1c5=4]            0                1
//! off[r1c5=4]           1                0
//! ```
//!
//! A round takes every lane two nodes further. Only the few that fail then need a trail.

use std::array::from_fn;

use sudex_board::{Halt, Meter};

use super::Wanted;
use super::trail::Inferences;
use crate::Technique;
use crate::geometry::{Candidate, Constraint};
use crate::marks::Marks;

/// The candidates that fail if they are on. If dynamic chains have none, then those that are off in
/// every case of some constraint. The grid must have no single.
pub(super) fn removable(
    marks: &Marks,
    technique: Technique,
    wanted: Wanted,
    meter: &mut Meter<'_>,
) -> Result<Vec<Candidate>, Halt> {
    let candidates: Vec<_> = marks.undecided().collect();
    meter.spend(candidates.len() as u64)?;
    let constraints = Constraints::new(marks, &candidates, Inferences::of(technique));
    let lanes = match candidates.len() {
        ..=128 => Screen::<2>::new(&constraints).run(technique, wanted),
        129..=256 => Screen::<4>::new(&constraints).run(technique, wanted),
        _ => Screen::<12>::new(&constraints).run(technique, wanted),
    };
    Ok(lanes.into_iter().map(|lane| candidates[lane]).collect())
}

/// The open constraints, as lists of lanes.
struct Constraints {
    lanes: usize,
    /// Those of each size, end to end, so that the loops over their options are predictable.
    by_size: [Vec<u16>; 10],
    /// Those of two options by which a static chain can turn a candidate on.
    links: Vec<[u16; 2]>,
}

impl Constraints {
    fn new(marks: &Marks, candidates: &[Candidate], rules: Inferences) -> Self {
        let mut lane_of = [0; 729];
        (0..).zip(candidates).for_each(|(lane, candidate)| lane_of[candidate.index()] = lane);
        let mut by_size = from_fn(|size| Vec::with_capacity(if size < 2 { 0 } else { 256 }));
        let mut links = Vec::with_capacity(Constraint::COUNT);
        for constraint in Constraint::all().skip(if rules.in_cells { 0 } else { 81 }) {
            let size = marks.mask(constraint).len();
            if size >= 2 {
                let list: &mut Vec<_> = &mut by_size[size];
                marks.options(constraint).for_each(|option| list.push(lane_of[option.index()]));
                if size == 2 && (rules.in_houses || constraint.is_cell()) {
                    links.extend(list.last_chunk::<2>());
                }
            }
        }
        Self { lanes: candidates.len(), by_size, links }
    }

    #[inline]
    fn for_each(&self, mut visit: impl FnMut(&[u16])) {
        (2..=9).for_each(|size| self.by_size[size].chunks_exact(size).for_each(&mut visit));
    }
}

/// A bit for each lane.
type Lanes<const WORDS: usize> = [u64; WORDS];

struct Screen<'a, const WORDS: usize> {
    constraints: &'a Constraints,
    on: Vec<Lanes<WORDS>>,
    off: Vec<Lanes<WORDS>>,
    failed: Lanes<WORDS>,
}

impl<'a, const WORDS: usize> Screen<'a, WORDS> {
    const NONE: Lanes<WORDS> = [0; WORDS];

    fn new(constraints: &'a Constraints) -> Self {
        let off = vec![Self::NONE; constraints.lanes];
        let mut on = off.clone();
        on.iter_mut().enumerate().for_each(|(lane, on)| on[lane / 64] = 1 << (lane % 64));
        Self { constraints, on, off, failed: Self::NONE }
    }

    fn run(mut self, technique: Technique, wanted: Wanted) -> Vec<usize> {
        let is_dynamic = Inferences::of(technique).is_dynamic;
        let is_done = |screen: &Self| wanted == Wanted::Simplest && screen.failed != Self::NONE;
        loop {
            self.exclude();
            if is_done(&self) {
                break;
            }
            let has_news = if is_dynamic { self.take_last_options() } else { self.follow_links() };
            if !has_news || is_done(&self) {
                break;
            }
        }
        if technique == Technique::MultipleChains {
            // This finds the constraints with no option left; what it turns on is not used.
            self.take_last_options();
        }
        if technique == Technique::DynamicChains && self.failed == Self::NONE {
            return self.off_in_every_case();
        }
        (0..self.constraints.lanes).filter(|&lane| has(&self.failed, lane)).collect()
    }

    /// Whatever is on turns off the other options of its constraints.
    fn exclude(&mut self) {
        let on = &self.on[..];
        let off = &mut self.off[..];
        let mut failed = self.failed;
        self.constraints.for_each(|options| {
            let mut any = Self::NONE;
            for &option in options {
                let on = on[usize::from(option)];
                failed = from_fn(|w| failed[w] | any[w] & on[w]);
                any = from_fn(|w| any[w] | on[w]);
            }
            for option in options.iter().map(|&option| usize::from(option)) {
                off[option] = from_fn(|w| off[option][w] | any[w] & !on[option][w]);
            }
        });
        self.failed = failed;
    }

    /// Turns on the last option of each constraint of two, and tells whether any is new.
    fn follow_links(&mut self) -> bool {
        let mut failed = self.failed;
        let mut news = Self::NONE;
        for link in &self.constraints.links {
            let [a, b] = link.map(usize::from);
            failed = from_fn(|w| failed[w] | self.off[a][w] & self.off[b][w]);
            for (from, to) in [(a, b), (b, a)] {
                news = from_fn(|w| news[w] | self.off[from][w] & !self.on[to][w]);
                self.on[to] = from_fn(|w| self.on[to][w] | self.off[from][w]);
            }
        }
        self.end_round(failed, news)
    }

    /// The same for constraints of any size.
    fn take_last_options(&mut self) -> bool {
        let on = &mut self.on[..];
        let off = &self.off[..];
        let mut failed = self.failed;
        let mut news = Self::NONE;
        self.constraints.for_each(|options| {
            let mut any = Self::NONE;
            let mut several = Self::NONE;
            for &option in options {
                let off = off[usize::from(option)];
                several = from_fn(|w| several[w] | any[w] & !off[w]);
                any = from_fn(|w| any[w] | !off[w]);
            }
            failed = from_fn(|w| failed[w] | !any[w]);
            for option in options.iter().map(|&option| usize::from(option)) {
                let last: Lanes<WORDS> = from_fn(|w| !(several[w] | off[option][w]));
                news = from_fn(|w| news[w] | last[w] & !on[option][w]);
                on[option] = from_fn(|w| on[option][w] | last[w]);
            }
        });
        self.end_round(failed, news)
    }

    /// Tells whether a lane that has not failed has anything new.
    fn end_round(&mut self, failed: Lanes<WORDS>, news: Lanes<WORDS>) -> bool {
        self.failed = failed;
        (0..WORDS).any(|w| news[w] & !failed[w] != 0)
    }

    fn off_in_every_case(&self) -> Vec<usize> {
        let mut cases = Vec::new();
        self.constraints.for_each(|options| {
            let mut lanes = Self::NONE;
            options.iter().for_each(|&lane| lanes[usize::from(lane) / 64] |= 1 << (lane % 64));
            cases.push(lanes);
        });
        let covers = |off: &Lanes<WORDS>, lanes: &Lanes<WORDS>| {
            (0..WORDS).fold(0, |missed, w| missed | lanes[w] & !off[w]) == 0
        };
        let is_removable = |&at: &usize| cases.iter().any(|lanes| covers(&self.off[at], lanes));
        (0..self.constraints.lanes).filter(is_removable).collect()
    }
}

fn has(lanes: &[u64], lane: usize) -> bool {
    lanes[lane / 64] >> (lane % 64) & 1 != 0
}
