//! What runs the Sudoku solvers: the registry, the checks of their answers, and jobs on records.

mod auto;
pub mod check;
pub mod job;
mod reduction;
mod registry;
pub mod solve;

pub use auto::Auto;
pub use registry::{Engine, Registry};
