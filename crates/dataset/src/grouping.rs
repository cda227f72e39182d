//! When two records count as the same.

use sudex_board::{Grid, Monitor, Outcome, Puzzle, Verdict};
use sudex_corpus::{Batch, ReadError, Record, Rows, StoredSolution};
use sudex_engine::job::{self, Block, Contents, Job, Page, Reads, Totals};
use sudex_engine::solve::{Answer, Solve};

use crate::canon::Fingerprint;
use crate::labels::Labels;

/// Smaller grids have so few classes of solutions that unrelated puzzles share them: 4x4 has two.
const SMALLEST_WITH_MANY_CLASSES: usize = 9;

/// What two records must have in common for one to give the other away.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    serde::Serialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum GroupBy {
    /// Equivalent puzzles, or the same solution: up to symmetry from 9x9 up, and as written on
    /// smaller grids. Within one dataset, an audit compares only the puzzles.
    #[default]
    Auto,
    /// Equivalent puzzles.
    Puzzle,
    /// Equivalent solutions, at any size. A puzzle without exactly one is compared as a puzzle.
    Solution,
    /// The same solution as written. A puzzle that has none is compared as a puzzle.
    Grid,
}

impl GroupBy {
    /// The name of each.
    pub const NAMES: &[&str] = <Self as strum::VariantNames>::VARIANTS;

    /// What makes a record equivalent to an earlier one of its own dataset.
    pub(crate) fn class(self, record: &Record<'_>, outcome: &Outcome) -> Option<Fingerprint> {
        let puzzle = record.puzzle().ok()?;
        let solution = (self != Self::Auto).then(|| self.solution(record, puzzle, outcome));
        Some(solution.flatten().map_or_else(|| Fingerprint::of_class(puzzle), |it| it.class))
    }

    /// What a record must not share with one of another part. Only [`Self::Puzzle`] needs no outcome.
    pub(crate) fn keys(self, record: &Record<'_>, outcome: Option<&Outcome>) -> Option<Keys> {
        let puzzle = record.puzzle().ok()?;
        let solution = outcome.and_then(|outcome| self.solution(record, puzzle, outcome));
        let is_by_puzzle = self != Self::Grid || solution.is_none();
        Some(Keys { puzzle: is_by_puzzle.then(|| Fingerprint::of_class(puzzle)), solution })
    }

    fn solution(self, record: &Record<'_>, puzzle: &Puzzle, outcome: &Outcome) -> Option<Solution> {
        let grid = match (self, outcome.verdict()) {
            (Self::Puzzle, _) => return None,
            (_, Verdict::Unique) => outcome.solution.clone()?,
            (Self::Solution, _) => return None,
            // Of several solutions, the stored one is what a model is trained on.
            _ => stored_solution(record, puzzle)?,
        };
        let shape = puzzle.shape();
        let as_written = Fingerprint::of_grid(&grid);
        let is_as_written =
            self == Self::Grid || (self == Self::Auto && shape.size() < SMALLEST_WITH_MANY_CLASSES);
        Some(Solution {
            class: if is_as_written { as_written } else { Fingerprint::of_solution(shape, &grid) },
            as_written: as_written.short(),
            is_classic: !is_as_written && shape.without_constraints().is_classic(),
        })
    }

    /// Gives `collect` each batch of a job in order, with the keys of each of its records.
    pub(crate) fn classify<E: From<job::Error> + Send>(
        self,
        job: Job<'_>,
        labels: Option<&Labels<'_>>,
        mut collect: impl FnMut(&Batch, Vec<Keyed>) -> Result<(), E> + Send,
    ) -> Result<Totals, E> {
        let worker = |block: &Block<'_>,
                      outcomes: &[Outcome],
                      _: &mut Page<'_>,
                      _: &dyn Monitor| {
            let labels = labels.map(|labels| labels.of_block(block)).transpose()?;
            let mut labels = labels.into_iter().flatten();
            let key = |answer: Answer<'_>| Keyed {
                keys: self.keys(&answer.record, answer.outcome),
                label: labels.next().unwrap_or_default(),
            };
            Ok((block.batch().clone(), Answer::all(block.records(), outcomes).map(key).collect()))
        };
        let collect = |keyed: Result<(Batch, Vec<Keyed>), ReadError>, _: Option<&mut Rows>| {
            let (batch, keys) = keyed.map_err(job::Error::from)?;
            collect(&batch, keys)
        };
        let unsolved = |block: &Block<'_>, page: &mut Page<'_>, monitor: &dyn Monitor| {
            worker(block, &[], page, monitor)
        };
        let job = job.reading(Reads::Fields);
        match self {
            Self::Puzzle => job.run(&Contents::records(), || unsolved, collect),
            _ => {
                Ok(Solve::unique().run_with(job, &Contents::records(), || worker, collect)?.totals)
            }
        }
    }
}

fn stored_solution(record: &Record<'_>, puzzle: &Puzzle) -> Option<Grid> {
    match record.solution() {
        StoredSolution::Grid(grid) if puzzle.check(&grid).is_ok() => Some(grid),
        _ => None,
    }
}

/// A record gives another away if they share either of these.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Keys {
    /// The class of its puzzle.
    pub(crate) puzzle: Option<Fingerprint>,
    pub(crate) solution: Option<Solution>,
}

/// A solution, as far as it is compared.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Solution {
    pub(crate) class: Fingerprint,
    /// A hash of its cells.
    pub(crate) as_written: u64,
    /// Whether the class is one of those of classic 9x9 grids, whose number is known.
    pub(crate) is_classic: bool,
}

/// What sorts a record among the others.
pub(crate) struct Keyed {
    /// `None` if the record is invalid.
    pub(crate) keys: Option<Keys>,
    pub(crate) label: String,
}
