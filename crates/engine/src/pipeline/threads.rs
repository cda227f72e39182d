//! How many threads to use.

use std::num::NonZeroUsize;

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

    /// Runs `work` once on each thread, the caller's included. If the system refuses to start
    /// threads, the caller works alone.
    pub(crate) fn run_on_each(self, work: impl Fn() + Sync) {
        let helpers = self.get() - 1;
        let pool =
            (helpers > 0).then(|| rayon::ThreadPoolBuilder::new().num_threads(helpers).build());
        match pool {
            Some(Ok(pool)) => pool.in_place_scope(|scope| {
                scope.spawn_broadcast(|_, _| work());
                work();
            }),
            _ => work(),
        }
    }
}

impl Default for Threads {
    fn default() -> Self {
        std::thread::available_parallelism().map_or(Self::ONE, Self)
    }
}
