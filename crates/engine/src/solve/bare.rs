//! Classic puzzles from the input's lines to the vector lanes, and from there to the output's lines.
//!
//! Making a record, a puzzle and an outcome of each line takes longer than solving an easy one. This
//! path makes none, and gives the same lines after the same checks. It knows only sound answers: at
//! anything else it declines the chunk, and the general path finds the same and reports it.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use sudex_board::{Budget, Evidence, Monitor, Puzzle, Task, Verdict, are_solutions};
use sudex_corpus::Rows;
use sudex_pipeline::{Outlet, in_order};
use sudex_simd::{BareOutcome, Simd};
use sudex_verify::Replay;

use super::options::{Checking, Question, Solve};
use super::summary::{Counts, Subtotal, Summary};
use crate::check::{fits_limit, is_proved, needs_replay};
use crate::job::{Error, Job, Shortcut, Totals};

/// Puzzles in memory are cut into enough chunks for the threads to finish together, as long as a
/// chunk fills the lanes and fits the cache.
const CHUNKS_PER_THREAD: usize = 8;
const FEWEST_PUZZLES: usize = 256;
const MOST_PUZZLES: usize = 4096;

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

    /// Answers `len` classic puzzles from memory by this path, on a job's threads. `givens` has the
    /// digits of each. `map` gets the outcomes of those from some index on, on any thread, and
    /// `collect` gets its results in order.
    ///
    /// Returns `None` if the path does not suit the question or some puzzle. Whatever was collected
    /// is then to be dropped, and the job is to be run in the usual way.
    pub fn map_bare<T: Send>(
        &self,
        job: &Job<'_>,
        len: usize,
        givens: impl Fn(usize) -> Option<[u8; 81]> + Sync,
        map: impl Fn(usize, &[BareOutcome]) -> T + Sync,
        mut collect: impl FnMut(T) + Send,
    ) -> Result<Option<Summary>, Error> {
        // Looking at the first puzzle spares a batch of another kind the start of the threads.
        if !self.suits_bare_path() || (len > 0 && givens(0).is_none()) {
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
            let (givens, map) = (&givens, &map);
            move |first: usize, outlet: &Outlet<'_, Option<T>>| {
                let poll = |steps| {
                    outlet.poll(steps)?;
                    cancellation.poll(steps)
                };
                puzzles.clear();
                for index in first..len.min(first + step) {
                    puzzles.push(givens(index)?);
                }
                let largest = puzzles.as_flattened().iter().fold(0, |most, &it| it.max(most));
                let is_sound =
                    largest <= 9 && poll(0).is_continue() && solver.solve(&puzzles, &poll);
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
            replay: solve.verify.then(Replay::new),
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
        let mut puzzle = Puzzle::BLANK_CLASSIC;
        let mut replay_evidence = |position: usize, evidence: Evidence<'_>| {
            if needs_replay(task, evidence) && puzzle.set_classic(&puzzles[position]).is_ok() {
                replay.add(&puzzle, evidence);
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
    fn solve(&mut self, puzzles: &[[u8; 81]], monitor: &dyn Monitor) -> bool {
        let task = self.task.with_monitor(monitor);
        let is_verified = self.search(puzzles, &task);

        let outcomes = &self.outcomes;
        let mut counts = Counts::default();
        outcomes.iter().for_each(|outcome| counts.count(&outcome.outline()));
        let solved =
            puzzles.iter().zip(outcomes).filter_map(|(it, own)| Some((it, own.solution()?)));
        let is_sound = is_verified
            && counts.answered() == puzzles.len() as u64
            && outcomes.iter().all(|outcome| fits_limit(&task, &outcome.outline()))
            && are_solutions(solved);
        if is_sound {
            *self.total.lock().unwrap_or_else(PoisonError::into_inner) += counts;
        }
        is_sound
    }
}

impl Shortcut for BareSolver {
    fn answer(&mut self, puzzles: &[[u8; 81]], rows: &mut Rows, monitor: &dyn Monitor) -> bool {
        let is_sound = self.solve(puzzles, monitor);
        if is_sound {
            rows.bare_answers(self.outcomes.iter().map(line));
        }
        is_sound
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
mod tests {
    use std::io::Cursor;
    use std::ops::ControlFlow;

    use sudex_board::{SeededRng, Shape, Transform};
    use sudex_corpus::{Layout, OutputFormat, ReadOptions, WriteOptions, Writer};
    use sudex_detect::Reader;
    use sudex_simd::Level;

    use super::*;
    use crate::job::{Sink, Source};

    const PROPER: &str =
        "...914..6...8....2.......943.1....6...6.5...9..9..2.7..8.2....32....1...7...8....";

    /// Disguises of one puzzle, some with clues gone and some with a wrong one.
    fn puzzles(count: u64) -> Vec<Puzzle> {
        let proper: Puzzle = PROPER.parse().unwrap();
        let disguise = |index| {
            let rng = &mut SeededRng::new(1, index);
            let mut puzzle = Transform::random(&Shape::CLASSIC, rng).puzzle(&proper);
            match index % 4 {
                0 => (0..30).for_each(|_| puzzle.set(rng.below(81), 0)),
                1 => puzzle.set(rng.below(81), 1 + rng.below(9) as u8),
                _ => {}
            }
            puzzle
        };
        (0..count).map(disguise).collect()
    }

    fn run(text: &str, operation: impl FnOnce(Job<'_>) -> Summary) -> (Vec<u8>, Summary) {
        let mut output = Vec::new();
        let reader = Reader::new("text", Cursor::new(text.to_owned()), &ReadOptions::default());
        let source = Source::reader(reader.unwrap());
        let mut summary = operation(Job::new(source).with_sink(Sink::new(&mut output)));
        summary.totals.seconds = 0.0;
        (output, summary)
    }

    #[test]
    fn the_lines_and_the_summary_are_those_of_the_general_path() {
        let lines: Vec<_> = puzzles(400).iter().map(Puzzle::to_string).collect();
        let plain = lines.join("\n") + "\n";
        let texts = [plain.replace('\n', "\r\n"), format!("{plain}# more\n12345\n{plain}"), plain];
        for (level, text) in
            Level::available().into_iter().cycle().zip(texts.iter().cycle()).take(4)
        {
            let verified = Solve::unique().with_verification();
            for solve in [Solve::new(Question::First), Solve::unique(), verified] {
                let solve = Solve { level, ..solve };
                let general = run(text, |job| solve.map(job, |_| (), drop).unwrap());
                assert!(general.1.counts.none > 0);
                assert_eq!(run(text, |job| solve.run(job).unwrap()), general);
            }
        }
    }

    #[test]
    fn puzzles_in_memory_get_the_general_answers_unless_one_is_no_puzzle() {
        let puzzles = puzzles(600);
        let job = || Job::new(Source::puzzles(&puzzles));
        let solve = Solve::unique().with_verification();
        let (outcomes, general) = solve.collect(job()).unwrap();
        let givens = |index: usize| puzzles[index].as_classic().copied();
        let map = |_, outcomes: &[BareOutcome]| outcomes.to_vec();
        let mut all = Vec::new();
        let bare = solve.map_bare(&job(), 600, givens, map, |more| all.extend(more));
        let bare = bare.unwrap().unwrap();
        assert_eq!((bare.counts, bare.verification), (general.counts, general.verification));
        let solutions = outcomes.iter().map(|it| it.as_ref().unwrap().solution.as_ref()?.as_9x9());
        assert!(solutions.eq(all.iter().map(BareOutcome::solution)));

        for last in [None, Some([10; 81])] {
            let givens = |index| if index < 599 { givens(index) } else { last };
            assert_eq!(solve.map_bare(&job(), 600, givens, map, drop).unwrap(), None);
        }
    }

    #[test]
    fn sound_answers_are_taken_at_every_level_and_a_cancelled_search_is_declined() {
        let layout = Arc::new(Layout::for_shape(&Shape::CLASSIC));
        let mut writer = Writer::new(Vec::new(), OutputFormat::Line, &WriteOptions::default());
        let encoder = writer.encoder(&layout, &[]).unwrap();
        let givens: Vec<_> = puzzles(100).iter().map(|it| *it.as_classic().unwrap()).collect();
        for level in Level::available() {
            let total = Arc::default();
            let solve = Solve { level, ..Solve::unique().with_verification() };
            let mut solver = BareSolver::new(&solve, &total);
            let mut rows = encoder.rows(0);
            assert!(solver.answer(&givens, &mut rows, &|_| ControlFlow::Continue(())));

            solver.task = Task::count(u64::MAX);
            assert!(!solver.answer(&[[0; 81]], &mut rows, &|_| ControlFlow::Break(())));
            assert_eq!((rows.len(), total.lock().unwrap().answered()), (100, 100));
        }
    }
}
