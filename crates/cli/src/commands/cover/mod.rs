//! `sudex cover`.

mod input;
mod listing;
mod report;

use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::{Result, bail};
use clap::Args;
use sudex::cover::{self, Ending, Estimate, Instance, Registry, Report, Search, SearchError};

pub use self::input::InstanceFlags;
use self::listing::{Encoder, ListFormat};
use self::report::Closing;
use crate::console::{Progress, counted};
use crate::destination::Destination;
use crate::exit::Exit;
use crate::flags::SolverFlags;
use crate::flags::{OutputFlag, RunFlags, ShardFlag};

const DEFAULT_CHECKERS: [&str; 3] = ["bitset", "dlx", "backtrack"];

/// The length of the progress bar, fine enough for a search of days to move it.
const BAR_LENGTH: u64 = 1 << 30;

const EXAMPLES: &str = "\
Examples:
  sudex cover pentominoes-6x10.dlx
  sudex cover queens-8.dlx --list --limit 1
  sudex cover tiling.dlx --estimate
  sudex cover tiling.dlx --cross-check --shard 2/8

Knuth's format:
  | A line that starts with a bar is a comment. The first other line names the items:
  | primary ones, perhaps with bounds, then a bar and the secondary ones.
  soup main 1:2|side | wine
  | Each further line is an option. Options may share a secondary item in one colour.
  soup wine:white
  main side wine:white";

/// Count or list the solutions of an exact-cover problem
///
/// Reads Knuth's text format, with colours and multiplicities, or a 0/1 matrix. Prints the number
/// of solutions, `N+` on reaching the limit, or `unknown` (out of budget).
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("budget", |it| it.help("Give up, as `unknown`, after this many search steps")))]
#[command(mut_arg("cross_check_budget", |it| it.help(
    "Steps that each checker may take on each part of the search, or `unlimited` [default: by difficulty]"
)))]
pub struct Cover {
    /// Stop at this many solutions [default: no limit]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,

    /// Print the solutions: a line for each option, with its number, and then an empty line
    #[arg(long)]
    list: bool,

    /// Predict the size of the search and the number of solutions, without searching
    #[arg(long, conflicts_with_all = ["list", "limit", "solver", "budget", "cross_check", "shard"])]
    estimate: bool,

    /// Random probes for --estimate [default: about a second's worth]
    #[arg(long, value_name = "N", requires = "estimate", value_parser = clap::value_parser!(u64).range(1..))]
    probes: Option<u64>,

    /// Seed of the random choices of --estimate
    #[arg(long, value_name = "S", default_value_t = 0, requires = "estimate")]
    seed: u64,

    #[command(flatten)]
    input: InstanceFlags,

    #[command(flatten)]
    solving: SolverFlags,

    #[command(flatten)]
    output: OutputFlag,

    /// Format of --list [default: by the extension of --output]
    #[arg(long, value_name = "FORMAT", requires = "list")]
    to: Option<ListFormat>,

    #[command(flatten)]
    run: RunFlags,

    #[command(flatten)]
    shard: ShardFlag,
}

impl Cover {
    pub fn run(self) -> Result<Exit> {
        let registry = Registry::standard();
        let engine = registry.get(&self.solving.solver)?.clone();
        let checkers = self.checkers(&registry)?;
        let (mut destination, summary) = (self.output.open()?, self.run.open_summary()?);
        let instance = self.input.read()?;
        let problem = instance.problem();
        if self.estimate {
            let probes = self.probes.unwrap_or_else(|| Estimate::usual_probes(problem));
            let estimate = Estimate::of(problem, probes, self.seed);
            return report::close_estimate(&estimate, self.seed, destination, summary);
        }

        let mut search = Search::new(problem)
            .with_engine(engine)
            .with_checkers(checkers)
            .with_threads(self.run.threads())
            .with_limit(self.limit.unwrap_or(u64::MAX))
            .with_budget(self.solving.budget)
            .with_shard(self.shard.shard);
        if let Some(budget) = self.solving.cross_check_budget {
            search = search.with_checker_budget(budget);
        }
        let (started, answerer) = (Instant::now(), search.engine().clone());
        let closing = Closing { command: &self, instance: &instance, answerer: answerer.name() };
        match self.search(search, &instance, &mut destination)? {
            Ok(report) => {
                let answer = if self.list { String::new() } else { answer(&report) };
                destination.commit_bytes(answer.as_bytes())?;
                closing.close(&report, started.elapsed(), summary)
            }
            Err(error @ SearchError::Unsupported { .. }) => {
                bail!("{}: {error}; try --solver auto", self.input.name())
            }
            Err(error) => Ok(closing.dispute(&error)),
        }
    }

    fn checkers(&self, registry: &Registry) -> Result<Vec<cover::Engine>> {
        let names = match self.solving.cross_check.as_deref() {
            None => Vec::new(),
            Some([]) => DEFAULT_CHECKERS.to_vec(),
            Some(names) => names.iter().map(String::as_str).collect(),
        };
        names.into_iter().map(|name| Ok(registry.get(name)?.clone())).collect()
    }

    /// Runs the search under a progress bar. The outer error is a failed write.
    fn search(
        &self,
        search: Search<'_>,
        instance: &Instance,
        destination: &mut Destination,
    ) -> Result<Result<Report, SearchError>> {
        let bar = Progress::new(Some(BAR_LENGTH), self.run.quiet);
        let watcher = |progress: cover::Progress| {
            bar.advance_to((progress.fraction * BAR_LENGTH as f64) as u64, || {
                format!(
                    "{}, {}",
                    counted(progress.count, "solution"),
                    counted(progress.steps, "step")
                )
            });
            ControlFlow::Continue(())
        };
        let search = search.with_progress(&watcher);
        if !self.list {
            return Ok(search.count());
        }
        let format = self.to.unwrap_or_else(|| ListFormat::for_path(self.output.output.as_deref()));
        let encoder = Encoder::new(instance, format)?;
        let mut written = Ok(());
        let report = search.list_encoded(
            |solution, page| encoder.encode(solution, page),
            |page| {
                written = destination.write(page);
                if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        );
        written.map(|()| report)
    }
}

fn answer(report: &Report) -> String {
    match report.ending {
        Ending::Exhausted => format!("{}\n", report.count),
        Ending::ReachedLimit => format!("{}+\n", report.count),
        Ending::Halted(_) => "unknown\n".into(),
    }
}
