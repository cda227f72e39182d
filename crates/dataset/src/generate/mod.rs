//! Seeded generation of proper puzzles, in parallel.
//!
//! Candidate `k` of a seed is a random full grid from which clues are removed in a random order,
//! both drawn from stream `k` of that seed. The output is the candidates that meet the request, in
//! order. Solvers give only verdicts, so the puzzles are the same for any solver, thread count,
//! machine and release.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use sudex_board::Shape;
//! use sudex_dataset::generate::{Request, Symmetry, generate};
//! use sudex_engine::{Registry, pipeline::Threads};
//!
//! let mut request = Request::new(Shape::usual(6)?);
//! request.seed = 7;
//! request.symmetry = Symmetry::Rotate180;
//!
//! let mut puzzles = Vec::new();
//! generate(&request, Registry::standard().get("auto")?, Threads::default(), |made| {
//!     assert!(made.puzzle.check(&made.solution).is_ok());
//!     puzzles.push(made.puzzle);
//!     if puzzles.len() < 10 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
//! })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod draft;
mod fill;
mod regions;
mod request;
mod symmetry;
mod workshop;

use std::collections::HashSet;
use std::ops::ControlFlow;

pub use request::{Clues, Request};
use sudex_board::{Grid, Halt, Puzzle};
pub use symmetry::{Symmetry, UnknownSymmetry};

use self::workshop::Workshop;
use sudex_engine::Engine;
use sudex_engine::check::CrossCheck;
use sudex_engine::pipeline::{Outlet, Threads, in_order};

/// Up to this size there are so few puzzles that chance repeats them.
const LARGEST_WITH_REPEATS: usize = 6;

/// A puzzle with its only solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Generated {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// Its solution.
    pub solution: Grid,
}

/// Why a request was not met.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// No proper puzzle has the number of clues asked for.
    #[error("no number of clues fits: a puzzle of this shape has from {fewest} to {most}")]
    ClueCount {
        /// A bound below which no puzzle has one solution.
        fewest: usize,
        /// The number of cells.
        most: usize,
    },
    /// No pattern with this symmetry has the number of clues asked for.
    #[error("no puzzle with {0} symmetry has that number of clues")]
    AsymmetricCount(Symmetry),
    /// Sparse puzzles of this size would take too long to prove unique.
    #[error("{size}x{size} puzzles with fewer than {fewest} clues take too long to prove unique")]
    TooLarge {
        /// The side of the grid.
        size: usize,
        /// The least that [`Clues::Exactly`] can be.
        fewest: usize,
    },
    /// A full windoku grid of this size would take too long to find.
    #[error("windoku puzzles can be generated up to 16x16")]
    LargeWindoku,
    /// This many candidates in a row were turned down.
    #[error("gave up after {0} candidates in a row that missed the request or repeated a puzzle")]
    GaveUp(u64),
    /// The solver gave no verdict, or a wrong one.
    #[error(transparent)]
    Solver(Halt),
}

/// Gives different puzzles to `sink`, in order, until it breaks, and returns what it broke with.
pub fn generate<B: Send>(
    request: &Request,
    engine: &Engine,
    threads: Threads,
    mut sink: impl FnMut(Generated) -> ControlFlow<B> + Send,
) -> Result<B, GenerateError> {
    request.check()?;
    let mut sieve = Sieve { attempts: request.attempts, misses: 0, seen: HashSet::new() };
    let mut take = |candidates: Vec<Option<Generated>>| {
        candidates.into_iter().try_for_each(|candidate| match sieve.pass(candidate) {
            Ok(Some(made)) => sink(made).map_break(Ok),
            Ok(None) => ControlFlow::Continue(()),
            Err(error) => ControlFlow::Break(Err(error)),
        })
    };
    let plan = CrossCheck::new(engine.clone());
    match request.size() {
        ..=9 => run::<9, 2, B>(request, &plan, threads, &mut take),
        10..=16 => run::<16, 4, B>(request, &plan, threads, &mut take),
        _ => run::<25, 10, B>(request, &plan, threads, &mut take),
    }
}

/// Makes candidates for ever, until `take` or a solver ends the run.
fn run<const DIGITS: usize, const WORDS: usize, B: Send>(
    request: &Request,
    plan: &CrossCheck,
    threads: Threads,
    take: &mut (impl FnMut(Vec<Option<Generated>>) -> ControlFlow<Result<B, GenerateError>> + Send),
) -> Result<B, GenerateError> {
    // Only the classic solver gains from a batch; the others are slow enough to be shared finely.
    let batch = match request.size() {
        _ if request.is_classic() => 256,
        ..=6 => 16,
        _ => 1,
    };
    let batches = (0..).map(|index| Ok(index * batch..(index + 1) * batch));
    let worker = || {
        let mut workshop = Workshop::<DIGITS, WORDS>::new(request, plan);
        move |numbers, outlet: &Outlet<'_, _>| workshop.candidates(numbers, outlet)
    };
    let sink =
        |candidates: Result<_, _>| take(candidates.map_err(Err)?).break_value().map_or(Ok(()), Err);
    in_order(threads, batches, worker, sink).expect_err("the candidates never run out")
}

/// Drops repeats, and gives up when nothing has passed for too long.
struct Sieve {
    attempts: u64,
    misses: u64,
    /// The givens of small puzzles, three bits a cell.
    seen: HashSet<u128>,
}

impl Sieve {
    fn pass(&mut self, candidate: Option<Generated>) -> Result<Option<Generated>, GenerateError> {
        let passed = candidate.filter(|made| self.is_new(made.puzzle.givens()));
        self.misses = if passed.is_some() { 0 } else { self.misses + 1 };
        if passed.is_none() && self.misses >= self.attempts {
            return Err(GenerateError::GaveUp(self.misses));
        }
        Ok(passed)
    }

    fn is_new(&mut self, givens: &Grid) -> bool {
        let pack = |packed: u128, &digit: &u8| packed << 3 | u128::from(digit);
        givens.size() > LARGEST_WITH_REPEATS
            || self.seen.insert(givens.cells().iter().fold(0, pack))
    }
}
