//! Writing every solution of each record, as it is found.

use std::ops::ControlFlow;

use sudex_board::{Grid, Task, Verdict};
use sudex_corpus::{AddedColumn, ColumnKind, Record, Value};

use crate::check::{Checked, CheckedSolver};
use crate::job::{Block, Error, Page};

pub(super) fn columns() -> Vec<AddedColumn> {
    [("record", ColumnKind::Number), ("status", ColumnKind::Text), ("solution", ColumnKind::Grid)]
        .map(|(name, kind)| AddedColumn::new(name, kind))
        .into()
}

/// Lists the solutions of a block's records, and shows each puzzle's outcome to `account`. A
/// record's solutions are followed by its status where they are not the whole story.
pub(super) fn write<'a>(
    solver: &mut CheckedSolver<'_>,
    block: &Block<'a>,
    page: &mut Page<'_>,
    task: &Task<'_>,
    mut account: impl FnMut((u64, Record<'a>), &Checked, &mut Page<'_>) -> Result<(), Error>,
) -> Result<(), Error> {
    for (rank, (index, record)) in (block.first_rank()..).zip(block.records()) {
        let write_row = |page: &mut Page<'_>, status, solution: Option<&Grid>| {
            let status = Value::Text(status);
            let solution = solution.map(Value::Grid);
            let added = [Value::Number(index + 1), status, solution.unwrap_or(Value::Null)];
            if let Some(rows) = page.rows() {
                rows.answer(&record, solution.unwrap_or(status), &added);
            }
        };
        if let Some(rows) = page.rows().filter(|_| rank > 0) {
            rows.separate();
        }
        let Ok(puzzle) = record.puzzle() else {
            write_row(page, "invalid", None);
            continue;
        };
        let checked = solver.list(puzzle, rank, task, &mut |solution| -> ControlFlow<()> {
            write_row(page, Verdict::Solved.name(), Some(solution));
            page.send_if_full()
        });
        account((index, record), checked, page)?;
        if let verdict @ (Verdict::None | Verdict::Unknown) = checked.outcomes[0].verdict() {
            write_row(page, verdict.name(), None);
        }
    }
    Ok(())
}
