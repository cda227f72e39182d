//! Exact-cover solvers by name.

use std::sync::Arc;

use sudex_backtrack::BacktrackCover;
use sudex_bitset::Bitset;
use sudex_cells::Cells;
use sudex_cover::{Problem, Solver, Unsupported};
use sudex_dlx::Dlx;

use super::Reduction;
use crate::named;

/// `auto` takes a bitset matrix of up to `SMALL` bytes at any density, and none above `LARGE`.
/// In between, it takes one with at most this many bytes for each entry.
const BYTES_PER_ENTRY: u64 = 128;
const SMALL: u64 = 256 << 10;
const LARGE: u64 = 32 << 20;

type Make = dyn Fn(&Problem) -> Result<Box<dyn Solver>, Unsupported> + Send + Sync;

/// A named kind of exact-cover solver, from which each worker thread makes its own. Cloning is
/// cheap.
pub type Engine = named::Engine<Factory>;

/// The exact-cover solvers that can be asked for by name.
pub type Registry = named::Registry<Factory>;

/// How an [`Engine`] makes its solvers.
#[derive(Clone)]
pub struct Factory {
    make: Arc<Make>,
    /// Whether it only picks among the others.
    picks: bool,
}

impl Engine {
    /// An engine whose solvers come from `make`.
    pub fn new<S: Solver + 'static>(
        name: &str,
        make: impl Fn(&Problem) -> Result<S, Unsupported> + Send + Sync + 'static,
    ) -> Self {
        Self::boxed(name, move |problem| Ok(Box::new(make(problem)?)))
    }

    fn boxed(
        name: &str,
        make: impl Fn(&Problem) -> Result<Box<dyn Solver>, Unsupported> + Send + Sync + 'static,
    ) -> Self {
        Self::with_factory(name, Factory { make: Arc::new(make), picks: false })
    }

    /// [`bitset`](Self::bitset) for a problem that is small or dense, and otherwise
    /// [`cells`](Self::cells). It handles every problem.
    pub fn auto() -> Self {
        let mut engine = Self::boxed("auto", |problem| Self::best_for(problem).solver(problem));
        engine.factory.picks = true;
        engine.with_about("bitset, or cells for large sparse problems")
    }

    /// The engine that [`auto`](Self::auto) picks for a problem.
    pub fn best_for(problem: &Problem) -> Self {
        let worthwhile = (problem.entry_count() as u64 * BYTES_PER_ENTRY).clamp(SMALL, LARGE);
        if Bitset::matrix_bytes(problem) <= worthwhile { Self::bitset() } else { Self::cells() }
    }

    /// The engine that will do the work on a problem, so that `auto` is not taken for a solver of
    /// its own.
    pub(super) fn resolved(self, problem: &Problem) -> Self {
        if self.factory.picks { Self::best_for(problem) } else { self }
    }

    /// Bitsets and vectors.
    pub fn bitset() -> Self {
        Self::new("bitset", Bitset::new).with_about("exact cover on bitsets")
    }

    /// Dancing cells.
    pub fn cells() -> Self {
        Self::new("cells", |problem| Ok(Cells::new(problem)))
            .with_about("dancing cells: exact cover on sparse sets")
    }

    /// Dancing Links.
    pub fn dlx() -> Self {
        Self::new("dlx", |problem| Ok(Dlx::new(problem)))
            .with_about("Dancing Links: Algorithms X, C and M")
    }

    /// The naive reference.
    pub fn backtrack() -> Self {
        let engine = Self::new("backtrack", |problem| Ok(BacktrackCover::new(problem)));
        engine.naive().with_about("the naive reference")
    }

    /// A fresh solver for a problem, or what it lacks.
    pub fn solver(&self, problem: &Problem) -> Result<Box<dyn Solver>, Unsupported> {
        (self.factory.make)(problem)
    }

    /// The Sudoku engine of the same name, which solves through the [`Reduction`].
    pub fn for_sudoku(&self) -> crate::Engine {
        let engine = self.clone();
        crate::Engine::new(self.name(), move || Reduction::new(engine.clone()))
            .with_about(self.about())
    }
}

impl Registry {
    /// The built-in solvers.
    pub fn standard() -> Self {
        Self {
            engines: [Engine::auto, Engine::bitset, Engine::cells, Engine::dlx, Engine::backtrack]
                .map(|engine| engine())
                .into(),
        }
    }
}
