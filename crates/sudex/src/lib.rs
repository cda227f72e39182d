//! Sudoku and exact-cover solvers that check each other.
//!
//! ```
//! use sudex::Auto;
//! use sudex::board::{Puzzle, Solver, Task, Verdict};
//!
//! let puzzle: Puzzle = "12.. ..1. 2... ...1".parse()?;
//! let outcome = Auto::new().solve(&puzzle, &Task::first());
//! assert_eq!(outcome.verdict(), Verdict::Solved);
//! puzzle.check(&outcome.solution.unwrap())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Keep a solver between calls, and hand it many puzzles at once with
//! [`solve_batch`](board::Solver::solve_batch): the 9x9 solver gives each vector lane its own.
//!
//! | To | Use |
//! |---|---|
//! | State puzzles, and implement a solver | [`board`] |
//! | Fill in a 9x9 array of characters, as in LeetCode 37 | [`backtrack::solve_sudoku`] |
//! | Get a solver by name, or add your own | [`Registry`], [`Engine`] |
//! | Have answers checked and cross-checked | [`check`] |
//! | Read and write files | [`corpus`] |
//! | Solve a corpus on every core | [`solve`], [`job`] |
//! | Solve general exact cover | [`cover`] |
//! | Tile a board with pieces | [`tiling`] |
//! | Work on datasets | [`audit`], [`split`], [`score`], [`rate`], [`canon`], [`scramble`], [`generate`], [`difficulty`] |
//! | Make puzzles minimal, change their format, or draw them | [`reduce`], [`convert`], [`draw`] |
//! | Read and write the notations of killer and other variant Sudoku | [`variants`] |
//! | Race solvers | [`mod@bench`] |
//!
//! # Features
//!
//! None is on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `sat` | The SAT solver, without which checking a hard grid past 9x9 can take very long |
//! | `parquet` | Reading and writing Parquet |
//! | `zstd` | Reading and writing zstd |

pub mod corpus;

pub use sudex_backtrack as backtrack;
pub use sudex_board as board;
pub use sudex_dataset::*;
pub use sudex_draw as draw;
pub use sudex_engine::{Auto, Engine, Registry, check, job, solve};
pub use sudex_harness as bench;
pub use sudex_logic as logic;
pub use sudex_roster::UnknownSolver;
pub use sudex_search as cover;
pub use sudex_simd as simd;
pub use sudex_tiling as tiling;
pub use sudex_variants as variants;

/// How many threads an operation uses, and which share of its input it takes.
pub mod pipeline {
    pub use sudex_pipeline::{Shard, ShardError, Threads};
}

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
