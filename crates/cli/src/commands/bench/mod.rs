//! `sudex bench`.

mod race;
mod reports;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueHint};
use sudex::bench::{Run, Status};

use self::race::RaceFlags;
use self::reports::ReportFlags;
use crate::exit::Exit;
use crate::flags::InputFlags;

/// A saved run takes a few kilobytes for each contender and file, and is read whole.
const MOST_SAVED_BYTES: u64 = 256 << 20;

const EXAMPLES: &str = "\
Examples:
  sudex bench easy.txt hard.txt --html report.html
  sudex bench hard.txt --solvers simd,dlx --time 10 -j 2,4
  sudex bench hard.txt --first --external 'qqwing=qqwing --solve --one-line'
  sudex bench hard.txt --json before.json
  sudex bench hard.txt --baseline before.json
  sudex bench --load before.json --markdown
  sudex bench queens.dlx

Exits with 3 if a contender is wrong, and with 1 if one fails, none is ranked or a record is invalid.";

/// Race solvers, or other programs, and check every answer
///
/// Contenders take turns on the same shuffled and scrambled puzzles. One too slow for a whole
/// corpus gets a sample of it, and ratios only compare the same puzzles.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Bench {
    #[command(flatten)]
    race: RaceFlags,

    #[command(flatten)]
    reports: ReportFlags,

    /// Report a saved run instead of measuring
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    #[arg(conflicts_with_all = ["files", "solvers", "externals", "first", "limit", "time", "rounds", "seed", "threads", "cover", "vector_level"])]
    load: Option<PathBuf>,

    /// Also show what has become slower or faster since this saved run
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    baseline: Option<PathBuf>,

    #[command(flatten)]
    input: InputFlags,
}

impl Bench {
    pub fn run(self) -> Result<Exit> {
        let baseline = self.baseline.as_deref().map(load).transpose()?;
        let reports = self.reports.open(&self.input)?;
        let (run, reading) = match &self.load {
            Some(path) => (load(path)?, Exit::Success),
            None => self.race.run(&self.input)?,
        };
        reports.write(&run, baseline.as_ref())?;
        Ok(exit(&run).max(reading))
    }
}

fn load(path: &Path) -> Result<Run> {
    let read = || {
        let source: Box<dyn Read> =
            if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::new();
        let length = source.take(MOST_SAVED_BYTES + 1).read_to_end(&mut bytes)? as u64;
        ensure!(
            length <= MOST_SAVED_BYTES,
            "a saved run is at most {} MiB",
            MOST_SAVED_BYTES >> 20
        );
        Ok(Run::from_json(&String::from_utf8_lossy(&bytes))?)
    };
    read().with_context(|| path.display().to_string())
}

fn exit(run: &Run) -> Exit {
    let standings = run.standings();
    let any = |status| standings.iter().any(|standing| standing.status == status);
    let findings = Exit::Findings.when(any(Status::Failed) || !any(Status::Ranked));
    findings.max(Exit::Dispute.when(any(Status::Wrong) || run.has_open_dispute()))
}
