//! Running the solvers over a job.

use std::time::Instant;

use sudex_board::{Ending, Halt, Monitor, Outcome, Puzzle};
use sudex_corpus::{Damage, Record, Rows};

use super::answer::Answer;
use super::list;
use super::options::{Checking, Question, Solve};
use super::summary::{Subtotal, Summary};
use crate::check::{Checked, CrossCheck, VERIFIER};
use crate::job::{Block, Contents, Error, Event, Job, Page, Reads, Totals, is_proper};
use sudex_roster::UnknownSolver;
use sudex_roster::{Checker, Checkers};

impl Solve {
    /// Answers every record of a job, and writes the answers to its sink.
    pub fn run(&self, job: Job<'_>) -> Result<Summary, Error> {
        let worker =
            |block: &Block<'_>, outcomes: &[Outcome], page: &mut Page<'_>, _: &dyn Monitor| {
                self.write(block, outcomes, page);
            };
        self.with_bare_path(job.reading(Reads::Puzzles), |job| {
            self.run_with(job, &self.table(), || worker, |(), _| Ok(()))
        })
    }

    /// Runs, and also returns each record's outcome, or why it has no puzzle.
    pub fn collect(&self, job: Job<'_>) -> Result<(Vec<Result<Outcome, Damage>>, Summary), Error> {
        let own = |answer: &Answer<'_>| match (answer.record.puzzle(), answer.outcome) {
            (Err(damage), _) => Err(damage.clone()),
            (Ok(_), outcome) => Ok(outcome.expect("every puzzle has an outcome").clone()),
        };
        let mut outcomes = Vec::new();
        let summary =
            self.map(job.reading(Reads::Puzzles), own, |outcome| outcomes.push(outcome))?;
        Ok((outcomes, summary))
    }

    /// Runs, and also has `map` turn each answer into a value on the thread that found it.
    /// `collect` gets those values in input order.
    pub fn map<T: Send>(
        &self,
        job: Job<'_>,
        map: impl Fn(&Answer<'_>) -> T + Sync,
        mut collect: impl FnMut(T) + Send,
    ) -> Result<Summary, Error> {
        let worker =
            |block: &Block<'_>, outcomes: &[Outcome], page: &mut Page<'_>, _: &dyn Monitor| {
                self.write(block, outcomes, page);
                Answer::all(block.records(), outcomes).map(|answer| map(&answer)).collect()
            };
        let collect_all = |values: Vec<T>, _: Option<&mut Rows>| {
            values.into_iter().for_each(&mut collect);
            Ok(())
        };
        let table = if job.sink().is_some() { self.table() } else { Contents::results([]) };
        self.run_with(job, &table, || worker, collect_all)
    }

    fn table(&self) -> Contents {
        Contents::results(match self.question {
            Question::First | Question::Unique => Answer::columns(Answer::SOLUTION),
            Question::Count(_) => Answer::columns(Answer::COUNT),
            Question::List(_) => list::columns(),
        })
    }

    /// Writes a block's answers. Listed solutions have been written as they were found.
    fn write(&self, block: &Block<'_>, outcomes: &[Outcome], page: &mut Page<'_>) {
        let answers = Answer::all(block.records(), outcomes);
        match (page.rows(), self.question) {
            (None, _) | (_, Question::List(_)) => {}
            (Some(rows), Question::Count(_)) => answers.for_each(|it| it.write_count(rows)),
            (Some(rows), _) => answers.for_each(|it| it.write_solution(rows)),
        }
    }

    /// [`Job::run`] for an operation that builds on the answers: with each block, its worker also
    /// gets a checked outcome for each puzzle.
    pub fn run_with<T, E, Worker>(
        &self,
        mut job: Job<'_>,
        table: &Contents,
        make_worker: impl Fn() -> Worker + Sync,
        mut collect: impl FnMut(T, Option<&mut Rows>) -> Result<(), E> + Send,
    ) -> Result<Summary, E>
    where
        T: Send,
        E: From<Error> + Send,
        Worker: FnMut(&Block<'_>, &[Outcome], &mut Page<'_>, &dyn Monitor) -> T,
    {
        let plan = &self.plan().map_err(Error::from)?;
        let threads = job.threads().get();
        job.solves_classics = matches!(self.question, Question::Unique | Question::Count(2..));
        let make_solving_worker = || {
            let mut solver = plan.solver();
            let mut worker = make_worker();
            let mut listed = Vec::new();
            move |block: &Block<'_>, page: &mut Page<'_>, monitor: &dyn Monitor| {
                let task = self.task().with_monitor(monitor);
                let mut subtotal = Subtotal::new(plan);
                let mut corrected;
                let corrected_block;
                let mut block = block;
                let outcomes = if let Question::List(_) = self.question {
                    listed.clear();
                    list::write(&mut solver, block, page, &task, |record, checked, page| {
                        listed.extend_from_slice(&checked.outcomes);
                        account(plan, [record].into_iter(), checked, page, &mut subtotal)
                    })?;
                    &listed
                } else {
                    let batch = block.batch();
                    let mut checked =
                        solver.solve_batch(batch.puzzles(), block.puzzle_ranks(), &task);
                    let is_suspect = |puzzle: &Puzzle, index: usize| {
                        checked.outcomes[index].count > 1 && puzzle.shape().is_classic()
                    };
                    let corrections = batch.proven_variants(is_suspect, is_proper);
                    if !corrections.is_empty() {
                        corrected = batch.clone();
                        corrected.correct(corrections);
                        corrected_block = block.with_batch(&corrected);
                        block = &corrected_block;
                        checked =
                            solver.solve_batch(corrected.puzzles(), block.puzzle_ranks(), &task);
                    }
                    account(plan, block.records(), checked, page, &mut subtotal)?;
                    &checked.outcomes
                };
                Ok::<_, Error>((subtotal, worker(block, outcomes, page, monitor)))
            }
        };
        let mut all = Subtotal::new(plan);
        let totals = job.run(table, make_solving_worker, |block, rows| {
            let (subtotal, result) = block?;
            all.add(&subtotal);
            collect(result, rows)
        })?;
        Ok(self.summary(plan, threads, totals, all))
    }

    /// Answers some puzzles on this thread. Setting up a job takes longer than an easy one does.
    ///
    /// ```
    /// use sudex_engine::solve::Solve;
    ///
    /// let (checked, summary) = Solve::unique().answer(&["..31 ...4 4... .2..".parse()?])?;
    /// assert_eq!((checked.outcomes[0].count, summary.counts.unique), (1, 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn answer(&self, puzzles: &[Puzzle]) -> Result<(Checked, Summary), UnknownSolver> {
        let start = Instant::now();
        let plan = self.plan()?;
        let mut solver = plan.solver();
        let mut all = Subtotal::new(&plan);
        let checked = solver.solve_batch(puzzles, 0.., &self.task());
        all.add_batch(checked);
        let totals = Totals::made(puzzles.len() as u64, start.elapsed().as_secs_f64());
        Ok((checked.clone(), self.summary(&plan, 1, totals, all)))
    }

    pub(super) fn summary(
        &self,
        plan: &CrossCheck,
        threads: usize,
        totals: Totals,
        all: Subtotal,
    ) -> Summary {
        let names = plan.checkers().iter().map(|checker| checker.name());
        let is_named = matches!(self.cross_check, Checking::Named(_));
        Summary {
            solver: self.solver.clone(),
            vector_level: self.level.name(),
            threads,
            totals,
            counts: all.counts,
            verification: self.verify.then(|| Checker::new(VERIFIER, all.verified)),
            cross_check: (self.cross_check != Checking::Off)
                .then(|| Checkers::new(names.zip(all.tallies), is_named)),
        }
    }
}

