//! `--first` and `--minimize`.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use anyhow::Result;
use sudex::cover::{Finder, Found, FoundSummary, Halt, Instance, SearchError};

use super::task::{Outputs, Subject, TaskFlags, fail, numbers};
use crate::console::{self, Progress, counted};
use crate::exit::Exit;
use crate::interrupt;
use crate::summary::warn_unconfirmed;

/// Which solution is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Any,
    Cheapest,
}

pub(crate) fn run(
    task: &TaskFlags,
    goal: Goal,
    subject: &mut dyn Subject,
    Outputs { destination, run }: Outputs<'_>,
) -> Result<Exit> {
    let started = Instant::now();
    let found = match find(task, goal, subject.instance()) {
        Ok(found) => found,
        Err(error) => return fail(subject, error.into()),
    };
    let seed = task.seed.unwrap_or(0);
    let summary =
        FoundSummary::new(subject.instance(), &found, seed, task.run.threads(), started.elapsed());
    let mut page = Vec::new();
    if goal == Goal::Cheapest || found.solution.is_none() {
        page.extend(cost_line(&summary, subject.is_json()).bytes());
    }
    if let Some(solution) = &found.solution {
        let _room_for_more = subject.encode(solution, &mut page);
    }
    subject.finish(&mut page)?;
    destination.commit_bytes(&page)?;
    if !task.run.quiet {
        show_summary(&summary, goal == Goal::Cheapest);
    }
    match (summary.proved, summary.cost) {
        (true, _) => {}
        (false, Some(_)) => {
            console::warning("the budget ran out: this is the best so far, and unproved")
        }
        (false, None) => console::warning("the budget ran out before any solution was found"),
    }
    summary.checkers.iter().for_each(warn_unconfirmed);
    run.write_file(&summary)?;
    let is_unconfirmed = summary.checkers.is_some_and(|checkers| !checkers.confirmed_any());
    Ok(Exit::Findings.when(!summary.proved || is_unconfirmed))
}

/// Searches under a spinner. An interruption first shows what has been found.
fn find(task: &TaskFlags, goal: Goal, instance: &Instance) -> Result<Found, SearchError> {
    let mut finder = Finder::new(instance.problem())
        .with_seed(task.seed.unwrap_or(0))
        .with_threads(task.run.threads())
        .with_budget(task.solving.budget);
    if task.solving.cross_check.is_some() {
        finder = finder.with_cross_check(task.solving.cross_check_budget);
    }
    let spinner = Progress::new(None, task.run.quiet);
    let steps = AtomicU64::new(0);
    if goal == Goal::Cheapest {
        interrupt::catch_every_signal();
    }
    interrupt::postponed(|interrupted| {
        let monitor = |fresh| {
            spinner.advance(0, || counted(steps.fetch_add(fresh, Relaxed) + fresh, "step"));
            if interrupted.load(Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let finder = finder.with_monitor(&monitor);
        let found = if goal == Goal::Cheapest { finder.minimize() } else { finder.first() }?;
        if found.halt == Some(Halt::Cancelled) {
            let best = found.solution.as_ref().map_or("no solution yet".into(), |options| {
                let cost = instance.problem().total_cost(options);
                format!("the best so far costs {cost}, with options {}", numbers(instance, options))
            });
            console::say(format_args!(
                "interrupted after {}: {best}",
                counted(found.steps, "step")
            ));
        }
        Ok(found)
    })
}

/// Anything but a proved cost is a word, which JSON Lines must quote.
fn cost_line(summary: &FoundSummary, is_json: bool) -> String {
    let words = match (summary.cost, summary.proved) {
        (Some(cost), true) => return format!("{cost}\n"),
        (Some(cost), false) => format!("{cost} (unproved)"),
        (None, true) => "none".into(),
        (None, false) => "unknown".into(),
    };
    if is_json { format!("\"{words}\"\n") } else { words + "\n" }
}

fn show_summary(summary: &FoundSummary, is_minimising: bool) {
    let result = match (summary.cost, summary.proved) {
        (Some(cost), true) if is_minimising => format!("least cost {cost}"),
        (Some(cost), false) if is_minimising => format!("a cost of {cost}"),
        (Some(_), _) => "a solution".into(),
        (None, true) => "no solution".into(),
        (None, false) => "no solution yet".into(),
    };
    console::say(format_args!(
        "{result} in {:.3} s: {}, {}, {}",
        summary.seconds,
        counted(summary.size.items as u64, "item"),
        counted(summary.size.options as u64, "option"),
        counted(summary.guesses, "step"),
    ));
    for checker in summary.checkers.iter().flat_map(|checkers| checkers.iter()) {
        let opinion = if checker.confirmed > 0 { "confirmed" } else { "abstained on" };
        console::say(format_args!("  {:10} {opinion} the least cost", checker.name));
    }
}
