//! Classic puzzles from the input's bytes to the vector lanes, and from there to the output's bytes.
//!
//! Making a record, a puzzle and an outcome of each line takes longer than solving an easy one. This
//! path makes none, and gives the same rows after the same checks. It knows only sound answers: at
//! anything else it declines the chunk, and the general path finds the same and reports it.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use sudex_board::{Budget, Evidence, Monitor, Task, Verdict, are_solutions};
use sudex_corpus::{OutputFormat, Rows};
use sudex_pipeline::{Outlet, in_order};
use sudex_simd::{BareOutcome, Simd};
use sudex_verify::Replay;

use super::answer::Answer;
use super::options::{Checking, Question, Solve};
use super::summary::{Counts, Subtotal, Summary};
use crate::check::{fits_limit, is_proved, needs_replay};
use crate::job::{BareBlock, Error, Job, Shortcut, Totals};

/// Puzzles in memory are cut into enough chunks for the threads to finish together, as long as a
/// chunk fills the lanes and fits the cache.
const CHUNKS_PER_THREAD: usize = 8;
const FEWEST_PUZZLES: usize = 256;
const MOST_PUZZLES: usize = 4096;

/// So many answers stay in the fastest cache from one check to the next.
const CHECKED: usize = 64;

impl Solve {
    /// Has `run` carry out a job, which takes this path where it can.
    pub(super) fn with_bare_path(
        &self,
        mut job: Job<'_>,
        run: impl FnOnce(Job<'_>) -> Result<Summary, Error>,
    ) -> Result<Summary, Error> {
        let total = Arc::new(Mutex::new(Counts::default()));
        if self.suits_bare_path() {
            let solve = self.clone();
            let total = Arc::clone(&total);
            job.shortcut = Some(Arc::new(move || Box::new(BareSolver::new(&solve, &total))));
        }
        Ok(with_answers(run(job)?, &total))
    }

    /// Answers `len` classic puzzles from memory by this path, on a job's threads. `read` copies
    /// the digits of one, or returns false. `map` gets the outcomes of those from some index on, on
    /// any thread, and `collect` gets its results in order.
    ///
    /// Returns `None` if the path does not suit the question or some puzzle. Whatever was collected
    /// is then to be dropped, and the job is to be run in the usual way.
    pub fn map_bare<T: Send>(
        &self,
        job: &Job<'_>,
        len: usize,
        read: impl Fn(usize, &mut [u8; 81]) -> bool + Sync,
        map: impl Fn(usize, &[BareOutcome]) -> T + Sync,
        mut collect: impl FnMut(T) + Send,
    ) -> Result<Option<Summary>, Error> {
        // Looking at the first puzzle spares a batch of another kind the start of the threads.
        if !self.suits_bare_path() || (len > 0 && !read(0, &mut [0; 81])) {
            return Ok(None);
        }
        let start = Instant::now();
        let threads = job.threads();
        let cancellation = &job.cancellation();
        let total = Arc::default();
        let step =
            len.div_ceil(threads.get() * CHUNKS_PER_THREAD).clamp(FEWEST_PUZZLES, MOST_PUZZLES);
        let make_worker = || {
            let mut solver = BareSolver::new(self, &total);
            let mut puzzles = Vec::new();
            let (read, map) = (&read, &map);
            move |first: usize, outlet: &Outlet<'_, Option<T>>| {
                let poll = |steps| {
                    outlet.poll(steps)?;
                    cancellation.poll(steps)
                };
                puzzles.resize(step.min(len - first), [0; 81]);
                (first..).zip(&mut puzzles).all(|(index, own)| read(index, own)).then_some(())?;
                let largest = puzzles.as_flattened().iter().fold(0, |most, &it| it.max(most));
                let is_sound = largest <= 9
                    && poll(0).is_continue()
                    && solver.solve(&puzzles, Accepted::Any, &poll);
                is_sound.then(|| map(first, &solver.outcomes))
            }
        };
        let firsts = (0..len).step_by(step).map(Ok);
        let ended = in_order(threads, firsts, make_worker, |it| it.map(&mut collect).ok_or(()));
        cancellation.poll(0).continue_value().ok_or(Error::Cancelled)?;
        if ended.is_err() {
            return Ok(None);
        }
        let plan = self.plan()?;
        let totals = Totals::made(len as u64, start.elapsed().as_secs_f64());
        let summary = self.summary(&plan, threads.get(), totals, Subtotal::new(&plan));
        Ok(Some(with_answers(summary, &total)))
    }

    fn suits_bare_path(&self) -> bool {
        matches!(self.question, Question::First | Question::Unique)
            && matches!(self.solver.as_str(), "auto" | "simd")
            && self.own_engines.is_empty()
            && self.cross_check == Checking::Off
            && self.budget == Budget::UNLIMITED
    }
}

