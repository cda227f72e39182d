//! Writing records in another format, or as a sheet to print, and selecting among them on the way.
//!
//! ```
//! use sudex_board::Puzzle;
//! use sudex_dataset::convert::Convert;
//! use sudex_engine::job::{Job, Sink, Source};
//!
//! let puzzles: [Puzzle; 2] = ["..31 ...4 4... .2..".parse()?, "1234 3412 2143 432.".parse()?];
//! let mut convert = Convert::default();
//! convert.clues = Some(4..=6);
//! let mut text = Vec::new();
//! convert.run(Job::new(Source::puzzles(&puzzles)).with_sink(Sink::new(&mut text)))?;
//! assert_eq!(text, b"..31...44....2..\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::ops::RangeInclusive;
use std::path::Path;

use serde::Serialize;
use sudex_board::{Meter, Monitor, Puzzle, Solver, Task, Verdict};
use sudex_corpus::{OutputFormat, Record, WriteError};
use sudex_draw::{Entry, SheetFormat};
use sudex_engine::Auto;
use sudex_engine::job::{self, Block, Contents, Job, Page, Reads, Summary};
use sudex_engine::solve::Solve;
use sudex_logic::{Rater, Rating};

use crate::rate::RateError;

/// A sheet is held in memory, and a browser has to lay it out.
const MOST_ON_A_SHEET: usize = 5_000;

/// The operation that passes on the records that meet every condition that is set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Convert {
    /// The numbers of givens that a puzzle may have.
    pub clues: Option<RangeInclusive<usize>>,
    /// The ratings (ER) that it may have. Only classic 9x9 puzzles with one solution have any.
    pub rating: Option<RangeInclusive<Rating>>,
}

/// What a run of [`Convert`] did with the valid records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Converted {
    /// Those that met the conditions.
    pub kept: u64,
    /// The others.
    pub dropped: u64,
}

/// Why a run of [`Convert`] ended early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ConvertError {
    /// A rating was asked of a puzzle that has no scale.
    #[error(transparent)]
    Rate(RateError),
    /// There are too many puzzles for one sheet.
    #[error("a sheet takes at most {MOST_ON_A_SHEET} puzzles: select some, or take a shard")]
    SheetTooLong,
    /// A file cannot be read or written, or the run was cancelled.
    #[error(transparent)]
    Job(#[from] job::Error),
}

/// What the name of an output asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    /// Records, for [`Convert::run`]: in this format, or else in the one nearest to the input's.
    Records(Option<OutputFormat>),
    /// A sheet, for [`Convert::draw`].
    Sheet(SheetFormat),
}

impl Product {
    /// What a file's extension asks for. `.txt` asks for lines.
    pub fn named_by(path: &Path) -> Result<Self, WriteError> {
        Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Self::Sheet(SheetFormat::Svg),
            Some("html" | "htm") => Self::Sheet(SheetFormat::Html),
            Some("txt") => Self::Records(Some(OutputFormat::Line)),
            _ => Self::Records(OutputFormat::named_by(path)?),
        })
    }
}

impl Convert {
    /// Writes the chosen records to the job's sink, whole and with no column added. Invalid records
    /// cannot be judged, and are all written.
    pub fn run(&self, job: Job<'_>) -> Result<Summary<Converted>, ConvertError> {
        let make_worker = || {
            let mut judge = Judge::new(self);
            move |block: &Block<'_>, page: &mut Page<'_>, monitor: &dyn Monitor| {
                let mut counts = Converted::default();
                for (_, record) in block.records() {
                    let is_kept = judge.choose(&record, monitor, &mut counts)?.is_some();
                    if let Some(rows) = page.rows().filter(|_| is_kept || record.puzzle().is_err())
                    {
                        rows.record(&record, &[]);
                    }
                }
                Ok::<_, ConvertError>(counts)
            }
        };
        let mut all = Converted::default();
        let job = job.reading(Reads::Puzzles);
        let totals =
            job.run(&Contents::records(), make_worker, |counts, _| counts.map(|it| all.add(it)))?;
        Ok(Summary::new(totals, all))
    }

