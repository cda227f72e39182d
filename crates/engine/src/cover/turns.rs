//! Giving many searches a turn each, on any number of threads, with one result.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use sudex_cover::{Budget, Ending, Halt, Meter, Monitor};

use super::Report;
use crate::pipeline::Threads;

/// Charges turns to one budget, as if they had been taken one after another.
pub(super) struct Turns<'a> {
    threads: Threads,
    meter: Meter<'static>,
    monitor: Option<&'a dyn Monitor>,
    /// Why no more turns may be taken.
    pub halt: Option<Halt>,
}

impl<'a> Turns<'a> {
    pub fn new(threads: Threads, budget: Budget, monitor: Option<&'a dyn Monitor>) -> Self {
        Self { threads, meter: Meter::new(budget), monitor, halt: None }
    }

    pub fn steps(&self) -> u64 {
        self.meter.spent()
    }

    pub fn remaining(&self) -> Budget {
        self.meter.remaining()
    }

    /// Charges the steps of a search that was given part of the budget, and the monitor.
    pub fn charge_search(&mut self, report: &Report) {
        self.charge(report.steps);
        if report.ending == Ending::Halted(Halt::Cancelled) {
            self.halt = Some(Halt::Cancelled);
        }
    }

    /// Charges steps, and says whether the budget had room for them.
    fn charge(&mut self, steps: u64) -> bool {
        self.halt = self.halt.or(self.meter.spend(steps).err());
        self.halt.is_none()
    }

    /// Gives each search a turn, until one breaks. Returns how many turns count: the results of
    /// later ones, which one thread would not have come to, must be ignored.
    pub fn round<T: Send>(
        &mut self,
        searches: &mut [T],
        turn: impl Fn(&mut T, &mut Meter<'_>) -> Result<ControlFlow<()>, Halt> + Sync,
    ) -> usize {
        let results: Vec<_> = searches.iter().map(|_| OnceLock::new()).collect();
        let queue = Mutex::new(searches.iter_mut().zip(&results));
        let (is_over, is_cancelled) = (AtomicBool::new(false), AtomicBool::new(false));
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        Threads::new(self.threads.get().min(results.len()).max(1)).run_in_chain(|start_another| {
            start_another();
            while !is_over.load(Relaxed)
                && let Some((search, result)) = next()
            {
                let mut meter = Meter::new(self.remaining());
                let flow = turn(search, &mut meter);
                let cancels = self.monitor.is_some_and(|it| it.poll(meter.spent()).is_break());
                is_cancelled.fetch_or(cancels, Relaxed);
                is_over.fetch_or(cancels || flow != Ok(ControlFlow::Continue(())), Relaxed);
                result.get_or_init(|| (flow, meter.spent()));
            }
        });
        let mut counted = 0;
        for &(flow, steps) in results.iter().map_while(OnceLock::get) {
            if !self.charge(steps) {
                break;
            }
            counted += 1;
            self.halt = flow.err();
            if flow != Ok(ControlFlow::Continue(())) {
                break;
            }
        }
        self.halt = self.halt.or(is_cancelled.into_inner().then_some(Halt::Cancelled));
        counted
    }
}
