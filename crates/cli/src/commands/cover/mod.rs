//! `sudex cover`.

mod estimate;
mod find;
mod input;
mod listing;
mod search;

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{ArgGroup, Args, ValueHint, value_parser};
use sudex::corpus::FileRole;
use sudex::cover::{Instance, OptionId, SearchError};

pub(crate) use self::input::InstanceFlags;
use self::listing::ListFormat;
use crate::console;
use crate::destination::Destination;
use crate::exit::Exit;
use crate::flags::{OutputFlag, RunFlags, ShardFlag, SolverFlags};
use crate::run::Run;

/// The flags that only a count or a list can honour.
const SEARCH_FLAGS: [&str; 5] = ["limit", "solver", "cross_check", "cross_check_budget", "shard"];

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
    /// Stop at this many solutions [default: no limit]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    limit: Option<u64>,

    /// Print the solutions: a line for each option, with its number, and then an empty line
    #[arg(long, group = "task")]
    list: bool,

    /// Print one solution, by whichever search finds one soonest, or `none`
    #[arg(long, group = "task", conflicts_with_all = SEARCH_FLAGS)]
    first: bool,

    /// Print the least total cost, and then a solution of that cost
    #[arg(long, group = "task", conflicts_with_all = ["limit", "solver", "shard"])]
    minimize: bool,

    /// Print this many solutions, each drawn uniformly and independently
    #[arg(long, value_name = "N", group = "task", conflicts_with_all = ["limit", "shard"])]
    sample: Option<u64>,

    /// Predict the size of the search and the number of solutions, in about a second
    #[arg(long, group = "task", conflicts_with_all = SEARCH_FLAGS, conflicts_with = "budget")]
    estimate: bool,

    /// Random probes for --estimate [default: about a second's worth]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    probes: Option<u64>,

    /// Seed of the random choices of --first, --minimize, --sample and --estimate [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Save the progress of a count in this file, and go on from it when run again
    #[arg(long, value_name = "FILE", conflicts_with = "task", value_hint = ValueHint::FilePath)]
    checkpoint: Option<PathBuf>,

    #[command(flatten)]
    input: InstanceFlags,

    #[command(flatten)]
    solving: SolverFlags,

    #[command(flatten)]
    output: OutputFlag,

    /// Format of the solutions [default: by the extension of --output]
    #[arg(long, value_name = "FORMAT")]
    to: Option<ListFormat>,

    #[command(flatten)]
    run: RunFlags,

    #[command(flatten)]
    shard: ShardFlag,
}

/// A problem that has been read, and where its answers go.
struct Opened<'a> {
    instance: Instance,
    destination: Destination,
    format: ListFormat,
    run: Run<'a>,
}

impl Cover {
    pub(crate) fn run(self) -> Result<Exit> {
        self.refuse_idle_flags()?;
        if self.estimate {
            estimate::run(&self)
        } else if self.first || self.minimize {
            find::run(&self)
        } else {
            search::run(&self)
        }
    }

    fn prints_solutions(&self) -> bool {
        self.list || self.first || self.minimize || self.sample.is_some()
    }

    /// Clap waives a requirement that conflicts with another flag, and would let these pass unused.
    fn refuse_idle_flags(&self) -> Result<()> {
        let is_random = self.estimate || (self.prints_solutions() && !self.list);
        if self.seed.is_some() && !is_random {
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
        if self.minimize && self.solving.cross_check.as_ref().is_some_and(|it| !it.is_empty()) {
            bail!("a least cost has one checker, so --cross-check takes no list");
        }
        if self.checkpoint.as_ref().is_some_and(|path| path == "-") {
            bail!("--checkpoint needs a file");
        }
        Ok(())
    }

    /// Opens the outputs before it waits for the input, so that a bad path fails early.
    fn open(&self) -> Result<Opened<'_>> {
        let by_name =
            || ListFormat::for_path(self.output.output.as_deref(), self.prints_solutions());
        let format = self.to.map_or_else(by_name, Ok)?;
        let checkpoint = self.checkpoint.as_deref().map(|path| (path, FileRole::Part));
        let files = [self.input.role(), self.output.role()].into_iter().chain(checkpoint);
        let run = Run::open(&self.run, files)?;
        let destination = self.output.open()?;
        Ok(Opened { instance: self.input.read()?, destination, format, run })
    }

    /// Ends a run without an answer. A search is deterministic, so the same command repeats a
    /// dispute.
    fn fail(&self, instance: &Instance, error: SearchError) -> Result<Exit> {
        let name = self.input.name();
        let lists = match &error {
            SearchError::WrongSolution { options, .. } => vec![("options", options)],
            SearchError::Disagreement(part) => {
                vec![("with options", &part.forced), ("without options", &part.excluded)]
            }
            SearchError::CostDispute { .. } => Vec::new(),
            SearchError::Unsupported { .. } => bail!("{name}: {error}; try --solver auto"),
            _ => return Err(error.into()),
        };
        console::error(format_args!("{name}: {error}"));
        for (label, options) in lists {
            console::say(format_args!("  {label:16} [{}]", numbers(instance, options)));
        }
        console::say("  reproduce: run the same command again, with any -j");
        Ok(Exit::Dispute)
    }
}

/// The numbers that some options have in the input.
fn numbers(instance: &Instance, options: &[OptionId]) -> String {
    let numbers: Vec<_> = options.iter().map(|&it| instance.number(it).to_string()).collect();
    numbers.join(", ")
}
