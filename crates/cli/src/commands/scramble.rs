//! `sudex scramble`.

use anyhow::Result;
use clap::Args;
use sudex::scramble;

use crate::console;
use crate::exit::Exit;
use crate::run::JobFlags;

const EXAMPLES: &str = "\
Examples:
  sudex scramble puzzles.txt --seed 1
  sudex scramble train.csv --copies 100 --keep-original --keep-notation -o augmented.csv.gz
  sudex scramble x.txt --variant diagonal --copies 8";

/// Turn puzzles into random equivalent ones
///
/// Relabels the digits and moves rows and columns as the rules allow. In formats with columns,
/// every field that holds the puzzle or a solution is transformed to match, and the others are kept.
/// A record's copies depend only on the seed and its place in the input.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Scramble {
    /// Puzzles to make of each record
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    copies: u64,

    /// Seed of the random choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// Make each record's first copy the record itself
    #[arg(long)]
    keep_original: bool,

    /// Write grids as the input has them, such as with 0 for a blank or as lists of integers
    #[arg(long)]
    keep_notation: bool,

    #[command(flatten)]
    job: JobFlags,
}

impl Scramble {
    pub(crate) fn run(mut self) -> Result<Exit> {
        let mut scramble = scramble::Scramble::default();
        scramble.copies = self.copies;
        scramble.seed = self.seed;
        scramble.keep_original = self.keep_original;
        self.job.keep_notation = self.keep_notation;
        let (summary, run) = self.job.run(None, |job| scramble.run(job))?;

        if summary.own.lost_solutions > 0 {
            let solutions = console::counted(summary.own.lost_solutions, "stored solution");
            console::warning(format_args!("left out {solutions} that could not be read"));
        }
        for name in &summary.own.untransformed {
            console::warning(format_args!(
                "{name} seems to hold a grid that could not be transformed, and no longer fits the puzzle"
            ));
        }
        run.close(&summary, &[(summary.own.written, "written")])
    }
}
