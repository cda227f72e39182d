//! Listing the solutions in the order of the search, even where a rival finds them first.
//!
//! A search that spends long between solutions takes turns with its [rivals](crate::rivals). If one
//! of them comes to know all the solutions, they are sorted as the search would have found them.

use std::ops::ControlFlow;

use sudex_bitset::Bitset;
use sudex_cover::{Budget, Ending, Halt, Meter, Monitor, OptionId, Scope, Total};
use sudex_pipeline::Threads;

use crate::auto::SearchCost;
use crate::checkpoint::Checkpoint;
use crate::done::Done;
use crate::merge::{Encode, Output, Run};
use crate::plan::Plan;
use crate::registry::Role;
use crate::rivals::{Answer, Rivals};
use crate::split::Part;
use crate::{Engine, Report, Search, SearchError, Solution, learning};

/// The work of the search's first turn. Each later one ends at so many times the steps.
const FIRST_TURN: f64 = (1 << 19) as f64;
const GROWTH: u64 = 4;
/// A search that finds a solution for so much work, which is 0.1 ms, is left to finish.
const WORK_PER_SOLUTION: f64 = 4096.0;
/// The most options, of all solutions together, that are held in memory to be sorted.
const MOST_OPTIONS_HELD: usize = 1 << 24;

pub(crate) fn run<T: Send>(
    search: &Search<'_>,
    encode: &Encode<'_, T>,
    output: &mut Output<'_, T>,
) -> Result<Report, SearchError> {
    let search = &Search { checkpoint: None, ..search.clone() };
    let mut lister = Lister { search, encode, output, done: Done::default(), shown: 0 };
    if search.may_take_shortcuts()
        && search.budget == Budget::UNLIMITED
        && let Some(report) = lister.take_turns()?
    {
        return Ok(report);
    }
    lister.search(search.budget, search.threads)
}

struct Lister<'a, 'o, T> {
    search: &'a Search<'a>,
    encode: &'a Encode<'a, T>,
    output: &'a mut Output<'o, T>,
    done: Done,
    /// The solutions shown so far. Those of a part that is not done will be found again.
    shown: u64,
}

/// All the solutions, as a rival has found them.
struct Known {
    solver: String,
    solutions: Vec<Solution>,
    steps: u64,
}

impl<T: Send> Lister<'_, '_, T> {
    /// `None` if the search is to finish the list by itself.
    fn take_turns(&mut self) -> Result<Option<Report>, SearchError> {
        // Only all the solutions tell which come first.
        let whole = &self.search.clone().with_limit(u64::MAX);
        let mut rivals = Rivals::new(whole);
        let checkpoint = &mut Checkpoint::open(whole)?;
        let mut cost = SearchCost::new(whole.problem, 0);
        cost.steps = cost.steps_for(FIRST_TURN).min(rivals.next_stop(cost, 0))
            + whole.problem.items().len() as u64;
        let mut threads = Threads::ONE;
        while rivals.is_learning() || rivals.is_sweeping() {
            // Under a budget, workers cannot pass on full pages. So the first turn, which shows
            // whether solutions are many, has one thread.
            let threads = std::mem::replace(&mut threads, self.search.threads);
            let report = self.search(Budget::steps(cost.steps), threads)?;
            if report.ending != Ending::Halted(Halt::OutOfBudget) {
                return Ok(Some(report));
            } else if self.shown as f64 * WORK_PER_SOLUTION > cost.work() {
                break;
            }
            let mut answer = rivals.after_search(cost, self.shown, self.done.progress())?;
            cost.steps = cost.steps.saturating_mul(GROWTH);
            if answer.is_none() {
                answer = rivals.sweep_turn(cost, checkpoint, |_| true)?;
            }
            let Some(answer) = answer else { continue };
            let sorted = self.solutions(answer).and_then(|known| {
                let solutions = in_search_order(self.search, known.solutions, &self.monitor())?;
                Ok(Known { solutions, ..known })
            });
            return match sorted {
                Ok(known) => self.show(known).map(Some),
                Err(Halt::Cancelled) => Ok(Some(report.halted(Halt::Cancelled))),
                Err(_) => Ok(None),
            };
        }
        Ok(None)
    }

    /// Goes on with the search until it has taken `budget` steps in all.
    fn search(&mut self, budget: Budget, threads: Threads) -> Result<Report, SearchError> {
        let search = &self.search.clone().with_budget(budget).with_threads(threads);
        let mut repeats = (self.shown - self.done.progress().count) as usize;
        let output = &mut |data: &[T], ends: &[usize]| {
            let skipped = repeats.min(ends.len());
            repeats -= skipped;
            let start = skipped.checked_sub(1).map_or(0, |last| ends[last]);
            let ends: Vec<_> = ends[skipped..].iter().map(|end| end - start).collect();
            if !ends.is_empty() {
                (self.output)(&data[start..], &ends).map_break(|taken| skipped + taken)?;
            }
            self.shown += ends.len() as u64;
            ControlFlow::Continue(())
        };
        let parts = search.cut().parts(search.problem, &Plan::default(), search.shard);
        Run::execute(search, parts, &mut self.done, &mut |_| Ok(()), Some((self.encode, output)))
    }

