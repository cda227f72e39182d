//! Canonical forms, and dropping equivalent puzzles.
//!
//! ```
//! use sudex_board::Puzzle;
//! use sudex_dataset::canon::{Fingerprint, FirstSeen};
//!
//! let mut classes = FirstSeen::new();
//! let mut earlier = Vec::new();
//! for (name, text) in [("a", "12.. .... .... ...."), ("b", ".... .... ...4 ...3")] {
//!     let puzzle: Puzzle = text.parse()?;
//!     earlier.push(classes.insert_if_new(Fingerprint::of_class(&puzzle), name).copied());
//! }
//! assert_eq!(earlier, [None, Some("a")]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod fingerprint;
mod representative;

pub use fingerprint::{Fingerprint, FirstSeen};
use serde::Serialize;
use sudex_board::{Monitor, Puzzle, Transform};
use sudex_corpus::{AddedColumn, ColumnKind, Value};
use sudex_engine::job::{Block, Contents, Error, Job, Page, Reads, Summary};

/// The one puzzle that stands for all those equivalent to this; see [`Transform::canonical`].
pub fn form(puzzle: &Puzzle) -> Puzzle {
    Transform::canonical(puzzle).puzzle(puzzle)
}

/// Writes each record's form to the job's sink, and gives it to `each` in input order. An invalid
/// record has none.
pub fn forms(
    job: Job<'_>,
    mut each: impl FnMut(Option<Puzzle>) + Send,
) -> Result<Summary<()>, Error> {
    let table = Contents::results([
        AddedColumn::new("record", ColumnKind::Number),
        AddedColumn::new("canonical", ColumnKind::Grid),
    ]);
    let worker = |block: &Block<'_>, page: &mut Page<'_>, _: &dyn Monitor| {
        let mut forms = Vec::with_capacity(block.batch().len());
        for (index, record) in block.records() {
            let form = record.puzzle().ok().map(form);
            if let Some(rows) = page.rows() {
                let value = form.as_ref().map(Value::Puzzle);
                let added = [Value::Number(index + 1), value.unwrap_or(Value::Null)];
                rows.answer(&record, value.unwrap_or(Value::Text("invalid")), &added);
            }
            forms.push(form);
        }
        forms
    };
    let totals = job.reading(Reads::Puzzles).run(
        &table,
        || worker,
        |forms, _| {
            forms.into_iter().for_each(&mut each);
            Ok::<_, Error>(())
        },
    )?;
    Ok(Summary::new(totals, ()))
}

/// What [`deduplicate`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Deduplicated {
    /// The first record of each class, and the invalid ones.
    pub kept: u64,
    /// The others.
    pub dropped: u64,
}

/// Writes the first record of each class to the job's sink, whole, and tells `each` in input order
/// whether a record was kept. Invalid records are all kept.
pub fn deduplicate(
    job: Job<'_>,
    mut each: impl FnMut(bool) + Send,
) -> Result<Summary<Deduplicated>, Error> {
    job.require_whole()?;
    let worker = |block: &Block<'_>, page: &mut Page<'_>, _: &dyn Monitor| {
        let records = || block.batch().records();
        if let Some(rows) = page.rows() {
            records().for_each(|record| rows.record(&record, &[]));
        }
        records().map(|record| record.puzzle().ok().map(Fingerprint::of_class)).collect::<Vec<_>>()
    };
    let mut seen = FirstSeen::new();
    let mut counts = Deduplicated::default();
    let totals = job.reading(Reads::Puzzles).run(
        &Contents::records(),
        || worker,
        |classes, rows| {
            let mut is_first = |class| seen.insert_if_new(class, ()).is_none();
            let kept: Vec<_> =
                classes.into_iter().map(|class| class.is_none_or(&mut is_first)).collect();
            if let Some(rows) = rows {
                rows.retain(|position| kept[position]);
            }
            for is_kept in kept {
                *if is_kept { &mut counts.kept } else { &mut counts.dropped } += 1;
                each(is_kept);
            }
            Ok::<_, Error>(())
        },
    )?;
    Ok(Summary::new(totals, counts))
}
