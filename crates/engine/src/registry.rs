//! Sudoku solvers by name.

use std::fmt;
use std::sync::Arc;

use sudex_backtrack::Backtrack;
use sudex_board::{Outcome, Solver};
use sudex_cdcl::Cdcl;
use sudex_constraints::Constraints;
use sudex_simd::{Level, Simd};
use sudex_units::Units;

use sudex_roster::UnknownSolver;

use crate::Auto;
use crate::reduction::Reduction;

/// A named kind of Sudoku solver, from which each worker thread makes its own. Cloning is cheap.
#[derive(Clone)]
pub struct Engine {
    name: Arc<str>,
    about: Arc<str>,
    is_naive: bool,
    make: Arc<dyn Fn() -> Box<dyn Solver> + Send + Sync>,
}

impl Engine {
    /// An engine whose solvers come from `make`.
    pub fn new<S: Solver + 'static>(
        name: &str,
        make: impl Fn() -> S + Send + Sync + 'static,
    ) -> Self {
        let make = Arc::new(move || Box::new(make()) as Box<dyn Solver>);
        Self { name: name.into(), about: "".into(), is_naive: false, make }
    }

    /// The engine that states each puzzle as an exact-cover problem for `engine`, and has its name.
    pub fn by_exact_cover(engine: sudex_search::Engine) -> Self {
        let solver = engine.clone();
        Self::new(engine.name(), move || Reduction::new(solver.clone())).with_about(engine.about())
    }

    /// Sets a one-line description.
    #[must_use]
    pub fn with_about(self, about: &str) -> Self {
        Self { about: about.into(), ..self }
    }

    /// Marks a solver as too slow to check every hard puzzle. A cross-check then has it finish a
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

    /// The name of the solver that really gave an outcome, which must not also check it.
    pub(crate) fn answered_by(&self, outcome: &Outcome) -> &str {
        outcome.answered_by.unwrap_or(self.name())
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

/// The Sudoku solvers that can be asked for by name.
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

    /// The built-in solvers, at the best vector level of this CPU.
    pub fn standard() -> Self {
        Self::with_level(Level::best())
    }

    /// The built-in solvers, at this vector level.
    pub fn with_level(level: Level) -> Self {
        let engines = vec![
            Engine::new("auto", move || Auto::with_level(level))
                .with_about("the best of the others for each puzzle"),
            Engine::new("simd", move || Simd::with_level(level))
                .with_about("9x9, one puzzle in each vector lane"),
            Engine::new("units", move || Units::with_level(level))
                .with_about("variants up to 9x9, one unit in each vector lane"),
            Engine::new("constraints", move || Constraints::with_level(level))
                .with_about("killer and other constraints, one node in each vector lane"),
            Engine::by_exact_cover(sudex_search::Engine::bitset()),
            Engine::by_exact_cover(sudex_search::Engine::cells()),
            Engine::by_exact_cover(sudex_search::Engine::dlx()),
            Engine::new("cdcl", Cdcl::new).with_about("clause learning, for large and hard grids"),
            #[cfg(feature = "sat")]
            Engine::new("sat", sudex_sat::Sat::new)
                .with_about("clause learning by a general SAT solver"),
            Engine::new("backtrack", Backtrack::new).naive().with_about("the naive reference"),
        ];
        Self { engines }
    }
}
