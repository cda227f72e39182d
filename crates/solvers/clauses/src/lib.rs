//! What any clause learner needs: a trail, watched clauses, and the analysis of a conflict.
//!
//! A learner brings its own [`Constraints`], and makes its own decisions and restarts.

mod analysis;
mod clauses;
mod formula;
mod trail;

pub use analysis::Analysis;
pub use formula::{Constraints, Formula};
pub use trail::{Conflict, Literal, Reason, Trail};
