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
//! [`DatasetAudit`] is made of parts that can be used alone. The costly work on a record,
//! [`Examined::of`], can run on any thread. An [`Audit`] then takes the records in order, and keeps
//! about 70 bytes for each different puzzle.

mod answers;
mod error;
mod examine;
mod examiner;
mod join;
mod operation;
mod places;
mod report;
mod score;
mod state;
mod summary;
mod table;

pub use answers::AnswerFile;
pub use error::AuditError;
pub use examine::{Examined, Flaw};
pub use join::{Join, RepeatedId};
pub use operation::DatasetAudit;
pub use places::Place;
pub use report::{Defect, Finding, Report};
pub use score::{Mark, Score};
pub use state::{Audit, Standing};
pub use summary::{AuditSummary, Reference, Scores};
pub use table::Audited;
