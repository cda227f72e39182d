//! Auditing the records of a job.

use indexmap::IndexMap;
use sudex_board::{Monitor, Outcome, Shape};
use sudex_corpus::{Layout, Rows};
use sudex_engine::job::{self, Block, Contents, Job, Page, Reads, Sink, Source};
use sudex_engine::solve::{Question, Solve};

use super::answers::{AnswerFile, Pairing};
use super::error::AuditError;
use super::examiner::{Examination, Examiner};
use super::score::Score;
use super::state::Audit;
use super::summary::{self, AuditSummary, Reference, Scores};
use super::table::{Annotations, Audited};
use crate::difficulty::Grader;
use crate::grouping::GroupBy;
use crate::labels::Labels;
use crate::rate::Rate;

/// The operation behind `audit`. A job's sink gets every record with what was found of it.
#[non_exhaustive]
pub struct DatasetAudit<'a> {
    /// The solver and its checks. The question is always whether a puzzle has one solution.
    pub solve: Solve,
    /// The findings of each kind to list; 10,000 to begin with. All are counted.
    pub max_findings: u64,
    /// Whether the sink gets only the records without findings, as they are.
    pub clean_only: bool,
    /// What makes two records equivalent.
    pub group_by: GroupBy,
    /// Data that the records should not overlap.
    pub against: Option<Source<'a>>,
    /// Answers to score.
    pub answers: Option<AnswerFile>,
    /// Labels to break the score down by.
    pub by: Option<Labels<'a>>,
    /// Whether the puzzles with one solution are rated, and within what limits.
    pub rate: Option<Rate>,
}

impl Default for DatasetAudit<'_> {
    fn default() -> Self {
        Self {
            solve: Solve::unique(),
            max_findings: 10_000,
            clean_only: false,
            group_by: GroupBy::Puzzle,
            against: None,
            answers: None,
            by: None,
            rate: None,
        }
    }
}

impl DatasetAudit<'_> {
    /// Audits every record of a job.
    pub fn run(self, job: Job<'_>) -> Result<AuditSummary, AuditError> {
        self.for_each(job, |_| ())
    }

    /// Runs, and also shows each record's results to `each`, in input order.
    pub fn for_each(
        mut self,
        mut job: Job<'_>,
        mut each: impl FnMut(&Audited<'_>) + Send,
    ) -> Result<AuditSummary, AuditError> {
        job.require_whole()?;
        self.solve.question = Question::Unique;
        self.solve.plan().map_err(job::Error::from)?;
        let annotations =
            Annotations { marks: self.answers.is_some(), ratings: self.rate.is_some() };
        let table = match job.sink().and_then(Sink::format) {
            _ if self.clean_only => Contents::records(),
            Some(format) if !format.is_structured() => return Err(AuditError::NoRoom(format)),
            _ => annotations.table(),
        };
        let mut audit = Audit::new(self.max_findings);
        let against =
            self.against.as_ref().map(|source| self.read_reference(job.beside(source), &mut audit));
        let against = against.transpose()?;

        let examiner =
            Examiner::new(self.group_by, self.answers.as_ref(), self.by.take(), self.rate);
        let mut scorer =
            Scorer { unopened: self.answers.take(), pairing: None, by: IndexMap::new() };
        let make_worker = || {
            let (examiner, mut grader, mut rater) = (&examiner, Grader::new(), examiner.rater());
            move |block: &Block<'_>,
                  outcomes: &[Outcome],
                  _: &mut Page<'_>,
                  monitor: &dyn Monitor| {
                examiner.examine(block, outcomes, &mut grader, rater.as_mut(), monitor)
            }
        };
        let collect = |examination: Result<Examination, AuditError>,
                       mut rows: Option<&mut Rows>| {
            let Examination { batch, examined, ids, labels } = examination?;
            scorer.open(batch.layout())?;
            let mut ids = ids.into_iter();
            let mut labels = labels.into_iter();
            for (record, examined) in batch.records().zip(&examined) {
                let examined = examined.as_ref();
                let standing = audit.enter(&record, examined);
                let mut audited = Audited { record, examined, standing, mark: None };
                scorer.score(&mut audit, &mut audited, ids.next(), labels.next())?;
                match rows.as_deref_mut() {
                    Some(rows) if !self.clean_only => annotations.write(rows, &audited),
                    Some(rows) if standing.is_clean => rows.record(&record, &[]),
                    _ => {}
                }
                each(&audited);
            }
            Ok::<_, AuditError>(())
        };
        let solving =
            self.solve.run_with(job.reading(Reads::Fields), &table, make_worker, collect)?;

        let report = audit.into_report();
        let answers = scorer.finish(report.score)?;
        Ok(AuditSummary { report, solving, group_by: self.group_by, against, answers })
    }

    fn read_reference(&self, job: Job<'_>, audit: &mut Audit) -> Result<Reference, AuditError> {
        let totals = self.group_by.classify(job, None, |batch, keys| {
            batch
                .records()
                .zip(keys)
                .for_each(|(record, key)| audit.add_reference(&record, key.class));
            Ok::<_, AuditError>(())
        })?;
        Ok(Reference { records: totals.records, invalid: totals.invalid })
    }
}

/// Scores the answers, if there are any. They are opened once the puzzles' layout is known.
struct Scorer {
    unopened: Option<AnswerFile>,
    pairing: Option<Pairing>,
    by: IndexMap<String, Score>,
}

impl Scorer {
    fn open(&mut self, puzzles: &Layout) -> Result<(), AuditError> {
        if let Some(file) = self.unopened.take() {
            self.pairing = Some(file.open(puzzles)?);
        }
        Ok(())
    }

    fn score(
        &mut self,
        audit: &mut Audit,
        audited: &mut Audited<'_>,
        id: Option<String>,
        label: Option<String>,
    ) -> Result<(), AuditError> {
        let Some(pairing) = &mut self.pairing else { return Ok(()) };
        let answer = pairing.answer(&audited.record, &id.unwrap_or_default())?;
        audited.mark = audit.score(&audited.record, audited.examined, answer.as_ref());
        if let Some(label) = label {
            self.by.entry(label).or_default().add(audited.mark);
        }
        Ok(())
    }

    fn finish(mut self, total: Score) -> Result<Option<Scores>, AuditError> {
        self.open(&Layout::for_shape(&Shape::CLASSIC))?;
        let Some(pairing) = self.pairing else { return Ok(None) };
        let column = pairing.column();
        let by = summary::in_order(self.by);
        Ok(Some(Scores { total, surplus: pairing.surplus()?, column, by }))
    }
}
