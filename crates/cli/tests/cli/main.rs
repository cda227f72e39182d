//! The `sudex` binary, run as a user runs it.

mod bench;
mod count;
mod solve;
mod support;
