//! What runs the solvers: the registry, the checks of their answers, the ordered pipeline and the
//! parallel exact-cover search.

mod auto;
pub mod check;
pub mod checkers;
pub mod cover;
pub mod job;
pub mod named;
pub mod pipeline;
mod registry;
pub mod solve;

pub use auto::Auto;
pub use named::UnknownSolver;
pub use registry::{Engine, Registry};
