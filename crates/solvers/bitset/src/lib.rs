//! Exact cover on bitsets.
//!
//! The state of a search is one bitset, the *live* options: those that fit with every option
//! chosen so far. Choosing an option is a few AND-NOTs, choosing an item is popcounts, sixteen
//! items to a vector, and there is nothing to undo. Memory is items times options, so large
//! sparse problems are refused.
//!
//! ```
//! use sudex_bitset::Bitset;
//! use sudex_cover::{Instance, Meter, Scope, Solver};
//!
//! let instance: Instance = "a b \n a \n b \n a b".parse()?;
//! let mut solver = Bitset::new(instance.problem())?;
//! assert_eq!(solver.count(Scope::ALL, u64::MAX, &mut Meter::default()).count, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bounded;
mod census;
mod collector;
mod conflicts;
mod exact;
mod frame;
mod line;
mod matrix;
mod memo;
mod narrow;
mod pairs;
mod solver;

pub use solver::Bitset;
