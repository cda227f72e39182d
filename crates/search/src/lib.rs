//! General exact cover: the model, solvers by name, and searches that use every core.
//!
//! State a [`Problem`] with its [`Builder`] or read an [`Instance`], then run a [`Search`].
//!
//! ```
//! use sudex_search::{Instance, Search};
//!
//! let instance: Instance = "a b c \n a b \n c \n a \n b c".parse()?;
//! assert_eq!(Search::new(instance.problem()).total()?.count, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod auto;
mod checkpoint;
mod coarse;
mod cross_check;
mod done;
mod estimate;
mod first;
mod forecast;
mod merge;
mod minimize;
mod recount;
mod registry;
mod report;
mod sample;
mod search;
mod split;
mod summary;
mod total;
mod turns;
mod worker;

pub use checkpoint::{CheckpointError, CheckpointFault};
pub use estimate::{Estimate, Mean};
pub use first::{Finder, Found};
pub use forecast::Forecast;
pub use registry::{Engine, Registry};
pub use report::{Claim, Disagreement, Progress, Report, SearchError};
pub use search::Search;
pub use sudex_cover::*;
pub use summary::{FoundSummary, Size, Summary};
