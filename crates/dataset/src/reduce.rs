//! Minimal puzzles made of other puzzles' own clues.
//!
//! A puzzle is *minimal* if it has one solution, and would have more without any one of its givens.
//! Constraints, and pencilmarks that leave a cell several digits, are not clues: they stay.
//!
//! ```
//! use sudex_board::Puzzle;
//! use sudex_dataset::reduce::{Reduce, is_minimal};
//! use sudex_engine::job::{Job, Source};
//!
//! let full: [Puzzle; 1] = ["1234 3412 2143 4321".parse()?];
//! let mut reduced = Vec::new();
//! Reduce::default().run(Job::new(Source::puzzles(&full)), |it| reduced.extend(it))?;
//! assert!(!is_minimal(&full[0]) && is_minimal(&reduced[0].0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::rc::Rc;

use serde::Serialize;
use sudex_board::{Budget, Grid, Halt, Monitor, Outcome, Puzzle, SeededRng, Solver, Task, Verdict};
use sudex_corpus::{AddedColumn, ColumnKind, Value};
use sudex_engine::check::{CheckedSolver, CrossCheck};
use sudex_engine::job::{Block, Contents, Error, Job, Page, Reads, Summary};
use sudex_engine::solve::{Answer, Solve};
use sudex_engine::{Auto, Engine};

use crate::deduction::UnitSets;
use crate::thinning::{Draft, thin};

/// The puzzles that are thinned side by side: enough to keep the vector solver's lanes full.
const BATCH: usize = 256;

/// The operation that removes the clues of each proper puzzle, in a random order, until none can go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reduce {
    /// The seed of the order. A record's result depends only on this and on its index.
    pub seed: u64,
    /// The steps that each proof may take. A record that needs more is unknown.
    pub budget: Budget,
}

/// What a run of [`Reduce`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reduced {
    /// The seed.
    pub seed: u64,
    /// The puzzles with one solution, each of which was made minimal.
    pub unique: u64,
    /// Those with several.
    pub multiple: u64,
    /// Those with none.
    pub none: u64,
    /// Those for which the budget ran out, or a solution failed the rules check.
    pub unknown: u64,
    /// The clues that were removed from them all.
    pub removed: u64,
}

/// A minimal puzzle with its solution, or the word that stands in its place.
pub type Reduction = Result<(Puzzle, Grid), &'static str>;

impl Reduce {
    /// Writes each record's minimal puzzle to the job's sink, and gives it to `each` in input order.
    ///
    /// Formats with columns add it as `reduced`, since their other columns speak of the old puzzle.
    pub fn run(
        &self,
        job: Job<'_>,
        mut each: impl FnMut(Reduction) + Send,
    ) -> Result<Summary<Reduced>, Error> {
        let columns = [
            ("record", ColumnKind::Number),
            ("status", ColumnKind::Text),
            ("reduced", ColumnKind::Grid),
            ("reduced_clues", ColumnKind::Number),
        ];
        let table = Contents::results(columns.map(|(name, kind)| AddedColumn::new(name, kind)));
        let mut solve = Solve::unique();
        solve.budget = self.budget;
        let plan = &solve.plan()?;
        let make_worker = || {
            let mut solver = plan.solver();
            move |block: &Block<'_>,
                  outcomes: &[Outcome],
                  page: &mut Page<'_>,
                  monitor: &dyn Monitor| {
                let answers: Vec<_> = Answer::all(block.records(), outcomes).collect();
                self.reduce_block(&answers, &mut solver, page, monitor)
            }
        };
        let mut counts = Reduced { seed: self.seed, ..Reduced::default() };
        let mut collect = |(reductions, removed): (Vec<Reduction>, u64)| {
            counts.removed += removed;
            for reduction in reductions {
                match reduction {
                    Ok(_) => counts.unique += 1,
                    Err("multiple") => counts.multiple += 1,
                    Err("none") => counts.none += 1,
                    Err("unknown") => counts.unknown += 1,
                    Err(_) => {}
                }
                each(reduction);
            }
            Ok::<_, Error>(())
        };
        let job = job.reading(Reads::Puzzles);
        let totals = solve.run_with(job, &table, make_worker, |block, _| collect(block))?.totals;
        Ok(Summary::new(totals, counts))
    }