    fn monitor(&self) -> impl Monitor {
        let progress = self.done.progress();
        let search = self.search;
        move |steps| search.notify(progress, steps)
    }

    /// Halts as [`Halt::Unsupported`] if the solutions are too many to hold.
    fn solutions(&self, answer: Answer) -> Result<Known, Halt> {
        match answer {
            Answer::Swept(_, Ending::Halted(halt))
            | Answer::Learnt { total: Total { ending: Ending::Halted(halt), .. }, .. } => Err(halt),
            Answer::Learnt { solutions, steps, .. } => {
                Ok(Known { solver: learning::NAME.into(), solutions, steps })
            }
            Answer::Swept(sweep, _) => {
                let most = MOST_OPTIONS_HELD / (self.search.problem.items().len() + 8);
                let count = usize::try_from(sweep.count.found()).ok().filter(|&it| it <= most);
                let count = count.ok_or(Halt::Unsupported)?;
                drop(sweep.count);
                let mut solutions = Vec::new();
                if count > 0 {
                    let monitor = self.monitor();
                    let meter = &mut Meter::default().with_monitor(Some(&monitor));
                    let diagram = sweep.frontier.diagram(Scope::ALL, meter)?;
                    solutions.extend((0..count).filter_map(|it| diagram.solution(it.into())));
                    solutions.iter_mut().for_each(|solution| solution.sort_unstable());
                }
                Ok(Known {
                    solver: Engine::frontier().name().into(),
                    solutions,
                    steps: sweep.steps,
                })
            }
        }
    }

    /// Shows those of the sorted solutions that the search has not.
    fn show(&mut self, known: Known) -> Result<Report, SearchError> {
        let Search { problem, limit, .. } = *self.search;
        let mut total = Total { count: known.solutions.len().into(), ending: Ending::Exhausted };
        let mut page = Vec::new();
        for (count, solution) in (1..=limit).zip(known.solutions).skip(self.shown as usize) {
            page.clear();
            (self.encode)(&learning::checked(problem, &known.solver, solution)?, &mut page);
            if (self.output)(&page, &[page.len()]).is_break() {
                total = Total { count: count.into(), ending: Ending::Halted(Halt::Cancelled) };
                break;
            }
        }
        Ok(Report::of_whole(&known.solver, total, known.steps, limit))
    }
}

/// All the solutions of a problem, in the order in which a search would find them.
pub(crate) fn in_search_order(
    search: &Search<'_>,
    mut unsorted: Vec<Solution>,
    monitor: &dyn Monitor,
) -> Result<Vec<Solution>, Halt> {
    let Search { problem, shard, ref engine, .. } = *search;
    let mut guide = (engine.role() == Role::Bitset && !problem.has_multiplicities())
        .then(|| Bitset::new(problem).ok())
        .flatten();
    let mut solutions = Vec::new();
    let mut parts = search.cut().parts(problem, &Plan::default(), shard);
    while !unsorted.is_empty()
        && let Some(part) = parts.next()
    {
        let mut own: Vec<_> = unsorted.extract_if(.., |it| part.scope().contains(it)).collect();
        match &mut guide {
            _ if own.len() < 2 => {}
            Some(guide) => sort_by_guesses(guide, &part, &mut own),
            None => sort_by_searching(search, &part, &mut own, monitor)?,
        }
        solutions.append(&mut own);
    }
    Ok(solutions)
}

/// Sorts all the solutions of a part by following only those guesses that lead to several of them.
fn sort_by_guesses(guide: &mut Bitset, part: &Part, solutions: &mut [Solution]) {
    let mut groups = vec![(part.forced.clone(), solutions)];
    while let Some((forced, group)) = groups.pop() {
        let guesses = guide.first_guesses(Scope { forced: &forced, ..part.scope() });
        let place = |solution: &Solution| {
            guesses.iter().flatten().position(|guess| solution.binary_search(guess).is_ok())
        };
        group.sort_by_cached_key(place);
        for group in group.chunk_by_mut(|a, b| place(a) == place(b)).filter(|it| it.len() > 1) {
            let guess = guesses.as_ref().zip(place(&group[0])).map(|(all, place)| all[place]);
            groups.extend(guess.map(|guess| ([&forced[..], &[guess]].concat(), group)));
        }
    }
}

/// Sorts all the solutions of a part by searching it until one is left.
fn sort_by_searching(
    search: &Search<'_>,
    part: &Part,
    solutions: &mut [Solution],
    monitor: &dyn Monitor,
) -> Result<(), Halt> {
    let mut solver = search.engine.solver(search.problem).or(Err(Halt::Unsupported))?;
    let mut sorted = 0;
    let meter = &mut Meter::default().with_monitor(Some(monitor));
    solver.search(part.scope(), meter, &mut |found: &[OptionId]| {
        let mut found = found.to_vec();
        found.sort_unstable();
        if let Some(place) = solutions[sorted..].iter().position(|known| *known == found) {
            solutions.swap(sorted, sorted + place);
            sorted += 1;
        }
        if sorted + 1 < solutions.len() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    })
}
