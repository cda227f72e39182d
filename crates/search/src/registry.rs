//! Exact-cover solvers by name.

use std::fmt;
use std::sync::Arc;

use sudex_backtrack::BacktrackCover;
use sudex_bitset::Bitset;
use sudex_cells::Cells;
use sudex_cover::{Problem, Solver, Unsupported};
use sudex_dlx::Dlx;
use sudex_fill::Fill;
use sudex_frontier::Frontier;

use crate::auto::Auto;
use sudex_roster::UnknownSolver;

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
    is_naive: bool,
    make: Arc<Make>,
    role: Role,
}

/// The engines that a [`Search`](crate::Search) treats in a way of their own, whatever names others
/// may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Auto,
    Bitset,
    Frontier,
    Other,
}

impl Engine {
    /// An engine whose solvers come from `make`.
    pub fn new<S: Solver + 'static>(
        name: &str,
        make: impl Fn(&Problem) -> Result<S, Unsupported> + Send + Sync + 'static,
    ) -> Self {
        let make: Arc<Make> = Arc::new(move |problem| Ok(Box::new(make(problem)?)));
        Self { name: name.into(), about: "".into(), is_naive: false, make, role: Role::Other }
    }

    /// Sets a one-line description.
    #[must_use]
    pub fn with_about(self, about: &str) -> Self {
        Self { about: about.into(), ..self }
    }

    /// Marks a solver as too slow to check every hard problem. A cross-check then has it finish a
    /// sample of them.
    #[must_use]
    pub fn naive(self) -> Self {
        Self { is_naive: true, ..self }
    }

    pub(crate) fn is_naive(&self) -> bool {
        self.is_naive
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The one-line description.
    pub fn about(&self) -> &str {
        &self.about
    }

    fn with_role(mut self, role: Role) -> Self {
        self.role = role;
        self
    }

    pub(crate) fn role(&self) -> Role {
        self.role
    }

    /// Searches with [`bitset`](Self::bitset) if the problem is small or dense, and otherwise with
    /// [`cells`](Self::cells). A count of all solutions may go to [`frontier`](Self::frontier)
    /// instead. It handles every problem.
    pub fn auto() -> Self {
        Self::new("auto", Auto::new).with_role(Role::Auto).with_about(
            "the best of the others for each problem, with symmetry and clause learning",
        )
    }

    /// The engine with which [`auto`](Self::auto) searches a problem.
    pub fn best_for(problem: &Problem) -> Self {
        let worthwhile = (problem.entry_count() as u64 * BYTES_PER_ENTRY).clamp(SMALL, LARGE);
        if Bitset::matrix_bytes(problem) <= worthwhile { Self::bitset() } else { Self::cells() }
    }

    /// The engine that will do the work on a problem, so that `auto` is not taken for a solver of
    /// its own.
    pub(crate) fn resolved(self, problem: &Problem) -> Self {
        if self.role() == Role::Auto { Self::best_for(problem) } else { self }
    }

    /// Bitsets and vectors.
    pub fn bitset() -> Self {
        Self::new("bitset", Bitset::new)
            .with_role(Role::Bitset)
            .with_about("exact cover on bitsets")
    }

    /// Dynamic programming over a frontier, for counts whose subproblems recur.
    pub fn frontier() -> Self {
        Self::new("frontier", Frontier::new)
            .with_role(Role::Frontier)
            .with_about("counts of any size, by dynamic programming")
    }

    /// Table lookups in a fixed order of up to 128 items, which it takes from
    /// [`frontier`](Self::frontier).
    pub fn fill() -> Self {
        let make = |problem: &Problem| {
            Fill::check(problem)?;
            Fill::new(problem, Frontier::new(problem)?.order())
        };
        Self::new("fill", make).with_about("small tilings, by tables in a fixed order")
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
        (self.make)(problem)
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
    /// Adds an engine, in place of any that has its name.
    pub fn add(&mut self, engine: Engine) {
        match self.engines.iter_mut().find(|known| known.name == engine.name) {
            Some(known) => *known = engine,
            None => self.engines.push(engine),
        }
    }

    /// The engine with this name.
    pub fn get(&self, name: &str) -> Result<&Engine, UnknownSolver> {
        sudex_roster::find(&self.engines, Engine::name, name)
    }

    /// Every engine.
    pub fn engines(&self) -> &[Engine] {
        &self.engines
    }

    /// The built-in solvers.
    pub fn standard() -> Self {
        Self {
            engines: [
                Engine::auto,
                Engine::bitset,
                Engine::cells,
                Engine::dlx,
                Engine::backtrack,
                Engine::frontier,
                Engine::fill,
            ]
            .map(|engine| engine())
            .into(),
        }
    }
}
