//! The sequence of puzzles that a request stands for, made on many threads.

use std::collections::HashSet;
use std::iter;
use std::ops::{ControlFlow, Range};

use sudex_board::{Monitor, Puzzle, Variant};
use sudex_engine::Engine;
use sudex_engine::check::CrossCheck;
use sudex_pipeline::{Outlet, Threads, in_order};

use super::error::GenerateError;
use super::request::{Clues, Generated, Request};
use super::worker::Worker;

/// Up to this size there are so few puzzles that chance repeats them.
const LARGEST_WITH_REPEATS: usize = 6;

/// Gives different puzzles to `sink`, in order, until it breaks, and returns what it broke with.
pub fn generate<B: Send>(
    request: &Request,
    engine: &Engine,
    threads: Threads,
    sink: impl FnMut(Generated) -> ControlFlow<B> + Send,
) -> Result<B, GenerateError> {
    generate_with_monitor(request, engine, threads, &|_| ControlFlow::Continue(()), sink)
}

pub(super) fn generate_with_monitor<B: Send>(
    request: &Request,
    engine: &Engine,
    threads: Threads,
    monitor: &dyn Monitor,
    mut sink: impl FnMut(Generated) -> ControlFlow<B> + Send,
) -> Result<B, GenerateError> {
    request.check()?;
    let mut filter = Filter { request, misses: 0, seen: HashSet::new(), killers: HashSet::new() };
    let mut take = |candidates: Vec<Option<Generated>>| {
        candidates.into_iter().try_for_each(|candidate| match filter.pass(candidate) {
            Ok(Some(made)) => sink(made).map_break(Ok),
            Ok(None) => ControlFlow::Continue(()),
            Err(error) => ControlFlow::Break(Err(error)),
        })
    };
    let plan = CrossCheck::new(engine.clone());
    match request.size() {
        ..=9 => run::<9, 2, B>(request, &plan, threads, monitor, &mut take),
        10..=16 => run::<16, 4, B>(request, &plan, threads, monitor, &mut take),
        _ => run::<25, 10, B>(request, &plan, threads, monitor, &mut take),
    }
}

/// Makes candidates for ever, until `take` or a solver ends the run.
fn run<const DIGITS: usize, const WORDS: usize, B: Send>(
    request: &Request,
    plan: &CrossCheck,
    threads: Threads,
    monitor: &dyn Monitor,
    take: &mut (impl FnMut(Vec<Option<Generated>>) -> ControlFlow<Result<B, GenerateError>> + Send),
) -> Result<B, GenerateError> {
    // Where each puzzle takes as many candidates as it needs, a short run must not wait for a
    // whole batch of them, so the batches grow from one.
    let largest = request.batch_size() as u64;
    let first = if let Clues::Drawn(_) = request.clues { 0..1 } else { 0..largest };
    let next = |last: &Range<u64>| Some(last.end..last.end + largest.min(last.end));
    let batches = iter::successors(Some(first), next).map(Ok);
    let worker = || {
        let mut worker = Worker::<DIGITS, WORDS>::new(request, plan);
        move |numbers, outlet: &Outlet<'_, _>| {
            let both = |steps| {
                outlet.poll(steps)?;
                monitor.poll(steps)
            };
            worker.batch(numbers, &both)
        }
    };
    let sink =
        |candidates: Result<_, _>| take(candidates.map_err(Err)?).break_value().map_or(Ok(()), Err);
    in_order(threads, batches, worker, sink).expect_err("the candidates never run out")
}

/// Drops repeats, and gives up when nothing has passed for too long.
struct Filter<'a> {
    request: &'a Request,
    misses: u64,
    /// The givens of small puzzles, three bits a cell.
    seen: HashSet<u128>,
    /// Small killers, which have none.
    killers: HashSet<Puzzle>,
}

impl Filter<'_> {
    fn pass(&mut self, candidate: Option<Generated>) -> Result<Option<Generated>, GenerateError> {
        if let (None, Clues::Drawn(_)) = (&candidate, &self.request.clues) {
            return Err(GenerateError::GaveUp(self.request.attempts));
        }
        let passed = candidate.filter(|made| self.is_new(&made.puzzle));
        self.misses = if passed.is_some() { 0 } else { self.misses + 1 };
        if passed.is_none() && self.misses >= self.request.attempts {
            return Err(GenerateError::GaveUp(self.misses));
        }
        Ok(passed)
    }

    fn is_new(&mut self, puzzle: &Puzzle) -> bool {
        let pack = |packed: u128, &digit: &u8| packed << 3 | u128::from(digit);
        if puzzle.shape().size() > LARGEST_WITH_REPEATS {
            true
        } else if self.request.variant() == Variant::Killer {
            self.killers.insert(puzzle.clone())
        } else {
            self.seen.insert(puzzle.givens().cells().iter().fold(0, pack))
        }
    }
}
