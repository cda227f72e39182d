//! Contenders: the interface that the measuring loop uses, and solvers in this process behind it.

pub(crate) mod cover;
pub(crate) mod finder;
mod runner;
pub(crate) mod sudoku;

pub(crate) use runner::{
    Abort, Answers, Claim, Clock, Contender, Interrupt, RunLimits, Runner, Solutions, nanos,
};
