//! Depth-first search that starts afresh whenever a run has had its share of work.
//!
//! One early wrong guess can cost a plain search hours. Runs are cut short instead, by Luby's
//! sequence, which is within a logarithmic factor of the best cut-off for any problem. What carries
//! over is a weight for each item: the search branches where it has lately failed.

use sudex_cover::SeededRng;
use sudex_cover::{Halt, Meter};

use crate::beliefs::Beliefs;
use crate::endgame::{End, Endgame};
use crate::relaxation::Column;
use crate::state::{Conflict, State};
use crate::{Outcome, Searcher, TURN};

/// After its first dead end, the shortest run does this much work, and at least this many times
/// the work that it took to get there.
const SHORTEST_RUN: u64 = 100_000;
const DESCENTS_PER_RUN: u64 = 3;
/// The most options of an endgame, and the work after which it is given up.
const ENDGAME_OPTIONS: usize = 2500;
const ENDGAME_WORK: u64 = 400_000;
/// How much the latest run counts in the shares of runs that left an item over.
const LEARNING_RATE: f32 = 0.15;

/// Which of an item's options is tried first. Each is far the best on some kind of problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Preference {
    /// The one whose other items have the fewest options left: the piece that fits most snugly.
    Scarce,
    /// As `Scarce`, but above all one with items that earlier runs were left with: an awkward piece.
    LeftOver,
    /// The one that most solutions hold, by [`Beliefs`].
    Likely,
    /// Any, which nothing can mislead. Dead ends weigh the most here.
    Random,
}

#[derive(Debug)]
pub(crate) struct Restarts<'a> {
    root: State<'a>,
    state: State<'a>,
    preference: Preference,
    rng: SeededRng,
    /// For each item: 1, and more for each recent dead end at it.
    weights: Vec<f32>,
    /// For each item, the share of recent runs that left it open at their deepest point.
    left_over: Vec<f32>,
    /// The open items at the deepest point of this run.
    deepest: Vec<u32>,
    beliefs: Beliefs,
    runs: u64,
    endgame: Endgame,
    /// The work done when this run started, and when it is to end; unknown until its first dead end.
    started_at: u64,
    ends_at: Option<u64>,
}

impl<'a> Restarts<'a> {
    pub(crate) fn new(root: &State<'a>, preference: Preference, rng: SeededRng) -> Self {
        let items = root.matrix.bounds.len();
        Self {
            root: root.clone(),
            state: root.clone(),
            preference,
            rng,
            weights: vec![1.0; items],
            left_over: vec![0.0; items],
            deepest: Vec::new(),
            beliefs: Beliefs::default(),
            runs: 0,
            endgame: Endgame::default(),
            started_at: 0,
            ends_at: Some(0),
        }
    }

    fn restart(&mut self) {
        let work = self.state.work + self.weights.len() as u64;
        self.state = self.root.clone();
        self.state.work = work;
        self.runs += 1;
        (self.started_at, self.ends_at) = (work, None);
        let kept = if self.preference == Preference::Random { 0.9 } else { 0.5 };
        self.weights.iter_mut().for_each(|weight| *weight = 1.0 + (*weight - 1.0) * kept);
        match self.preference {
            Preference::Likely => self.beliefs.restart(&mut self.state),
            Preference::LeftOver => {
                self.left_over.iter_mut().for_each(|share| *share *= 1.0 - LEARNING_RATE);
                self.deepest
                    .iter()
                    .for_each(|&item| self.left_over[item as usize] += LEARNING_RATE);
                self.deepest = self.state.open_items().to_vec();
            }
            Preference::Scarce | Preference::Random => {}
        }
    }

    fn found(&self, rest: &[u32]) -> Outcome {
        Outcome::Found(self.state.matrix.ids_of(&[self.state.taken(), rest].concat()))
    }

    fn learn(&mut self, Conflict(item): Conflict) {
        self.weights[item as usize] += match self.preference {
            Preference::LeftOver => 0.0,
            Preference::Scarce | Preference::Likely => 0.1,
            Preference::Random => 1.0,
        };
        let now = self.state.work;
        let descent = self.state.work - self.started_at;
        let shortest = SHORTEST_RUN.max(DESCENTS_PER_RUN * descent);
        self.ends_at.get_or_insert_with(|| now + shortest * luby(self.runs));
    }

