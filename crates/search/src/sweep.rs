//! A frontier count of the whole problem, which can pause and be saved.

use sudex_cover::{Ending, Halt, Meter};
use sudex_frontier::{Count, Frontier};

use crate::auto::POOR_SHARING;
use crate::checkpoint::{Checkpoint, SavedFrontier};
use crate::{Engine, Progress, Search, SearchError};

pub(crate) struct Sweep {
    /// What the search for its order was allowed.
    pub effort: u64,
    pub frontier: Frontier,
    pub count: Count,
    pub steps: u64,
}

impl Sweep {
    /// A new frontier count, or else the one that was saved.
    pub(crate) fn start(
        search: &Search<'_>,
        checkpoint: &mut Checkpoint<'_>,
        effort: u64,
    ) -> Result<Self, SearchError> {
        let saved = checkpoint.state.frontier.take();
        let effort = saved.as_ref().map_or(effort, |saved| saved.effort);
        let frontier = Frontier::with_effort(search.problem, effort)
            .map_err(|reason| Engine::frontier().refusal(reason))?;
        let mut count = frontier.start();
        let mut steps = 0;
        if let Some(saved) = saved {
            count = count.restored(saved.count).ok_or_else(|| checkpoint.damaged())?;
            steps = saved.steps;
        }
        Ok(Self { effort, frontier, count, steps })
    }

    /// Advances a little. Returns the count's ending, if it comes to one.
    pub(crate) fn advance(
        &mut self,
        search: &Search<'_>,
        checkpoint: &mut Checkpoint<'_>,
    ) -> Result<Option<Ending>, SearchError> {
        let mut meter = Meter::new(search.budget.less(self.steps));
        let advanced = self.count.advance(&mut meter);
        self.steps += meter.spent();
        let ending = match advanced {
            Ok(true) => Some(Ending::Exhausted),
            Err(halt) => Some(Ending::Halted(halt)),
            Ok(false) => {
                let flow = search.notify(self.progress(), meter.spent());
                flow.is_break().then_some(Ending::Halted(Halt::Cancelled))
            }
        };
        if checkpoint.is_due() || (ending.is_some() && search.checkpoint.is_some()) {
            self.save(checkpoint)?;
        }
        Ok(ending)
    }

    pub(crate) fn save(&self, checkpoint: &mut Checkpoint<'_>) -> Result<(), SearchError> {
        let Self { effort, steps, .. } = *self;
        Ok(checkpoint.save_frontier(SavedFrontier { effort, steps, count: self.count.save() })?)
    }

    pub(crate) fn progress(&self) -> Progress {
        let count = self.count.found().try_into().unwrap_or(u64::MAX);
        // The first layers pass at once even where the count will be given up.
        let fraction =
            if self.count.sharing() < POOR_SHARING { 0.0 } else { self.count.fraction() };
        Progress { fraction, count, steps: self.steps }
    }
}
