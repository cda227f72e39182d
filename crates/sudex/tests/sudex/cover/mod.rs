//! Exact cover: the solvers, the parallel search, and what checks them.

mod checkpoints;
mod conformance;
mod cross_check;
mod estimate;
mod finding;
mod problems;
mod sampling;
mod search;
mod shortcuts;
mod totals;
