//! Adding up the answers of a run.

use std::ops::AddAssign;

use serde::{Serialize, Serializer};
use sudex_board::{Ending, Halt, Outcome, Verdict};

use crate::check::{Checked, CrossCheck, Opinions};
use crate::job::{SUMMARY_VERSION, Totals};
use sudex_roster::{Checker, Checkers};

/// How a run of [`Solve`](super::Solve) went. It serialises as `--summary` writes it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The name of the solver that was asked.
    pub solver: String,
    /// The name of the vector level.
    pub vector_level: &'static str,
    /// The threads allowed.
    pub threads: usize,
    /// What was read.
    pub totals: Totals,
    /// The verdicts on the records that are not invalid.
    pub counts: Counts,
    /// What verification confirmed, if it was asked for.
    pub verification: Option<Checker>,
    /// What the solvers of the cross-check confirmed, if one was asked for.
    pub cross_check: Option<Checkers>,
}

/// The puzzles with each verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// Exactly one solution.
    pub unique: u64,
    /// A solution, and no second was sought.
    pub solved: u64,
    /// At least two.
    pub multiple: u64,
    /// No solution.
    pub none: u64,
    /// No verdict.
    pub unknown: u64,
    /// Those of the unknown whose answer was withdrawn.
    pub disputed: u64,
    /// The search steps taken on all of them.
    pub guesses: u64,
}

impl Summary {
    /// The answers that stand although verification was asked for and could not confirm them.
    pub fn unverified(&self) -> u64 {
        let confirmed = self.verification.as_ref().map(|verification| verification.confirmed);
        confirmed.map_or(0, |confirmed| self.counts.answered().saturating_sub(confirmed))
    }

    /// Whether a cross-check was asked for, and confirmed none of the answers that there are.
    pub fn cross_check_is_void(&self) -> bool {
        let confirmed_any = self.cross_check.as_ref().map(Checkers::confirmed_any);
        self.counts.answered() > 0 && confirmed_any == Some(false)
    }

    /// Whether every record was answered, and checked as was asked.
    pub fn is_complete(&self) -> bool {
        self.totals.invalid + self.counts.unknown + self.unverified() == 0
            && !self.cross_check_is_void()
    }

    /// Verification, and then each solver of the cross-check.
    pub fn checkers(&self) -> impl Iterator<Item = &Checker> {
        self.verification.iter().chain(self.cross_check.iter().flat_map(Checkers::iter))
    }
}

impl Serialize for Summary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Document<'a> {
            version: u32,
            solver: &'a str,
            vector_level: &'a str,
            threads: usize,
            #[serde(flatten)]
            totals: Totals,
            puzzles_per_second: f64,
            #[serde(flatten)]
            counts: Counts,
            #[serde(skip_serializing_if = "Option::is_none")]
            checkers: Option<Checkers>,
        }

        let is_checked = self.verification.is_some() || self.cross_check.is_some();
        let document = Document {
            version: SUMMARY_VERSION,
            solver: &self.solver,
            vector_level: self.vector_level,
            threads: self.threads,
            totals: self.totals,
            puzzles_per_second: self.totals.records_per_second(),
            counts: self.counts,
            checkers: is_checked.then(|| self.checkers().cloned().collect()),
        };
        document.serialize(serializer)
    }
}

impl Counts {
    /// The puzzles that have a verdict.
    pub fn answered(&self) -> u64 {
        self.unique + self.solved + self.multiple + self.none
    }

    #[inline]
    pub(super) fn count(&mut self, outcome: &Outcome) {
        self.guesses = self.guesses.saturating_add(outcome.guesses);
        self.disputed += u64::from(outcome.ending == Ending::Halted(Halt::Disputed));
        match outcome.verdict() {
            Verdict::Unique => self.unique += 1,
            Verdict::Solved => self.solved += 1,
            Verdict::Multiple => self.multiple += 1,
            Verdict::None => self.none += 1,
            Verdict::Unknown => self.unknown += 1,
        }
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, more: Self) {
        self.unique += more.unique;
        self.solved += more.solved;
        self.multiple += more.multiple;
        self.none += more.none;
        self.unknown += more.unknown;
        self.disputed += more.disputed;
        self.guesses = self.guesses.saturating_add(more.guesses);
    }
}

/// The counts of some records, from one block to the whole run.
pub(super) struct Subtotal {
    pub(super) counts: Counts,
    pub(super) verified: Opinions,
    /// One for each of the plan's checkers.
    pub(super) tallies: Vec<Opinions>,
}

impl Subtotal {
    pub(super) fn new(plan: &CrossCheck) -> Self {
        let tallies = vec![Opinions::default(); plan.checkers().len()];
        Self { counts: Counts::default(), verified: Opinions::default(), tallies }
    }

    pub(super) fn add_batch(&mut self, checked: &Checked) {
        checked.outcomes.iter().for_each(|outcome| self.counts.count(outcome));
        self.add_tallies(checked.verified, &checked.tallies);
    }

    pub(super) fn add(&mut self, more: &Self) {
        self.counts += more.counts;
        self.add_tallies(more.verified, &more.tallies);
    }

    fn add_tallies(&mut self, verified: Opinions, tallies: &[Opinions]) {
        self.verified += verified;
        self.tallies.iter_mut().zip(tallies).for_each(|(total, &more)| *total += more);
    }
}
