//! The methods that take turns with a search: a frontier count, and a clause learner.

use std::ops::ControlFlow::{self, Break, Continue};

use sudex_cover::{BigUint, Ending, Halt, Meter, Problem, Total};
use sudex_frontier::Count;
use sudex_learn::Finding;

use crate::auto::{POOR_SHARING, SearchCost, chain_factor, is_futile};
use crate::checkpoint::Checkpoint;
use crate::learning::{self, Learning};
use crate::plan::Root;
use crate::sweep::Sweep;
use crate::{Progress, Search, SearchError, Solution};

/// A frontier count starts again once this many times the effort can go into its order.
const WORTH_REORDERING: u64 = 16;
/// The least effort for the order of a promising count, which takes about 10 ms.
const PROMISING_EFFORT: u64 = 1 << 22;
/// An order may take this much effort before the learner is given time to match it.
const FIRST_EFFORT: u64 = 1 << 20;
/// The learner then gets a unit of work for so many of effort, in so many turns.
const EFFORT_PER_WORK: u64 = 8;
const TURNS_BEFORE_ORDER: u64 = 64;
/// With this share of a frontier count's work, the learner takes about as long as the count.
const EQUAL_TIME: f64 = 0.25;
/// Beside a count with this many reviews left, it gets four times that until it finds a solution.
const HOPELESS_REVIEWS: f64 = 96.0;
/// The learner's share halves when this many solutions have been seen, and then falls with their
/// square. It gives up at the most.
const FEW_SOLUTIONS: f64 = 8.0;
const MOST_SOLUTIONS: u64 = 1024;
/// A search first stops for the learner after this much work, if the problem suits that and if not.
/// Stops are few, since the part in hand is searched again.
const EARLY_STOP: f64 = (1 << 18) as f64;
const LATE_STOP: f64 = (1 << 27) as f64;

/// What a rival came to before the search did.
pub(crate) enum Answer {
    Swept(Box<Sweep>, Ending),
    /// With symmetry, the solutions are fewer than the total.
    Learnt {
        solutions: Vec<Solution>,
        total: Total,
        steps: u64,
    },
}

pub(crate) struct Rivals<'a> {
    search: &'a Search<'a>,
    /// `None` before its first turn, and once it is given up.
    pub sweep: Option<Sweep>,
    is_sweep_given_up: bool,
    /// Whether its last turn ended because it looked dearer than the search.
    is_sweep_behind: bool,
    tally: Option<Tally<'a>>,
}

/// A learner, and what it has found.
struct Tally<'a> {
    learning: Learning<'a>,
    solutions: Vec<Solution>,
    count: BigUint,
    steps: u64,
}

impl<'a> Rivals<'a> {
    pub(crate) fn new(search: &'a Search<'a>) -> Self {
        let learns = search.learns && search.may_take_shortcuts();
        Self {
            search,
            sweep: None,
            is_sweep_given_up: false,
            is_sweep_behind: false,
            tally: learns.then(|| Tally::new(search.problem)),
        }
    }

    /// Keeps the learner to these roots. It starts afresh if it has counted a solution.
    pub(crate) fn learn_below(&mut self, roots: Vec<Root>) {
        let Some(tally) = &mut self.tally else { return };
        if !tally.solutions.is_empty() {
            *tally = Tally::new(self.search.problem);
        }
        tally.learning.restrict(roots);
    }

    pub(crate) fn is_learning(&self) -> bool {
        self.tally.is_some()
    }

    /// The steps after which a search of this cost should next stop for the learner, when it has
    /// already taken this many.
    pub(crate) fn next_stop(&self, cost: SearchCost, steps: u64) -> u64 {
        let problem = self.search.problem;
        match self.tally {
            None => u64::MAX,
            Some(_) if learning::suits(problem) => {
                steps.saturating_mul(4).max(cost.steps_for(EARLY_STOP / chain_factor(problem)) + 1)
            }
            Some(_) => steps.saturating_mul(16).max(cost.steps_for(LATE_STOP) + 1),
        }
    }

    /// Gives the learner its share of a stretch of the search, which has seen so many solutions.
    pub(crate) fn after_search(
        &mut self,
        stretch: SearchCost,
        seen: u64,
        progress: Progress,
    ) -> Result<Option<Answer>, SearchError> {
        let problem = self.search.problem;
        let factor = if learning::suits(problem) { chain_factor(problem) } else { 1.0 };
        self.learner_turn(stretch.work() * factor, seen, progress)
    }

    pub(crate) fn is_sweeping(&self) -> bool {
        !self.is_sweep_given_up
    }

    pub(crate) fn count(&self) -> Option<&Count> {
        self.sweep.as_ref().map(|sweep| &sweep.count)
    }

