//! The settings of a benchmark, and the calls that run one.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use sudex_engine::{Engine, Registry};
use sudex_search as cover;
use sudex_simd::Level;

use crate::contender::finder::{self, CoverTask};
use crate::contender::{self, RunLimits, nanos};
use crate::error::Error;
use crate::external::{self, Program};
use crate::measure::{self, Input, Settings, TimeCaps};
use crate::probe;
use crate::run::machine::Machine;
use crate::run::saved::{Conditions, Run};
use crate::workload::{self, Case, Corpus, Probes, Problem, Workload};

/// What the time caps of a run add up to, unless a cap is set.
const WHOLE_RUN: Duration = Duration::from_secs(24);
/// The longest default cap on a Sudoku corpus.
const SUDOKU_CAP: Duration = Duration::from_secs(2);
/// The longest default cap on an exact-cover problem, whose one search cannot be sampled.
const COVER_CAP: Duration = Duration::from_secs(6);
/// The time that the referees get on each of a few corpora, however low the cap.
const LEAST_REFEREE_TIME: Duration = Duration::from_secs(3);
const LONGEST_CAP: Duration = Duration::from_secs(7 * 24 * 60 * 60);
const MOST_ROUNDS: usize = 10_000;
const MOST_THREADS: usize = 1024;
/// The built-in solvers that verify counts, likely quickest first. `auto` only picks one of them.
const REFEREES: [&str; 9] =
    ["simd", "constraints", "bitset", "frontier", "cells", "dlx", "cdcl", "sat", "backtrack"];

/// Where a benchmark has got to.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The corpus being raced on.
    pub corpus: &'a str,
    /// The contender whose turn begins.
    pub contender: &'a str,
    /// The share of the run that is done, from 0 to 1.
    pub done: f64,
}

/// The settings of a benchmark. See the [module](crate) for an example.
#[derive(Clone)]
pub struct Bench {
    limit: Option<u64>,
    minimize: bool,
    time_cap: Option<Duration>,
    seed: u64,
    programs: Vec<Program>,
    cover_programs: Vec<Program>,
    referees: Option<Vec<Engine>>,
    vector_level: String,
    progress: Arc<dyn Fn(Progress<'_>) + Send + Sync>,
    settings: Settings,
}

impl Bench {
    /// The default settings.
    pub fn new() -> Self {
        let start = Instant::now();
        Self {
            limit: None,
            minimize: false,
            time_cap: None,
            seed: 1,
            programs: Vec::new(),
            cover_programs: Vec::new(),
            referees: None,
            vector_level: Level::best().name().into(),
            progress: Arc::new(|_| {}),
            settings: Settings {
                rounds: 7,
                threads: Vec::new(),
                clock: Arc::new(move || start.elapsed()),
                interrupted: Arc::new(|| false),
            },
        }
    }

    /// Sets the task: to count solutions up to `limit`, so 1 asks for any solution. By default
    /// Sudoku solvers prove uniqueness, which is 2, and exact-cover solvers count every solution.
    #[must_use]
    pub fn with_limit(self, limit: u64) -> Self {
        Self { limit: Some(limit.max(1)), ..self }
    }

    /// Sets the task of the exact-cover races to a solution of least cost, whatever the limit. Of the
    /// solvers only `auto` can do that.
    #[must_use]
    pub fn minimizing(self) -> Self {
        Self { minimize: true, ..self }
    }

    /// Sets roughly how long each contender gets on each corpus, which is also the most that one
    /// puzzle may take. By default the caps add up to 24 seconds at most.
    #[must_use]
    pub fn with_time_cap(self, cap: Duration) -> Self {
        Self { time_cap: Some(cap.min(LONGEST_CAP)), ..self }
    }

    /// Sets the number of timed turns of each contender, from 1 to 10,000. The default is 7.
    #[must_use]
    pub fn with_rounds(mut self, rounds: usize) -> Self {
        self.settings.rounds = rounds.clamp(1, MOST_ROUNDS);
        self
    }

    /// Sets the seed of the shuffling and scrambling. The default is 1.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Also measures scaling from one thread to each of these numbers, up to 1,024.
    #[must_use]
    pub fn with_threads(mut self, counts: impl IntoIterator<Item = usize>) -> Self {
        let counts = counts.into_iter().map(|count| count.clamp(1, MOST_THREADS));
        let mut threads: Vec<_> = counts.chain([1]).collect();
        threads.sort_unstable();
        threads.dedup();
        self.settings.threads = if threads == [1] { Vec::new() } else { threads };
        self
    }

    /// Enters a program in the Sudoku races. Programs are compared only with each other.
    #[must_use]
    pub fn with_program(mut self, program: Program) -> Self {
        self.programs.push(program);
        self
    }

    /// Enters a program in the exact-cover races.
    #[must_use]
    pub fn with_cover_program(mut self, program: Program) -> Self {
        self.cover_programs.push(program);
        self
    }

    /// Sets the solvers that confirm Sudoku verdicts, in place of the built-in ones.
    #[must_use]
    pub fn with_referees(self, referees: impl IntoIterator<Item = Engine>) -> Self {
        Self { referees: Some(referees.into_iter().collect()), ..self }
    }

    /// Sets the vector level to record, where the contenders do not use the machine's best.
    #[must_use]
    pub fn with_vector_level(self, name: &str) -> Self {
        Self { vector_level: name.into(), ..self }
    }

    /// Sets the clock that times the turns: the time since any fixed moment.
    #[must_use]
    pub fn with_clock(mut self, clock: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        self.settings.clock = Arc::new(clock);
        self
    }

