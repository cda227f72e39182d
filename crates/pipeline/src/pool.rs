//! A rayon pool that belongs to one operation.
//!
//! The global pool is never used. Its threads live for ever, and a process that forks, as Python's
//! data loaders do, would leave its child with a pool that has no threads.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use rayon::iter::{ParallelBridge, ParallelIterator};
use rayon::{Scope, ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use crate::{Threads, lock};

/// The threads of one operation. Each starts when there is work for it, so a short run with many
/// threads pays for few.
pub struct Pool<'a> {
    /// `None` if the calling thread does all the work.
    rayon: Option<&'a ThreadPool>,
    /// Starts one more of the pool's threads, unless none is left or the system refuses it.
    start_thread: &'a (dyn Fn() -> bool + Sync),
    running: AtomicUsize,
}

impl Pool<'_> {
    /// Runs an operation with a pool of at most this many threads, none of which outlives the call.
    pub fn with<T>(threads: Threads, operation: impl FnOnce(&Pool<'_>) -> T) -> T {
        if threads == Threads::ONE {
            return operation(&Pool { rayon: None, start_thread: &|| false, running: 0.into() });
        }
        let mut unstarted = Vec::new();
        let rayon = ThreadPoolBuilder::new()
            .num_threads(threads.get())
            .spawn_handler(|thread| {
                unstarted.push(thread);
                Ok(())
            })
            .build()
            .expect("a pool fails only to start a thread, and none is started");
        let unstarted = Mutex::new(unstarted);
        thread::scope(|scope| {
            // Dropping the pool is what ends its threads, so it must go before the scope waits.
            let rayon = rayon;
            let start = |thread: ThreadBuilder| {
                let builder = thread::Builder::new().name(format!("sudex-{}", thread.index()));
                builder.spawn_scoped(scope, || thread.run()).is_ok()
            };
            let start_thread = || {
                let thread = lock(&unstarted).pop();
                thread.is_some_and(start)
            };
            operation(&Pool { rayon: Some(&rayon), start_thread: &start_thread, running: 0.into() })
        })
    }

    /// Starts threads until `wanted` are running, and returns how many are.
    fn grow_to(&self, wanted: usize) -> usize {
        while self.running.load(Relaxed) < wanted && (self.start_thread)() {
            self.running.fetch_add(1, Relaxed);
        }
        self.running.load(Relaxed)
    }

    /// Does `work` on each item in parallel. Items are taken in order, and each that is taken is
    /// worked on, so an iterator that ends early leaves no gap.
    pub fn for_each<T: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(T) + Send + Sync,
    ) {
        let most_items = items.size_hint().1.unwrap_or(usize::MAX);
        match self.rayon {
            Some(rayon) if most_items > 1 && self.grow_to(most_items) > 0 => {
                rayon.install(|| items.par_bridge().for_each(work));
            }
            _ => items.for_each(work),
        }
    }

    /// Runs `work` on the calling thread, and hands it a function that starts the same on one more,
    /// to be called at most once. If the system refuses a thread, those that run do all the work.
    ///
    /// A thread must be running to start the next. So threads come quickly while cores are idle,
    /// and slowly once they have to queue for one.
    pub(crate) fn run_in_chain(&self, work: impl Fn(&dyn Fn()) + Sync) {
        match self.rayon {
            Some(rayon) => rayon.in_place_scope(|scope| self.run_link(scope, 1, &work)),
            None => work(&|| {}),
        }
    }

    /// `links` counts those that have begun, of which the first is on the calling thread.
    fn run_link<'s>(
        &'s self,
        scope: &Scope<'s>,
        links: usize,
        work: &'s (impl Fn(&dyn Fn()) + Sync),
    ) {
        let most_links = self.rayon.map_or(1, ThreadPool::current_num_threads);
        work(&|| {
            if links < most_links && self.grow_to(links) >= links {
                scope.spawn(move |scope| self.run_link(scope, links + 1, work));
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn a_pool_starts_no_more_threads_than_there_are_items() {
        Pool::with(Threads::new(128), |pool| {
            let together = Barrier::new(3);
            pool.for_each(0..3, |_| {
                assert!(rayon::current_thread_index().is_some());
                together.wait();
            });
            assert_eq!(pool.running.load(Relaxed), 3);
        });
    }

    #[test]
    fn one_thread_is_the_caller() {
        let caller = thread::current().id();
        Pool::with(Threads::ONE, |pool| {
            pool.for_each(0..3, |_| assert_eq!(thread::current().id(), caller));
        });
    }

    #[test]
    fn a_chain_has_a_link_for_each_thread_and_all_but_the_first_are_on_rayon() {
        let together = Barrier::new(5);
        let on_rayon = AtomicUsize::new(0);
        Pool::with(Threads::new(5), |pool| {
            pool.run_in_chain(|start_next| {
                start_next();
                on_rayon.fetch_add(usize::from(rayon::current_thread_index().is_some()), Relaxed);
                together.wait();
            });
        });
        assert_eq!(on_rayon.into_inner(), 4);
    }
}
