//! `sudex explain`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, ValueHint};
use sudex::corpus::{FileRole, check_files};
use sudex::rate;

use super::rate::LimitFlags;
use crate::destination::Destination;
use crate::exit::Exit;
use crate::inputs::Inputs;
use crate::run::JobFlags;

const EXAMPLES: &str = "\
Examples:
  sudex explain puzzles.txt
  sudex explain train.csv -o steps.jsonl
  sudex generate --technique x-wing | sudex explain --grid
  sudex generate --rating 7.1..7.3 | sudex explain --html steps.html";

/// Show how puzzles are solved, step by step
///
/// Gives each step as a sentence with its technique and rating, or in formats with columns as JSON
/// under `steps`. The input may be a game in progress, with or without its candidates. If that has
/// gone wrong, the output says where.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Explain {
    /// Show the candidates at each step: * marks its cells, + the digit placed, - those removed
    #[arg(long)]
    grid: bool,

    /// Also write a self-contained page that steps through the input's one puzzle
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with = "shard")]
    html: Option<PathBuf>,

    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    job: JobFlags,
}

impl Explain {
    pub(crate) fn run(self) -> Result<Exit> {
        let mut explain = rate::Explain::default();
        explain.rate = self.limits.rate();
        explain.grids = self.grid;
        let Some(path) = &self.html else {
            let (summary, run) = self.job.run(None, |job| explain.run(job, drop))?;
            return run.close_solving(&summary);
        };
        let page = self.open_page(path)?;
        let ((explanation, summary), run) = self.job.run(None, |job| explain.only(job))?;
        page.commit_bytes(explanation.to_html().as_bytes())?;
        run.close_solving(&summary)
    }

    /// Refuses a page that would take the place of another of the run's files.
    fn open_page(&self, path: &Path) -> Result<Destination> {
        let inputs = Inputs::find(&self.job.input.files, FileRole::Input)?;
        let reports = self.job.run.summary.as_deref().into_iter().chain([path]);
        let outputs =
            reports.map(|path| (path, FileRole::Report)).chain([self.job.write.file.role()]);
        check_files(inputs.roles().chain(outputs))?;
        Destination::open(Some(path))
    }
}
