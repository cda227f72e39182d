//! Parallel work on rayon, with results in input order and memory bounded.
//!
//! [`in_order`] is the parallel map that every bulk operation runs on. It has a [`Pool`] of its own,
//! as does anything else that needs threads.

mod ordered;
mod pool;
mod shard;
mod threads;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use ordered::{ITEMS_IN_FLIGHT_PER_THREAD, Outlet, in_order, try_in_order};
pub use pool::Pool;
pub use shard::{Shard, ShardError};
pub use threads::Threads;

/// A panic stops the run and then reaches the caller, so poisoning has nothing to add.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
