//! From flags and files to a measured run.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, value_parser};
use sudex::bench::{self, Bench, Program, Run};
use sudex::{UnknownSolver, cover};

use super::input;
use crate::console::Progress;
use crate::exit::Exit;
use crate::flags::{LevelFlag, ReadFlags};
use crate::interrupt;

const PROGRESS_STEPS: u64 = 1000;

#[derive(Args)]
#[command(next_help_heading = "Racing")]
pub(crate) struct RaceFlags {
    /// The solvers to race; `sudex solvers` lists them [default: all]
    #[arg(long, alias = "solver", value_name = "LIST", value_delimiter = ',')]
    solvers: Vec<String>,

    /// Also race this program, against sudex as a whole process; {} is a file with a puzzle on each
    /// line, or an instance in Knuth's format, which is otherwise its standard input
    #[arg(long = "external", value_name = "NAME=COMMAND {}")]
    externals: Vec<Program>,

    /// Race for any solution, and skip the uniqueness proof
    #[arg(long, conflicts_with = "limit")]
    first: bool,

    /// Race for an exact cover of least cost
    #[arg(long, conflicts_with_all = ["first", "limit"])]
    minimize: bool,

    /// Race at counting, and stop at this many solutions
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    limit: Option<u64>,

    /// Read the files as exact-cover instances [default: if their names end in .dlx]
    #[arg(long)]
    cover: bool,

    /// Time for each contender on each file [default: 2, or 6 for exact cover, and less if that
    /// makes more than 24 in all]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,

    /// Timed turns of each contender
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = value_parser!(u16).range(1..=10_000))]
    rounds: u16,

    /// Seed of the shuffling and scrambling
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,

    /// Also measure scaling from one thread to each of these numbers; 0 is one for each core
    #[arg(short = 'j', long, value_name = "LIST", value_delimiter = ',', value_parser = value_parser!(u16).range(..=1024))]
    threads: Vec<u16>,

    /// Show no progress
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    level: LevelFlag,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of seconds above 0, such as 0.5")
}

impl RaceFlags {
    /// The run, and how the reading of its files ended.
    pub(crate) fn run(&self, files: &[PathBuf], read: &ReadFlags) -> Result<(Run, Exit)> {
        let instances = files.iter().filter(|path| input::is_instance(path)).count();
        if self.cover || self.minimize || instances == files.len() {
            return Ok((self.race_cover(files, read)?, Exit::Success));
        }
        ensure!(instances == 0, "race Sudoku files and exact-cover instances in separate runs");

        let registry = self.level.registry();
        let engines = self.chosen(registry.engines(), |name| registry.get(name))?;
        let (corpora, reading) = input::corpora(files, read)?;
        let programs = self.programs(&self.sudoku_arguments(read))?;
        let bench = programs.into_iter().fold(self.bench(), Bench::with_program);
        Ok((self.with_progress(bench, |bench| bench.run(&engines, &corpora))?, reading))
    }

    fn race_cover(&self, files: &[PathBuf], read: &ReadFlags) -> Result<Run> {
        let registry = cover::Registry::standard();
        let all = if self.minimize { &[cover::Engine::auto()] } else { registry.engines() };
        let engines = self.chosen(all, |name| registry.get(name))?;
        let problems =
            files.iter().map(|path| input::instance(path, read)).collect::<Result<Vec<_>>>()?;
        let task = match self.limit() {
            _ if self.minimize => "--minimize".into(),
            Some(1) => "--first".into(),
            limit => limit.map(|limit| format!("--limit {limit}")).unwrap_or_default(),
        };
        let programs = self.programs(&format!("cover {{}} --from dlx {task}"))?;
        let bench = programs.into_iter().fold(self.bench(), Bench::with_cover_program);
        self.with_progress(bench, |bench| bench.run_cover(&engines, &problems))
    }

    fn chosen<'a, E: Clone>(
        &self,
        all: &'a [E],
        by_name: impl Fn(&str) -> Result<&'a E, UnknownSolver>,
    ) -> Result<Vec<E>, UnknownSolver> {
        if self.solvers.is_empty() {
            return Ok(all.to_vec());
        }
        self.solvers.iter().map(|name| by_name(name.trim()).cloned()).collect()
    }

    fn limit(&self) -> Option<u64> {
        self.limit.or(self.first.then_some(1))
    }

    fn bench(&self) -> Bench {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads =
            self.threads.iter().map(|&count| if count == 0 { cores } else { count.into() });
        let mut bench = Bench::new()
            .with_rounds(self.rounds.into())
            .with_seed(self.seed)
            .with_threads(threads)
            .with_vector_level(self.level.level().name());
        if let Some(limit) = self.limit() {
            bench = bench.with_limit(limit);
        }
        if self.minimize {
            bench = bench.minimizing();
        }
        if let Some(cap) = self.time {
            bench = bench.with_time_cap(cap);
        }
        bench
    }

    /// The external programs, if there are any, after this binary on one thread.
    fn programs(&self, own_arguments: &str) -> Result<Vec<Program>> {
        if self.externals.is_empty() {
            return Ok(Vec::new());
        }
        let (executable, first) = match crate::LAUNCHER.get() {
            Some((program, arguments)) => (program.into(), &arguments[..]),
            None => (env::current_exe().context("cannot find the sudex binary")?, &[][..]),
        };
        let own = own_arguments.split_whitespace().chain(["-j", "1", "-q"]);
        let arguments = first.iter().map(String::as_str).chain(own);
        Ok([&[Program::new("sudex", executable, arguments)], &self.externals[..]].concat())
    }

    /// The arguments with which this binary does the task of a Sudoku race.
    fn sudoku_arguments(&self, read: &ReadFlags) -> String {
        let task = match self.limit() {
            Some(1) => "solve --first".into(),
            None | Some(2) => "solve".into(),
            Some(limit) => format!("count --limit {limit}"),
        };
        let options = read.options();
        let level = self.level.level().name();
        let boxes = options.boxes.map(|boxes| format!("--box {boxes}")).unwrap_or_default();
        let shape = format!("--variant {} {boxes}", options.variant);
        format!("{task} {{}} --from line {shape} --vector-level {level}")
    }

    /// Runs a race under a progress bar, and lets it kill its programs on Ctrl-C.
    fn with_progress(
        &self,
        bench: Bench,
        race: impl FnOnce(&Bench) -> Result<Run, bench::Error>,
    ) -> Result<Run> {
        let bar = Progress::new(Some(PROGRESS_STEPS), self.quiet);
        let bench = bench.with_progress(move |progress| {
            let step = (progress.done * PROGRESS_STEPS as f64) as u64;
            bar.advance_to(step, || format!("{} on {}", progress.contender, progress.corpus));
        });
        interrupt::catch_every_signal();
        let run = interrupt::postponed(|flag| race(&bench.with_interrupt(|| flag.load(Relaxed))));
        run.map_err(|error| match error {
            bench::Error::CountTooLarge { .. } => {
                anyhow!("{error}; race it with --limit or --first")
            }
            error => error.into(),
        })
    }
}
