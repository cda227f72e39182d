//! Auditing the records of a job.

use sudex_board::{Monitor, Outcome};
use sudex_corpus::Rows;
use sudex_engine::job::{self, Block, Contents, Job, Page, Reads, Sink, Source};
use sudex_engine::solve::{Question, Solve};

use super::error::AuditError;
use super::examiner::{Examination, Examiner};
use super::reference::Index;
use super::state::Audit;
use super::summary::AuditSummary;
use super::table::{Annotations, Audited};
use crate::difficulty::Grader;
use crate::grouping::GroupBy;
use crate::labels::Labels;
use crate::rate::Rate;
use crate::score::{Answers, Scorer};

/// The operation behind `audit`. A job's sink gets every record with what was found of it.
#[non_exhaustive]
pub struct DatasetAudit<'a> {
    /// The solver and its checks. The question is always whether a puzzle has one solution.
    pub solve: Solve,
    /// The findings of each kind to list; 10,000 to begin with. All are counted.
    pub max_findings: u64,
    /// Whether the sink gets only the clean records, as they are.
    pub clean_only: bool,
    /// What makes two records equivalent.
    pub group_by: GroupBy,
    /// Data that the records should not overlap.
    pub against: Option<Source<'a>>,
    /// Answers to score.
    pub answers: Option<Answers<'a>>,
    /// Labels to break the score down by.
    pub by: Option<Labels<'a>>,
    /// Whether the puzzles with one solution are rated, and within what limits.
    pub rate: Option<Rate>,
    /// Whether a clue that its puzzle does not need is a defect.
    pub minimal: bool,
}

impl Default for DatasetAudit<'_> {
    fn default() -> Self {
        Self {
            solve: Solve::unique(),
            max_findings: 10_000,
            clean_only: false,
            group_by: GroupBy::Auto,
            against: None,
            answers: None,
            by: None,
            rate: None,
            minimal: false,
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
        let annotations = Annotations {
            marks: self.answers.is_some(),
            ratings: self.rate.is_some(),
            minimal: self.minimal,
        };
        let table = match job.sink().and_then(Sink::format) {
            _ if self.clean_only => Contents::records(),
            Some(format) if !format.is_structured() => return Err(AuditError::NoRoom(format)),
            _ => annotations.table(),
        };
        let reference = self.read_reference(&mut job)?;
        let against = self.against.as_ref().map(|_| reference.totals);
        let mut audit = Audit::new(self.max_findings, reference);

        let examiner = Examiner {
            group_by: self.group_by,
            has_reference: against.is_some(),
            scored: self.answers.as_ref().and_then(Answers::column_name),
            labels: self.by.take(),
            rate: self.rate,
            minimal: self.minimal.then_some(self.solve.budget),
        };
        let mut scorer = self.answers.take().map(Scorer::new);
        let make_worker = || {
            let examiner = &examiner;
            let mut grader = Grader::new();
            let mut rater = examiner.rater();
            move |block: &Block<'_>,
                  outcomes: &[Outcome],
                  _: &mut Page<'_>,
                  monitor: &dyn Monitor| {
                examiner.examine(block, outcomes, &mut grader, rater.as_mut(), monitor)
            }
        };
        let collect = |examination: Result<Examination, AuditError>,
                       mut rows: Option<&mut Rows>| {
            let Examination { batch, examined, labels } = examination?;
            let mut labels = labels.into_iter();
            for (record, examined) in batch.records().zip(&examined) {
                let examined = examined.as_ref();
                let standing = audit.enter(&record, examined);
                let mut audited = Audited { record, examined, standing, mark: None };
                if let Some(scorer) = &mut scorer {
                    let outcome = examined.map(|examined| &examined.outcome);
                    let marked = scorer.mark(batch.layout(), &record, outcome, labels.next())?;
                    audit.enter_answer(&marked);
                    audited.mark = marked.mark;
                }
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

        Ok(AuditSummary {
            chance: audit.reference.chance(),
            report: audit.report,
            solving,
            group_by: self.group_by,
            minimal: self.minimal,
            against,
            answers: scorer.map(Scorer::finish).transpose()?,
        })
    }

    fn read_reference(&self, job: &mut Job<'_>) -> Result<Index, AuditError> {
        let mut index = Index::default();
        let Some(source) = &self.against else { return Ok(index) };
        self.group_by.classify(job.beside(source), None, |batch, keyed| {
            batch.records().zip(keyed).for_each(|(record, it)| index.add(&record, it.keys));
            Ok::<_, AuditError>(())
        })?;
        match index.totals.invalid {
            invalid @ 1.. if job.sink().is_some() => Err(AuditError::UnreadableReference(invalid)),
            _ => Ok(index),
        }
    }
}
