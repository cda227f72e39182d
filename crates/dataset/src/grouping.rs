//! When two records count as the same.

use sudex_board::{Monitor, Outcome, Puzzle, Verdict};
use sudex_corpus::{Batch, ReadError, Rows};
use sudex_engine::job::{self, Block, Contents, Job, Page, Reads, Totals};
use sudex_engine::solve::{Answer, Solve};

use crate::canon::Fingerprint;
use crate::labels::Labels;

/// What two records must have equivalent for one to give the other away.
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
    /// Their puzzles.
    #[default]
    Puzzle,
    /// Their solution grids, which also catches a puzzle with a clue added or taken away. A puzzle
    /// without exactly one solution is compared as a puzzle.
    Solution,
}

impl GroupBy {
    /// The name of each.
    pub const NAMES: &[&str] = <Self as strum::VariantNames>::VARIANTS;

    /// What a puzzle shares with those of its group. Only [`Self::Solution`] needs its outcome.
    pub(crate) fn class(self, puzzle: &Puzzle, outcome: Option<&Outcome>) -> Fingerprint {
        let solved = outcome.filter(|it| self == Self::Solution && it.verdict() == Verdict::Unique);
        let solution = solved.and_then(|outcome| outcome.solution.clone());
        let full = solution.and_then(|grid| Puzzle::new(puzzle.shape().clone(), grid).ok());
        Fingerprint::of_class(full.as_ref().unwrap_or(puzzle))
    }

    /// Gives `collect` each batch of a job in order, with a key for each of its records.
    pub(crate) fn classify<E: From<job::Error> + Send>(
        self,
        job: Job<'_>,
        labels: Option<&Labels<'_>>,
        mut collect: impl FnMut(&Batch, Vec<Key>) -> Result<(), E> + Send,
    ) -> Result<Totals, E> {
        let worker = |block: &Block<'_>,
                      outcomes: &[Outcome],
                      _: &mut Page<'_>,
                      _: &dyn Monitor| {
            let labels = labels.map(|labels| labels.of_block(block)).transpose()?;
            let mut labels = labels.into_iter().flatten();
            let key = |answer: Answer<'_>| Key {
                class: answer.record.puzzle().ok().map(|it| self.class(it, answer.outcome)),
                label: labels.next().unwrap_or_default(),
            };
            Ok((block.batch().clone(), Answer::all(block.records(), outcomes).map(key).collect()))
        };
        let collect = |keyed: Result<(Batch, Vec<Key>), ReadError>, _: Option<&mut Rows>| {
            let (batch, keys) = keyed.map_err(job::Error::from)?;
            collect(&batch, keys)
        };
        let unsolved = |block: &Block<'_>, page: &mut Page<'_>, monitor: &dyn Monitor| {
            worker(block, &[], page, monitor)
        };
        let job = job.reading(if labels.is_some() { Reads::Fields } else { Reads::Puzzles });
        match self {
            Self::Puzzle => job.run(&Contents::records(), || unsolved, collect),
            Self::Solution => {
                Ok(Solve::unique().run_with(job, &Contents::records(), || worker, collect)?.totals)
            }
        }
    }
}

/// What sorts a record among the others.
pub(crate) struct Key {
    /// Its class, unless it is invalid.
    pub(crate) class: Option<Fingerprint>,
    pub(crate) label: String,
}
