//! Drawing a grid in a frame, in a form that can be read again.

use sudex_board::{BoxSize, Constraint, Grid, Puzzle, Shape};

use super::cages;
use crate::Symbols;
use crate::symbols::write_regions;

const BOLD_CYAN: &[u8] = b"\x1b[1;36m";
const PLAIN: &[u8] = b"\x1b[0m";

/// Draws a grid. Any cells that are filled in `givens` stand out.
pub(super) fn grid(
    out: &mut Vec<u8>,
    grid: &Grid,
    shape: Option<&Shape>,
    symbols: &Symbols,
    givens: Option<&Grid>,
) {
    let size = grid.size();
    if let Some(shape) = shape.filter(|shape| shape.size() == size && has_cages(shape)) {
        cages::draw(out, grid, shape, symbols);
        symbols.write_grid(out, grid);
        return out.push(b'\n');
    }
    let boxes = match shape.filter(|shape| shape.size() == size) {
        Some(shape) => shape.boxes(),
        None => BoxSize::usual(size).ok(),
    };
    let width = if symbols.size().is_none() && size > 9 { 2 } else { 1 };
    let mut text = Vec::new();
    frame(out, size, boxes, width, |out, cell| {
        text.clear();
        symbols.write_digits(&mut text, &grid.cells()[cell..=cell]);
        out.resize(out.len() + width - text.len(), b' ');
        match givens.and_then(|givens| givens.cells().get(cell)) {
            Some(1..) => out.extend([BOLD_CYAN, &text, PLAIN].concat()),
            _ => out.extend_from_slice(&text),
        }
    });
}

/// Draws a puzzle, with any region map below it. Pencilmarks and constraints do not fit, and stay on
/// one line.
pub(super) fn puzzle(out: &mut Vec<u8>, puzzle: &Puzzle, symbols: &Symbols, colour: bool) {
    if puzzle.pencilmarks().is_some() || puzzle.shape().has_constraints() {
        if puzzle.shape().has_constraints() {
            cages::draw(out, puzzle.givens(), puzzle.shape(), symbols);
        }
        symbols.write_puzzle(out, puzzle);
        return out.push(b'\n');
    }
    let givens = puzzle.givens();
    let shape = puzzle.shape();
    grid(out, givens, Some(shape), symbols, colour.then_some(givens));
    if let Some(regions) = shape.regions() {
        frame(out, shape.size(), None, 1, |out, cell| write_regions(out, &regions[cell..=cell]));
    }
}

fn has_cages(shape: &Shape) -> bool {
    shape.constraints().iter().any(|it| matches!(it, Constraint::Cage { .. }))
}

fn frame(
    out: &mut Vec<u8>,
    size: usize,
    boxes: Option<BoxSize>,
    cell_width: usize,
    mut write_cell: impl FnMut(&mut Vec<u8>, usize),
) {
    let (rows, columns) = boxes.map_or((size, size), |boxes| (boxes.rows(), boxes.columns()));
    let rule =
        format!("+{}", "-".repeat(columns * (cell_width + 1) + 1)).repeat(size / columns) + "+\n";
    for row in 0..size {
        if row % rows == 0 {
            out.extend_from_slice(rule.as_bytes());
        }
        for column in 0..size {
            if column % columns == 0 {
                out.extend_from_slice(b"| ");
            }
            write_cell(out, row * size + column);
            out.push(b' ');
        }
        out.extend_from_slice(b"|\n");
    }
    out.extend_from_slice(rule.as_bytes());
}
