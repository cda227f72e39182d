//! Drawing solutions uniformly: count them, draw their numbers, and find the solutions with those.
//!
//! A frontier's diagram leads straight to any solution. Otherwise a number lies in a known part of
//! the search, which is halved and counted again until listing what is left is cheap.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use sudex_cells::{Cursor, Outlook};
use sudex_cover::SeededRng;
use sudex_cover::{BigUint, Checker, Ending, Halt, Meter, Monitor, OptionId, Scope, Solver};

use crate::merge::Stop;
use crate::plan::Plan;
use crate::split::{Cut, Part};
use crate::total::{Counted, Method};
use crate::{Engine, Progress, Report, Search, SearchError, Solution};
use sudex_pipeline::{Outlet, in_order};

/// The draws that wait for one pass over the parts hold about this many options.
const OPTIONS_PER_PASS: usize = 1 << 23;
/// Solutions are listed once there are at most this many for each that is wanted.
const WORTH_LISTING: usize = 256;

type Visit<'a> = dyn FnMut(&[OptionId]) -> ControlFlow<()> + 'a;

pub(crate) fn draw(
    search: &Search<'_>,
    Counted { report, method }: Counted,
    draws: u64,
    seed: u64,
    visit: &mut Visit<'_>,
) -> Result<Report, SearchError> {
    if !report.is_complete() || report.total == BigUint::ZERO {
        return Ok(report);
    }
    let mut rng = SeededRng::new(seed, 0);
    let mut numbers = (0..draws).map(|_| below(&report.total, &mut rng));
    let progress = Progress { fraction: 1.0, count: report.count, steps: report.steps };
    let monitor = |steps| search.notify(progress, steps);
    let mut rules = Checker::new(search.problem);
    let mut deliver = |mut options: Solution| {
        options.sort_unstable();
        if let Err(violation) = rules.check(&options) {
            let solver = report.solver.clone();
            return Err(Stop::Failed(SearchError::WrongSolution { solver, options, violation }));
        }
        let is_wanted = visit(&options).is_continue() && monitor(0).is_continue();
        if is_wanted { Ok(()) } else { Err(Halt::Cancelled.into()) }
    };
    let mut from_parts =
        |engine, cut, ends: &[BigUint], numbers: &mut dyn Iterator<Item = BigUint>| loop {
            let most = OPTIONS_PER_PASS.div_ceil(search.problem.items().len() + 8);
            let drawn: Vec<_> = numbers.take(most).collect();
            if drawn.is_empty() {
                return Ok(());
            }
            let found = find_in_parts(search, engine, cut, ends, &drawn, &monitor)?;
            // Only a solver that contradicts its own count misses one, and an empty list fails the check.
            drawn
                .iter()
                .try_for_each(|number| deliver(found.get(number).cloned().unwrap_or_default()))?;
        };
    let drawn = match &method {
        Method::Parts { engine, cut, ends } => from_parts(engine, *cut, ends, &mut numbers),
        Method::Known(solutions) => numbers.try_for_each(|number| {
            let solution = usize::try_from(number).ok().and_then(|it| solutions.get(it));
            deliver(solution.cloned().unwrap_or_default())
        }),
        Method::Frontier(frontier) => {
            match frontier.diagram(Scope::ALL, &mut Meter::default().with_monitor(Some(&monitor))) {
                Ok(diagram) => {
                    numbers.try_for_each(|it| deliver(diagram.solution(it).unwrap_or_default()))
                }
                Err(Halt::Unsupported) => from_parts(
                    &Engine::frontier(),
                    Cut::Coarse,
                    std::slice::from_ref(&report.total),
                    &mut numbers,
                ),
                Err(halt) => Err(halt.into()),
            }
        }
    };
    Ok(match Stop::ending(drawn)? {
        Ending::Halted(halt) => report.halted(halt),
        _ => report,
    })
}

/// A number below `bound`, without any bias.
fn below(bound: &BigUint, rng: &mut SeededRng) -> BigUint {
    let digits = bound.bits().div_ceil(32);
    loop {
        let random = BigUint::new((0..digits).map(|_| (rng.next_u64() >> 32) as u32).collect());
        let number = random >> (32 * digits - bound.bits());
        if number < *bound {
            return number;
        }
    }
}

/// Some solutions of a part, which are numbered from `first`.
struct Span {
    part: Part,
    first: BigUint,
    count: BigUint,
    /// The numbers wanted, ascending.
    wanted: Vec<BigUint>,
}

