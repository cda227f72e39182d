//! A shuffled corpus, from which every contender gets the same scrambled puzzles.

use std::collections::HashMap;

use sudex_board::SeededRng;

use super::problem::Problem;
use crate::run::saved::Kind;

/// Each sample of the warm-up is this many times the one before.
const GROWTH: usize = 4;

/// A problem, and the line of the file that it comes from.
#[derive(Clone, Debug)]
pub(crate) struct Case<P> {
    pub line: u64,
    pub problem: P,
}

/// One scramble of one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CaseId {
    pub index: usize,
    /// Each pass over the records scrambles them afresh.
    pub pass: usize,
}

/// The first `records` of a workload, in as many passes as make `puzzles`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sample {
    pub records: usize,
    pub puzzles: usize,
}

impl Sample {
    pub(crate) const FIRST: Self = Self { records: 1, puzzles: 1 };

    /// The fewest whole passes over `records` that make at least `puzzles`.
    pub(crate) fn filled(records: usize, puzzles: usize) -> Self {
        Self { records, puzzles: puzzles.max(1).next_multiple_of(records) }
    }

    /// The records of the next smaller sample of the warm-up.
    pub(crate) fn fewer_records(self) -> Option<usize> {
        (self.records > 1).then(|| GROWTH.pow((self.records - 1).ilog(GROWTH)))
    }

    pub(crate) fn case_at(self, position: usize) -> CaseId {
        CaseId { index: position % self.records, pass: position / self.records }
    }
}

/// Cases that are checked but not ranked on. The groups run separately, so that a program that
/// crashes on one is still checked on the other.
#[derive(Default)]
pub(crate) struct Probes {
    pub solvable: Vec<CaseId>,
    pub unsolvable: Vec<CaseId>,
}

pub(crate) struct Workload<P> {
    /// The shuffled records, then the probes.
    cases: Vec<Case<P>>,
    records: usize,
    seed: u64,
    /// Which of its shuffles an instance is in.
    round: u64,
    /// For each number of records, the problems of the longest sample so far.
    cache: HashMap<usize, Vec<P>>,
}

impl<P: Problem> Workload<P> {
    /// `cases` is not empty.
    pub(crate) fn shuffled(mut cases: Vec<Case<P>>, seed: u64) -> Self {
        SeededRng::new(seed, u64::MAX).shuffle(&mut cases);
        Self { records: cases.len(), cases, seed, round: 0, cache: HashMap::new() }
    }

    /// Many puzzles even out their luck, but the time for an instance depends on its one order. So
    /// each round has another.
    pub(crate) fn start_round(&mut self, round: usize) {
        if P::KIND == Kind::Cover && self.round != round as u64 {
            self.round = round as u64;
            self.cache.clear();
        }
    }

    pub(crate) fn records(&self) -> &[Case<P>] {
        &self.cases[..self.records]
    }

    pub(crate) fn add_probes(
        &mut self,
        solvable: Vec<Case<P>>,
        unsolvable: Vec<Case<P>>,
    ) -> Probes {
        let [solvable, unsolvable] = [solvable, unsolvable].map(|group| {
            let first = self.cases.len();
            self.cases.extend(group);
            (first..self.cases.len()).map(|index| CaseId { index, pass: 0 }).collect()
        });
        Probes { solvable, unsolvable }
    }

    pub(crate) fn is_probe(&self, case: CaseId) -> bool {
        case.index >= self.records
    }

    pub(crate) fn line(&self, case: CaseId) -> u64 {
        self.cases[case.index].line
    }

    pub(crate) fn problem(&self, case: CaseId) -> P {
        let stream = self.round << 50 | (case.pass as u64) << 32 | case.index as u64;
        self.cases[case.index].problem.scrambled(&mut SeededRng::new(self.seed, stream))
    }

    pub(crate) fn problems(&mut self, mut sample: Sample) -> &[P] {
        // Every single pass is a prefix of the pass over all records, so they share an entry.
        if sample.puzzles == sample.records {
            sample.records = self.records;
        }
        let mut cached = self.cache.remove(&sample.records).unwrap_or_default();
        cached.extend((cached.len()..sample.puzzles).map(|at| self.problem(sample.case_at(at))));
        &self.cache.entry(sample.records).or_insert(cached)[..sample.puzzles]
    }

    /// The next sample of the warm-up: more records while there are any, then more passes.
    pub(crate) fn next_larger(&self, sample: Sample) -> Option<Sample> {
        let records = self.records.min(sample.records * GROWTH);
        let most_passes = (self.cases[0].problem.capacity() / records).max(1);
        let passes = if records > sample.records { 1 } else { sample.puzzles / records * GROWTH };
        Some(Sample { records, puzzles: records * passes.min(most_passes) })
            .filter(|next| next.puzzles > sample.puzzles)
    }
}
