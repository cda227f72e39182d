//! Exact cover by conflict-driven clause learning.
//!
//! A backtracking search can meet one contradiction again under each of many guesses that have
//! nothing to do with it. This one learns a clause from each failure, which makes it far quicker on
//! colourings, logic puzzles and the like. Each solution that it finds must be forbidden by a
//! clause of its own, so it suits problems with few solutions or none.
//!
//! ```
//! use sudex_cover::{Instance, Meter};
//! use sudex_learn::{Finding, Learner};
//!
//! let instance: Instance = "a b c \n a b \n b c \n a c".parse()?;
//! let mut learner = Learner::new(instance.problem());
//! assert_eq!(learner.advance(u64::MAX, &mut Meter::default())?, Finding::Exhausted);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod activity;
mod encoding;
mod learner;
mod limits;

pub use learner::{Finding, Learner};