/// The solutions with these numbers. `ends` has the solutions up to the end of each part.
fn find_in_parts(
    search: &Search<'_>,
    engine: &Engine,
    cut: Cut,
    ends: &[BigUint],
    numbers: &[BigUint],
    monitor: &dyn Monitor,
) -> Result<BTreeMap<BigUint, Solution>, Stop> {
    let mut numbers = numbers.to_vec();
    numbers.sort_unstable();
    numbers.dedup();
    let mut numbers = numbers.into_iter().peekable();
    let mut first = &BigUint::ZERO;
    let spans =
        cut.parts(search.problem, &Plan::default(), search.shard).zip(ends).map(|(part, end)| {
            let wanted = std::iter::from_fn(|| numbers.next_if(|number| number < end)).collect();
            let first = std::mem::replace(&mut first, end);
            Span { part, first: first.clone(), count: end - first, wanted }
        });
    let root = &Cursor::new(search.problem);
    let make_worker = || {
        let mut solver = engine.solver(search.problem);
        move |span, outlet: &Outlet<'_, _>| {
            let monitor = |steps| outlet.poll(steps).map_continue(|()| monitor.poll(steps))?;
            let solver =
                solver.as_mut().map_err(|&mut reason| Stop::Failed(engine.refusal(reason)))?;
            Ok(find(&mut **solver, root, span, &mut Meter::default().with_monitor(Some(&monitor)))?)
        }
    };
    let mut found = BTreeMap::new();
    let spans = spans.filter(|span| !span.wanted.is_empty()).map(Ok);
    in_order(search.threads, spans, make_worker, |more: Result<Vec<_>, Stop>| {
        more.map(|it| found.extend(it))
    })?;
    Ok(found)
}

fn find(
    solver: &mut dyn Solver,
    root: &Cursor,
    span: Span,
    meter: &mut Meter<'_>,
) -> Result<Vec<(BigUint, Solution)>, Halt> {
    let mut spans = vec![span];
    let mut found = Vec::new();
    while let Some(mut span) = spans.pop() {
        if span.wanted.is_empty() {
            continue;
        }
        let is_long = span.count > (WORTH_LISTING * span.wanted.len()).into();
        let Some(option) = is_long.then(|| next_guess(root.clone(), &span.part)).flatten() else {
            list(solver, span, meter, &mut found)?;
            continue;
        };
        let mut with = span.part.clone();
        with.forced.push(option);
        span.part.excluded.push(option);
        // A count in 64 bits can go on from what the solver remembers of the last.
        let total = match u64::try_from(&span.count) {
            Ok(most) => solver.count(with.scope(), most, meter).into(),
            Err(_) => solver.total(with.scope(), meter),
        };
        if let Ending::Halted(halt) = total.ending {
            return Err(halt);
        }
        let count = total.count.min(span.count.clone());
        let middle = &span.first + &count;
        let later = span.wanted.split_off(span.wanted.partition_point(|number| *number < middle));
        spans.push(Span {
            part: span.part,
            first: middle,
            count: span.count - &count,
            wanted: later,
        });
        spans.push(Span { part: with, first: span.first, count, wanted: span.wanted });
    }
    Ok(found)
}

/// An option on which a search of the part would branch.
fn next_guess(mut cursor: Cursor, part: &Part) -> Option<OptionId> {
    part.excluded.iter().for_each(|&option| cursor.exclude(option));
    part.forced.iter().for_each(|&option| cursor.take(option));
    let mut options = Vec::new();
    loop {
        match cursor.look(&mut options) {
            Outlook::Ways(1) => cursor.take(options[0]),
            Outlook::Ways(_) => return Some(options[0]),
            Outlook::Solved | Outlook::DeadEnd => return None,
        }
    }
}

fn list(
    solver: &mut dyn Solver,
    span: Span,
    meter: &mut Meter<'_>,
    found: &mut Vec<(BigUint, Solution)>,
) -> Result<(), Halt> {
    let mut number = span.first;
    let mut wanted = span.wanted.into_iter().peekable();
    solver.search(span.part.scope(), meter, &mut |solution| {
        found.extend(wanted.next_if_eq(&number).map(|number| (number, solution.to_vec())));
        number += 1_u8;
        if wanted.peek().is_some() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })
}
