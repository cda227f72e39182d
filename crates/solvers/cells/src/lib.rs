//! Dancing cells: exact cover on sparse sets, with colours and multiplicities.
//!
//! Each item keeps its options in an array, the live ones first. Removing one swaps it behind the
//! others and lowers a size, so restoring the sizes is all that backtracking has to do, and a
//! move can be dropped halfway, as soon as it leaves an item without options. Memory is
//! proportional to the problem, and on large problems a move takes time for what it changes only.
//!
//! ```
//! use sudex_cells::Cells;
//! use sudex_cover::{Instance, Meter, Scope, Solver};
//!
//! let instance: Instance = "a b \n a \n b \n a b".parse()?;
//! let mut solver = Cells::new(instance.problem());
//! assert_eq!(solver.count(Scope::ALL, u64::MAX, &mut Meter::default()).count, 2);
//! # Ok::<(), sudex_cover::ReadError>(())
//! ```

mod counters;
mod cursor;
mod search;
mod sets;

pub use cursor::{Cursor, Mark, Outlook};
pub use search::Cells;