    /// Lets the frontier count go on while it is `wanted` and looks cheaper than a search of this
    /// cost. The learner keeps up with it.
    pub(crate) fn sweep_turn(
        &mut self,
        cost: SearchCost,
        checkpoint: &mut Checkpoint<'_>,
        wanted: impl Fn(&Count) -> bool,
    ) -> Result<Option<Answer>, SearchError> {
        let search = self.search;
        let Some(effort) = cost.effort(search.problem).filter(|_| self.is_sweeping()) else {
            return Ok(None);
        };
        // A count that shows promise and yet had to pause may only lack a better order.
        let is_promising = self.is_sweep_behind
            && self.count().is_some_and(|count| count.sharing() >= POOR_SHARING);
        let effort = if is_promising { effort.max(PROMISING_EFFORT) } else { effort };
        let worth = if is_promising { 2 } else { WORTH_REORDERING };
        let earlier = self.sweep.take().filter(|sweep| effort / worth < sweep.effort);
        self.is_sweep_given_up = true;
        let started = match earlier {
            Some(sweep) => Ok(Continue(sweep)),
            None => self.start_sweep(checkpoint, effort),
        };
        let mut sweep = match started {
            Ok(Continue(sweep)) => sweep,
            Ok(Break(answer)) => return Ok(Some(answer)),
            Err(SearchError::Unsupported { .. }) => return Ok(None),
            Err(error) => return Err(error),
        };
        while !is_futile(&sweep.count) {
            self.is_sweep_behind = !cost.allows(&sweep.count);
            if self.is_sweep_behind || !wanted(&sweep.count) {
                self.is_sweep_given_up = false;
                self.sweep = Some(sweep);
                break;
            }
            let before = sweep.count.work();
            match sweep.advance(search, checkpoint)? {
                Some(Ending::Halted(Halt::OutOfBudget)) => break,
                Some(ending) => return Ok(Some(Answer::Swept(sweep.into(), ending))),
                None => {}
            }
            let work = (sweep.count.work() - before) as f64 * self.share_beside(&sweep);
            if let Some(answer) = self.learner_turn(work, 0, sweep.progress())? {
                if search.checkpoint.is_some() {
                    sweep.save(checkpoint)?;
                }
                return Ok(Some(answer));
            }
        }
        Ok(None)
    }

    /// Starts a frontier count. A long search for its order may take longer than a proof that there
    /// is no solution, so the learner tries for one first.
    fn start_sweep(
        &mut self,
        checkpoint: &mut Checkpoint<'_>,
        effort: u64,
    ) -> Result<ControlFlow<Answer, Sweep>, SearchError> {
        let search = self.search;
        let is_long = effort > 2 * FIRST_EFFORT && checkpoint.state.frontier.is_none();
        if is_long && self.is_refuting() && learning::suits(search.problem) {
            let quick = Sweep::start(search, checkpoint, FIRST_EFFORT).ok();
            if let Some(mut sweep) = quick.filter(|it| it.frontier.is_order_final()) {
                sweep.effort = effort;
                return Ok(Continue(sweep));
            }
            let work = (effort / EFFORT_PER_WORK / TURNS_BEFORE_ORDER) as f64;
            let progress = checkpoint.state.done.progress();
            for _ in 0..TURNS_BEFORE_ORDER {
                if self.is_refuting()
                    && let Some(answer) = self.learner_turn(work, progress.count, progress)?
                {
                    return Ok(Break(answer));
                }
            }
        }
        Sweep::start(search, checkpoint, effort).map(Continue)
    }

    /// Whether the learner is at work, and has found no solution.
    fn is_refuting(&self) -> bool {
        self.tally.as_ref().is_some_and(|tally| tally.solutions.is_empty())
    }

    /// What the learner earns for each unit of a frontier count's work.
    fn share_beside(&self, sweep: &Sweep) -> f64 {
        // The more a count shares, the likelier it is to finish first.
        let share = EQUAL_TIME / sweep.count.sharing();
        if !self.is_refuting() {
            return share;
        }
        // There may be no solution, which a count that makes no headway will never show.
        share.max((sweep.reviews_left() / HOPELESS_REVIEWS).powi(3).min(1.0))
    }

    /// Gives the learner its share of some work by another method, which has `seen` so many
    /// solutions and has made this progress.
    fn learner_turn(
        &mut self,
        work: f64,
        seen: u64,
        progress: Progress,
    ) -> Result<Option<Answer>, SearchError> {
        let search = self.search;
        let Some(mut tally) = self.tally.take().filter(|_| seen < MOST_SOLUTIONS) else {
            return Ok(None);
        };
        let seen = seen.max(tally.solutions.len() as u64);
        tally.learning.earn(work / (1.0 + (seen as f64 / FEW_SOLUTIONS).powi(2)));
        let monitor = |steps| search.notify(progress, steps);
        let mut meter = Meter::new(search.budget.less(tally.steps)).with_monitor(Some(&monitor));
        let ending = loop {
            match tally.learning.advance(&mut meter) {
                Ok(Finding::Solution(options)) => tally.add(search, options)?,
                Ok(Finding::Exhausted) => break Ending::Exhausted,
                Ok(Finding::Paused) => {
                    tally.steps += meter.spent();
                    self.tally = Some(tally);
                    return Ok(None);
                }
                Err(Halt::OutOfBudget) => return Ok(None),
                Err(halt) => break Ending::Halted(halt),
            }
            if search.limit < u64::MAX && tally.count >= search.limit.into() {
                break Ending::ReachedLimit;
            } else if tally.solutions.len() as u64 == MOST_SOLUTIONS {
                return Ok(None);
            }
        };
        let Tally { solutions, count, steps, .. } = tally;
        let total = Total { count, ending };
        Ok(Some(Answer::Learnt { solutions, total, steps: steps + meter.spent() }))
    }
}

impl<'a> Tally<'a> {
    fn new(problem: &'a Problem) -> Self {
        let learning = Learning::new(problem);
        Self { learning, solutions: Vec::new(), count: BigUint::ZERO, steps: 0 }
    }

    fn add(&mut self, search: &Search<'_>, options: Solution) -> Result<(), SearchError> {
        let solution = learning::checked(search.problem, learning::NAME, options)?;
        self.count += self.learning.weight(&solution);
        self.solutions.push(solution);
        Ok(())
    }
}
