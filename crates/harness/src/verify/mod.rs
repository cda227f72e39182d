//! Verifying how many solutions each puzzle has, without trusting any one solver.
//!
//! A count is accepted when two solvers agree on it and one of them is a referee. When claims
//! differ, a majority does not decide: the solvers list their solutions, and the count is the
//! length of the longest list of valid, distinct ones.

mod log;
mod verifier;

pub(crate) use log::ClaimLog;
