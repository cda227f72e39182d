//! Solvers by name.

use std::fmt;
use std::sync::Arc;

use sudex_backtrack::Backtrack;
use sudex_board::Solver;
use sudex_simd::Simd;

/// A named kind of Sudoku solver, from which each worker thread makes its own. Cloning is cheap.
#[derive(Clone)]
pub struct Engine {
    name: Arc<str>,
    about: Arc<str>,
    make: Arc<dyn Fn() -> Box<dyn Solver> + Send + Sync>,
}

impl Engine {
    /// An engine whose solvers come from `make`.
    pub fn new<S: Solver + 'static>(
        name: &str,
        make: impl Fn() -> S + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), about: "".into(), make: Arc::new(move || Box::new(make())) }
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
    /// The built-in solvers.
    pub fn standard() -> Self {
        let engines = vec![
            Engine::new("simd", Simd::new).with_about("9x9, one puzzle in each vector lane"),
            crate::cover::Engine::dlx().for_sudoku(),
            Engine::new("backtrack", Backtrack::new).with_about("the naive reference"),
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