    /// A search that needs no weights can leave its last few options to a faster one. Keeps
    /// `deepest` up to date.
    fn try_endgame(&mut self, meter: &mut Meter<'_>) -> Result<End, Halt> {
        let state = &mut self.state;
        if self.preference != Preference::LeftOver {
            return Ok(End::Unsettled);
        }
        let end = if Endgame::suits(state) && state.live_options().nth(ENDGAME_OPTIONS).is_none() {
            let columns: Vec<_> = state.live_options().map(Column::free).collect();
            self.endgame.load(state, columns, 0, u64::MAX);
            let end = self.endgame.search(state, ENDGAME_WORK, meter)?;
            if self.endgame.deepest().len() < self.deepest.len() {
                self.deepest = self.endgame.deepest().collect();
            }
            end
        } else {
            End::Unsettled
        };
        if self.ends_at.is_some() && state.open_items().len() < self.deepest.len() {
            state.open_items().clone_into(&mut self.deepest);
        }
        Ok(end)
    }

    /// The open item with the fewest ways for its weight, and of several the first.
    fn choose_item(&mut self) -> Option<u32> {
        let open = self.state.open_items();
        let key = |&item: &u32| {
            let ways = (self.state.spare(item) + 1) as f32 / self.weights[item as usize];
            // Positive floats are ordered as their bits are.
            u64::from(ways.to_bits()) << 32 | u64::from(item)
        };
        let best = open.iter().map(key).min().map(|key| key as u32);
        self.state.work += open.len() as u64 / 2;
        best
    }

    fn choose_option(&mut self, item: u32) -> u32 {
        if self.preference == Preference::Likely && self.ends_at.is_none() {
            self.beliefs.refresh(&mut self.state);
        }
        let state = &self.state;
        let mut best = (-1.0, 0);
        let mut work = 0;
        for option in state.live_options_of(item) {
            let items = &state.matrix.primaries[option];
            let scarcity = || {
                let chance =
                    |&it: &u32| state.need(it) as f32 / (state.spare(it) + state.need(it)) as f32;
                items.iter().filter(|&&it| it != item).map(chance).sum::<f32>() + 1e-9
            };
            let merit = match self.preference {
                Preference::Scarce => scarcity(),
                Preference::LeftOver => {
                    let shares: f32 = items.iter().map(|&it| self.left_over[it as usize]).sum();
                    let factor = (1.0 + shares) * (1.0 + shares);
                    scarcity() * factor * factor * factor
                }
                Preference::Likely => self.beliefs.odds(option),
                Preference::Random => 1.0,
            };
            // Chance decides between options of about equal merit.
            let merit = merit * (1.0 + 0.3 * self.rng.below(1 << 16) as f32 / 65536.0);
            if merit > best.0 {
                best = (merit, option);
            }
            work += items.len() as u64;
        }
        self.state.work += work;
        best.1
    }
}

impl Searcher for Restarts<'_> {
    fn advance(&mut self, meter: &mut Meter<'_>) -> Result<Outcome, Halt> {
        let end = self.state.work + TURN;
        while self.state.work < end {
            if self.ends_at.is_some_and(|at| self.state.work >= at) {
                self.restart();
            }
            let Some(item) = self.choose_item() else { return Ok(self.found(&[])) };
            let mut result = match self.try_endgame(meter)? {
                End::Found(rest) => return Ok(self.found(&rest)),
                End::Exhausted => Err(Conflict(item)),
                End::Unsettled => {
                    meter.step()?;
                    let option = self.choose_option(item);
                    self.state.guess(option)
                }
            };
            while let Err(conflict) = result {
                self.learn(conflict);
                let Some(option) = self.state.retract() else { return Ok(Outcome::NoSolution) };
                result = self.state.exclude([option]);
            }
        }
        Ok(Outcome::Paused)
    }

    fn runs(&self) -> u64 {
        self.runs
    }
}

/// The sequence 1, 1, 2, 1, 1, 2, 4, 1, ..., counted from 1.
pub(crate) fn luby(mut place: u64) -> u64 {
    while !(place + 1).is_power_of_two() {
        place -= (1 << place.ilog2()) - 1;
    }
    place.div_ceil(2)
}

#[cfg(test)]
mod tests {
    #[test]
    fn lubys_sequence() {
        let start: Vec<_> = (1..=15).map(super::luby).collect();
        assert_eq!(start, [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
    }
}
