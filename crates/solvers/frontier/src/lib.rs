//! Counting exact covers by dynamic programming over a frontier.
//!
//! The options are decided in a fixed order, a *layer* at a time. All that the decided options
//! mean for the rest is what they did to the *frontier*: the items that have options on both
//! sides. Partial solutions with the same *state* of the frontier are therefore counted together.
//! In a good order the frontier of a board is one row wide, and the work follows the number of its
//! states, however many solutions there are.
//!
//! ```
//! use sudex_cover::{Instance, Meter, Scope, Solver};
//! use sudex_frontier::Frontier;
//!
//! let instance: Instance = "a b \n a \n b \n a b".parse()?;
//! let mut solver = Frontier::new(instance.problem())?;
//! assert_eq!(solver.total(Scope::ALL, &mut Meter::default()).count, 2_u8.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod count;
mod diagram;
mod fields;
mod layers;
mod order;
mod residue;
mod rows;
mod sieve;
mod solver;

pub use count::{Count, Saved};
pub use diagram::Diagram;
pub use solver::Frontier;
