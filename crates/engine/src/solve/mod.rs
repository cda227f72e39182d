//! Solving and counting on every core, with every answer checked.
//!
//! ```
//! use sudex_board::{Puzzle, Verdict};
//! use sudex_engine::job::{Job, Source};
//! use sudex_engine::solve::Solve;
//!
//! let puzzles: [Puzzle; 2] = ["..31 ...4 4... .2..".parse()?, "1... .... .... ....".parse()?];
//! let solve = Solve::unique().with_verification();
//! let (outcomes, summary) = solve.collect(Job::new(Source::puzzles(&puzzles)))?;
//! assert_eq!(outcomes[1].as_ref().unwrap().verdict(), Verdict::Multiple);
//! assert_eq!(summary.verification.unwrap().confirmed, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod bare;
mod list;
mod options;
mod run;
mod summary;

pub use answer::Answer;
pub use options::{Checking, Question, Solve};
pub use summary::{Counts, Summary};
