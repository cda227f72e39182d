//! A parallel map that keeps order and holds a bounded number of items.
//!
//! There is no reading or writing thread. Each worker takes the next item itself, and the worker
//! whose result is due hands it to the sink, along with any later ones that are waiting.
//!
//! There may be far more threads than cores, so each change wakes only the thread that it concerns.

use std::collections::BTreeMap;
use std::iter;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use sudex_meter::Monitor;

use crate::{Pool, Threads, lock};

/// How far the workers may run ahead of a slow item or a slow sink, in items for each thread.
pub const ITEMS_IN_FLIGHT_PER_THREAD: u64 = 8;
/// Threads that wait for a turn are spread over this many condition variables, by ticket.
const TICKET_SIGNALS: usize = 64;

/// Turns the items of `source` into results on several threads, and gives them to `sink` in order.
///
/// Threads start as there is work for them. Each calls `make_worker` once, so a worker can keep
/// state between items. The run ends with the first error in the items' order: everything before it
/// has reached the sink, and nothing after.
///
/// ```
/// use sudex_pipeline::{Outlet, Threads, in_order};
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
    let make_fallible = || {
        let mut worker = make_worker();
        move |item, outlet: &Outlet<'_, Output>| Ok(worker(item, outlet))
    };
    try_in_order(ITEMS_IN_FLIGHT_PER_THREAD, threads, source, make_fallible, sink)
}

/// [`in_order`] for workers that can fail, with this many items in flight for each thread.
pub fn try_in_order<Item, Output, Error, Worker>(
    items_per_thread: u64,
    threads: Threads,
    source: impl IntoIterator<Item = Result<Item, Error>, IntoIter: Send>,
    make_worker: impl Fn() -> Worker + Sync,
    mut sink: impl FnMut(Output) -> Result<(), Error> + Send,
) -> Result<(), Error>
where
    Output: Send,
    Error: Send,
    Worker: FnMut(Item, &Outlet<'_, Output>) -> Result<Output, Error>,
{
    let mut source_error = None;
    let worker_error = Mutex::new(None);
    let mut sink_error = None;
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
            stopped: AtomicBool::new(false),
            room: Condvar::new(),
            turns: [const { Condvar::new() }; TICKET_SIGNALS],
        };
        let take = || {
            queue.admit().continue_value()?;
            let item = lock(&source).next();
            if item.is_none() {
                queue.withdraw();
            }
            item
        };
        let work = |start_next_thread: &dyn Fn()| {
            let _stop_others = StopOnPanic(&queue);
            let Some(first) = take() else { return };
            start_next_thread();
            let mut worker = make_worker();
            for (ticket, item) in iter::once(first).chain(iter::from_fn(take)) {
                let outlet = Outlet { queue: &queue, ticket };
                match worker(item, &outlet) {
                    Ok(output) => queue.finish(ticket, output),
                    Err(error) if outlet.wait_for_turn(|state| state.due).is_continue() => {
                        *lock(&worker_error) = Some(error);
                        queue.stop();
                    }
                    Err(_) => {}
                }
            }
        };
        Pool::with(threads, |pool| pool.run_in_chain(work));
    }
    let worker_error = lock(&worker_error).take();
    sink_error.or(worker_error).or(source_error).map_or(Ok(()), Err)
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
        drop(self.wait_for_turn(|state| state.due)?);
        self.queue.deliver(part)
    }

    /// Adds to a running total in item order and returns the total of all earlier items; any
    /// number if the run has ended. If any item calls this, every item must, exactly once.
    pub fn accumulate(&self, count: u64) -> u64 {
        let turn = self.wait_for_turn(|state| state.accumulated_items);
        let ControlFlow::Continue(mut state) = turn else { return 0 };
        state.accumulated_items += 1;
        state.total += count;
        state.wake(self.queue.turn(self.ticket + 1), Condvar::notify_all);
        state.total - count
    }

    fn wait_for_turn(
        &self,
        whose: impl Fn(&State<Output>) -> u64,
    ) -> ControlFlow<(), MutexGuard<'_, State<Output>>> {
        self.queue.wait_until(self.queue.turn(self.ticket), |state| whose(state) == self.ticket)
    }
}

