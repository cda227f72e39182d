//! A count for each of several boards.

use std::time::Instant;

use anyhow::{Result, ensure};
use sudex::corpus::printable;
use sudex::cover::{Ending, Problem, SearchError};
use sudex::tiling::{TilingError, count_boards};

use super::input::Puzzle;
use crate::commands::cover::search::answer;
use crate::commands::cover::task::{Outputs, TaskFlags};
use crate::console::{self, MessageLimiter, Progress, counted};
use crate::exit::Exit;

pub(crate) fn run(task: &TaskFlags, puzzle: &Puzzle, outputs: Outputs<'_>) -> Result<Exit> {
    ensure!(task.run.summary.is_none(), "--summary needs a single board");
    let mut destination = outputs.destination;
    let started = Instant::now();
    let boards = puzzle.boards.len() as u64;
    let bar = Progress::new(Some(boards), task.run.quiet);
    let mut warnings = MessageLimiter::new("board");
    let mut exit = Exit::Success;
    let settings = Problem::builder().build();
    let search = task.search(&settings)?;
    let result = count_boards(
        &puzzle.boards,
        |it| puzzle.tiling(it),
        &search,
        |board, tiling, report| {
            let name = board.name();
            bar.advance(1, || name.into());
            let is_confirmed = report.checkers.iter().any(|(_, opinions)| opinions.confirmed > 0);
            let finding = match report.ending {
                Ending::Halted(halt) => Some(halt.to_string()),
                _ if task.solving.cross_check.is_some() && !is_confirmed => {
                    Some("the cross-check confirmed nothing".into())
                }
                _ => None,
            };
            exit = exit.max(Exit::Findings.when(finding.is_some()));
            if let Some(cause) = finding.or(tiling.area_mismatch().map(|it| it.to_string())) {
                warnings.report(|| console::warning(format_args!("board {name}: {cause}")));
            }
            destination.write(format!("{}\t{}\n", answer(&report), printable(name)).as_bytes())
        },
    );
    if let Err(error) = result {
        let is_dispute =
            matches!(error.downcast_ref(), Some(TilingError::Search(SearchError::Disagreement(_))));
        Exit::Dispute.when(is_dispute).note();
        return Err(error.downcast().map_or_else(|other| other, |it| puzzle.failure(it)));
    }
    drop((bar, warnings));
    destination.commit()?;
    if !task.run.quiet {
        let seconds = started.elapsed().as_secs_f64();
        console::say(format_args!("{} in {seconds:.3} s", counted(boards, "board")));
    }
    Ok(exit)
}
