//! Ratings on the Sudoku Explainer scale, and the steps behind them, for whole datasets.
//!
//! ```
//! use sudex_board::Puzzle;
//! use sudex_dataset::rate::{NoRating, Rate};
//! use sudex_engine::job::{Job, Source};
//!
//! let puzzles = [
//!     "..35...7.......9..7......2...6..25....2..4..639...1..2....8....1....3.8.....2.6.3".parse()?,
//!     Puzzle::BLANK_CLASSIC,
//! ];
//! let mut found = Vec::new();
//! Rate::default().run(Job::new(Source::puzzles(&puzzles)), |ratings| found.push(ratings))?;
//! assert_eq!(found[0]?.to_string(), "2.6/1.2/1.2");
//! assert_eq!(found[1], Err(NoRating::Multiple));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod explain;
mod mistake;
mod row;

pub use explain::Explain;
pub use mistake::mistake;
pub(crate) use row::{RATING_COLUMNS, rating_values};
use sudex_board::{Budget, Meter, Monitor, Outcome, Puzzle, Shape, Verdict};
use sudex_corpus::{OutputFormat, Rows};
use sudex_engine::job::{self, Block, Contents, Job, Page, Reads, Sink};
use sudex_engine::solve::{Answer, Solve, Summary};
use sudex_logic::{Rater, Rating, Ratings, Unrated};

/// The operation that rates each classic 9x9 puzzle that has exactly one solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rate {
    /// The assumptions that chains may follow on one puzzle. Ratings up to 6.2 take none.
    pub budget: Budget,
    /// A puzzle is given up as soon as its rating is known to be above this.
    pub max_rating: Option<Rating>,
}

/// Why a record has no rating. It is shown as the word that stands in the rating's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum NoRating {
    /// The record holds no puzzle.
    #[error("invalid")]
    Invalid,
    /// The puzzle has no solution.
    #[error("none")]
    None,
    /// It has several.
    #[error("multiple")]
    Multiple,
    /// The budget ran out, or no technique finds a step.
    #[error("unknown")]
    Unknown,
    /// The puzzle is explained, but the scale is not defined for its shape.
    #[error("explained")]
    Explained,
    /// The rating is above this maximum.
    #[error("above {0}")]
    Above(Rating),
}

/// Why a run of [`Rate`] or [`Explain`] ended early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RateError {
    /// The scale is not defined for one of the puzzles.
    #[error(
        "{file}:{line}: only classic 9x9 puzzles can be rated, and this one is {}",
        if *pencilmarks { "in pencilmarks".into() } else { shape.to_string() }
    )]
    #[non_exhaustive]
    NotClassic {
        /// The name of the first such puzzle's file.
        file: String,
        /// Its line.
        line: u64,
        /// Its shape.
        shape: Shape,
        /// Whether it has pencilmarks.
        pencilmarks: bool,
    },
    /// One of the puzzles to explain has cages, lines or the like, which no technique knows.
    #[error("{file}:{line}: no technique knows the constraints of a {shape} puzzle")]
    #[non_exhaustive]
    Constraints {
        /// The name of the first such puzzle's file.
        file: String,
        /// Its line.
        line: u64,
        /// Its shape.
        shape: Shape,
    },
    /// The sink's format has no room for ratings or steps.
    #[error("the {} format is for grids, and has no room for these results", .0.name())]
    OnlyGrids(OutputFormat),
    /// [`Explain::only`] met a second record.
    #[error("{file}:{line}: this is a second record, and only one can be shown")]
    #[non_exhaustive]
    SecondRecord {
        /// The name of its file.
        file: String,
        /// Its line.
        line: u64,
    },
    /// [`Explain::only`] has nothing to explain.
    #[error("there is no puzzle with exactly one solution to show")]
    NoProperPuzzle,
    /// A file cannot be read or written, or the run was cancelled.
    #[error(transparent)]
    Job(job::Error),
}

impl From<job::Error> for RateError {
    fn from(error: job::Error) -> Self {
        match error {
            job::Error::Unsupported { file, line, shape, pencilmarks, .. } => {
                Self::NotClassic { file, line, shape, pencilmarks }
            }
            error => Self::Job(error),
        }
    }
}

