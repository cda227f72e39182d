//! The `sudex` binary, run as a user runs it.

mod count;
mod solve;
mod support;
