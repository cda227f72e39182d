//! General exact cover: the model, solvers by name, and searches that use every core.
//!
//! State a [`Problem`] with its [`Builder`] or read an [`Instance`], then run a [`Search`].
//!
//! ```
//! use sudex_engine::cover::{Instance, Search};
//!
//! let instance: Instance = "a b c \n a b \n c \n a \n b c".parse()?;
//! assert_eq!(Search::new(instance.problem()).count()?.count, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod estimate;
mod first;
mod merge;
mod minimize;
mod reduction;
mod registry;
mod report;
mod search;
mod split;
mod turns;
mod worker;

pub use estimate::{Estimate, Mean};
pub use first::{Finder, Found};
pub use reduction::Reduction;
pub use registry::{Engine, Registry};
pub use report::{Claim, Disagreement, Progress, Report, SearchError};
pub use search::Search;
pub use sudex_cover::*;
