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

use super::trail::Inferences;
use crate::Technique;
use crate::geometry::{Candidate, Constraint};
use crate::marks::Marks;

/// The open constraints of a grid that has no single, as lists of lanes.
pub(super) struct Screening {
    /// The candidate of each lane.
    candidates: Vec<Candidate>,
    of_cells: BySize,
    of_houses: BySize,
}

/// Constraints of each size, end to end, so that the loops over their options are predictable.
type BySize = [Vec<u16>; 10];

/// A candidate that fails if it is on.
#[derive(Clone, Copy)]
pub(super) struct Failure {
    pub(super) candidate: Candidate,
    /// The half round in which it does, from 1. Its shortest static chain has twice as many nodes.
    pub(super) time: u32,
}

impl Screening {
    pub(super) fn of(marks: &Marks) -> Self {
        let mut candidates = Vec::with_capacity(256);
        let mut lane_of = [0; 729];
        for candidate in marks.undecided() {
            lane_of[candidate.index()] = candidates.len() as u16;
            candidates.push(candidate);
        }
        Self {
            candidates,
            of_cells: by_size(marks, Constraint::all().take(81), &lane_of),
            of_houses: by_size(marks, Constraint::all().skip(81), &lane_of),
        }
    }

    /// The candidates that fail, the earliest first. The search ends `slack` half rounds after the
    /// first has. If dynamic chains have none, then those that are off in every case of a constraint.
    pub(super) fn failures(
        &self,
        technique: Technique,
        slack: u32,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<Failure>, Halt> {
        meter.spend(self.candidates.len() as u64)?;
        Ok(match self.candidates.len() {
            ..=128 => Screen::<2>::new(self, technique).run(slack),
            129..=192 => Screen::<3>::new(self, technique).run(slack),
            193..=256 => Screen::<4>::new(self, technique).run(slack),
            _ => Screen::<12>::new(self, technique).run(slack),
        })
    }

    /// The candidates that have a strong link of a kind that a technique knows, some more than once.
    pub(super) fn linked(&self, rules: Inferences) -> impl Iterator<Item = Candidate> {
        self.links(rules)
            .flat_map(<[_]>::as_flattened)
            .map(|&lane| self.candidates[usize::from(lane)])
    }

    /// Visits the options of each constraint that a technique knows.
    #[inline(always)]
    fn for_each(&self, rules: Inferences, mut visit: impl FnMut(&[u16])) {
        for by_size in &[&self.of_cells, &self.of_houses][usize::from(!rules.in_cells)..] {
            // The common sizes get loops of their own, which unroll.
            by_size[2].as_chunks::<2>().0.iter().for_each(|options| visit(options));
            by_size[3].as_chunks::<3>().0.iter().for_each(|options| visit(options));
            by_size[4].as_chunks::<4>().0.iter().for_each(|options| visit(options));
            for size in 5..=9 {
                by_size[size].chunks_exact(size).for_each(&mut visit);
            }
        }
    }

    /// The constraints of two options by which a static chain can turn a candidate on.
    fn links(&self, rules: Inferences) -> impl Iterator<Item = &[[u16; 2]]> {
        let kinds = [(rules.in_cells, &self.of_cells), (rules.in_houses, &self.of_houses)];
        kinds.into_iter().filter(|kind| kind.0).map(|(_, by_size)| by_size[2].as_chunks().0)
    }
}

fn by_size(
    marks: &Marks,
    constraints: impl Iterator<Item = Constraint>,
    lane_of: &[u16; 729],
) -> BySize {
    let mut by_size: BySize = from_fn(|size| Vec::with_capacity(if size < 2 { 0 } else { 256 }));
    for constraint in constraints {
        let mask = marks.mask(constraint);
        if mask.has_several() {
            let list = &mut by_size[mask.len()];
            mask.iter().for_each(|bit| list.push(lane_of[constraint.option(bit).index()]));
        }
    }
    by_size
}

/// A bit for each lane.
type Lanes<const WORDS: usize> = [u64; WORDS];

struct Screen<'a, const WORDS: usize> {
    constraints: &'a Screening,
    technique: Technique,
    rules: Inferences,
    on: Vec<Lanes<WORDS>>,
    off: Vec<Lanes<WORDS>>,
    failed: Lanes<WORDS>,
}

impl<'a, const WORDS: usize> Screen<'a, WORDS> {
    const NONE: Lanes<WORDS> = [0; WORDS];

