//! Streaming work through all cores, with results in input order and memory bounded.
//!
//! [`in_order`] is the general mechanism, and [`Pipeline`] applies it to the records of files.

mod input;
mod ordered;
mod pace;
mod records;
mod shard;
mod threads;

pub(crate) use input::{Input, Memory};
pub(crate) use ordered::try_in_order;
pub use ordered::{Outlet, in_order};
pub use records::{Block, Pipeline};
pub use shard::{Shard, ShardError};
pub use threads::Threads;
