//! What `cover` and `tile` share: the flags of a search, and the files that it reads and writes.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{Args, ValueHint, value_parser};
use sudex::corpus::FileRole;
use sudex::cover::{Instance, OptionId, Problem, Registry, Report, Search, SearchError};

use crate::console;
use crate::destination::Destination;
use crate::exit::Exit;
use crate::flags::{OutputFlag, RunFlags, ShardFlag, SolverFlags};
use crate::run::Run;

/// The flags that only a count or a list can honour.
pub(crate) const SEARCH_FLAGS: [&str; 5] =
    ["limit", "solver", "cross_check", "cross_check_budget", "shard"];

/// What to do with a problem. The command declares the group `task`.
#[derive(Args)]
pub(crate) struct TaskFlags {
    /// Stop at this many solutions [default: no limit]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub limit: Option<u64>,

    /// Print the solutions, with an empty line after each
    #[arg(long, group = "task")]
    pub list: bool,

    /// Print one solution, by whichever search finds one soonest, or `none`
    #[arg(long, group = "task", conflicts_with_all = SEARCH_FLAGS)]
    pub first: bool,

    /// Print this many solutions, each drawn uniformly and independently
    #[arg(long, value_name = "N", group = "task", conflicts_with_all = ["limit", "shard"])]
    pub sample: Option<u64>,

    /// Seed of the random choices [default: 0]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,

    /// Save the progress of a count in this file, and go on from it when run again
    #[arg(long, value_name = "FILE", conflicts_with = "task", value_hint = ValueHint::FilePath)]
    pub checkpoint: Option<PathBuf>,

    #[command(flatten)]
    pub solving: SolverFlags,

    #[command(flatten)]
    pub output: OutputFlag,

    #[command(flatten)]
    pub run: RunFlags,

    #[command(flatten)]
    shard: ShardFlag,
}

/// Takes the bytes of some solutions. It breaks if they could not be written.
pub(crate) type Write<'a> = dyn FnMut(&[u8]) -> ControlFlow<()> + Send + 'a;

/// A problem, and what its command makes of the solutions. A failed search is a [`SearchError`].
pub(crate) trait Subject: Send {
    /// What messages call it.
    fn name(&self) -> String;

    fn instance(&self) -> &Instance;

    /// Whether a word in place of a solution must be quoted.
    fn is_json(&self) -> bool;

    fn total(&self, search: &Search<'_>) -> Result<Report> {
        Ok(search.total()?)
    }

    fn list(&mut self, search: &Search<'_>, write: &mut Write<'_>) -> Result<Report>;

    /// Appends one solution to a page. It breaks if there is no room for more.
    fn encode(&mut self, solution: &[OptionId], page: &mut Vec<u8>) -> ControlFlow<()>;

    /// Appends whatever has been held back until all solutions were known.
    fn finish(&mut self, _page: &mut Vec<u8>) -> Result<()> {
        Ok(())
    }
}

/// Where the answers go.
pub(crate) struct Outputs<'a> {
    pub destination: Destination,
    pub run: Run<'a>,
}

impl TaskFlags {
    pub(crate) fn prints_solutions(&self) -> bool {
        self.list || self.first || self.sample.is_some()
    }

    /// Call it before waiting for the input, so that a bad path or name fails early.
    pub(crate) fn open<'f>(
        &'f self,
        inputs: impl IntoIterator<Item = &'f Path>,
    ) -> Result<Outputs<'f>> {
        if self.checkpoint.as_ref().is_some_and(|path| path == "-") {
            bail!("--checkpoint needs a file");
        }
        self.search(&Problem::builder().build())?;
        let inputs = inputs.into_iter().map(|path| (path, FileRole::Reference));
        let checkpoint = self.checkpoint.as_deref().map(|path| (path, FileRole::Part));
        let run = Run::open(&self.run, inputs.chain([self.output.role()]).chain(checkpoint))?;
        Ok(Outputs { destination: self.output.open()?, run })
    }

    pub(crate) fn search<'a>(&'a self, problem: &'a Problem) -> Result<Search<'a>> {
        let registry = Registry::standard();
        let flags = &self.solving;
        let mut search = Search::new(problem)
            .with_engine(registry.get(&flags.solver)?.clone())
            .with_threads(self.run.threads())
            .with_limit(self.limit.unwrap_or(u64::MAX))
            .with_budget(flags.budget)
            .with_shard(self.shard.shard);
        match flags.cross_check.as_deref() {
            None => {}
            Some([]) => search = search.with_usual_checkers(),
            Some(names) => {
                let named = names.iter().map(|name| registry.get(name).cloned());
                search = search.with_checkers(named.collect::<Result<Vec<_>, _>>()?);
            }
        }
        if let Some(budget) = flags.cross_check_budget {
            search = search.with_checker_budget(budget);
        }
        if let Some(path) = &self.checkpoint {
            search = search.with_checkpoint(path);
        }
        Ok(search)
    }
}

/// Ends a run without an answer. A search is deterministic, so the same command repeats a dispute.
pub(crate) fn fail(subject: &dyn Subject, error: anyhow::Error) -> Result<Exit> {
    let name = subject.name();
    let lists = match error.downcast_ref() {
        Some(SearchError::WrongSolution { options, .. }) => vec![("options", options)],
        Some(SearchError::Disagreement(part)) => {
            vec![("with options", &part.forced), ("without options", &part.excluded)]
        }
        Some(SearchError::CostDispute { .. }) => Vec::new(),
        Some(SearchError::Unsupported { .. }) => bail!("{name}: {error}; try --solver auto"),
        _ => return Err(error),
    };
    console::error(format_args!("{name}: {error}"));
    for (label, options) in lists {
        console::say(format_args!("  {label:16} [{}]", numbers(subject.instance(), options)));
    }
    console::say("  reproduce: run the same command again, with any -j");
    Ok(Exit::Dispute)
}

/// The numbers that some options have in the input.
pub(crate) fn numbers(instance: &Instance, options: &[OptionId]) -> String {
    let numbers: Vec<_> = options.iter().map(|&it| instance.number(it).to_string()).collect();
    numbers.join(", ")
}
