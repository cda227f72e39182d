//! Counting, listing and sampling.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use anyhow::{Result, bail};
use indicatif::HumanCount;
use sudex::cover::{self, Ending, Halt, Report, Search, Summary};

use super::task::{Outputs, Subject, TaskFlags, fail};
use crate::console::{self, Progress, counted};
use crate::destination::Destination;
use crate::exit::Exit;
use crate::{interrupt, summary};

/// The length of the progress bar, fine enough for a search of days to move it.
const BAR_LENGTH: u64 = 1 << 30;
/// Samples are written about this many bytes at a time.
const PAGE_BYTES: usize = 1 << 16;

pub(crate) fn run(
    task: &TaskFlags,
    subject: &mut dyn Subject,
    Outputs { mut destination, run }: Outputs<'_>,
) -> Result<Exit> {
    let problem = subject.instance().problem().clone();
    let search = task.search(&problem)?;
    if task.checkpoint.is_some() {
        interrupt::catch_every_signal();
    }
    let started = Instant::now();
    let outcome = if task.prints_solutions() {
        write_solutions(task, search.clone(), subject, &mut destination)
    } else {
        interrupt::postponed(|interrupted| count(task, search.clone(), subject, interrupted))
    };
    let report = match outcome {
        Ok(report) => report,
        Err(error) => return fail(subject, error),
    };
    if report.ending == Ending::Halted(Halt::Unsupported) {
        let name = subject.name();
        let solver = report.solver;
        bail!("{name}: the {solver} solver has too little memory for this; try --solver bitset");
    }
    let answer = if task.prints_solutions() { String::new() } else { answer(&report) + "\n" };
    destination.commit_bytes(answer.as_bytes())?;
    let summary = Summary::new(subject.instance(), &search, &report, started.elapsed());
    show_ending(task, &report, &summary);
    run.write_file(&summary)?;
    Ok(Exit::Findings
        .when(matches!(report.ending, Ending::Halted(_)) || summary.cross_check_is_void()))
}

fn show_progress(bar: &Progress, progress: cover::Progress) {
    bar.advance_to((progress.fraction * BAR_LENGTH as f64) as u64, || {
        format!("{}, {}", counted(progress.count, "solution"), counted(progress.steps, "step"))
    });
}

/// Counts under a progress bar. An interruption first saves the checkpoint, and says how far it got.
fn count(
    task: &TaskFlags,
    search: Search<'_>,
    subject: &dyn Subject,
    interrupted: &AtomicBool,
) -> Result<Report> {
    let bar = Progress::new(Some(BAR_LENGTH), task.run.quiet);
    let fraction = AtomicU64::new(0);
    let watcher = |progress: cover::Progress| {
        show_progress(&bar, progress);
        fraction.store(progress.fraction.to_bits(), Relaxed);
        if interrupted.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let outcome = subject.total(&search.with_progress(&watcher));
    match &outcome {
        _ if !interrupted.load(Relaxed) => {}
        Err(error) => console::error(error),
        Ok(report) => console::say(format_args!(
            "interrupted at about {:.1}%, after {} by {}: {}; {}",
            100.0 * f64::from_bits(fraction.load(Relaxed)),
            counted(report.steps, "step"),
            report.solver,
            solutions(report),
            match task.checkpoint {
                Some(_) => "run the same command to go on",
                None => "with --checkpoint a count can go on from where it was",
            }
        )),
    }
    outcome
}

/// Lists or samples under a progress bar.
fn write_solutions(
    task: &TaskFlags,
    search: Search<'_>,
    subject: &mut dyn Subject,
    destination: &mut Destination,
) -> Result<Report> {
    let bar = Progress::new(Some(BAR_LENGTH), task.run.quiet);
    let watcher = |progress| {
        show_progress(&bar, progress);
        ControlFlow::Continue(())
    };
    let search = search.with_progress(&watcher);
    let mut written = Ok(());
    let mut page = Vec::new();
    let mut write = |page: &[u8]| {
        written = destination.write(page);
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let outcome = match task.sample {
        None => subject.list(&search, &mut write),
        Some(draws) => {
            let drawn = search.sample(draws, task.seed.unwrap_or(0), |solution| {
                subject.encode(solution, &mut page)?;
                if page.len() < PAGE_BYTES {
                    ControlFlow::Continue(())
                } else {
                    write(&std::mem::take(&mut page))
                }
            });
            drawn.map_err(Into::into)
        }
    };
    let report = written.and(outcome)?;
    subject.finish(&mut page)?;
    destination.write(&page).map(|()| report)
}

/// The count as it is printed.
pub(crate) fn answer(report: &Report) -> String {
    match report.ending {
        Ending::Halted(_) => "unknown".into(),
        _ if report.is_complete() => report.total.to_string(),
        _ => format!("{}+", report.total),
    }
}

fn solutions(report: &Report) -> String {
    let bound = if report.is_complete() { "" } else { "at least " };
    match u64::try_from(&report.total) {
        Ok(count) => format!("{bound}{}", counted(count, "solution")),
        Err(_) => format!("{bound}{} solutions", report.total),
    }
}

/// The closing line, a line for each checker, and the warnings.
fn show_ending(task: &TaskFlags, report: &Report, summary: &Summary) {
    if !task.run.quiet {
        console::say(format_args!(
            "{} in {:.3} s: {}, {}, {} by {}",
            solutions(report),
            summary.seconds,
            counted(summary.size.items as u64, "item"),
            counted(summary.size.options as u64, "option"),
            counted(summary.guesses, "step"),
            summary.answered_by,
        ));
        for checker in summary.checkers.iter().flat_map(|checkers| checkers.iter()) {
            console::say(format_args!(
                "  {:10} confirmed {} of {} of the search, abstained on {}",
                checker.name,
                HumanCount(checker.confirmed),
                counted(summary.parts, "part"),
                HumanCount(checker.abstained),
            ));
        }
    }
    match report.ending {
        Ending::Halted(_) => {
            let found = counted(report.count, "solution");
            console::warning(format_args!("the budget ran out after {found}"));
        }
        Ending::ReachedLimit if !report.is_complete() && task.limit.is_none() => {
            console::warning(format_args!(
                "the count does not fit in 64 bits, so {} gives a lower bound; try --solver frontier",
                report.solver
            ));
        }
        _ if report.count == 0 && task.sample.is_some() => {
            console::warning("there is no solution to draw");
        }
        _ => {}
    }
    if let Some(checkers) = summary.cross_check() {
        summary::warn_unconfirmed(checkers);
    }
}
