//! Drawing cages as text.
//!
//! The drawing is for people, so its lines are comments. A line that can be read again follows it.
//!
//! ```text
//! # +3------+7--+4--+
//! # | .   . | . | . |
//! # +7------+   +   +
//! ```

use sudex_board::{Constraint, Grid, Shape};

use crate::Symbols;

/// Draws a grid with walls around its shape's cages, and each total in the wall above its cage. Of
/// cages that overlap, only the first is drawn.
pub(super) fn draw(out: &mut Vec<u8>, grid: &Grid, shape: &Shape, symbols: &Symbols) {
    let size = shape.size();
    let mut cage_of = vec![None; shape.cell_count()];
    let mut totals = vec![String::new(); shape.cell_count()];
    for constraint in shape.constraints() {
        if let Constraint::Cage { cells, total } = constraint
            && cells.iter().all(|&cell| cage_of[usize::from(cell)].is_none())
        {
            cells.iter().for_each(|&cell| cage_of[usize::from(cell)] = Some(cells[0]));
            totals[usize::from(cells[0])] = total.to_string();
        }
    }
    let is_wall_above = |cell: usize| {
        cell < size || cage_of.get(cell).is_none_or(|cage| *cage != cage_of[cell - size])
    };
    let is_wall_before =
        |cell: usize| cell.is_multiple_of(size) || cage_of[cell] != cage_of[cell - 1];

    let mut text = String::new();
    for first in (0..=size).map(|row| row * size) {
        text += "# ";
        for cell in first..first + size {
            let total = totals.get(cell).map_or("", String::as_str);
            text += &if is_wall_above(cell) { format!("+{total:-<3}") } else { "+   ".into() };
        }
        text += "+\n";
        if let Some(row) = grid.cells().get(first..first + size) {
            text += "# ";
            for (cell, &digit) in (first..).zip(row) {
                let mut symbol = Vec::new();
                symbols.write_digits(&mut symbol, &[digit]);
                let wall = if is_wall_before(cell) { '|' } else { ' ' };
                text += &format!("{wall}{:>2} ", String::from_utf8_lossy(&symbol));
            }
            text += "|\n";
        }
    }
    out.extend_from_slice(text.as_bytes());
}
