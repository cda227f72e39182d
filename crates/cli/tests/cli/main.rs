//! The `sudex` binary, run as a user runs it.

mod audit;
mod bench;
mod count;
mod cover;
mod equivalents;
#[cfg(unix)]
mod examples;
mod files;
mod generate;
mod making;
#[cfg(unix)]
mod manual;
mod rate;
mod solve;
mod split;
mod support;
mod tile;
