//! A parallel map that keeps order and holds a bounded number of items.
//!
//! There is no reading or writing thread. Each worker takes the next item itself, and the worker
//! whose result is due hands it to the sink, along with any later ones that are waiting.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use sudex_meter::Monitor;

use super::Threads;

/// How far the workers may run ahead of a slow item or a slow sink, in items for each thread.
const ITEMS_IN_FLIGHT_PER_THREAD: u64 = 8;

/// Turns the items of `source` into results on several threads, and gives them to `sink` in order.
///
/// Each thread calls `make_worker` once, so a worker can keep state between items. The run ends
/// with the first error in that order: everything before it has reached the sink, and nothing after.
///
/// ```
/// use sudex_engine::pipeline::{Outlet, Threads, in_order};
///
/// let mut squares = Vec::new();
/// let square = |n: u64, _: &Outlet<u64>| n * n;
/// in_order(Threads::new(3), (1..=4).map(Ok), || square, |n| Ok::<_, ()>(squares.push(n))).unwrap();
/// assert_eq!(squares, [1, 4, 9, 16]);
/// ```
pub fn in_order<Item, Output, Error, Worker>(
    threads: Threads,
    source: impl IntoIterator<Item = Result<Item, Error>, IntoIter: Send>,
    make_worker: impl Fn() -> Worker + Sync,
    sink: impl FnMut(Output) -> Result<(), Error> + Send,
) -> Result<(), Error>
where
    Output: Send,
    Error: Send,
    Worker: FnMut(Item, &Outlet<'_, Output>) -> Output,
{
    in_order_within(ITEMS_IN_FLIGHT_PER_THREAD, threads, source, make_worker, sink)
}

/// [`in_order`] with this many items in flight for each thread, for items of very uneven cost.
pub(crate) fn in_order_within<Item, Output, Error, Worker>(
    items_per_thread: u64,
    threads: Threads,
    source: impl IntoIterator<Item = Result<Item, Error>, IntoIter: Send>,
    make_worker: impl Fn() -> Worker + Sync,
    mut sink: impl FnMut(Output) -> Result<(), Error> + Send,
) -> Result<(), Error>
where
    Output: Send,
    Error: Send,
    Worker: FnMut(Item, &Outlet<'_, Output>) -> Output,
{
    let (mut source_error, mut sink_error) = (None, None);
    {
        let items = source
            .into_iter()
            .map_while(|item| item.map_err(|error| source_error = Some(error)).ok());
        let source = Mutex::new((0..).zip(items.fuse()));
        let sink =
            Mutex::new(|output| sink(output).map_err(|error| sink_error = Some(error)).is_ok());
        let queue = Queue {
            deliver: &|output| lock(&sink)(output),
            window: items_per_thread * threads.get() as u64,
            state: Mutex::default(),
            changed: Condvar::new(),
        };
        threads.run_on_each(|| {
            let _stop_others = StopOnPanic(&queue);
            let mut worker = make_worker();
            while queue.admit().is_continue() {
                let Some((ticket, item)) = lock(&source).next() else { return queue.withdraw() };
                queue.finish(ticket, worker(item, &Outlet { queue: &queue, ticket }));
            }
        });
    }
    sink_error.or(source_error).map_or(Ok(()), Err)
}

/// A worker's line to the rest of the run, while it has an item in hand.
///
/// As a [`Monitor`] it cancels a search whose result is no longer wanted.
pub struct Outlet<'a, Output> {
    queue: &'a Queue<'a, Output>,
    ticket: u64,
}

impl<Output> Outlet<'_, Output> {
    /// Gives the sink an early part of this item's result, after waiting for all earlier items.
    /// This keeps memory bounded when one result is huge. `Break` means that the run has ended.
    pub fn send(&self, part: Output) -> ControlFlow<()> {
        drop(self.queue.wait_until(|state| state.due == self.ticket)?);
        self.queue.deliver(part)
    }

    /// Adds to a running total in item order and returns the total of all earlier items; any
    /// number if the run has ended. If any item calls this, every item must, exactly once.
    pub(crate) fn accumulate(&self, count: u64) -> u64 {
        let turn = self.queue.wait_until(|state| state.accumulated_items == self.ticket);
        let ControlFlow::Continue(mut state) = turn else { return 0 };
        state.accumulated_items += 1;
        state.total += count;
        self.queue.changed.notify_all();
        state.total - count
    }
}

impl<Output: Send> Monitor for Outlet<'_, Output> {
    fn poll(&self, _: u64) -> ControlFlow<()> {
        self.queue.wait_until(|_| true).map_continue(drop)
    }
}

struct Queue<'a, Output> {
    /// Passes a result to the sink; false if that failed.
    deliver: &'a (dyn Fn(Output) -> bool + Sync),
    window: u64,
    state: Mutex<State<Output>>,
    changed: Condvar,
}

struct State<Output> {
    /// Items taken, or about to be, whose results have not been delivered.
    in_flight: u64,
    /// The ticket whose result the sink gets next. It moves on only after the delivery, so only
    /// one thread delivers at a time.
    due: u64,
    waiting: BTreeMap<u64, Output>,
    accumulated_items: u64,
    total: u64,
    stopped: bool,
}

impl<Output> Default for State<Output> {
    fn default() -> Self {
        Self {
            in_flight: 0,
            due: 0,
            waiting: BTreeMap::new(),
            accumulated_items: 0,
            total: 0,
            stopped: false,
        }
    }
}

impl<Output> Queue<'_, Output> {
    /// Blocks until `ready` holds, or breaks if the run stops.
    fn wait_until(
        &self,
        ready: impl Fn(&State<Output>) -> bool,
    ) -> ControlFlow<(), MutexGuard<'_, State<Output>>> {
        let waited =
            self.changed.wait_while(lock(&self.state), |state| !state.stopped && !ready(state));
        let state = waited.unwrap_or_else(PoisonError::into_inner);
        if state.stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(state) }
    }

    fn admit(&self) -> ControlFlow<()> {
        self.wait_until(|state| state.in_flight < self.window)?.in_flight += 1;
        ControlFlow::Continue(())
    }

    /// Gives back an admission that found no item.
    fn withdraw(&self) {
        lock(&self.state).in_flight -= 1;
        self.changed.notify_all();
    }

    fn finish(&self, ticket: u64, output: Output) {
        let mut state = lock(&self.state);
        state.waiting.insert(ticket, output);
        let mut next = ticket;
        while !state.stopped
            && state.due == next
            && let Some(output) = state.waiting.remove(&next)
        {
            drop(state);
            let _ = self.deliver(output);
            next += 1;
            state = lock(&self.state);
            state.due = next;
            state.in_flight -= 1;
            self.changed.notify_all();
        }
    }

    fn deliver(&self, output: Output) -> ControlFlow<()> {
        if (self.deliver)(output) {
            return ControlFlow::Continue(());
        }
        self.stop();
        ControlFlow::Break(())
    }

    fn stop(&self) {
        lock(&self.state).stopped = true;
        self.changed.notify_all();
    }
}

/// Keeps the other workers from waiting for ever on the result of one that panicked.
struct StopOnPanic<'a, 'q, Output>(&'a Queue<'q, Output>);

impl<Output> Drop for StopOnPanic<'_, '_, Output> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.stop();
        }
    }
}

/// A panic stops the run and then reaches the caller, so poisoning has nothing to add.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
