//! Racing solvers fairly, with every answer checked.
//!
//! A [`Bench`] measures and returns a [`Run`] of raw timings, which can be saved. A [`Report`]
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

// Each module uses only those before it in this list:
// error, run, workload, contender, external, probe, verify, measure, bench.
// `report` needs only `run`, and `features` nothing.
mod bench;
mod contender;
mod error;
mod external;
mod features;
mod measure;
mod probe;
mod report;
mod run;
mod verify;
mod workload;

pub use bench::{Bench, Progress};
pub use error::Error;
pub use external::{Program, ProgramError};
pub use features::{cover_features, sudoku_features};
pub use report::{Report, SettingNames};
pub use run::saved::{LoadError, Run};
pub use run::standings::{Standing, Status};
pub use workload::Corpus;
