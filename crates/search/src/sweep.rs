//! A frontier count of the whole problem, which can pause and be saved.

use sudex_cover::{Ending, Halt, Meter};
use sudex_frontier::{Count, Frontier};

use crate::auto::POOR_SHARING;
use crate::checkpoint::{Checkpoint, SavedFrontier};
use crate::{Engine, Progress, Search, SearchError};

/// A count's headway is first judged after this much work, and then each time that has grown so much.
const FIRST_REVIEW: u64 = 1 << 12;
const REVIEW_GROWTH: u64 = 4;

pub(crate) struct Sweep {
    /// What the search for its order was allowed.
    pub effort: u64,
    pub frontier: Frontier,
    pub count: Count,
    pub steps: u64,
    review: Review,
}

/// How far a count had come when its headway was last judged.
struct Review {
    work: u64,
    layers_left: usize,
    reviews_left: f64,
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
        let review =
            Review { work: count.work(), layers_left: count.layers_left(), reviews_left: 0.0 };
        Ok(Self { effort, frontier, count, steps, review })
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
        self.review_if_due();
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

    fn review_if_due(&mut self) {
        let work = self.count.work();
        if work >= FIRST_REVIEW.max(self.review.work.saturating_mul(REVIEW_GROWTH)) {
            let layers_left = self.count.layers_left();
            let passed = self.review.layers_left.saturating_sub(layers_left);
            let reviews_left = layers_left as f64 / passed.max(1) as f64;
            self.review = Review { work, layers_left, reviews_left };
        }
    }

    /// How many more reviews it would need at the pace of the last; 0 before the first. Sharing does
    /// not tell that: the states of a random graph's colourings share much, and still explode.
    pub(crate) fn reviews_left(&self) -> f64 {
        self.review.reviews_left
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
