//! Seeded equivalent puzzles, for augmenting a dataset.
//!
//! ```
//! use sudex_board::{Grid, Puzzle};
//! use sudex_dataset::{canon, scramble};
//!
//! let puzzle: Puzzle = "1... ..1. .1.. ...1".parse()?;
//! let solution: Grid = "1234 3412 2143 4321".parse()?;
//! for transform in scramble::transforms(puzzle.shape(), 7, 0).take(3) {
//!     let copy = transform.puzzle(&puzzle);
//!     assert!(copy.check(&transform.grid(&solution)).is_ok());
//!     assert_eq!(canon::form(&copy), canon::form(&puzzle));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod mask;
mod steps;

use serde::Serialize;
use sudex_board::{Grid, Monitor, Puzzle, SeededRng, Shape, Transform};
use sudex_corpus::{AddedColumn, Change, ColumnKind, Record, StoredSolution, Value};
use sudex_engine::job::{Block, Contents, Error, Job, Page, Reads, Summary};

use crate::fresh_seed;

/// The transforms, without end, that make the copies of the record with this index, from 0.
///
/// They depend on nothing else, so shards agree with the whole, and asking for more copies only
/// adds to those there were. Each is drawn on its own, so two may be equal.
pub fn transforms(shape: &Shape, seed: u64, index: u64) -> impl Iterator<Item = Transform> {
    // The generator counts its streams up from 0; sharing them would tie a copy to its puzzle.
    let mut rng = SeededRng::new(seed, !index);
    std::iter::repeat_with(move || Transform::random(shape, &mut rng))
}

/// The operation that makes equivalent copies of each record, with its other fields changed to match.
///
/// A field that describes the grid and cannot be changed ends the run in [`Error::Stale`], unless it
/// is kept here or [dropped](sudex_corpus::WriteOptions::drop) by the sink.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scramble {
    /// The copies to make of each record; 1 to begin with.
    pub copies: u64,
    /// The seed of all random choices; a fresh one to begin with.
    pub seed: u64,
    /// Whether the first copy is the record as it is. The others do not depend on this.
    pub keep_original: bool,
    /// The columns that are written as they are where they cannot be changed.
    pub keep: Vec<String>,
}

/// What a run of [`Scramble`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Scrambled {
    /// The seed.
    pub seed: u64,
    /// The copies made of valid records.
    pub written: u64,
}

/// One copy of a record.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// The record's index, from 0.
    pub index: u64,
    /// The number of the copy, from 0.
    pub copy: u64,
    /// The new puzzle.
    pub puzzle: Puzzle,
    /// The record's stored solution, changed in the same way.
    pub solution: Option<Grid>,
}

/// Takes the copies of a run, on any thread and in any order.
type Visitor<'a> = &'a (dyn Fn(Image) + Sync);

impl Default for Scramble {
    fn default() -> Self {
        Self { copies: 1, seed: fresh_seed(), keep_original: false, keep: Vec::new() }
    }
}

impl Scramble {
    /// Writes the copies to the job's sink. An invalid record is written as often as the others.
    pub fn run(&self, job: Job<'_>) -> Result<Summary<Scrambled>, Error> {
        self.run_visiting(job, None)
    }

    /// Runs, and also shows each copy of a valid record to `visit`, on the thread that made it.
    pub fn for_each(
        &self,
        job: Job<'_>,
        visit: impl Fn(Image) + Sync,
    ) -> Result<Summary<Scrambled>, Error> {
        self.run_visiting(job, Some(&visit))
    }

    fn run_visiting(
        &self,
        job: Job<'_>,
        visit: Option<Visitor<'_>>,
    ) -> Result<Summary<Scrambled>, Error> {
        let table = Contents::results(
            ["record", "copy"].map(|name| AddedColumn::new(name, ColumnKind::Number)),
        );
        let worker = |block: &Block<'_>, page: &mut Page<'_>, monitor: &dyn Monitor| {
            let copy = |(index, record)| self.copy_record(index, &record, page, monitor, visit);
            block.records().map(copy).sum::<Result<u64, Error>>()
        };
        let mut written = 0;
        let reads = if visit.is_some() { Reads::Fields } else { Reads::Puzzles };
        let totals = job.reading(reads).run(
            &table,
            || worker,
            |copies, _| copies.map(|copies| written += copies),
        )?;
        Ok(Summary::new(totals, Scrambled { seed: self.seed, written }))
    }

    /// Returns the number of copies that have a puzzle.
    fn copy_record(
        &self,
        index: u64,
        record: &Record<'_>,
        page: &mut Page<'_>,
        monitor: &dyn Monitor,
        visit: Option<Visitor<'_>>,
    ) -> Result<u64, Error> {
        let added = |copy: u64| [Value::Number(index + 1), Value::Number(copy + 1)];
        let go_on = |page: &mut Page<'_>| {
            let goes_on = page.send_if_full().is_continue() && monitor.poll(0).is_continue();
            goes_on.then_some(()).ok_or(Error::Cancelled)
        };
        let Ok(original) = record.puzzle() else {
            for copy in 0..self.copies {
                if let Some(rows) = page.rows() {
                    rows.answer(record, Value::Text("invalid"), &added(copy));
                }
                go_on(page)?;
            }
            return Ok(0);
        };
        let stored = match visit.map(|_| record.solution()) {
            Some(StoredSolution::Grid(grid)) => Some(grid),
            Some(StoredSolution::Malformed) => {
                self.require_kept(record, vec!["solution".into()])?;
                None
            }
            Some(StoredSolution::Absent) | None => None,
        };
        let shape = original.shape();
        for (copy, transform) in (0..self.copies).zip(transforms(shape, self.seed, index)) {
            let transform = (copy > 0 || !self.keep_original).then_some(&transform);
            let change = Symmetry { shape, transform };
            let puzzle = transform.map_or_else(|| original.clone(), |it| it.puzzle(original));
            if let Some(rows) = page.rows() {
                let stale = rows.replaced(record, &puzzle, &change, &added(copy));
                if transform.is_some() {
                    self.require_kept(record, stale)?;
                }
            }
            if let Some(visit) = visit {
                let solution = stored.as_ref().map(|grid| change.grid(grid));
                visit(Image { index, copy, puzzle, solution });
            }
            go_on(page)?;
        }
        Ok(self.copies)
    }

    fn require_kept(&self, record: &Record<'_>, stale: Vec<String>) -> Result<(), Error> {
        let is_kept = |name: &String| self.keep.iter().any(|kept| kept.eq_ignore_ascii_case(name));
        match stale.into_iter().find(|name| !is_kept(name)) {
            Some(column) => Err(Error::Stale {
                file: record.layout().name().into(),
                line: record.line(),
                column,
            }),
            None => Ok(()),
        }
    }
}

/// What makes one copy. The original has no transform.
struct Symmetry<'a> {
    shape: &'a Shape,
    transform: Option<&'a Transform>,
}

impl Change for Symmetry<'_> {
    fn grid(&self, grid: &Grid) -> Grid {
        self.transform.map_or_else(|| grid.clone(), |transform| transform.grid(grid))
    }

    fn description(&self, text: &str) -> Option<String> {
        let transform = self.transform?;
        mask::moved(text, self.shape, transform)
            .or_else(|| steps::moved(text, self.shape, transform))
    }
}
