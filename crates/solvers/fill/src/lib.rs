//! Exact cover in a fixed order of items, as the specialists in flat tilings do it.
//!
//! The state of a search is one number, with a bit for each item that is covered. It always covers
//! the first open item, so only the options that *start* there can be of use. Tables say at once
//! which of those fit:
//!
//! ```text
//! state    ... [ 01101  ][ 10000  ] ... [ 00011  ][ 01011  ] ...    the items that they touch
//!                  |         |              |         |
//! tables        1101...  & 0111...   &   1110...  & 0110...  =  0100...    the options that fit
//! ```
//!
//! It never looks ahead, so its tree is far larger than that of a search which takes the tightest
//! item. But a node takes a few nanoseconds, and in an order that sweeps a board along its short
//! side, a hole that nothing can fill is soon the first open item.
//!
//! ```
//! use sudex_cover::{Instance, Meter, Scope, Solver};
//! use sudex_fill::Fill;
//!
//! let instance: Instance = "a b \n a \n b \n a b".parse()?;
//! let mut solver = Fill::new(instance.problem(), &[])?;
//! assert_eq!(solver.count(Scope::ALL, u64::MAX, &mut Meter::default()).count, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod count;
mod items;
mod sieve;
mod solver;
mod tables;

pub use solver::Fill;
