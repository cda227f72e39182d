//! `sudex rate`.

use anyhow::Result;
use clap::Args;
use sudex::board::Budget;
use sudex::logic::Rating;
use sudex::rate;

use crate::exit::Exit;
use crate::flags;
use crate::run::JobFlags;

const EXAMPLES: &str = "\
Examples:
  sudex rate puzzles.txt
  sudex rate train.csv -o rated.csv
  sudex rate hardest.txt --max-rating 7.5";

/// Rate puzzles on the Sudoku Explainer scale
///
/// Prints ER/EP/ED for each classic 9x9 puzzle, such as 7.2/1.2/1.2: the rating of its hardest step,
/// of the hardest up to its first placement, and of its first step. Any other record gets `multiple`,
/// `none`, `unknown` (out of budget) or `invalid`. Formats with columns add the hardest technique.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Rate {
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    job: JobFlags,
}

/// When to give up on a puzzle.
#[derive(Args)]
#[command(next_help_heading = "Rating")]
pub(crate) struct LimitFlags {
    /// Stop on a puzzle, as `above R`, once it needs a harder step
    #[arg(long, value_name = "R")]
    max_rating: Option<Rating>,

    /// Give up on a puzzle, as `unknown`, after its chains have tried this many assumptions
    #[arg(long, value_name = "N", default_value = "unlimited", value_parser = flags::budget)]
    budget: Budget,
}

impl LimitFlags {
    pub(crate) fn rate(&self) -> rate::Rate {
        let mut rate = rate::Rate::default();
        rate.budget = self.budget;
        rate.max_rating = self.max_rating;
        rate
    }
}

impl Rate {
    pub(crate) fn run(self) -> Result<Exit> {
        let (summary, run) = self.job.run(None, |job| self.limits.rate().run(job, drop))?;
        run.close_solving(&summary)
    }
}