    /// Sets a listener, which is called between turns and never while the clock runs.
    #[must_use]
    pub fn with_progress(self, listener: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Self {
        Self { progress: Arc::new(listener), ..self }
    }

    /// Sets a test that is polled often. Once it holds, any running program is killed and the run
    /// ends as [`Error::Interrupted`].
    #[must_use]
    pub fn with_interrupt(mut self, test: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        self.settings.interrupted = Arc::new(test);
        self
    }

    /// Races Sudoku solvers, and any [programs](Bench::with_program), on each corpus.
    pub fn run(&self, engines: &[Engine], corpora: &[Corpus]) -> Result<Run, Error> {
        distinct(engines.iter().map(Engine::name))?;
        distinct(self.programs.iter().map(Program::name))?;
        if let Some(empty) = corpora.iter().find(|corpus| corpus.cases.is_empty()) {
            return Err(Error::EmptyCorpus(empty.source().name));
        }
        let solvers = engines.iter().map(contender::sudoku::contender);
        let programs = self.programs.iter().map(external::sudoku::contender);
        let contenders: Vec<_> = solvers.chain(programs).collect();
        let referees = self.referees.clone().unwrap_or_else(|| {
            let registry = Registry::standard();
            REFEREES.iter().filter_map(|name| registry.get(name).ok().cloned()).collect()
        });
        let limit = self.limit.unwrap_or(2);

        let inputs = corpora.iter().map(|corpus| {
            let mut workload = Workload::shuffled(corpus.cases.clone(), self.seed);
            let start = Instant::now();
            let clock = &move || start.elapsed();
            let interrupted = &*self.settings.interrupted;
            let limits = RunLimits { count: limit, timeout: probe::TIMEOUT, clock, interrupted };
            Input {
                source: corpus.source(),
                probes: probe::add_for_sudoku(&mut workload, &referees, &limits, self.seed),
                workload,
                contenders: contenders.clone(),
                referees: referees.iter().map(contender::sudoku::contender).collect(),
                limit,
                minimize: false,
            }
        });
        self.race(inputs, self.cap(contenders.len() * corpora.len(), SUDOKU_CAP))
    }

    /// Races exact-cover solvers, and any [programs](Bench::with_cover_program), on each named
    /// problem. A search includes making the solver.
    pub fn run_cover(
        &self,
        engines: &[cover::Engine],
        problems: &[(impl AsRef<str>, cover::Problem)],
    ) -> Result<Run, Error> {
        distinct(engines.iter().map(cover::Engine::name))?;
        distinct(self.cover_programs.iter().map(Program::name))?;
        let (task, limit) = match self.limit {
            _ if self.minimize => (CoverTask::Cheapest, u64::MAX),
            Some(1) => (CoverTask::First, 1),
            limit => (CoverTask::Count, limit.unwrap_or(u64::MAX)),
        };
        let solver = |engine| contender::cover::contender(engine, task);
        let programs = self.cover_programs.iter().map(|it| external::cover::contender(it, task));
        let contenders: Vec<_> = engines.iter().map(solver).chain(programs).collect();
        let registry = cover::Registry::standard();
        let referees: Vec<_> = match task {
            CoverTask::Cheapest => vec![finder::referee()],
            _ => REFEREES.iter().filter_map(|name| registry.get(name).ok()).map(solver).collect(),
        };

        let inputs = problems.iter().map(|(name, problem)| {
            let case = Case { line: 1, problem: problem.clone() };
            let mut workload = Workload::shuffled(vec![case], self.seed);
            // A solver in this process has its solutions checked, and so needs no probes.
            let probes = match self.cover_programs[..] {
                [] => Probes::default(),
                _ => probe::add_for_cover(&mut workload),
            };
            Input {
                source: workload::cover_source(name.as_ref(), problem),
                workload,
                probes,
                contenders: contenders.clone(),
                referees: referees.clone(),
                limit,
                minimize: self.minimize,
            }
        });
        self.race(inputs, self.cap(contenders.len() * problems.len(), COVER_CAP))
    }

    fn cap(&self, entries: usize, longest_default: Duration) -> Duration {
        self.time_cap.unwrap_or(longest_default.min(WHOLE_RUN / entries.max(1) as u32))
    }

    fn race<P: Problem>(
        &self,
        inputs: impl ExactSizeIterator<Item = Input<P>>,
        cap: Duration,
    ) -> Result<Run, Error> {
        let conditions = Conditions {
            sudex: env!("CARGO_PKG_VERSION").into(),
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            machine: Machine::this_one(&self.vector_level),
            seed: self.seed,
            rounds: self.settings.rounds,
            time_cap_nanos: nanos(cap),
        };
        let total = inputs.len();
        let least = LEAST_REFEREE_TIME.min(WHOLE_RUN / 2 / total.max(1) as u32);
        let caps = TimeCaps { contender: cap, referees: least.max(cap * 3) };
        let races = inputs.enumerate().map(|(index, input)| {
            let corpus = &input.source.name.clone();
            measure::race(&self.settings, input, caps, &|contender, share| {
                let done = (index as f64 + share) / total as f64;
                (self.progress)(Progress { corpus, contender, done });
            })
        });
        Ok(Run { conditions, races: races.collect::<Result<_, _>>()? })
    }
}

fn distinct<'a>(mut names: impl Iterator<Item = &'a str>) -> Result<(), Error> {
    let mut seen = HashSet::new();
    names.find(|&name| !seen.insert(name)).map_or(Ok(()), |name| Err(Error::SameName(name.into())))
}

impl Default for Bench {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Bench {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bench")
            .field("limit", &self.limit)
            .field("time_cap", &self.time_cap)
            .field("rounds", &self.settings.rounds)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}