impl NoRating {
    /// The word alone, without the maximum of [`Self::Above`].
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl From<Unrated> for NoRating {
    fn from(unrated: Unrated) -> Self {
        match unrated {
            Unrated::Above(max) => Self::Above(max),
            Unrated::NotClassic => Self::Explained,
            _ => Self::Unknown,
        }
    }
}

/// A record that is ready to be rated, with the means to do it.
struct Case<'a, 'm> {
    answer: Answer<'a>,
    /// The puzzle, if it has exactly one solution.
    puzzle: Result<&'a Puzzle, NoRating>,
    rater: &'a mut Rater,
    meter: Meter<'m>,
    rows: Option<&'a mut Rows>,
}

impl Rate {
    /// Writes each record's ratings to the job's sink, and gives them to `each` in input order.
    ///
    /// The summary counts a puzzle whose budget ran out as unknown, and no longer as unique.
    pub fn run(
        &self,
        job: Job<'_>,
        mut each: impl FnMut(Result<Ratings, NoRating>) + Send,
    ) -> Result<Summary, RateError> {
        let rate = |Case { answer, puzzle, rater, mut meter, rows }: Case<'_, '_>| {
            require_classic(&answer)?;
            let ratings = puzzle.and_then(|puzzle| Ok(rater.rate(puzzle, &mut meter)?));
            match rows {
                Some(rows) if rows.format().is_structured() => {
                    row::write(rows, &answer, ratings, answer.detail(), &[])
                }
                Some(rows) => row::write_text(rows, &answer, &row::brief(ratings)),
                None => {}
            }
            Ok((ratings, ()))
        };
        // This solver refuses a large grid at once, where `auto` would solve it first.
        let mut solve = Solve::unique();
        solve.solver = "simd".into();
        self.run_with(job, &solve, &row::table(&[]), rate, |ratings, ()| each(ratings))
    }

    /// Has `examine` rate each record, and gives `collect` what it returns, in input order.
    fn run_with<T: Send>(
        &self,
        job: Job<'_>,
        solve: &Solve,
        table: &Contents,
        examine: impl Fn(Case<'_, '_>) -> Result<(Result<Ratings, NoRating>, T), RateError> + Sync,
        mut collect: impl FnMut(Result<Ratings, NoRating>, T) + Send,
    ) -> Result<Summary, RateError> {
        refuse_format(&job, OutputFormat::Npy)?;
        let examine = &examine;
        let make_worker = || {
            let mut rater = Rater::new().with_max_rating(self.max_rating);
            move |block: &Block<'_>,
                  outcomes: &[Outcome],
                  page: &mut Page<'_>,
                  monitor: &dyn Monitor| {
                let one = |answer| {
                    let goes_on =
                        page.send_if_full().is_continue() && monitor.poll(0).is_continue();
                    goes_on.then_some(()).ok_or(job::Error::Cancelled)?;
                    let meter = Meter::new(self.budget).with_monitor(Some(monitor));
                    let puzzle = proper_puzzle(&answer);
                    examine(Case { answer, puzzle, rater: &mut rater, meter, rows: page.rows() })
                };
                Answer::all(block.records(), outcomes).map(one).collect::<Result<Vec<_>, _>>()
            }
        };
        let mut out_of_budget = 0;
        let mut summary =
            solve.run_with(job.reading(Reads::Puzzles), table, make_worker, |examined, _| {
                for (ratings, own) in examined? {
                    out_of_budget += u64::from(ratings == Err(NoRating::Unknown));
                    collect(ratings, own);
                }
                Ok::<_, RateError>(())
            })?;
        // What the solver left unknown is counted already.
        summary.counts.unique -= out_of_budget - summary.counts.unknown;
        summary.counts.unknown = out_of_budget;
        Ok(summary)
    }
}

fn refuse_format(job: &Job<'_>, format: OutputFormat) -> Result<(), RateError> {
    let is_asked = job.sink().and_then(Sink::format) == Some(format);
    if is_asked { Err(RateError::OnlyGrids(format)) } else { Ok(()) }
}

/// Refuses a puzzle that the scale is not defined for.
pub(crate) fn require_classic(answer: &Answer<'_>) -> Result<(), RateError> {
    match answer.record.puzzle() {
        Ok(puzzle) if puzzle.as_classic().is_none() => Err(RateError::NotClassic {
            file: answer.record.layout().name().into(),
            line: answer.record.line(),
            shape: puzzle.shape().clone(),
            pencilmarks: puzzle.pencilmarks().is_some(),
        }),
        _ => Ok(()),
    }
}

pub(crate) fn proper_puzzle<'a>(answer: &Answer<'a>) -> Result<&'a Puzzle, NoRating> {
    let (Ok(puzzle), Some(outcome)) = (answer.record.puzzle(), answer.outcome) else {
        return Err(NoRating::Invalid);
    };
    match outcome.verdict() {
        Verdict::Unique => Ok(puzzle),
        Verdict::Multiple => Err(NoRating::Multiple),
        Verdict::None => Err(NoRating::None),
        Verdict::Solved | Verdict::Unknown => Err(NoRating::Unknown),
    }
}