    /// Draws the chosen puzzles, each with its record's number. An HTML sheet has their solutions.
    pub fn draw(
        &self,
        job: Job<'_>,
        format: SheetFormat,
    ) -> Result<(String, Summary<Converted>), ConvertError> {
        let plan = &Solve::unique().plan().map_err(job::Error::from)?;
        let make_worker = || {
            let mut judge = Judge::new(self);
            let mut solver = plan.solver();
            move |block: &Block<'_>, _: &mut Page<'_>, monitor: &dyn Monitor| {
                let mut counts = Converted::default();
                let mut entries = Vec::new();
                for (index, record) in block.records() {
                    let Some(puzzle) = judge.choose(&record, monitor, &mut counts)? else {
                        continue;
                    };
                    let task = Task::unique().with_monitor(monitor);
                    let outcome = (format == SheetFormat::Html).then(|| {
                        solver.solve_batch(std::slice::from_ref(puzzle), 0.., &task).outcomes[0]
                            .clone()
                    });
                    entries.push(Entry { number: index + 1, puzzle: puzzle.clone(), outcome });
                }
                Ok::<_, ConvertError>((entries, counts))
            }
        };
        let mut entries = Vec::new();
        let mut all = Converted::default();
        let totals =
            job.reading(Reads::Puzzles).run(&Contents::records(), make_worker, |block, _| {
                let (more, counts) = block?;
                entries.extend(more);
                all.add(counts);
                if entries.len() <= MOST_ON_A_SHEET {
                    Ok(())
                } else {
                    Err(ConvertError::SheetTooLong)
                }
            })?;
        Ok((sudex_draw::sheet(&entries, format), Summary::new(totals, all)))
    }
}

impl Converted {
    fn add(&mut self, more: Self) {
        self.kept += more.kept;
        self.dropped += more.dropped;
    }
}

/// One thread's means of testing the conditions.
struct Judge<'a> {
    convert: &'a Convert,
    solver: Auto,
    rater: Rater,
}

impl<'a> Judge<'a> {
    fn new(convert: &'a Convert) -> Self {
        let rater = Rater::new().with_max_rating(convert.rating.as_ref().map(|range| *range.end()));
        Self { convert, solver: Auto::new(), rater }
    }

    /// The record's puzzle, if it has one that meets the conditions.
    fn choose<'r>(
        &mut self,
        record: &Record<'r>,
        monitor: &dyn Monitor,
        counts: &mut Converted,
    ) -> Result<Option<&'r Puzzle>, ConvertError> {
        let Ok(puzzle) = record.puzzle() else { return Ok(None) };
        let Convert { clues, rating } = self.convert;
        if rating.is_some() && puzzle.as_classic().is_none() {
            return Err(ConvertError::Rate(RateError::NotClassic {
                file: record.layout().name().into(),
                line: record.line(),
                shape: puzzle.shape().clone(),
                pencilmarks: puzzle.pencilmarks().is_some(),
            }));
        }
        let is_kept = clues.as_ref().is_none_or(|it| it.contains(&puzzle.givens().filled()))
            && rating.as_ref().is_none_or(|range| self.is_rated(puzzle, range, monitor));
        counts.add(Converted { kept: is_kept.into(), dropped: (!is_kept).into() });
        Ok(is_kept.then_some(puzzle))
    }

    fn is_rated(
        &mut self,
        puzzle: &Puzzle,
        range: &RangeInclusive<Rating>,
        monitor: &dyn Monitor,
    ) -> bool {
        let meter = &mut Meter::default().with_monitor(Some(monitor));
        monitor.poll(0).is_continue()
            && self.solver.solve(puzzle, &Task::unique()).verdict() == Verdict::Unique
            && self.rater.rate(puzzle, meter).is_ok_and(|ratings| range.contains(&ratings.er))
    }
}
