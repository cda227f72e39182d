//! Solvers by name.

use std::fmt;
use std::sync::Arc;

use sudex_backtrack::Backtrack;
use sudex_board::{Outcome, Puzzle, Solver};
use sudex_simd::{Level, Simd};

use crate::Auto;

/// A named kind of Sudoku solver, from which each worker thread makes its own. Cloning is cheap.
#[derive(Clone)]
pub struct Engine {
    name: Arc<str>,
    about: Arc<str>,
    make: Arc<dyn Fn() -> Box<dyn Solver> + Send + Sync>,
    naive: bool,
    /// For an engine that only chooses among others: which of them gave an outcome.
    delegate: Option<fn(&Puzzle, &Outcome) -> &'static str>,
}

impl Engine {
    /// An engine whose solvers come from `make`.
    pub fn new<S: Solver + 'static>(
        name: &str,
        make: impl Fn() -> S + Send + Sync + 'static,
    ) -> Self {
        let make = Arc::new(move || Box::new(make()) as Box<dyn Solver>);
        Self { name: name.into(), about: "".into(), make, naive: false, delegate: None }
    }

    /// Sets a one-line description.
    #[must_use]
    pub fn with_about(self, about: &str) -> Self {
        Self { about: about.into(), ..self }
    }

    /// Marks a solver as too slow to check every hard puzzle. A cross-check then pools its
    /// allowance, so that it finishes a sample of them.
    #[must_use]
    pub fn naive(self) -> Self {
        Self { naive: true, ..self }
    }

    pub(crate) fn is_naive(&self) -> bool {
        self.naive
    }

    /// The name of the solver that really gave an outcome, which must not also check it.
    pub(crate) fn answered_by(&self, puzzle: &Puzzle, outcome: &Outcome) -> &str {
        self.delegate.map_or(self.name(), |delegate| delegate(puzzle, outcome))
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The one-line description.
    pub fn about(&self) -> &str {
        &self.about
    }

    /// A fresh solver.
    pub fn solver(&self) -> Box<dyn Solver> {
        (self.make)()
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Engine({:?})", self.name)
    }
}

/// A name that no solver has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no solver is called {name:?}: choose from {}", known.join(", "))]
#[non_exhaustive]
pub struct UnknownSolver {
    /// The name asked for.
    pub name: String,
    /// The names that there are.
    pub known: Vec<String>,
}

/// The Sudoku solvers that can be asked for by name.
#[derive(Clone, Debug)]
pub struct Registry {
    engines: Vec<Engine>,
}

impl Registry {
    /// The built-in solvers, at the best vector level of this CPU.
    pub fn standard() -> Self {
        Self::with_level(Level::best())
    }

    /// The built-in solvers, at this vector level.
    pub fn with_level(level: Level) -> Self {
        let auto = Engine::new("auto", move || Auto::with_level(level));
        let engines = vec![
            Engine { delegate: Some(Auto::answered_by), ..auto }
                .with_about("the best of the others for each puzzle"),
            Engine::new("simd", move || Simd::with_level(level))
                .with_about("9x9, one puzzle in each vector lane"),
            crate::cover::Engine::bitset().for_sudoku(),
            crate::cover::Engine::cells().for_sudoku(),
            crate::cover::Engine::dlx().for_sudoku(),
            #[cfg(feature = "sat")]
            Engine::new("sat", sudex_sat::Sat::new)
                .with_about("clause learning, for large and hard grids"),
            Engine::new("backtrack", Backtrack::new).naive().with_about("the naive reference"),
        ];
        Self { engines }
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
