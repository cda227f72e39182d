//! Steps for people: as sentences, on a grid of candidates, and on a page.

mod grid;
mod page;
mod sentence;

use std::fmt;

pub use grid::CandidateGrid;

use crate::sets::{Cells, Mask};

/// Items as a sentence lists them: `a`, `a and b`, `a, b and c`.
fn list(items: impl IntoIterator<Item = impl fmt::Display>, conjunction: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

fn cell(cell: u8) -> sudex_board::Position {
    sudex_board::Position::of(cell.into(), 9)
}

fn cells(cells: Cells, conjunction: &str) -> String {
    list(cells.iter().map(cell), conjunction)
}

fn digits(digits: Mask, conjunction: &str) -> String {
    list(digits.iter().map(|digit| digit + 1), conjunction)
}
