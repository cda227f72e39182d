//! Counting all solutions: the turns of a search and its rivals, and saving their progress.

use sudex_cells::Cursor;
use sudex_cover::{BigUint, Budget, Ending, Halt, Scope, Total};
use sudex_fill::Fill;
use sudex_frontier::{Count, Frontier};
use sudex_pipeline::Shard;

use crate::auto::{GRACE, SearchCost, Trial};
use crate::checkpoint::Checkpoint;
use crate::coarse::Coarse;
use crate::done::Done;
use crate::merge::Run;
use crate::plan::{FEWEST_STATES, Plan, suits_fill};
use crate::probes::Probes;
use crate::registry::Role;
use crate::rivals::{Answer, Rivals};
use crate::split::Cut;
use crate::sweep::Sweep;
use crate::{Engine, Report, Search, SearchError, Solution, learning};

/// A frontier count with this much sharing is let run before any time goes into a plan.
const PROMISING_SHARING: f64 = 2.0;
/// It gets this share of the plain search's work to show that, up to a limit.
const GRACE_SHARE: f64 = 1.0 / 256.0;
const LONGEST_GRACE: u64 = 1 << 19;
/// Where `fill` may make the search far cheaper, it is credited with no more than this until then.
const WORK_BEFORE_FILL: f64 = (1 << 23) as f64;
/// A problem that takes this many times the steps of an earlier one is not like it.
const STEPS_LIKE_BEFORE: u64 = 8;
/// A step of a frontier count takes about as long as this many lookups of `fill`.
const LOOKUPS_PER_FRONTIER_STEP: u64 = 8;

/// A finished count, with what it takes to find a solution by its number.
pub(crate) struct Counted {
    pub report: Report,
    pub method: Method,
}

/// Unless symmetry was used, the solutions can be numbered by one of these.
pub(crate) enum Method {
    Frontier(Frontier),
    /// `ends` has the number of solutions up to the end of each part.
    Parts {
        engine: Engine,
        cut: Cut,
        ends: Vec<BigUint>,
    },
    Known(Vec<Solution>),
}

/// A search in parts.
struct Parts {
    engine: Engine,
    cut: Cut,
    subproblems_recur: bool,
    ends: Vec<BigUint>,
}

struct Counter<'a> {
    search: &'a Search<'a>,
    checkpoint: Checkpoint<'a>,
}

pub(crate) fn count(search: &Search<'_>) -> Result<Counted, SearchError> {
    let mut counter = Counter { search, checkpoint: Checkpoint::open(search)? };
    if search.shard != Shard::WHOLE {
        let cut = search.cut();
        let subproblems_recur = cut == Cut::Coarse;
        let engine = if subproblems_recur && search.is_auto {
            Engine::frontier()
        } else {
            search.engine.clone()
        };
        return counter.search_to_end(Parts { engine, cut, subproblems_recur, ends: Vec::new() });
    }
    if search.engine.role() == Role::Frontier {
        return counter.sweep_to_end(None);
    }
    if let Some(counted) = counter.count_as_before()? {
        return Ok(counted);
    }
    // A coarse part is counted to its end, whatever the limit.
    let has_limit = search.limit < u64::MAX;
    let trial = if has_limit {
        Trial::Inconclusive
    } else {
        Trial::of(&search.engine, search.problem, search.is_auto)
    };
    let cut = match trial {
        _ if search.checkpoint.is_some() => Cut::Finest,
        Trial::Finished | Trial::Recurring => Cut::Coarse,
        Trial::Inconclusive => Cut::Fine,
    };
    let subproblems_recur = trial == Trial::Recurring;
    let parts = Parts { engine: search.engine.clone(), cut, subproblems_recur, ends: Vec::new() };
    if search.is_auto && trial != Trial::Finished {
        counter.take_turns(parts)
    } else {
        counter.search_to_end(parts)
    }
}

/// A frontier count alone; `None` once it looks dearer than a search of the budget's steps.
pub(crate) fn by_frontier(search: &Search<'_>) -> Result<Option<Report>, SearchError> {
    let mut counter = Counter { search, checkpoint: Checkpoint::open(search)? };
    let cost = SearchCost::new(search.problem, search.budget.get());
    let answer = Rivals::new(search).sweep_turn(cost, &mut counter.checkpoint, |_| true)?;
    answer.map(|answer| Ok(counter.conclude(answer)?.report)).transpose()
}

/// An engine whose solvers share the tables of this one.
fn engine_of(fill: Fill) -> Engine {
    Engine::new(Engine::fill().name(), move |_| Ok(fill.clone()))
}

impl Parts {
    fn counted(self, report: Report) -> Counted {
        Counted {
            report,
            method: Method::Parts { engine: self.engine, cut: self.cut, ends: self.ends },
        }
    }
}

