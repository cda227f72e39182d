//! The parallel part of an audit: what each worker does with a block.

use sudex_board::{Meter, Monitor, Outcome};
use sudex_corpus::{Batch, Column};
use sudex_engine::job::{self, Block};
use sudex_engine::solve::Answer;
use sudex_logic::Rater;

use super::answers::AnswerFile;
use super::error::AuditError;
use super::examine::Examined;
use crate::difficulty::Grader;
use crate::grouping::GroupBy;
use crate::labels::Labels;
use crate::rate::{Rate, proper_puzzle};

/// What is to be found out of each record.
pub(super) struct Examiner<'a> {
    group_by: GroupBy,
    /// The name of the column of attempts, in case the answers are in the dataset's own file.
    scored: Option<String>,
    ids: Option<Labels<'a>>,
    labels: Option<Labels<'a>>,
    rate: Option<Rate>,
}

/// What a worker learnt of a block. The records come along, because what is written of each
/// depends on all those before it.
pub(super) struct Examination {
    pub(super) batch: Batch,
    pub(super) examined: Vec<Option<Examined>>,
    /// One for each record if they are asked for, and otherwise none.
    pub(super) ids: Vec<String>,
    pub(super) labels: Vec<String>,
}

impl<'a> Examiner<'a> {
    pub(super) fn new(
        group_by: GroupBy,
        answers: Option<&AnswerFile>,
        labels: Option<Labels<'a>>,
        rate: Option<Rate>,
    ) -> Self {
        let ids = answers.and_then(|file| file.join.clone()).map(Labels::Column);
        let scored = match answers.and_then(|file| file.column.as_ref()) {
            Some(Column::Name(name)) => Some(name.clone()),
            _ => None,
        };
        Self { group_by, scored, ids, labels, rate }
    }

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
        let of_block = |labels: &Option<Labels<'_>>| {
            labels.as_ref().map_or(Ok(Vec::new()), |labels| labels.of_block(block))
        };
        let ids = of_block(&self.ids)?;
        let labels = of_block(&self.labels)?;
        let mut examined =
            Examined::of_block(block, outcomes, grader, self.group_by, self.scored.as_deref());
        if let Some((rate, rater)) = self.rate.zip(rater) {
            for (answer, examined) in Answer::all(block.records(), outcomes).zip(&mut examined) {
                monitor.poll(0).continue_value().ok_or(job::Error::Cancelled)?;
                if let (Ok(puzzle), Some(examined)) = (proper_puzzle(&answer)?, examined) {
                    let mut meter = Meter::new(rate.budget).with_monitor(Some(monitor));
                    examined.ratings = Some(rater.rate(puzzle, &mut meter).map_err(Into::into));
                }
            }
        }
        Ok(Examination { batch: block.batch().clone(), examined, ids, labels })
    }
}
