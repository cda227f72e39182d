//! Checking constraints, and writing each in one way, so that equal puzzles compare equal.

use std::cmp::Reverse;

use super::{Cells, Constraint, Relation};
use crate::{Position, Shape};

/// The most cells that one constraint may list.
const MOST_CELLS: usize = 256;
/// The greatest weight of a term of a sum. With [`MOST_CELLS`], it keeps totals far inside `i32`.
const GREATEST_WEIGHT: u16 = 100;
const GREATEST_TOTAL: u32 = 1_000_000;

/// Why a constraint makes no sense. One that merely cannot be met is no error: its puzzle has no
/// solution.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the {name}{} {fault}", .at.map(|at| format!(" at {at}")).unwrap_or_default())]
pub struct ConstraintError {
    name: &'static str,
    at: Option<Position>,
    fault: &'static str,
}

impl ConstraintError {
    fn new(constraint: &Constraint, shape: &Shape, fault: &'static str) -> Self {
        let first = constraint.cells().first().map(|&cell| usize::from(cell));
        let first = first.filter(|&cell| cell < shape.cell_count());
        Self { name: constraint.name(), at: first.map(|it| Position::of(it, shape.size())), fault }
    }
}

/// Checks the constraints, and puts each, and the list, in normal form.
pub(crate) fn normalise(
    constraints: &mut Vec<Constraint>,
    shape: &Shape,
) -> Result<(), ConstraintError> {
    for constraint in constraints.iter_mut() {
        if let Some(fault) = misplacement(&constraint.cells(), shape) {
            return Err(ConstraintError::new(constraint, shape, fault));
        }
        reorder(constraint);
        if let Some(fault) = fault(constraint, shape) {
            return Err(ConstraintError::new(constraint, shape, fault));
        }
    }
    constraints.sort();
    constraints.dedup();
    match constraints.array_windows().find(|[first, second]| compete(first, second)) {
        Some([first, _]) => Err(ConstraintError::new(first, shape, "has two different clues")),
        None => Ok(()),
    }
}

fn misplacement(cells: &[u16], shape: &Shape) -> Option<&'static str> {
    if cells.is_empty() {
        Some("has no cells")
    } else if cells.len() > MOST_CELLS {
        Some("has more than 256 cells")
    } else if cells.iter().any(|&cell| usize::from(cell) >= shape.cell_count()) {
        Some("has a cell outside the grid")
    } else {
        None
    }
}

/// Sorts what has no order, and turns a line without a direction so that it starts at its lesser end.
fn reorder(constraint: &mut Constraint) {
    use Constraint::*;
    match constraint {
        Cage { cells, .. } => cells.sort_unstable(),
        Distinct { cells } => {
            cells.sort_unstable();
            cells.dedup();
        }
        Sum { terms, total } => {
            terms.sort_by_key(|&(_, weight)| Reverse(weight));
            match pill_length(terms).filter(|_| *total == 0) {
                Some(bulb) => *constraint = Arrow { cells: constraint.cells(), bulb },
                None => terms.sort_unstable(),
            }
        }
        Pair { relation: Relation::Greater, .. } | NotPair { relation: Relation::Greater, .. } => {}
        Pair { cells, .. } | NotPair { cells, .. } => cells.sort_unstable(),
        Quadruple { cells, digits } => {
            cells.sort_unstable();
            digits.sort_unstable();
        }
        Whisper { cells, .. }
        | Renban { cells }
        | Palindrome { cells }
        | Between { cells }
        | RegionSum { cells }
        | Entropic { cells }
        | Modular { cells, .. }
        | Sandwich { cells, .. } => {
            if cells.iter().rev().lt(cells.iter()) {
                cells.reverse();
            }
        }
        Arrow { .. } | Thermometer { .. } | Skyscraper { .. } | XSum { .. } => {}
    }
}

/// The cells in the pill, if these terms, heaviest first, are those of an arrow with a pill. Notations
/// have to write a pill that reads backwards as such a sum.
fn pill_length(terms: &[(u16, i16)]) -> Option<u8> {
    let (pill, shaft) = terms.split_at(terms.iter().position(|&(_, weight)| weight < 0)?);
    let is_pill = matches!(pill, [(_, 10), (_, 1)] | [(_, 100), (_, 10), (_, 1)]);
    (is_pill && shaft.iter().all(|&(_, weight)| weight == -1)).then_some(pill.len() as u8)
}

fn fault(constraint: &Constraint, shape: &Shape) -> Option<&'static str> {
    use Constraint::*;
    let size = shape.size();
    let is_digit = |&digit: &u8| (1..=size).contains(&digit.into());
    Some(match constraint {
        Cage { cells, .. } | Renban { cells } if has_repeat(cells) => "lists a cell twice",
        Cage { total: 0, .. } => "has a total of 0",
        Sum { terms, .. } if terms.iter().any(|term| term.1.unsigned_abs() > GREATEST_WEIGHT) => {
            "has a weight outside -100 to 100"
        }
        Sum { total, .. } if total.unsigned_abs() > GREATEST_TOTAL => "has a total past a million",
        Arrow { bulb: 0 | 4.., .. } => "needs a bulb of one to three cells",
        Arrow { cells, bulb } if cells.len() <= usize::from(*bulb) => "has no shaft",
        Pair { cells: [a, b], .. } | NotPair { cells: [a, b], .. } if a == b => {
            "joins a cell to itself"
        }
        RegionSum { .. } if shape.is_latin_square() => "needs boxes or regions",
        Entropic { .. } if !size.is_multiple_of(3) => "needs digits that fall into equal thirds",
        Modular { divisor: 0, .. } => "has a divisor of 0",
        Quadruple { cells, .. } if !is_block(cells, size as u16) => "is not on a 2x2 block",
        Quadruple { digits, .. } if digits.len() > 4 => "lists more than four digits",
        Quadruple { digits, .. } if !digits.iter().all(is_digit) => "lists a digit out of range",
        Sandwich { cells, .. } | Skyscraper { cells, .. } | XSum { cells, .. }
            if !is_row_or_column(cells, shape) =>
        {
            "is not on a whole row or column"
        }
        _ => return None,
    })
}

fn has_repeat(cells: &Cells) -> bool {
    !cells.is_sorted_by(|a, b| a < b) && (1..cells.len()).any(|i| cells[..i].contains(&cells[i]))
}

fn is_block(cells: &[u16; 4], size: u16) -> bool {
    cells[0] % size + 1 < size && *cells == [0, 1, size, size + 1].map(|step| cells[0] + step)
}

fn is_row_or_column(cells: &[u16], shape: &Shape) -> bool {
    let mut lines = shape.units().take(2 * shape.size());
    lines.any(|line| line == cells || line.iter().rev().eq(cells))
}

/// Whether two constraints are clues that would be written in the same place.
fn compete(first: &Constraint, second: &Constraint) -> bool {
    use Constraint::*;
    match (first, second) {
        (Quadruple { cells: a, .. }, Quadruple { cells: b, .. }) => a == b,
        (Sandwich { cells: a, .. }, Sandwich { cells: b, .. })
        | (Skyscraper { cells: a, .. }, Skyscraper { cells: b, .. })
        | (XSum { cells: a, .. }, XSum { cells: b, .. }) => a == b,
        _ => false,
    }
}