impl Counter<'_> {
    fn take_turns(&mut self, mut parts: Parts) -> Result<Counted, SearchError> {
        let Search { problem, budget, limit, .. } = *self.search;
        let mut rivals = Rivals::new(self.search);
        let state = &self.checkpoint.state;
        // A run that was interrupted in a turn of the search goes on with that turn.
        let mut is_sweep_due = state.cost == 0 || state.frontier.is_some();
        let mut predicted = self.predicted(&parts);
        if self.may_plan(&parts) {
            let most =
                if suits_fill(problem) { predicted.steps_for(WORK_BEFORE_FILL) } else { u64::MAX };
            let likely = predicted.of(predicted.steps.min(most));
            let grace = ((likely.work() * GRACE_SHARE) as u64).clamp(GRACE, LONGEST_GRACE);
            let is_promising = |it: &Count| it.work() < grace || it.sharing() >= PROMISING_SHARING;
            let cost = likely.credited();
            if let Some(answer) = rivals.sweep_turn(cost, &mut self.checkpoint, is_promising)? {
                return self.conclude(answer);
            }
            let order = rivals.sweep.as_ref().map_or(&[][..], |sweep| sweep.frontier.order());
            // The budget has no say, so that the steps of a report are enough to repeat it.
            self.checkpoint.state.plan = Plan::choose(problem, predicted, order);
        }
        let plan = &self.checkpoint.state.plan;
        if let Some(planned) = plan.cost(problem) {
            predicted = planned;
            rivals.learn_below(plan.roots.clone());
        }
        if !plan.order.is_empty() {
            let fill = Fill::new(problem, &plan.order).map_err(|_| self.checkpoint.damaged())?;
            parts.engine = engine_of(fill);
        }
        // The predictions of `fill` can be trusted.
        let mut cost = if plan.order.is_empty() { predicted.credited() } else { predicted };
        cost.steps = cost.steps.min(limit).max(self.checkpoint.state.cost);
        loop {
            self.checkpoint.state.cost = cost.steps;
            if is_sweep_due
                && let Some(answer) = rivals.sweep_turn(cost, &mut self.checkpoint, |_| true)?
            {
                return self.conclude(answer);
            }
            is_sweep_due = true;
            cost = cost.after_turn(problem, rivals.count());
            let turn = if rivals.is_sweeping() { Budget::steps(cost.steps) } else { budget };
            let report = match self.search_turn(&mut parts, cost, turn.min(budget), &mut rivals)? {
                Ok(report) => report,
                Err(answer) => return self.conclude(answer),
            };
            match report.ending {
                Ending::Halted(Halt::OutOfBudget) if turn < budget => {}
                // The search has filled its 64 bits.
                Ending::ReachedLimit if limit == u64::MAX && !report.is_complete() => {
                    return match self.sweep_to_end(rivals.sweep) {
                        Err(SearchError::Unsupported { .. }) => Ok(parts.counted(report)),
                        counted => counted,
                    };
                }
                _ => return Ok(parts.counted(report)),
            }
        }
    }

    /// The cost of the plain search. Probes count every visit to a subproblem, which says nothing of
    /// a search that remembers them.
    fn predicted(&self, parts: &Parts) -> SearchCost {
        let problem = self.search.problem;
        let probe = || Probes::rough_steps(problem, &mut Cursor::new(problem)) as u64;
        SearchCost::new(problem, if parts.subproblems_recur { 0 } else { probe() })
    }

    /// A plan changes what the parts are, so it is made before the first of them is done.
    fn may_plan(&self, parts: &Parts) -> bool {
        let search = self.search;
        let state = &self.checkpoint.state;
        let is_fresh = state.done.parts == 0 && state.plan.roots.is_empty();
        let is_allowed = search.uses_symmetry && search.may_take_shortcuts();
        is_fresh && is_allowed && search.limit == u64::MAX && !parts.subproblems_recur
    }

    /// Goes on with the search until it has taken `turn` steps in all, and stops now and then for
    /// the learner, which may have the answer first.
    fn search_turn(
        &mut self,
        parts: &mut Parts,
        cost: SearchCost,
        turn: Budget,
        rivals: &mut Rivals<'_>,
    ) -> Result<Result<Report, Answer>, SearchError> {
        let start = self.checkpoint.state.done.steps;
        let mut slice = 0;
        loop {
            slice = rivals.next_stop(cost, slice);
            let end = Budget::steps(start.saturating_add(slice)).min(turn);
            let before = self.checkpoint.state.done.steps;
            let report = self.search(parts, end)?;
            if report.ending != Ending::Halted(Halt::OutOfBudget) {
                return Ok(Ok(report));
            }
            let stretch = cost.of(report.steps.saturating_sub(before));
            let progress = self.checkpoint.state.done.progress();
            let weight = self.checkpoint.state.plan.roots.iter().map(|root| root.weight).max();
            let seen = report.count / weight.unwrap_or(1);
            if let Some(answer) = rivals.after_search(stretch, seen, progress)? {
                return Ok(Err(answer));
            } else if end == turn {
                return Ok(Ok(report));
            }
        }
    }

    fn search_to_end(&mut self, mut parts: Parts) -> Result<Counted, SearchError> {
        let report = self.search(&mut parts, self.search.budget)?;
        Ok(parts.counted(report))
    }

    /// Goes on with the search until it has taken `budget` steps in all.
    fn search(&mut self, parts: &mut Parts, budget: Budget) -> Result<Report, SearchError> {
        let checkpoint = &mut self.checkpoint;
        let mut search = self.search.clone().with_budget(budget);
        search.engine = parts.engine.clone();
        search.is_weighted = !checkpoint.state.plan.roots.is_empty();
        checkpoint.state.frontier = None;
        let mut done = checkpoint.state.done.clone();
        let plan = checkpoint.state.plan.clone();
        let on_part = &mut |done: &Done| {
            parts.ends.push(done.total());
            checkpoint.state.done.clone_from(done);
            if checkpoint.is_due() { Ok(checkpoint.save()?) } else { Ok(()) }
        };
        let report = match parts.cut {
            Cut::Coarse => {
                let engine = parts.engine.clone();
                Coarse::new(&search, engine, parts.subproblems_recur, done.progress())
                    .count(&mut done, on_part)?
            }
            cut => {
                let parts = cut.parts(search.problem, &plan, search.shard);
                Run::<()>::execute(&search, parts, &mut done, on_part, None)?
            }
        };
        self.checkpoint.save()?;
        Ok(report)
    }

    /// Where a frontier count answered a problem like this one, choosing a method and an order would
    /// take longer than the count. So `fill` and that are tried at once, in the problem's own order.
    fn count_as_before(&mut self) -> Result<Option<Counted>, SearchError> {
        let search = self.search;
        let is_free = search.is_auto && search.checkpoint.is_none();
        let Some(steps) = search.frontier_steps_before.filter(|_| is_free) else { return Ok(None) };
        if let Some(counted) = self.fill_within(steps.saturating_mul(LOOKUPS_PER_FRONTIER_STEP))? {
            return Ok(Some(counted));
        }
        let Ok(mut sweep) = Sweep::start(search, &mut self.checkpoint, 0) else { return Ok(None) };
        while sweep.steps / STEPS_LIKE_BEFORE <= steps {
            match sweep.advance(search, &mut self.checkpoint)? {
                Some(Ending::Halted(Halt::OutOfBudget)) => break,
                Some(ending) => {
                    return self.conclude(Answer::Swept(sweep.into(), ending)).map(Some);
                }
                None => {}
            }
        }
        Ok(None)
    }

    /// A count by `fill` in the problem's own order, if that takes about this many lookups at most.
    fn fill_within(&mut self, lookups: u64) -> Result<Option<Counted>, SearchError> {
        let Search { problem, budget, limit, .. } = *self.search;
        let is_suitable = limit == u64::MAX && suits_fill(problem);
        let Some(Ok(mut fill)) = is_suitable.then(|| Fill::new(problem, &[])) else {
            return Ok(None);
        };
        if fill.predicted_lookups(Scope::ALL, FEWEST_STATES) > lookups as f64 {
            return Ok(None);
        }
        let engine = engine_of(fill);
        let mut parts =
            Parts { engine, cut: Cut::Coarse, subproblems_recur: false, ends: Vec::new() };
        let report = self.search(&mut parts, Budget::steps(lookups).min(budget))?;
        let is_abandoned = report.ending == Ending::Halted(Halt::OutOfBudget);
        Ok((!is_abandoned).then(|| parts.counted(report)))
    }

    fn sweep_to_end(&mut self, sweep: Option<Sweep>) -> Result<Counted, SearchError> {
        let start = || Sweep::start(self.search, &mut self.checkpoint, Frontier::MOST_EFFORT);
        let mut sweep = sweep.map_or_else(start, Ok)?;
        loop {
            if let Some(ending) = sweep.advance(self.search, &mut self.checkpoint)? {
                return self.conclude(Answer::Swept(sweep.into(), ending));
            }
        }
    }

    fn conclude(&self, answer: Answer) -> Result<Counted, SearchError> {
        match answer {
            Answer::Swept(sweep, ending) => {
                let progress = sweep.progress();
                let Sweep { frontier, count, steps, .. } = *sweep;
                let total = Total { count: count.found().clone(), ending };
                drop(count);
                let report = Coarse::new(self.search, Engine::frontier(), true, progress)
                    .conclude(total, steps)?;
                Ok(Counted { report, method: Method::Frontier(frontier) })
            }
            Answer::Learnt { solutions, total, steps } => {
                let report = Report::of_whole(learning::NAME, total, steps, self.search.limit);
                Ok(Counted { report, method: Method::Known(solutions) })
            }
        }
    }
}
