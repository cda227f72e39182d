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
/// solutions, masks and the steps of `explain` are changed to match. Any other field that describes
/// the grid stops the run, until --keep or --drop says what to do with it. A record's copies depend
/// only on the seed and its place in the input.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Scramble {
    /// Puzzles to make of each record
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    copies: u64,

    /// Seed of the random choices [default: a fresh one, which the summary shows]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Write this column as it is where it cannot be changed to match; may be repeated
    #[arg(long, value_name = "COLUMN")]
    keep: Vec<String>,

    /// Leave this column out; may be repeated
    #[arg(long, value_name = "COLUMN")]
    drop: Vec<String>,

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
        scramble.seed = self.seed.unwrap_or(scramble.seed);
        scramble.keep = self.keep;
        scramble.keep_original = self.keep_original;
        self.job.keep_notation = self.keep_notation;
        self.job.drop = self.drop;
        let (summary, run) = self.job.run(None, |job| scramble.run(job))?;

        if self.seed.is_none() && !self.job.run.quiet {
            console::say(format_args!("seed {}", summary.own.seed));
        }
        run.close(&summary, &[(summary.own.written, "written")])
    }
}
