//! What runs the solvers: the registry, the checks of their answers, the ordered pipeline and the
//! parallel exact-cover search.

mod auto;
pub mod check;
pub mod cover;
pub mod pipeline;
mod registry;

pub use auto::Auto;
pub use registry::{Engine, Registry, UnknownSolver};
