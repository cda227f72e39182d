//! Classic puzzles from the input's lines to the vector lanes, and from there to the output's lines.
//!
//! Making a record, a puzzle and an outcome of each line takes longer than solving an easy one. This
//! path makes none, and gives the same lines after the same checks. It knows only sound answers: at
//! anything else it declines the chunk, and the general path finds the same and reports it.

use std::sync::{Arc, Mutex, PoisonError};

use sudex_board::{Budget, Evidence, Monitor, Puzzle, Task, Verdict, are_solutions};
use sudex_corpus::Rows;
use sudex_simd::{BareOutcome, Simd};
use sudex_verify::Replay;

use super::options::{Checking, Question, Solve};
use super::summary::{Counts, Summary};
use crate::check::{fits_limit, is_proved, needs_replay};
use crate::job::{Error, Job, Shortcut};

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
        let mut summary = run(job)?;
        let total = *total.lock().unwrap_or_else(PoisonError::into_inner);
        summary.counts += total;
        if let Some(verification) = &mut summary.verification {
            verification.confirmed += total.answered();
        }
        Ok(summary)
    }

    fn suits_bare_path(&self) -> bool {
        matches!(self.question, Question::First | Question::Unique)
            && matches!(self.solver.as_str(), "auto" | "simd")
            && self.own_engines.is_empty()
            && self.cross_check == Checking::Off
            && self.budget == Budget::UNLIMITED
    }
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
    fn solve(&mut self, puzzles: &[[u8; 81]], task: &Task<'_>) -> bool {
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
}

impl Shortcut for BareSolver {
    fn answer(&mut self, puzzles: &[[u8; 81]], rows: &mut Rows, monitor: &dyn Monitor) -> bool {
        let task = self.task.with_monitor(monitor);
        let is_verified = self.solve(puzzles, &task);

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
            rows.bare_answers(outcomes.iter().map(line));
            *self.total.lock().unwrap_or_else(PoisonError::into_inner) += counts;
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