    fn new(constraints: &'a Screening, technique: Technique) -> Self {
        let off = vec![Self::NONE; constraints.candidates.len()];
        let mut on = off.clone();
        on.iter_mut().enumerate().for_each(|(lane, on)| on[lane / 64] = 1 << (lane % 64));
        Self {
            constraints,
            technique,
            rules: Inferences::of(technique),
            on,
            off,
            failed: Self::NONE,
        }
    }

    fn run(mut self, slack: u32) -> Vec<Failure> {
        let mut failures: Vec<Failure> = Vec::new();
        let mut time = 0;
        let mut has_news = true;
        while has_news && failures.first().is_none_or(|first| time - first.time < slack) {
            let known = self.failed;
            time += 1;
            match (time % 2, self.rules.is_dynamic) {
                (1, _) => self.exclude(),
                (_, true) => has_news = self.take_last_options(),
                (_, false) => has_news = self.follow_links(),
            }
            self.add_failures(known, time, &mut failures);
        }
        if self.technique == Technique::MultipleChains {
            // This finds the constraints with no option left; what it turns on is not used.
            let known = self.failed;
            self.take_last_options();
            self.add_failures(known, time, &mut failures);
        }
        if self.technique == Technique::DynamicChains && failures.is_empty() {
            let candidates = self.off_in_every_case().map(|lane| self.constraints.candidates[lane]);
            failures.extend(candidates.map(|candidate| Failure { candidate, time }));
        }
        failures
    }

    fn add_failures(&self, known: Lanes<WORDS>, time: u32, failures: &mut Vec<Failure>) {
        for (word, known) in known.into_iter().enumerate() {
            let mut new = self.failed[word] & !known;
            while new != 0 {
                let lane = 64 * word + new.trailing_zeros() as usize;
                failures.push(Failure { candidate: self.constraints.candidates[lane], time });
                new &= new - 1;
            }
        }
    }

    /// Whatever is on turns off the other options of its constraints.
    fn exclude(&mut self) {
        let on = &self.on[..];
        let off = &mut self.off[..];
        let mut failed = self.failed;
        self.constraints.for_each(
            self.rules,
            #[inline(always)]
            |options| {
                let mut any = Self::NONE;
                for &option in options {
                    let on = on[usize::from(option)];
                    failed = from_fn(|w| failed[w] | any[w] & on[w]);
                    any = from_fn(|w| any[w] | on[w]);
                }
                for option in options.iter().map(|&option| usize::from(option)) {
                    off[option] = from_fn(|w| off[option][w] | any[w] & !on[option][w]);
                }
            },
        );
        self.failed = failed;
    }

    /// Turns on the last option of each constraint of two, and tells whether any is new.
    fn follow_links(&mut self) -> bool {
        let mut failed = self.failed;
        let mut news = Self::NONE;
        let on = &mut self.on[..];
        let off = &self.off[..];
        for links in self.constraints.links(self.rules) {
            for link in links {
                let [a, b] = link.map(usize::from);
                failed = from_fn(|w| failed[w] | off[a][w] & off[b][w]);
                for (from, to) in [(off[a], b), (off[b], a)] {
                    news = from_fn(|w| news[w] | from[w] & !on[to][w]);
                    on[to] = from_fn(|w| on[to][w] | from[w]);
                }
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
        self.constraints.for_each(
            self.rules,
            #[inline(always)]
            |options| {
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
            },
        );
        self.end_round(failed, news)
    }

    /// Tells whether a lane that has not failed has anything new.
    fn end_round(&mut self, failed: Lanes<WORDS>, news: Lanes<WORDS>) -> bool {
        self.failed = failed;
        (0..WORDS).any(|w| news[w] & !failed[w] != 0)
    }

    fn off_in_every_case(&self) -> impl Iterator<Item = usize> {
        let mut cases = Vec::new();
        self.constraints.for_each(
            self.rules,
            #[inline(always)]
            |options| {
                let mut lanes = Self::NONE;
                options.iter().for_each(|&lane| lanes[usize::from(lane) / 64] |= 1 << (lane % 64));
                cases.push(lanes);
            },
        );
        let covers = |off: &Lanes<WORDS>, lanes: &Lanes<WORDS>| {
            (0..WORDS).fold(0, |missed, w| missed | lanes[w] & !off[w]) == 0
        };
        let is_removable =
            move |&at: &usize| cases.iter().any(|lanes| covers(&self.off[at], lanes));
        (0..self.off.len()).filter(is_removable)
    }
}
