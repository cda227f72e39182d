//! Sudoku solvers by name.

use std::sync::Arc;

use sudex_backtrack::Backtrack;
use sudex_board::{Outcome, Solver};
use sudex_cdcl::Cdcl;
use sudex_simd::{Level, Simd};
use sudex_units::Units;

use crate::{Auto, named};

/// A named kind of Sudoku solver, from which each worker thread makes its own. Cloning is cheap.
pub type Engine = named::Engine<Factory>;

/// The Sudoku solvers that can be asked for by name.
pub type Registry = named::Registry<Factory>;

/// How an [`Engine`] makes its solvers.
#[derive(Clone)]
pub struct Factory {
    make: Arc<dyn Fn() -> Box<dyn Solver> + Send + Sync>,
}

impl Engine {
    /// An engine whose solvers come from `make`.
    pub fn new<S: Solver + 'static>(
        name: &str,
        make: impl Fn() -> S + Send + Sync + 'static,
    ) -> Self {
        let make = Arc::new(move || Box::new(make()) as Box<dyn Solver>);
        Self::with_factory(name, Factory { make })
    }

    /// The name of the solver that really gave an outcome, which must not also check it.
    pub(crate) fn answered_by(&self, outcome: &Outcome) -> &str {
        outcome.answered_by.unwrap_or(self.name())
    }

    /// A fresh solver.
    pub fn solver(&self) -> Box<dyn Solver> {
        (self.factory.make)()
    }
}

impl Registry {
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
                .with_about("any shape up to 9x9, one unit in each vector lane"),
            crate::cover::Engine::bitset().for_sudoku(),
            crate::cover::Engine::cells().for_sudoku(),
            crate::cover::Engine::dlx().for_sudoku(),
            Engine::new("cdcl", Cdcl::new).with_about("clause learning, for large and hard grids"),
            #[cfg(feature = "sat")]
            Engine::new("sat", sudex_sat::Sat::new)
                .with_about("clause learning by a general SAT solver"),
            Engine::new("backtrack", Backtrack::new).naive().with_about("the naive reference"),
        ];
        Self { engines }
    }
}