    /// Also returns the number of clues that went.
    fn reduce_block(
        &self,
        answers: &[Answer<'_>],
        solver: &mut CheckedSolver<'_>,
        page: &mut Page<'_>,
        monitor: &dyn Monitor,
    ) -> (Vec<Reduction>, u64) {
        let cases = answers.iter().filter_map(|answer| {
            let (puzzle, solution) = (answer.record.puzzle().ok()?, answer.solution()?);
            // The generator counts its streams up from 0, and a scramble counts down.
            let mut rng = SeededRng::new(self.seed, answer.index ^ 1 << 62);
            let mut order = clues_of(puzzle);
            rng.shuffle(&mut order);
            Some(Case { puzzle, solution, order, floor: 0 })
        });
        let task = Task::unique().with_budget(self.budget).with_monitor(monitor);
        let mut thinned = thin_all(&cases.collect::<Vec<_>>(), solver, &task).into_iter();

        let mut removed = 0;
        let mut reductions = Vec::with_capacity(answers.len());
        for answer in answers {
            let reduction = match answer.solution().and_then(|it| Some((thinned.next()?, it))) {
                Some((Ok(puzzle), solution)) => Ok((puzzle, solution.clone())),
                Some((Err(_), _)) => Err(Verdict::Unknown.name()),
                None => Err(answer.status()),
            };
            let number = Value::Number(answer.index + 1);
            let (line, added) = match (&reduction, answer.record.puzzle()) {
                (Ok((puzzle, _)), Ok(original)) => {
                    let clues = puzzle.givens().filled();
                    removed += (original.givens().filled() - clues) as u64;
                    let (status, line) = (Value::Text(answer.status()), Value::Puzzle(puzzle));
                    (line, [number, status, line, Value::Number(clues as u64)])
                }
                _ => {
                    let word = Value::Text(reduction.as_ref().err().unwrap_or(&"invalid"));
                    (word, [number, word, Value::Null, Value::Null])
                }
            };
            if let Some(rows) = page.rows() {
                rows.answer(&answer.record, line, &added);
            }
            reductions.push(reduction);
        }
        (reductions, removed)
    }
}

/// Whether a puzzle has exactly one solution, and needs every one of its givens for that.
pub fn is_minimal(puzzle: &Puzzle) -> bool {
    let outcome = Auto::new().solve(puzzle, &Task::unique());
    let solution = outcome.solution.as_ref().filter(|_| outcome.verdict() == Verdict::Unique);
    solution.is_some_and(|it| are_minimal(&[(puzzle, it)], &Task::unique()) == [Ok(true)])
}

/// The same for puzzles that are known to have one solution each, given with it. This is far quicker
/// than one by one. Of the task, only the budget and the monitor count.
pub fn are_minimal(proper: &[(&Puzzle, &Grid)], task: &Task<'_>) -> Vec<Result<bool, Halt>> {
    let case = |&(puzzle, solution): &(_, _)| {
        let order = clues_of(puzzle);
        Case { puzzle, solution, floor: order.len().saturating_sub(1), order }
    };
    let cases: Vec<_> = proper.iter().map(case).collect();
    let plan = CrossCheck::new(Engine::new("auto", Auto::new));
    let thinned = thin_all(&cases, &mut plan.solver(), &task.with_limit(2));
    let is_whole = |(thinned, case): (Result<Puzzle, Halt>, &Case<'_>)| {
        Ok(thinned?.givens() == case.puzzle.givens())
    };
    thinned.into_iter().zip(&cases).map(is_whole).collect()
}

/// A proper puzzle to be thinned.
struct Case<'a> {
    puzzle: &'a Puzzle,
    solution: &'a Grid,
    /// The cells of its clues, the last of which is tried first.
    order: Vec<u16>,
    /// The number of clues below which none is removed.
    floor: usize,
}

fn clues_of(puzzle: &Puzzle) -> Vec<u16> {
    let givens = (0..).zip(puzzle.givens().cells());
    givens.filter_map(|(cell, &digit)| (digit != 0).then_some(cell)).collect()
}

fn thin_all(
    cases: &[Case<'_>],
    solver: &mut CheckedSolver<'_>,
    task: &Task<'_>,
) -> Vec<Result<Puzzle, Halt>> {
    let size = |case: &Case<'_>| case.puzzle.shape().size();
    let mut thinned = Vec::with_capacity(cases.len());
    for batch in cases.chunk_by(|a, b| size(a) == size(b)).flat_map(|run| run.chunks(BATCH)) {
        thinned.extend(match size(&batch[0]) {
            ..=9 => thin_batch::<9, 2>(batch, solver, task),
            10..=16 => thin_batch::<16, 4>(batch, solver, task),
            _ => thin_batch::<25, 10>(batch, solver, task),
        });
    }
    thinned
}

fn thin_batch<const DIGITS: usize, const WORDS: usize>(
    cases: &[Case<'_>],
    solver: &mut CheckedSolver<'_>,
    task: &Task<'_>,
) -> Vec<Result<Puzzle, Halt>> {
    let mut latest: Option<Rc<UnitSets<WORDS>>> = None;
    let mut draft = |case: &Case<'_>| {
        let units = case.puzzle.shape().without_constraints();
        latest.take_if(|rules| *rules.shape() != units);
        let rules = Rc::clone(latest.get_or_insert_with(|| UnitSets::new(&units).into()));
        let Case { puzzle, solution, order, floor } = case;
        Draft::<DIGITS, WORDS>::new(
            rules,
            (*puzzle).clone(),
            (*solution).clone(),
            order.clone(),
            *floor,
        )
    };
    let mut drafts: Vec<_> = cases.iter().map(&mut draft).collect();
    let cells: Vec<_> = (0..cases[0].puzzle.shape().cell_count()).map(|cell| vec![cell]).collect();
    thin(drafts.iter_mut().collect(), &cells, solver, task);
    drafts.into_iter().map(|draft| Ok(draft.finish()?.0)).collect()
}
