//! The parallel part of an audit: what each worker does with a block.

use sudex_board::{Budget, Meter, Monitor, Outcome, Task};
use sudex_corpus::Batch;
use sudex_engine::job::{self, Block};
use sudex_engine::solve::Answer;
use sudex_logic::Rater;

use super::error::AuditError;
use super::examine::Examined;
use crate::difficulty::Grader;
use crate::grouping::GroupBy;
use crate::labels::Labels;
use crate::rate::{Rate, proper_puzzle, require_classic};
use crate::reduce::are_minimal;

/// What is to be found out of each record.
pub(super) struct Examiner<'a> {
    pub(super) group_by: GroupBy,
    /// Whether the records are compared with those of a reference.
    pub(super) has_reference: bool,
    /// The name of the column of attempts, in case the answers are in the dataset's own file.
    pub(super) scored: Option<String>,
    pub(super) labels: Option<Labels<'a>>,
    pub(super) rate: Option<Rate>,
    /// The steps that testing a clue may take, if puzzles are to be minimal.
    pub(super) minimal: Option<Budget>,
}

/// What a worker learnt of a block. The records come along, because what is written of each
/// depends on all those before it.
pub(super) struct Examination {
    pub(super) batch: Batch,
    pub(super) examined: Vec<Option<Examined>>,
    /// One for each record if they are asked for, and otherwise none.
    pub(super) labels: Vec<String>,
}

impl Examiner<'_> {
    /// A rater for one thread, if puzzles are rated.
    pub(super) fn rater(&self) -> Option<Rater> {
        self.rate.map(|rate| Rater::new().with_max_rating(rate.max_rating))
    }

    pub(super) fn examine(
        &self,
        block: &Block<'_>,
        outcomes: &[Outcome],
        grader: &mut Grader,
        rater: Option<&mut Rater>,
        monitor: &dyn Monitor,
    ) -> Result<Examination, AuditError> {
        let labels = self.labels.as_ref().map_or(Ok(Vec::new()), |it| it.of_block(block))?;
        let mut examined =
            Examined::of_block(block, outcomes, grader, self.group_by, self.scored.as_deref());
        if self.has_reference {
            for (record, examined) in block.batch().records().zip(&mut examined) {
                if let Some(examined) = examined {
                    examined.keys = self.group_by.keys(&record, Some(&examined.outcome));
                }
            }
        }
        if let Some(budget) = self.minimal {
            let task = Task::unique().with_budget(budget).with_monitor(monitor);
            test_minimality(block, outcomes, &mut examined, &task);
        }
        if let Some((rate, rater)) = self.rate.zip(rater) {
            for (answer, examined) in Answer::all(block.records(), outcomes).zip(&mut examined) {
                monitor.poll(0).continue_value().ok_or(job::Error::Cancelled)?;
                require_classic(&answer)?;
                if let (Ok(puzzle), Some(examined)) = (proper_puzzle(&answer), examined) {
                    let mut meter = Meter::new(rate.budget).with_monitor(Some(monitor));
                    examined.ratings = Some(rater.rate(puzzle, &mut meter).map_err(Into::into));
                }
            }
        }
        Ok(Examination { batch: block.batch().clone(), examined, labels })
    }
}

fn test_minimality(
    block: &Block<'_>,
    outcomes: &[Outcome],
    examined: &mut [Option<Examined>],
    task: &Task<'_>,
) {
    let answers: Vec<_> = Answer::all(block.records(), outcomes).collect();
    let (proper, examined): (Vec<_>, Vec<_>) = answers
        .iter()
        .zip(examined)
        .filter_map(|(answer, examined)| {
            Some(((answer.record.puzzle().ok()?, answer.solution()?), examined.as_mut()?))
        })
        .unzip();
    for (examined, result) in examined.into_iter().zip(are_minimal(&proper, task)) {
        examined.is_minimal = Some(result);
    }
}
