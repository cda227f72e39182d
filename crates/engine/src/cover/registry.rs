//! Exact-cover solvers by name.

use std::fmt;
use std::sync::Arc;

use sudex_backtrack::BacktrackCover;
use sudex_bitset::Bitset;
use sudex_cells::Cells;
use sudex_cover::{Problem, Solver, Unsupported};
use sudex_dlx::Dlx;

use super::Reduction;
use crate::UnknownSolver;

/// `auto` takes a bitset matrix of up to `SMALL` bytes at any density, and none above `LARGE`.
/// In between, it takes one with at most this many bytes for each entry.
const BYTES_PER_ENTRY: u64 = 128;
const SMALL: u64 = 256 << 10;
const LARGE: u64 = 32 << 20;

type Make = dyn Fn(&Problem) -> Result<Box<dyn Solver>, Unsupported> + Send + Sync;

/// A named kind of exact-cover solver, from which each worker thread makes its own. Cloning is
/// cheap.
#[derive(Clone)]
pub struct Engine {
    name: Arc<str>,
    about: Arc<str>,
    make: Arc<Make>,
    /// Whether it is too slow to be expected to finish what others do.
    pub(super) naive: bool,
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
        Self {
            name: name.into(),
            about: "".into(),
            make: Arc::new(make),
            naive: false,
            picks: false,
        }
    }

    /// [`bitset`](Self::bitset) for a problem that is small or dense, and otherwise
    /// [`cells`](Self::cells). It handles every problem.
    pub fn auto() -> Self {
        let engine = Self::boxed("auto", |problem| Self::best_for(problem).solver(problem));
        Self { picks: true, ..engine.with_about("bitset, or cells for large sparse problems") }
    }

    /// The engine that [`auto`](Self::auto) picks for a problem.
    pub fn best_for(problem: &Problem) -> Self {
        let worthwhile = (problem.entry_count() as u64 * BYTES_PER_ENTRY).clamp(SMALL, LARGE);
        if Bitset::matrix_bytes(problem) <= worthwhile { Self::bitset() } else { Self::cells() }
    }

    /// The engine that will do the work on a problem, so that `auto` is not taken for a solver of
    /// its own.
    pub(super) fn resolved(self, problem: &Problem) -> Self {
        if self.picks { Self::best_for(problem) } else { self }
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
        Self { naive: true, ..engine.with_about("the naive reference") }
    }

    /// Sets a one-line description.
    #[must_use]
    pub fn with_about(self, about: &str) -> Self {
        Self { about: about.into(), ..self }
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The one-line description.
    pub fn about(&self) -> &str {
        &self.about
    }

    /// A fresh solver for a problem, or what it lacks.
    pub fn solver(&self, problem: &Problem) -> Result<Box<dyn Solver>, Unsupported> {
        (self.make)(problem)
    }

    /// The Sudoku engine of the same name, which solves through the [`Reduction`].
    pub fn for_sudoku(&self) -> crate::Engine {
        let engine = self.clone();
        crate::Engine::new(&self.name, move || Reduction::new(engine.clone()))
            .with_about(&self.about)
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Engine({:?})", self.name)
    }
}

/// The exact-cover solvers that can be asked for by name.
#[derive(Clone, Debug)]
pub struct Registry {
    engines: Vec<Engine>,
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

    /// Adds an engine, in place of any that has its name.
    pub fn add(&mut self, engine: Engine) {
        match self.engines.iter_mut().find(|known| known.name == engine.name) {
            Some(known) => *known = engine,
            None => self.engines.push(engine),
        }
    }

    /// The engine with this name.
    pub fn get(&self, name: &str) -> Result<&Engine, UnknownSolver> {
        self.engines.iter().find(|engine| engine.name() == name).ok_or_else(|| UnknownSolver {
            name: name.into(),
            known: self.engines.iter().map(|engine| engine.name().into()).collect(),
        })
    }

    /// Every engine.
    pub fn engines(&self) -> &[Engine] {
        &self.engines
    }
}
