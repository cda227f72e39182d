//! Exact cover: the solvers, the parallel search, and what checks them.

mod conformance;
mod cross_check;
mod estimate;
mod problems;
mod search;
