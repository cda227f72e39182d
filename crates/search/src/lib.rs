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
mod beam;
mod checkpoint;
mod coarse;
mod cross_check;
mod done;
mod first;
mod forecast;
mod learning;
mod list;
mod merge;
mod minimize;
mod orbits;
mod plan;
mod probes;
mod recost;
mod recount;
mod reduce;
mod registry;
mod report;
mod rivals;
mod sample;
mod search;
mod split;
mod summary;
mod sweep;
#[cfg(test)]
mod tests;
mod total;
mod turns;
mod ways;
mod worker;

pub use checkpoint::{CheckpointError, CheckpointFault};
pub use first::{Finder, Found};
pub use forecast::Forecast;
pub use probes::Mean;
pub use registry::{Engine, Registry};
pub use report::{Claim, Disagreement, Progress, Report, SearchError};
pub use search::Search;
pub use sudex_cover::*;
pub use summary::{FoundSummary, Size, Summary};

/// The options of a solution.
type Solution = Vec<OptionId>;