/// Counts the answers to some records, and reports their disputes. A puzzle that the answering
/// solver does not support ends the run.
fn account<'a>(
    plan: &CrossCheck,
    records: impl Iterator<Item = (u64, Record<'a>)>,
    checked: &Checked,
    page: &mut Page<'_>,
    subtotal: &mut Subtotal,
) -> Result<(), Error> {
    let unknown_before = subtotal.counts.unknown;
    subtotal.add_batch(checked);
    if subtotal.counts.unknown == unknown_before {
        return Ok(());
    }
    let valid: Vec<_> = records
        .filter_map(|(index, record)| Some((index, record, record.puzzle().ok()?)))
        .collect();
    for dispute in &checked.disputes {
        let (index, record, _) = valid[dispute.position];
        page.report(Event::Dispute {
            index,
            record: record.into_owned(),
            dispute: dispute.clone(),
        });
    }
    let is_unsupported = |outcome: &Outcome| outcome.ending == Ending::Halted(Halt::Unsupported);
    let Some(position) = checked.outcomes.iter().position(is_unsupported) else { return Ok(()) };
    let (_, record, puzzle) = valid[position];
    Err(Error::Unsupported {
        file: record.layout().name().into(),
        line: record.line(),
        solver: plan.answerer().name().into(),
        shape: puzzle.shape().clone(),
        pencilmarks: puzzle.pencilmarks().is_some(),
    })
}
