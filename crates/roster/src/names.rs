//! Finding a solver by its name.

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

/// The solver that has this name.
pub fn find<'a, T>(
    solvers: &'a [T],
    name_of: fn(&T) -> &str,
    name: &str,
) -> Result<&'a T, UnknownSolver> {
    solvers.iter().find(|solver| name_of(solver) == name).ok_or_else(|| UnknownSolver {
        name: name.into(),
        known: solvers.iter().map(|solver| name_of(solver).into()).collect(),
    })
}
