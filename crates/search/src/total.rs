//! Counting all solutions: the turns of a search and a frontier count, and saving their progress.

use sudex_cover::{BigUint, Budget, Ending, Halt, Meter, Total};
use sudex_frontier::{Count, Frontier};

use crate::auto::{POOR_SHARING, SearchCost, Trial, is_futile};
use crate::checkpoint::{Checkpoint, SavedFrontier};
use crate::coarse::Coarse;
use crate::done::Done;
use crate::merge::Run;
use crate::registry::Role;
use crate::split::Cut;
use crate::{Engine, Progress, Report, Search, SearchError};
use sudex_pipeline::Shard;

/// A frontier count starts again once this many times the effort can go into its order.
const WORTH_REORDERING: u64 = 16;

/// A finished count, with what it takes to find a solution by its number.
pub(crate) struct Counted {
    pub report: Report,
    pub method: Method,
}

pub(crate) enum Method {
    Frontier(Frontier),
    /// `ends` has the number of solutions up to the end of each part.
    Parts {
        engine: Engine,
        cut: Cut,
        ends: Vec<BigUint>,
    },
}

/// A frontier count of the whole problem.
struct Sweep {
    effort: u64,
    frontier: Frontier,
    count: Count,
    steps: u64,
}

/// How a turn of the frontier count ends.
enum TurnEnd {
    /// The search looks cheaper for now. The count may not have begun.
    Paused(Option<Sweep>),
    GivenUp,
    Ended(Sweep, Ending),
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
    // A coarse part is counted to its end, whatever the limit.
    let has_limit = search.limit < u64::MAX;
    let trial =
        if has_limit { Trial::Inconclusive } else { Trial::of(&search.engine, search.problem) };
    let cut = match trial {
        _ if search.checkpoint.is_some() => Cut::Finest,
        Trial::Finished | Trial::Recurring => Cut::Coarse,
        Trial::Inconclusive => Cut::Fine,
    };
    let subproblems_recur = trial == Trial::Recurring;
    let parts = Parts { engine: search.engine.clone(), cut, subproblems_recur, ends: Vec::new() };
    if search.is_auto && trial != Trial::Finished {
        counter.take_turns(parts, SearchCost::predicted(search.problem, trial, search.limit))
    } else {
        counter.search_to_end(parts)
    }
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
    fn take_turns(
        &mut self,
        mut parts: Parts,
        mut cost: SearchCost,
    ) -> Result<Counted, SearchError> {
        let Search { problem, budget, limit, .. } = *self.search;
        let state = &self.checkpoint.state;
        // A run that was interrupted in a turn of the search goes on with that turn.
        let mut is_sweep_due = state.cost == 0 || state.frontier.is_some();
        cost.steps = cost.steps.max(state.cost);
        let mut sweep = None;
        loop {
            self.checkpoint.state.cost = cost.steps;
            if is_sweep_due {
                match self.sweep_turn(sweep.take(), cost)? {
                    TurnEnd::Paused(paused) => sweep = paused,
                    TurnEnd::GivenUp => return self.search_to_end(parts),
                    TurnEnd::Ended(sweep, ending) => return self.conclude(sweep, ending),
                }
            }
            cost = cost.after_turn(problem, sweep.as_ref().map(|sweep| &sweep.count));
            is_sweep_due = true;
            let turn = Budget::steps(cost.steps);
            let report = self.search(&mut parts, turn.min(budget))?;
            match report.ending {
                Ending::Halted(Halt::OutOfBudget) if turn < budget => {}
                // The search has filled its 64 bits.
                Ending::ReachedLimit if limit == u64::MAX => {
                    return match self.sweep_to_end(sweep) {
                        Err(SearchError::Unsupported { .. }) => Ok(parts.counted(report)),
                        counted => counted,
                    };
                }
                _ => return Ok(parts.counted(report)),
            }
        }
    }

    fn sweep_turn(
        &mut self,
        earlier: Option<Sweep>,
        cost: SearchCost,
    ) -> Result<TurnEnd, SearchError> {
        let Some(effort) = cost.effort(self.search.problem) else {
            return Ok(TurnEnd::Paused(None));
        };
        let earlier = earlier.filter(|sweep| effort / WORTH_REORDERING < sweep.effort);
        let mut sweep = match earlier.map_or_else(|| self.start_sweep(effort), Ok) {
            Err(SearchError::Unsupported { .. }) => return Ok(TurnEnd::GivenUp),
            started => started?,
        };
        let ending = self.advance(&mut sweep, |count| cost.allows(count) && !is_futile(count))?;
        Ok(match ending {
            None if !is_futile(&sweep.count) => TurnEnd::Paused(Some(sweep)),
            None | Some(Ending::Halted(Halt::OutOfBudget)) => TurnEnd::GivenUp,
            Some(ending) => TurnEnd::Ended(sweep, ending),
        })
    }

