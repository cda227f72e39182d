//! `sudex cover` as it counts, lists or samples.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use anyhow::{Result, bail};
use indicatif::HumanCount;
use sudex::cover::{self, Ending, Halt, Registry, Report, Search, SearchError, Summary};

use super::listing::Encoder;
use super::{Cover, Opened};
use crate::console::{self, Progress, counted};
use crate::destination::Destination;
use crate::exit::Exit;
use crate::{interrupt, summary};

/// The length of the progress bar, fine enough for a search of days to move it.
const BAR_LENGTH: u64 = 1 << 30;
/// Samples are written about this many bytes at a time.
const PAGE_BYTES: usize = 1 << 16;

pub(crate) fn run(command: &Cover) -> Result<Exit> {
    let registry = Registry::standard();
    let flags = &command.solving;
    let engine = registry.get(&flags.solver)?.clone();
    let named = flags.cross_check.iter().flatten().map(|name| registry.get(name).cloned());
    let named: Vec<_> = named.collect::<Result<_, _>>()?;
    let Opened { instance, mut destination, format, run } = command.open()?;

    let mut search = Search::new(instance.problem())
        .with_engine(engine)
        .with_threads(command.run.threads())
        .with_limit(command.limit.unwrap_or(u64::MAX))
        .with_budget(flags.budget)
        .with_shard(command.shard.shard);
    if flags.cross_check.is_some() {
        search = if named.is_empty() {
            search.with_usual_checkers()
        } else {
            search.with_checkers(named)
        };
    }
    if let Some(budget) = flags.cross_check_budget {
        search = search.with_checker_budget(budget);
    }
    if let Some(path) = &command.checkpoint {
        search = search.with_checkpoint(path);
    }

    let started = Instant::now();
    let outcome = if command.prints_solutions() {
        write_solutions(
            command,
            search.clone(),
            &Encoder::new(&instance, format)?,
            &mut destination,
        )?
    } else {
        interrupt::postponed(|interrupted| count(command, search.clone(), interrupted))
    };
    let report = match outcome {
        Ok(report) => report,
        Err(error) => return command.fail(&instance, error),
    };
    if report.ending == Ending::Halted(Halt::Unsupported) {
        let name = command.input.name();
        let solver = report.solver;
        bail!("{name}: the {solver} solver has too little memory for this; try --solver bitset");
    }
    let answer = if command.prints_solutions() { String::new() } else { answer(&report) };
    destination.commit_bytes(answer.as_bytes())?;
    let summary = Summary::new(&instance, &search, &report, started.elapsed());
    show_ending(command, &report, &summary);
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
    command: &Cover,
    search: Search<'_>,
    interrupted: &AtomicBool,
) -> Result<Report, SearchError> {
    let bar = Progress::new(Some(BAR_LENGTH), command.run.quiet);
    let fraction = AtomicU64::new(0);
    let watcher = |progress: cover::Progress| {
        show_progress(&bar, progress);
        fraction.store(progress.fraction.to_bits(), Relaxed);
        if interrupted.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let outcome = search.with_progress(&watcher).total();
    match &outcome {
        _ if !interrupted.load(Relaxed) => {}
        Err(error) => console::error(error),
        Ok(report) => console::say(format_args!(
            "interrupted at about {:.1}%, after {} by {}: {}; {}",
            100.0 * f64::from_bits(fraction.load(Relaxed)),
            counted(report.steps, "step"),
            report.solver,
            solutions(report),
            match command.checkpoint {
                Some(_) => "run the same command to go on",
                None => "with --checkpoint a count can go on from where it was",
            }
        )),
    }
    outcome
}

/// Lists or samples under a progress bar. The outer error is a failed write.
fn write_solutions(
    command: &Cover,
    search: Search<'_>,
    encoder: &Encoder,
    destination: &mut Destination,
) -> Result<Result<Report, SearchError>> {
    let bar = Progress::new(Some(BAR_LENGTH), command.run.quiet);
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
    let outcome = match command.sample {
        None => search.list_encoded(|solution, page| encoder.encode(solution, page), write),
        Some(draws) => search.sample(draws, command.seed.unwrap_or(0), |solution| {
            encoder.encode(solution, &mut page);
            if page.len() < PAGE_BYTES {
                ControlFlow::Continue(())
            } else {
                write(&std::mem::take(&mut page))
            }
        }),
    };
    written.and_then(|()| destination.write(&page)).map(|()| outcome)
}

fn answer(report: &Report) -> String {
    match report.ending {
        Ending::Halted(_) => "unknown\n".into(),
        _ if report.is_complete() => format!("{}\n", report.total),
        _ => format!("{}+\n", report.total),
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
fn show_ending(command: &Cover, report: &Report, summary: &Summary) {
    if !command.run.quiet {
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
        Ending::ReachedLimit if !report.is_complete() && command.limit.is_none() => {
            console::warning(format_args!(
                "the count does not fit in 64 bits, so {} gives a lower bound; try --solver frontier",
                report.solver
            ));
        }
        _ if report.count == 0 && command.sample.is_some() => {
            console::warning("there is no solution to draw");
        }
        _ => {}
    }
    if let Some(checkers) = summary.cross_check() {
        summary::warn_unconfirmed(checkers);
    }
}
