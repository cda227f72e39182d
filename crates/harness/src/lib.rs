//! Racing solvers fairly, with every answer checked.
//!
//! A [`Bench`] measures and returns a [`Run`] of raw samples, which can be saved. A [`Report`]
//! shows a run as a table, as Markdown, as a page or as a chart, alone or against an earlier one.
//!
//! ```
//! use std::time::Duration;
//!
//! use sudex_engine::Registry;
//! use sudex_harness::{Bench, Corpus, Run, Status};
//!
//! let corpus = Corpus::of("tiny", ["1... ..1. .1.. ...1".parse()?]);
//! let backtrack = Registry::standard().get("backtrack")?.clone();
//! let bench = Bench::new().with_time_cap(Duration::from_millis(200));
//! let run = bench.run(&[backtrack], &[corpus])?;
//!
//! assert_eq!(run.standings()[0].status, Status::Ranked);
//! assert_eq!(Run::from_json(&run.to_json())?, run);
//! println!("{}", run.report());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod corpus;
mod cover;
mod deck;
mod external;
mod extras;
mod ledger;
mod machine;
mod meet;
mod player;
mod probe;
mod report;
mod saved;
mod schedule;
mod setup;
mod standings;
mod stats;
mod sudoku;

pub use corpus::Corpus;
pub use external::{Program, ProgramError};
pub use report::Report;
pub use saved::{LoadError, Run};
pub use setup::{Bench, Error, Progress};
pub use standings::{Standing, Status};
