//! Sudoku and exact-cover solvers that check each other.

pub mod audit;
mod auto;
pub mod bench;
pub mod canon;
pub mod check;
pub mod cover;
pub mod difficulty;
pub mod generate;
mod logic;
pub mod pipeline;
mod registry;
pub mod scramble;

pub use auto::Auto;
pub use registry::{Engine, Registry, UnknownSolver};
pub use sudex_board as board;
pub use sudex_corpus as corpus;
pub use sudex_simd as simd;
