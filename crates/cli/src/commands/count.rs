//! `sudex count`.

use anyhow::Result;
use clap::Args;
use sudex::solve::Question;

use crate::exit::Exit;
use crate::flags::SudokuFlags;
use crate::run::JobFlags;

const EXAMPLES: &str = "\
Examples:
  sudex count puzzles.txt
  sudex count sparse.txt --limit 100 --cross-check
  echo 1............... | sudex count --list";

/// Count or list the solutions of puzzles
///
/// Prints a line for each record, in order: the number of solutions, `N+` on reaching the limit,
/// `unknown` (out of budget) or `invalid` (unreadable).
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Count {
    /// Stop at this many solutions of a puzzle
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    limit: u64,

    /// Print the solutions, with an empty line between records
    #[arg(long)]
    list: bool,

    #[command(flatten)]
    solver: SudokuFlags,
    #[command(flatten)]
    job: JobFlags,
}

impl Count {
    pub(crate) fn run(self) -> Result<Exit> {
        let question = if self.list { Question::List } else { Question::Count };
        let solve = self.solver.ask(question(self.limit))?;
        let (summary, run) = self.job.run(Some(&solve), |job| solve.run(job))?;
        run.close_solving(&summary)
    }
}
