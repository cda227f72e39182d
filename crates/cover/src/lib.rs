//! Exact-cover problems, their text formats, their check and the solver trait.
//!
//! A problem has *items*, and *options* that are sets of items. A solution is a set of options
//! in which every *primary* item occurs exactly once, or within its [`Bounds`]. A *secondary*
//! item occurs at most once, unless all the chosen options that hold it give it the same
//! [`Colour`]. Options may have [costs](Problem::cost). Nothing here searches, so the check is
//! independent of every solver.
//!
//! ```
//! use sudex_cover::Problem;
//!
//! let mut builder = Problem::builder();
//! builder.primary("soup")?;
//! builder.primary("main")?;
//! builder.secondary("wine")?;
//! let broth = builder.option(["soup", "wine:white"])?;
//! let trout = builder.option(["main", "wine:white"])?;
//! let steak = builder.option(["main", "wine:red"])?;
//! let menu = builder.build();
//!
//! assert!(menu.check(&[broth, trout]).is_ok());
//! assert!(menu.check(&[broth, steak]).is_err());
//! # Ok::<(), sudex_cover::BuildError>(())
//! ```

mod builder;
mod check;
mod parts;
mod problem;
mod read;
mod solver;

pub use builder::{BuildError, Builder};
pub use check::{Checker, Violation};
pub use num_bigint::BigUint;
pub use parts::{Bounds, Colour, Entry, ItemId, OptionId};
pub use problem::Problem;
pub use read::{Fault, Format, Instance, LoadError, ReadError};
pub use solver::{Scope, Solver, Tally, Total, Unsupported, Visitor};
pub use sudex_meter::{Budget, Ending, Halt, Meter, Monitor, SeededRng};

/// The most items, and the most entries of all options together, that a problem may have.
/// Solvers can therefore link with 32-bit indices and have bits to spare.
pub const MAX_SIZE: usize = (1 << 29) - 1;
