//! What Sudoku and exact-cover solvers have in common: a name, and a registry to find them by it.
//!
//! Use these types through [`Engine`](crate::Engine) and [`Registry`](crate::Registry), or their
//! namesakes in [`cover`](crate::cover).

use std::fmt;
use std::sync::Arc;

/// A named kind of solver, from which each worker thread makes its own. Cloning is cheap.
#[derive(Clone)]
pub struct Engine<Factory> {
    name: Arc<str>,
    about: Arc<str>,
    naive: bool,
    pub(crate) factory: Factory,
}

impl<Factory> Engine<Factory> {
    pub(crate) fn with_factory(name: &str, factory: Factory) -> Self {
        Self { name: name.into(), about: "".into(), naive: false, factory }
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
        Self { naive: true, ..self }
    }

    pub(crate) fn is_naive(&self) -> bool {
        self.naive
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The one-line description.
    pub fn about(&self) -> &str {
        &self.about
    }
}

impl<Factory> fmt::Debug for Engine<Factory> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Engine({:?})", self.name)
    }
}

/// The solvers that can be asked for by name.
#[derive(Clone)]
pub struct Registry<Factory> {
    pub(crate) engines: Vec<Engine<Factory>>,
}

impl<Factory> Registry<Factory> {
    /// Adds an engine, in place of any that has its name.
    pub fn add(&mut self, engine: Engine<Factory>) {
        match self.engines.iter_mut().find(|known| known.name == engine.name) {
            Some(known) => *known = engine,
            None => self.engines.push(engine),
        }
    }

    /// The engine with this name.
    pub fn get(&self, name: &str) -> Result<&Engine<Factory>, UnknownSolver> {
        self.engines.iter().find(|engine| engine.name() == name).ok_or_else(|| UnknownSolver {
            name: name.into(),
            known: self.engines.iter().map(|engine| engine.name().into()).collect(),
        })
    }

    /// Every engine.
    pub fn engines(&self) -> &[Engine<Factory>] {
        &self.engines
    }
}

impl<Factory> fmt::Debug for Registry<Factory> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Registry").field("engines", &self.engines).finish()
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
