//! `sudex canon`.

use anyhow::Result;
use clap::Args;
use sudex::canon;

use crate::exit::Exit;
use crate::run::JobFlags;

const EXAMPLES: &str = "\
Examples:
  sudex canon puzzles.txt
  sudex canon train.csv -o with-forms.csv
  sudex canon --dedup train.csv more.csv -o distinct.csv";

/// Print canonical forms, or drop equivalent puzzles
///
/// Two puzzles have the same form exactly if relabelling the digits and moving rows and columns as
/// the rules allow turns one into the other. For classic 9x9 the form is the least such puzzle in
/// reading order, with blanks lowest. A puzzle need not be proper.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Canon {
    /// Print the first record of each class, whole, in place of the forms
    #[arg(long)]
    dedup: bool,

    #[command(flatten)]
    job: JobFlags,
}

impl Canon {
    pub(crate) fn run(self) -> Result<Exit> {
        if self.dedup {
            let (summary, run) = self.job.run(None, |job| canon::deduplicate(job, drop))?;
            run.close(&summary, &[(summary.own.kept, "kept"), (summary.own.dropped, "dropped")])
        } else {
            let (summary, run) = self.job.run(None, |job| canon::forms(job, drop))?;
            run.close(&summary, &[])
        }
    }
}
