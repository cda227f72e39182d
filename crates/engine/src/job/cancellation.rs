//! Cancelling all the workers of a job at once.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use sudex_board::Monitor;

/// A caller's monitor, whose `Break` on one thread holds for all threads from then on.
pub(crate) struct Cancellation<'a> {
    monitor: Option<&'a dyn Monitor>,
    is_cancelled: AtomicBool,
}

impl<'a> Cancellation<'a> {
    pub(super) fn new(monitor: Option<&'a dyn Monitor>) -> Self {
        Self { monitor, is_cancelled: AtomicBool::new(false) }
    }
}

impl Monitor for Cancellation<'_> {
    fn poll(&self, steps: u64) -> ControlFlow<()> {
        if self.monitor.is_some_and(|monitor| monitor.poll(steps).is_break()) {
            self.is_cancelled.store(true, Relaxed);
        }
        if self.is_cancelled.load(Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
