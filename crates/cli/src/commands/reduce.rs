//! `sudex reduce`.

use anyhow::Result;
use clap::Args;
use sudex::board::Budget;
use sudex::reduce;

use crate::exit::Exit;
use crate::flags;
use crate::run::JobFlags;

const EXAMPLES: &str = "\
Examples:
  sudex reduce puzzles.txt
  sudex reduce train.csv --seed 2 -o with-minimal.csv
  sudex generate -n 10 --clues 40 | sudex reduce | sudex rate";

/// Remove clues until each puzzle is minimal
///
/// Prints, for each puzzle with one solution, a puzzle made of its own clues that has the same
/// solution and needs every one of them. Any other record gets `multiple`, `none`, `unknown` (out of
/// budget) or `invalid`. Formats with columns add the result as `reduced`.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Reduce {
    /// Seed of the order in which clues are tried; another gives other minimal puzzles
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// Give up on a puzzle, as `unknown`, when one proof takes this many search steps
    #[arg(long, value_name = "N", default_value = "unlimited", value_parser = flags::budget)]
    budget: Budget,

    #[command(flatten)]
    job: JobFlags,
}

impl Reduce {
    pub(crate) fn run(self) -> Result<Exit> {
        let mut reduce = reduce::Reduce::default();
        reduce.seed = self.seed;
        reduce.budget = self.budget;
        let (summary, run) = self.job.run(None, |job| reduce.run(job, drop))?;
        let own = summary.own;
        let counts = [
            (own.unique, "minimal"),
            (own.multiple, "multiple"),
            (own.none, "none"),
            (own.unknown, "unknown"),
        ];
        Ok(run.close(&summary, &counts)?.max(Exit::Findings.when(own.unknown > 0)))
    }
}
