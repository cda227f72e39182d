//! Canonical forms, and dropping equivalent puzzles.
//!
//! ```
//! use sudex_board::Puzzle;
//! use sudex_dataset::canon::form;
//!
//! let one: Puzzle = "12.. .... .... ....".parse()?;
//! let other: Puzzle = ".... .... ...4 ...3".parse()?;
//! assert_eq!(form(&one), form(&other));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod deduplicate;
mod fingerprint;
mod full_grid;
mod representative;

pub use deduplicate::{Deduplicated, deduplicate};
pub(crate) use fingerprint::{Fingerprint, FirstSeen};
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
