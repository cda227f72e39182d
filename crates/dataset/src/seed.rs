//! Seeds for callers who give none.

use rand::TryRng;
use rand::rngs::SysRng;

/// A seed that no other run is likely to have had, even in a process forked from this one.
///
/// It is below 2^53, so every reader of JSON gets it back exactly from a summary.
pub fn fresh_seed() -> u64 {
    SysRng.try_next_u64().expect("the operating system supplies random numbers") >> 11
}
