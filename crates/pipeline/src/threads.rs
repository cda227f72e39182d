//! How many threads to use.

use std::num::NonZeroUsize;
use std::thread;

/// A number of worker threads, at least one. The default is one for each available core.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Threads(NonZeroUsize);

impl Threads {
    /// Only the calling thread.
    pub const ONE: Self = Self(NonZeroUsize::MIN);

    /// This many threads, or one for each available core if `count` is 0.
    pub fn new(count: usize) -> Self {
        NonZeroUsize::new(count).map_or_else(Self::default, Self)
    }

    /// The number of threads.
    pub const fn get(self) -> usize {
        self.0.get()
    }
}

impl Default for Threads {
    fn default() -> Self {
        thread::available_parallelism().map_or(Self::ONE, Self)
    }
}
