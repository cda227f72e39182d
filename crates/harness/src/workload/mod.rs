//! What the contenders are given to solve.

mod cases;
mod corpus;
mod problem;

pub(crate) use cases::{Case, CaseId, Probes, Sample, Workload};
pub use corpus::Corpus;
pub(crate) use corpus::cover_source;
pub(crate) use problem::Problem;
