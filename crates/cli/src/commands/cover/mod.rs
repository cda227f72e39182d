//! `sudex cover`.

mod estimate;
pub(crate) mod find;
mod input;
mod listing;
pub(crate) mod search;
pub(crate) mod task;

use anyhow::{Result, bail};
use clap::{ArgGroup, Args, value_parser};

use self::find::Goal;
pub(crate) use self::input::InstanceFlags;
use self::listing::{ListFormat, Listing};
use self::task::{SEARCH_FLAGS, TaskFlags};
use crate::exit::Exit;

const EXAMPLES: &str = "\
Examples:
  sudex cover pentominoes-6x10.dlx
  sudex cover queens-8.dlx --list --limit 1
  sudex cover packing.dlx --first --seed 7
  sudex cover crews.dlx --minimize
  sudex cover tiling.dlx --sample 10 --to jsonl
  sudex cover tiling.dlx --estimate
  sudex cover tiling.dlx --checkpoint tiling.state
  sudex cover tiling.dlx --cross-check --shard 2/8

Knuth's format:
  | A line that starts with a bar is a comment. The first other line names the items:
  | primary ones, perhaps with bounds, then a bar and the secondary ones.
  soup main 1:2|side | wine
  | Each further line is an option. Options may share a secondary item in one colour.
  | A number after a bar is the option's cost.
  soup wine:white |4
  main side wine:white |9";

/// Count, list, sample or optimise the solutions of an exact-cover problem
///
/// Reads Knuth's text format, with colours and multiplicities, OR-Library's or a 0/1 matrix. Prints
/// the number of solutions, `N+` on reaching the limit, or `unknown` (out of budget).
#[derive(Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("task"))]
#[command(mut_arg("budget", |it| it.help("Give up, as `unknown`, after this many search steps")))]
#[command(mut_arg("cross_check_budget", |it| it.help(
    "Steps that each checker may take on each part of the search, or `unlimited` [default: by difficulty]"
)))]
pub(crate) struct Cover {
    /// Print the least total cost, and then a solution of that cost
    #[arg(long, group = "task", conflicts_with_all = ["limit", "solver", "shard"])]
    minimize: bool,

    /// Predict the size of the search and the number of solutions, in about a second
    #[arg(long, group = "task", conflicts_with_all = SEARCH_FLAGS, conflicts_with = "budget")]
    estimate: bool,

    /// Random probes for --estimate [default: about a second's worth]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    probes: Option<u64>,

    #[command(flatten)]
    task: TaskFlags,

    #[command(flatten)]
    input: InstanceFlags,

    /// Format of the solutions [default: by the extension of --output]
    #[arg(long, value_name = "FORMAT", help_heading = "Output")]
    to: Option<ListFormat>,
}

impl Cover {
    pub(crate) fn run(self) -> Result<Exit> {
        self.refuse_idle_flags()?;
        let task = &self.task;
        let by_name =
            || ListFormat::for_path(task.output.output.as_deref(), self.prints_solutions());
        let format = self.to.map_or_else(by_name, Ok)?;
        let outputs = task.open([self.input.path()])?;
        let instance = self.input.read()?;
        if self.estimate {
            return estimate::run(instance.problem(), self.probes, task.seed.unwrap_or(0), outputs);
        }
        let listing = &mut Listing::new(self.input.name(), instance, format);
        if self.minimize {
            find::run(task, Goal::Cheapest, listing, outputs)
        } else if task.first {
            find::run(task, Goal::Any, listing, outputs)
        } else {
            search::run(task, listing, outputs)
        }
    }

    fn prints_solutions(&self) -> bool {
        self.minimize || self.task.prints_solutions()
    }

    /// Clap waives a requirement that conflicts with another flag, and would let these pass unused.
    fn refuse_idle_flags(&self) -> Result<()> {
        let is_random = self.estimate || (self.prints_solutions() && !self.task.list);
        if self.task.seed.is_some() && !is_random {
            bail!(
                "--seed needs --first, --minimize, --sample or --estimate: nothing else is random"
            );
        }
        if self.probes.is_some() && !self.estimate {
            bail!("--probes needs --estimate");
        }
        if self.to.is_some() && !self.prints_solutions() {
            bail!("--to needs --list, --first, --minimize or --sample");
        }
        if self.minimize && self.task.solving.cross_check.as_ref().is_some_and(|it| !it.is_empty())
        {
            bail!("a least cost has one checker, so --cross-check takes no list");
        }
        Ok(())
    }
}
