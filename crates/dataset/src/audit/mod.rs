//! Auditing a dataset in one pass: verdicts, stored answers, duplicates, overlap and scores.
//!
//! ```
//! use sudex_board::Puzzle;
//! use sudex_dataset::audit::{DatasetAudit, Defect};
//! use sudex_engine::job::{Job, Source};
//!
//! let puzzles: [Puzzle; 2] = ["1.....2..3.....4".parse()?, "2.....1..3.....4".parse()?];
//! let report = DatasetAudit::default().run(Job::new(Source::puzzles(&puzzles)))?.report;
//! assert_eq!((report.unique, report.count(Defect::Equivalent)), (2, 1));
//! assert_eq!(report.findings[0].place.record, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The costly work on a record runs on any thread. The records are then compared in order, which
//! keeps about 70 bytes for each different puzzle.

mod error;
mod examine;
mod examiner;
mod operation;
mod places;
mod reference;
mod report;
mod state;
mod summary;
mod table;

pub use error::AuditError;
pub use examine::Examined;
pub use operation::DatasetAudit;
pub use places::Place;
pub use reference::{Chance, Reference};
pub use report::{Defect, Finding, Report};
pub use state::Standing;
pub use summary::AuditSummary;
pub use table::Audited;
