//! Giving many searches a turn each, on any number of threads, with one result.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use sudex_cover::{Budget, Ending, Halt, Meter, Monitor};

use crate::Report;
use sudex_pipeline::Pool;

/// Charges turns to one budget, as if they had been taken one after another.
pub(crate) struct Turns<'a> {
    pool: &'a Pool<'a>,
    meter: Meter<'static>,
    monitor: Option<&'a dyn Monitor>,
    /// Why no more turns may be taken.
    pub halt: Option<Halt>,
}

impl<'a> Turns<'a> {
    pub(crate) fn new(
        pool: &'a Pool<'a>,
        budget: Budget,
        monitor: Option<&'a dyn Monitor>,
    ) -> Self {
        Self { pool, meter: Meter::new(budget), monitor, halt: None }
    }

    pub(crate) fn steps(&self) -> u64 {
        self.meter.spent()
    }

    pub(crate) fn remaining(&self) -> Budget {
        self.meter.remaining()
    }

    /// Charges the steps of a search that was given part of the budget, and the monitor.
    pub(crate) fn charge_search(&mut self, report: &Report) {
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
    pub(crate) fn round<T: Send>(
        &mut self,
        searches: &mut [T],
        turn: impl Fn(&mut T, &mut Meter<'_>) -> Result<ControlFlow<()>, Halt> + Sync,
    ) -> usize {
        let results: Vec<_> = searches.iter().map(|_| OnceLock::new()).collect();
        let is_over = AtomicBool::new(false);
        let is_cancelled = AtomicBool::new(false);
        let waiting = searches.iter_mut().zip(&results).take_while(|_| !is_over.load(Relaxed));
        self.pool.for_each(waiting, |(search, result)| {
            let mut meter = Meter::new(self.remaining());
            let flow = turn(search, &mut meter);
            let cancels = self.monitor.is_some_and(|it| it.poll(meter.spent()).is_break());
            is_cancelled.fetch_or(cancels, Relaxed);
            is_over.fetch_or(cancels || flow != Ok(ControlFlow::Continue(())), Relaxed);
            result.get_or_init(|| (flow, meter.spent()));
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
