//! The text of Interactive Sudoku Solver (ISS): items that begin with `.`, whose arguments each
//! follow a `~`. It can state every constraint, so it is what sudex writes.

mod pair;
mod read;
mod write;

pub(crate) use read::{parse, recognises};
pub use write::to_iss;

/// Rows, columns and region labels are single characters, with `a` to `g` for 10 to 16.
const RADIX: u32 = 17;

fn are_neighbours(first: u16, second: u16, size: usize) -> bool {
    let size = size as u16;
    (first / size).abs_diff(second / size) + (first % size).abs_diff(second % size) == 1
}

/// The step down and the step to the right of the little killer that ISS names by this cell.
fn diagonal_step(cell: u16, size: usize) -> Option<(isize, isize)> {
    let last = size - 1;
    match (usize::from(cell) / size, usize::from(cell) % size) {
        (_, 0) => Some((1, 1)),
        (0, _) => Some((1, -1)),
        (_, column) if column == last => Some((-1, -1)),
        (row, _) if row == last => Some((-1, 1)),
        _ => None,
    }
}
