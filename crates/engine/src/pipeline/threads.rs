//! How many threads to use.

use std::num::NonZeroUsize;
use std::thread::{self, Scope};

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

    /// Runs `work` on the calling thread, and hands it a function that starts the same on one more,
    /// to be called at most once. If the system refuses a thread, those that run do all the work.
    ///
    /// A thread must be running to start the next. So threads come quickly while cores are idle,
    /// and slowly once they have to queue for one.
    pub(crate) fn run_in_chain(self, work: impl Fn(&dyn Fn()) + Sync) {
        match self.get() - 1 {
            0 => work(&|| {}),
            more => thread::scope(|scope| run_link(scope, more, &work)),
        }
    }
}

fn run_link<'a>(scope: &'a Scope<'a, '_>, more: usize, work: &'a (impl Fn(&dyn Fn()) + Sync)) {
    work(&|| {
        if more > 0 {
            let next = move || run_link(scope, more - 1, work);
            let _refused = thread::Builder::new().spawn_scoped(scope, next);
        }
    });
}

impl Default for Threads {
    fn default() -> Self {
        thread::available_parallelism().map_or(Self::ONE, Self)
    }
}