impl<Output: Send> Monitor for Outlet<'_, Output> {
    fn poll(&self, _: u64) -> ControlFlow<()> {
        self.queue.unless_stopped(())
    }
}

struct Queue<'a, Output> {
    /// Passes a result to the sink; false if that failed.
    deliver: &'a (dyn Fn(Output) -> bool + Sync),
    window: u64,
    state: Mutex<State<Output>>,
    /// Set only while `state` is locked, so that no waiting thread misses it.
    stopped: AtomicBool,
    /// Signals that the window has room for one more item.
    room: Condvar,
    turns: [Condvar; TICKET_SIGNALS],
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
    /// The threads that wait on any condition variable.
    sleepers: usize,
}

impl<Output> Default for State<Output> {
    fn default() -> Self {
        Self {
            in_flight: 0,
            due: 0,
            waiting: BTreeMap::new(),
            accumulated_items: 0,
            total: 0,
            sleepers: 0,
        }
    }
}

impl<Output> State<Output> {
    /// Notifying is a system call even if nobody waits, and would be much of a job of one puzzle.
    fn wake(&self, signal: &Condvar, notify: fn(&Condvar)) {
        if self.sleepers > 0 {
            notify(signal);
        }
    }
}

impl<Output> Queue<'_, Output> {
    fn unless_stopped<T>(&self, value: T) -> ControlFlow<(), T> {
        if self.stopped.load(Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(value)
        }
    }

    fn turn(&self, ticket: u64) -> &Condvar {
        &self.turns[ticket as usize % TICKET_SIGNALS]
    }

    /// Blocks until `ready` holds, or breaks if the run stops.
    fn wait_until(
        &self,
        signal: &Condvar,
        ready: impl Fn(&State<Output>) -> bool,
    ) -> ControlFlow<(), MutexGuard<'_, State<Output>>> {
        let must_wait = |state: &mut _| !self.stopped.load(Relaxed) && !ready(state);
        let mut state = lock(&self.state);
        state.sleepers += 1;
        state = signal.wait_while(state, must_wait).unwrap_or_else(PoisonError::into_inner);
        state.sleepers -= 1;
        self.unless_stopped(state)
    }

    fn admit(&self) -> ControlFlow<()> {
        self.wait_until(&self.room, |state| state.in_flight < self.window)?.in_flight += 1;
        ControlFlow::Continue(())
    }

    /// Gives back an admission that found no item.
    fn withdraw(&self) {
        let mut state = lock(&self.state);
        state.in_flight -= 1;
        state.wake(&self.room, Condvar::notify_one);
    }

    fn finish(&self, ticket: u64, output: Output) {
        let mut state = lock(&self.state);
        if state.due != ticket {
            state.waiting.insert(ticket, output);
            return;
        }
        let mut next = ticket;
        let mut ready = Some(output);
        while let Some(output) = ready.filter(|_| !self.stopped.load(Relaxed)) {
            drop(state);
            let _ = self.deliver(output);
            next += 1;
            state = lock(&self.state);
            state.due = next;
            state.in_flight -= 1;
            state.wake(&self.room, Condvar::notify_one);
            ready = state.waiting.remove(&next);
        }
        state.wake(self.turn(next), Condvar::notify_all);
    }

    fn deliver(&self, output: Output) -> ControlFlow<()> {
        if (self.deliver)(output) {
            return ControlFlow::Continue(());
        }
        self.stop();
        ControlFlow::Break(())
    }

    fn stop(&self) {
        let _state = lock(&self.state);
        self.stopped.store(true, Relaxed);
        self.turns.iter().chain([&self.room]).for_each(Condvar::notify_all);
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
