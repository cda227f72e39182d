//! Dancing Links: Knuth's Algorithms X, C (colours) and M (multiplicities).
//!
//! Each item keeps a doubly linked list of the options that can still cover it. A node that is
//! taken out of a list remembers its neighbours, so backtracking puts it back without any record.
//!
//! ```
//! use sudex_cover::{Meter, Problem, Scope, Solver};
//! use sudex_dlx::Dlx;
//!
//! let mut builder = Problem::builder();
//! let (a, b) = (builder.primary("a")?, builder.primary("b")?);
//! for option in [vec![a], vec![b], vec![a, b]] {
//!     builder.option_of(option)?;
//! }
//! let tally = Dlx::new(&builder.build()).count(Scope::ALL, u64::MAX, &mut Meter::default());
//! assert_eq!(tally.count, 2);
//! # Ok::<(), sudex_cover::BuildError>(())
//! ```

mod available;
mod links;
mod search;

pub use search::Dlx;