    fn search_to_end(&mut self, mut parts: Parts) -> Result<Counted, SearchError> {
        let report = self.search(&mut parts, self.search.budget)?;
        Ok(parts.counted(report))
    }

    /// Goes on with the search until it has taken `budget` steps in all.
    fn search(&mut self, parts: &mut Parts, budget: Budget) -> Result<Report, SearchError> {
        let search = &self.search.clone().with_budget(budget);
        let checkpoint = &mut self.checkpoint;
        checkpoint.state.frontier = None;
        let mut done = checkpoint.state.done.clone();
        let on_part = &mut |done: &Done| {
            parts.ends.push(done.total());
            checkpoint.state.done.clone_from(done);
            if checkpoint.is_due() { Ok(checkpoint.save()?) } else { Ok(()) }
        };
        let report = match parts.cut {
            Cut::Coarse => {
                let coarse = Coarse::new(
                    search,
                    parts.engine.clone(),
                    parts.subproblems_recur,
                    done.progress(),
                );
                coarse.count(&mut done, on_part)?
            }
            cut => Run::<()>::execute(search, cut, &mut done, on_part, None)?,
        };
        self.checkpoint.save()?;
        Ok(report)
    }

    /// A new frontier count, or else the one that was saved.
    fn start_sweep(&mut self, effort: u64) -> Result<Sweep, SearchError> {
        let saved = self.checkpoint.state.frontier.take();
        let effort = saved.as_ref().map_or(effort, |saved| saved.effort);
        let frontier = Frontier::with_effort(self.search.problem, effort)
            .map_err(|reason| Engine::frontier().refusal(reason))?;
        let mut count = frontier.start();
        let mut steps = 0;
        if let Some(saved) = saved {
            count = count.restored(saved.count).ok_or_else(|| self.checkpoint.damaged())?;
            steps = saved.steps;
        }
        Ok(Sweep { effort, frontier, count, steps })
    }

    fn sweep_to_end(&mut self, sweep: Option<Sweep>) -> Result<Counted, SearchError> {
        let mut sweep = sweep.map_or_else(|| self.start_sweep(Frontier::MOST_EFFORT), Ok)?;
        loop {
            if let Some(ending) = self.advance(&mut sweep, |_| true)? {
                return self.conclude(sweep, ending);
            }
        }
    }

    /// Advances a frontier count while it is `wanted`. Returns its ending, if it comes to one.
    fn advance(
        &mut self,
        sweep: &mut Sweep,
        wanted: impl Fn(&Count) -> bool,
    ) -> Result<Option<Ending>, SearchError> {
        while wanted(&sweep.count) {
            let mut meter = Meter::new(self.search.budget.less(sweep.steps));
            let advanced = sweep.count.advance(&mut meter);
            sweep.steps += meter.spent();
            let ending = match advanced {
                Ok(true) => Some(Ending::Exhausted),
                Err(halt) => Some(Ending::Halted(halt)),
                Ok(false) => {
                    let flow = self.search.notify(sweep.progress(), meter.spent());
                    flow.is_break().then_some(Ending::Halted(Halt::Cancelled))
                }
            };
            if self.checkpoint.is_due() || (ending.is_some() && self.search.checkpoint.is_some()) {
                let Sweep { effort, steps, .. } = *sweep;
                self.checkpoint.save_frontier(SavedFrontier {
                    effort,
                    steps,
                    count: sweep.count.save(),
                })?;
            }
            if ending.is_some() {
                return Ok(ending);
            }
        }
        Ok(None)
    }

    fn conclude(&self, sweep: Sweep, ending: Ending) -> Result<Counted, SearchError> {
        let progress = sweep.progress();
        let total = Total { count: sweep.count.found().clone(), ending };
        drop(sweep.count);
        let report = Coarse::new(self.search, Engine::frontier(), true, progress)
            .conclude(total, sweep.steps)?;
        Ok(Counted { report, method: Method::Frontier(sweep.frontier) })
    }
}

impl Sweep {
    fn progress(&self) -> Progress {
        let count = self.count.found().try_into().unwrap_or(u64::MAX);
        // The first layers pass at once even where the count will be given up.
        let fraction =
            if self.count.sharing() < POOR_SHARING { 0.0 } else { self.count.fraction() };
        Progress { fraction, count, steps: self.steps }
    }
}
