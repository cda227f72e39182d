//! The data that a dataset should not overlap, and how much overlap chance explains.

use serde::Serialize;
use sudex_corpus::Record;

use super::places::{Place, Places};
use crate::canon::FirstSeen;
use crate::grouping::Keys;

/// The essentially different classic 9x9 grids, as counted by Russell and Jarvis.
const CLASSES_OF_GRIDS: f64 = 5_472_730_538.0;
/// Two unrelated datasets fail an audit at most this often.
const FALSE_ALARMS: f64 = 0.001;

/// The data that a dataset should not overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reference {
    /// Its records.
    pub records: u64,
    /// Those that could not be read, and so might hide an overlap.
    pub invalid: u64,
}

/// The classic 9x9 solutions that a dataset shares with its reference only up to symmetry. Large
/// sets share a few even if they have nothing to do with each other.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Chance {
    /// The classes of solutions that both have.
    pub shared_solutions: u64,
    /// How many they would share on average if they were unrelated.
    pub expected: f64,
    /// Whether these are all the overlap that there is, and no more than chance explains.
    pub explains_overlap: bool,
}

/// A reference record that gives one of the dataset's away.
#[derive(Clone, Copy)]
pub(super) struct Match {
    /// Its number, from 1.
    pub(super) record: u64,
    /// Whether only the solutions match.
    pub(super) is_by_solution: bool,
}

/// The keys of the reference records, and what the dataset's have matched so far.
#[derive(Debug, Default)]
pub(super) struct Index {
    pub(super) totals: Reference,
    places: Places,
    puzzles: FirstSeen<u64>,
    /// For each class of solutions, its first record and a hash of that one's cells.
    solutions: FirstSeen<(u64, u64)>,
    classic_solutions: u64,
    /// The dataset's own classes of classic solutions.
    asked: FirstSeen<()>,
    classic_solutions_asked: u64,
    shared_in_disguise: u64,
    has_certain_overlap: bool,
}

impl Index {
    /// Adds the next reference record. An invalid one has no keys.
    pub(super) fn add(&mut self, record: &Record<'_>, keys: Option<Keys>) {
        let number = self.places.push(record);
        self.totals.records = number;
        let Some(keys) = keys else { return self.totals.invalid += 1 };
        if let Some(class) = keys.puzzle {
            self.puzzles.insert_if_new(class, number);
        }
        if let Some(solution) = keys.solution {
            let first = self.solutions.insert_if_new(solution.class, (number, solution.as_written));
            self.classic_solutions += u64::from(first.is_none() && solution.is_classic);
        }
    }

    /// The first reference record with an equivalent puzzle, or else with such a solution.
    pub(super) fn find(&mut self, keys: Keys) -> Option<Match> {
        if let Some(&record) = keys.puzzle.and_then(|class| self.puzzles.get(class)) {
            self.has_certain_overlap = true;
            return Some(Match { record, is_by_solution: false });
        }
        let solution = keys.solution?;
        let is_new = solution.is_classic && self.asked.insert_if_new(solution.class, ()).is_none();
        self.classic_solutions_asked += u64::from(is_new);
        let &(record, as_written) = self.solutions.get(solution.class)?;
        self.shared_in_disguise += u64::from(is_new);
        self.has_certain_overlap |= !solution.is_classic || as_written == solution.as_written;
        Some(Match { record, is_by_solution: true })
    }

    pub(super) fn place(&self, record: u64) -> Place {
        self.places.get(record)
    }

    /// `None` unless both sides have classic solutions.
    pub(super) fn chance(&self) -> Option<Chance> {
        let pairs = self.classic_solutions as f64 * self.classic_solutions_asked as f64;
        let expected = pairs / CLASSES_OF_GRIDS;
        let shared_solutions = self.shared_in_disguise;
        let explains_overlap =
            !self.has_certain_overlap && is_plausible(shared_solutions, expected);
        (pairs > 0.0).then_some(Chance { shared_solutions, expected, explains_overlap })
    }
}

/// Whether a Poisson variable with this mean reaches `count` more often than [`FALSE_ALARMS`].
fn is_plausible(count: u64, mean: f64) -> bool {
    // The terms are kept as logarithms, since the first underflows for a mean past 745.
    let mut log_term = -mean;
    let mut below = 0.0;
    for value in 0..count {
        below += log_term.exp();
        log_term += (mean / (value + 1) as f64).ln();
    }
    1.0 - below > FALSE_ALARMS
}

#[cfg(test)]
mod tests {
    use super::is_plausible;

    #[test]
    fn the_limit_follows_the_poisson_tail() {
        let most = |mean| (0..).take_while(|&count| is_plausible(count, mean)).last();
        assert_eq!([1e-6, 0.01, 4.0, 2000.0].map(most), [0, 1, 11, 2140].map(Some));
    }
}