/// Adds answers that this path has given, and so has verified if that was asked.
fn with_answers(mut summary: Summary, total: &Mutex<Counts>) -> Summary {
    let total = *total.lock().unwrap_or_else(PoisonError::into_inner);
    summary.counts += total;
    if let Some(verification) = &mut summary.verification {
        verification.confirmed += total.answered();
    }
    summary
}

/// The verdicts that this path may give.
#[derive(Clone, Copy, PartialEq)]
enum Accepted {
    Any,
    /// In a table, a stored solution may show a puzzle with several to be a variant, and a row
    /// says why a puzzle has none.
    Unique,
}

struct BareSolver {
    simd: Simd,
    task: Task<'static>,
    outcomes: Vec<BareOutcome>,
    /// If answers are verified.
    replay: Option<Replay>,
    /// The place in the chunk of each piece of evidence in the replay.
    positions: Vec<usize>,
    /// The answers of all threads.
    total: Arc<Mutex<Counts>>,
}

impl BareSolver {
    fn new(solve: &Solve, total: &Arc<Mutex<Counts>>) -> Self {
        Self {
            simd: Simd::with_level(solve.level),
            task: solve.task(),
            outcomes: Vec::new(),
            replay: solve.verify.then(|| Replay::with_level(solve.level)),
            positions: Vec::new(),
            total: Arc::clone(total),
        }
    }

    /// Returns false if an answer was to be verified, and its evidence does not prove it.
    fn search(&mut self, puzzles: &[[u8; 81]], task: &Task<'_>) -> bool {
        let Self { simd, outcomes, replay, positions, .. } = self;
        let Some(replay) = replay else {
            simd.solve_bare(puzzles, task, outcomes, None);
            return true;
        };
        let mut replay_evidence = |position: usize, evidence: Evidence<'_>| {
            if needs_replay(task, evidence) {
                replay.add_classic(&puzzles[position], evidence);
                positions.push(position);
            }
        };
        simd.solve_bare(puzzles, task, outcomes, Some(&mut replay_evidence));
        let mut proofs = vec![None; puzzles.len()];
        for (position, proof) in positions.drain(..).zip(replay.finish()) {
            proofs[position] = Some(proof);
        }
        outcomes.iter().zip(proofs).all(|(it, proof)| is_proved(&it.outline(), proof) == Some(true))
    }

    /// Returns whether every puzzle has an outcome that passes every check. Only then do they count.
    fn solve(&mut self, puzzles: &[[u8; 81]], accepted: Accepted, monitor: &dyn Monitor) -> bool {
        let task = self.task.with_monitor(monitor);
        let is_verified = self.search(puzzles, &task);

        let mut counts = Counts::default();
        let mut are_right = true;
        for (puzzles, outcomes) in puzzles.chunks(CHECKED).zip(self.outcomes.chunks(CHECKED)) {
            for outcome in outcomes.iter().map(BareOutcome::outline) {
                counts.count(&outcome);
                are_right &= fits_limit(&task, &outcome);
            }
            let pairs = puzzles.iter().zip(outcomes);
            are_right &= are_solutions(pairs.filter_map(|(it, own)| Some((it, own.solution()?))));
        }
        let answered = match accepted {
            Accepted::Any => counts.answered(),
            Accepted::Unique => counts.unique,
        };
        let is_sound = is_verified && are_right && answered == puzzles.len() as u64;
        if is_sound {
            *self.total.lock().unwrap_or_else(PoisonError::into_inner) += counts;
        }
        is_sound
    }
}

impl Shortcut for BareSolver {
    fn answer(&mut self, block: &BareBlock<'_>, rows: &mut Rows, monitor: &dyn Monitor) -> bool {
        let puzzles = block.puzzles.digits();
        let accepted = if block.puzzles.have_fields() { Accepted::Unique } else { Accepted::Any };
        if !self.solve(puzzles, accepted, monitor) {
            return false;
        }
        if rows.format() == OutputFormat::Line {
            rows.bare_lines(self.outcomes.iter().map(line));
        } else {
            rows.bare_rows(
                block.chunk,
                block.puzzles,
                #[inline(always)]
                |position, fields| {
                    let index = block.first_index + position as u64;
                    Answer::add_unique(fields, index, &puzzles[position], &self.outcomes[position]);
                },
            );
        }
        true
    }
}

#[inline(always)]
fn line(outcome: &BareOutcome) -> Result<&[u8; 81], &str> {
    match (outcome.outline().verdict(), outcome.solution()) {
        (Verdict::Unique | Verdict::Solved, Some(digits)) => Ok(digits),
        (verdict, _) => Err(verdict.name()),
    }
}

#[cfg(test)]
mod tests;
