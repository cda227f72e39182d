//! `sudex bench`.

mod input;
mod outputs;
mod race;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueHint};

use self::outputs::OutputFlags;
use self::race::RaceFlags;
use crate::exit::Exit;
use crate::flags::InputFlags;

const EXAMPLES: &str = "\
Examples:
  sudex bench easy.txt hard.txt --html report.html
  sudex bench hard.txt --solvers simd,dlx --time 10 -j 2,4
  sudex bench hard.txt --first --external 'qqwing=qqwing --solve --one-line'
  sudex bench hard.txt --json before.json
  sudex bench hard.txt --baseline before.json
  sudex bench --load before.json --markdown
  sudex bench queens.dlx
  sudex bench crews.dlx --minimize
  sudex bench queens.dlx --external knuth=dlx2

Exits with 3 if a contender is wrong, and with 1 if one fails, none is ranked or a record is invalid.";

/// Race solvers, or other programs, and check every answer
///
/// Contenders take turns on the same shuffled and scrambled puzzles. One too slow for a whole
/// corpus gets a sample of it, and ratios only compare the same puzzles.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Bench {
    #[command(flatten)]
    race: RaceFlags,

    #[command(flatten)]
    outputs: OutputFlags,

    /// Report a saved run instead of measuring
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    #[arg(conflicts_with_all = ["files", "solvers", "externals", "first", "minimize", "limit", "time", "rounds", "seed", "threads", "cover", "vector_level"])]
    load: Option<PathBuf>,

    /// Also show what has become slower or faster since this saved run
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    baseline: Option<PathBuf>,

    #[command(flatten)]
    input: InputFlags,
}

impl Bench {
    pub(crate) fn run(self) -> Result<Exit> {
        let baseline = self.baseline.as_deref().map(input::saved_run).transpose()?;
        let raced = if self.load.is_some() { Vec::new() } else { input::files(&self.input.files)? };
        let outputs = self.outputs.open(&raced)?;
        let (run, reading) = match &self.load {
            Some(path) => (input::saved_run(path)?, Exit::Success),
            None => self.race.run(&raced, &self.input.read)?,
        };
        outputs.write(&run, baseline.as_ref())?;
        let exit = Exit::Dispute.when(run.has_wrong_answer());
        Ok(exit.max(Exit::Findings.when(run.has_failure())).max(reading))
    }
}
