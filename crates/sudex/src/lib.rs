//! Sudoku and exact-cover solvers that check each other.

mod auto;
pub mod check;
pub mod cover;
pub mod pipeline;
mod registry;

pub use auto::Auto;
pub use registry::{Engine, Registry, UnknownSolver};
pub use sudex_board as board;
pub use sudex_corpus as corpus;
pub use sudex_simd as simd;
