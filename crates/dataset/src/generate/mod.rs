//! Seeded generation of proper puzzles, in parallel.
//!
//! Candidate `k` of a seed is a random full grid from which clues are removed in a random order,
//! both drawn from stream `k` of that seed. A killer has cages cut in the grid instead, and a pattern
//! is met by a search that starts from it. The output is the candidates that meet the request, in
//! order. Solvers give only verdicts and counts, so the puzzles are the same for any solver, thread
//! count, machine and release.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use sudex_board::Shape;
//! use sudex_dataset::generate::{Request, Symmetry, generate};
//! use sudex_engine::Registry;
//! use sudex_pipeline::Threads;
//!
//! let mut request = Request::new(Shape::usual(6)?);
//! request.seed = 7;
//! request.symmetry = Symmetry::Rotate180;
//!
//! let mut puzzles = Vec::new();
//! generate(&request, Registry::standard().get("auto")?, Threads::default(), |made| {
//!     assert!(made.puzzle.check(&made.solution).is_ok());
//!     puzzles.push(made.puzzle);
//!     if puzzles.len() < 10 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
//! })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cages;
mod error;
mod fill;
mod operation;
mod pattern;
mod regions;
mod request;
mod sequence;
mod symmetry;
mod worker;

pub use error::{GenerateError, RunError};
pub use operation::{Generate, Made};
pub use pattern::Pattern;
pub use request::{Clues, Generated, Request};
pub use sequence::generate;
pub use symmetry::{Symmetry, UnknownSymmetry};
