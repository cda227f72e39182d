//! `sudex solve`.

use anyhow::Result;
use clap::Args;
use sudex::solve::Question;

use crate::exit::Exit;
use crate::flags::SudokuFlags;
use crate::run::JobFlags;

const EXAMPLES: &str = "\
Examples:
  sudex solve puzzles.txt
  sudex solve train.csv.gz --verify --cross-check -o solved.csv
  sudex solve 16x16.txt --first --to grid
  sudex solve huge.txt --shard 2/8 --summary part2.json -o part2.jsonl.zst";

/// Solve puzzles, and prove each solution unique
///
/// Prints a line for each record, in order: the solution if there is exactly one, and otherwise
/// `multiple`, `none`, `unknown` (out of budget) or `invalid` (unreadable). Every solution printed
/// has passed the rules check.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Solve {
    /// Print any solution, and skip the uniqueness proof
    #[arg(long)]
    first: bool,

    #[command(flatten)]
    solver: SudokuFlags,
    #[command(flatten)]
    job: JobFlags,
}

impl Solve {
    pub(crate) fn run(self) -> Result<Exit> {
        let solve = self.solver.ask(if self.first { Question::First } else { Question::Unique })?;
        let (summary, run) = self.job.run(Some(&solve), |job| solve.run(job))?;
        run.close_solving(&summary)
    }
}
