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

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use serde::Serialize;
use sudex_board::{Grid, Monitor, Puzzle, SeededRng, Shape, Transform};
use sudex_corpus::{AddedColumn, ColumnKind, Record, StoredSolution, Untransformed, Value};
use sudex_engine::job::{Block, Contents, Error, Job, Page, Reads, Summary};

/// The transforms, without end, that make the copies of the record with this index, from 0.
///
/// They depend on nothing else, so shards agree with the whole, and asking for more copies only
/// adds to those there were. Each is drawn on its own, so two may be equal.
pub fn transforms(shape: &Shape, seed: u64, index: u64) -> impl Iterator<Item = Transform> {
    // The generator counts its streams up from 0; sharing them would tie a copy to its puzzle.
    let mut rng = SeededRng::new(seed, !index);
    std::iter::repeat_with(move || Transform::random(shape, &mut rng))
}

/// The operation that makes equivalent copies of each record, with its solutions changed to match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scramble {
    /// The copies to make of each record; 1 to begin with.
    pub copies: u64,
    /// The seed of all random choices.
    pub seed: u64,
    /// Whether the first copy is the record as it is. The others do not depend on this.
    pub keep_original: bool,
}

/// What a run of [`Scramble`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Scrambled {
    /// The copies made of valid records.
    pub written: u64,
    /// The records whose stored solution was left out, for not being a grid.
    pub lost_solutions: u64,
    /// The fields that seem to hold grids but were written as they were, and so no longer match.
    pub untransformed: BTreeSet<String>,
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
        Self { copies: 1, seed: 0, keep_original: false }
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
            let mut done = Scrambled::default();
            let _ended = block.records().try_for_each(|(index, record)| {
                self.copy_record(index, &record, page, monitor, visit, &mut done)
            });
            done
        };
        let mut all = Scrambled::default();
        let reads = if visit.is_some() { Reads::Fields } else { Reads::Puzzles };
        let totals = job.reading(reads).run(
            &table,
            || worker,
            |done, _| {
                all.written += done.written;
                all.lost_solutions += done.lost_solutions;
                all.untransformed.extend(done.untransformed);
                Ok::<_, Error>(())
            },
        )?;
        Ok(Summary::new(totals, all))
    }

    fn copy_record(
        &self,
        index: u64,
        record: &Record<'_>,
        page: &mut Page<'_>,
        monitor: &dyn Monitor,
        visit: Option<Visitor<'_>>,
        done: &mut Scrambled,
    ) -> ControlFlow<()> {
        let added = |copy: u64| [Value::Number(index + 1), Value::Number(copy + 1)];
        let Ok(original) = record.puzzle() else {
            return (0..self.copies).try_for_each(|copy| {
                if let Some(rows) = page.rows() {
                    rows.answer(record, Value::Text("invalid"), &added(copy));
                }
                page.send_if_full()
            });
        };
        let stored = visit.and_then(|_| match record.solution() {
            StoredSolution::Grid(grid) => Some(grid),
            StoredSolution::Absent => None,
            StoredSolution::Malformed => {
                done.lost_solutions += u64::from(page.rows().is_none());
                None
            }
        });
        for (copy, transform) in
            (0..self.copies).zip(transforms(original.shape(), self.seed, index))
        {
            let transform = (copy > 0 || !self.keep_original).then_some(&transform);
            let move_grid =
                |grid: &Grid| transform.map_or_else(|| grid.clone(), |it| it.grid(grid));
            let puzzle = transform.map_or_else(|| original.clone(), |it| it.puzzle(original));
            if let Some(rows) = page.rows() {
                let Untransformed { lost_solution, fields, .. } =
                    rows.replaced(record, &puzzle, move_grid, &added(copy));
                done.lost_solutions += u64::from(lost_solution && copy == 0);
                done.untransformed.extend(fields.into_iter().filter(|_| transform.is_some()));
            }
            if let Some(visit) = visit {
                visit(Image { index, copy, puzzle, solution: stored.as_ref().map(move_grid) });
            }
            done.written += 1;
            page.send_if_full()?;
            monitor.poll(0)?;
        }
        ControlFlow::Continue(())
    }
}
