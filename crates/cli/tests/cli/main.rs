//! The `sudex` binary, run as a user runs it.

mod audit;
mod bench;
mod count;
mod cover;
mod equivalents;
mod files;
mod generate;
#[cfg(unix)]
mod readme;
mod solve;
mod support;
