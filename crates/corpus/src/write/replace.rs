//! Putting an equivalent puzzle in a record's place, so that no field is left with the old one.

use sudex_board::{Grid, Puzzle};

use crate::detect::names::{self, Role};
use crate::notation::cells;
use crate::symbols::write_regions;
use crate::syntax::{Field, Fields};
use crate::text::decode;
use crate::{Layout, Symbols};

/// What [`Rows::replaced`](crate::Rows::replaced) could not transform.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Untransformed {
    /// Whether the stored solution was left out, for not being a grid.
    pub lost_solution: bool,
    /// The names of the fields that seem to hold a grid, and were written as they were.
    pub fields: Vec<String>,
}

/// The change of one record's grids.
pub(super) struct Replacement<'a> {
    pub(super) layout: &'a Layout,
    /// The old puzzle's givens.
    pub(super) old: Option<&'a Grid>,
    pub(super) puzzle: &'a Puzzle,
    pub(super) transform: &'a dyn Fn(&Grid) -> Grid,
    pub(super) keeps_notation: bool,
    pub(super) missed: Untransformed,
}

impl Replacement<'_> {
    /// Changes every field that holds the puzzle or a solution of it.
    pub(super) fn apply(&mut self, fields: &mut Fields) {
        let columns = &self.layout.columns;
        let old_puzzle = fields.columns[columns.puzzle].take();
        set_puzzle(self.layout, fields, self.puzzle);
        if let Some(kept) = old_puzzle.and_then(|old| self.puzzle_like(&old)) {
            fields.columns[columns.puzzle] = Some(kept);
        }
        for (column, (name, field)) in columns.names.iter().zip(&mut fields.columns).enumerate() {
            if columns.solution == Some(column) {
                self.solution(field.get_or_insert_default());
            } else if let Some(field) = field
                && column != columns.puzzle
                && Some(column) != columns.regions
            {
                self.other(name, field);
            }
        }
        for (name, field) in &mut fields.others {
            self.other(name, field);
        }
    }

    /// The new puzzle in the notation of the old, if that is wanted and a grid states it all.
    pub(super) fn puzzle_like(&self, old: &Field) -> Option<Field<'static>> {
        self.like(old, self.puzzle.givens()).filter(|_| self.puzzle.pencilmarks().is_none())
    }

    fn solution(&mut self, field: &mut Field) {
        let text = field.content().trim();
        if let Ok(grid) = self.layout.notation.grid(text.as_bytes()) {
            self.transform_field(field, &grid);
        } else {
            self.missed.lost_solution |= !text.is_empty();
            *field = Field::default();
        }
    }

    fn other(&mut self, name: &str, field: &mut Field) {
        let (notation, text) = (&self.layout.notation, field.content());
        if text.len() < notation.cell_count() {
            return;
        }
        let (role, grid) = (Role::of(name), notation.grid(text.as_bytes()));
        match grid {
            // Equivalent puzzles have one canonical form.
            _ if role == Role::Derived && !name.to_lowercase().contains("mask") => {}
            Ok(grid) if self.has_givens(&grid) || is_answer(name, role) => {
                self.transform_field(field, &grid)
            }
            _ if grid.is_ok() || seems_to_hold_grid(self.layout, text) => {
                self.missed.fields.push(name.into())
            }
            _ => {}
        }
    }

    /// Whether a grid is the puzzle, a solution of it, or a step on the way.
    fn has_givens(&self, grid: &Grid) -> bool {
        self.old.is_some_and(|old| {
            old.cells().iter().zip(grid.cells()).all(|(&given, &cell)| given == 0 || given == cell)
        })
    }

    fn transform_field(&self, field: &mut Field, grid: &Grid) {
        let grid = (self.transform)(grid);
        *field =
            self.like(field, &grid).unwrap_or_else(|| grid_field(self.layout.symbols(), &grid));
    }

    /// A grid in the notation of a field's, if that is wanted.
    fn like(&self, old: &Field, grid: &Grid) -> Option<Field<'static>> {
        let text = self.keeps_notation.then(|| respell(self.layout, &old.text, grid))??;
        // JSON has no number that starts with 0, so a puzzle that was one becomes a string.
        let is_json = old.is_json && text.starts_with('[');
        Some(Field { text: text.into(), is_json })
    }
}

/// Whether a name is that of a solution or of an attempt at one, which may well be wrong.
fn is_answer(name: &str, role: Role) -> bool {
    (matches!(role, Role::Solution(_)) || names::is_attempt(name))
        && !name.to_lowercase().contains("mask")
}

/// Whether text has nearly a grid's worth of cells with only separators between them.
fn seems_to_hold_grid(layout: &Layout, text: &str) -> bool {
    let notation = &layout.notation;
    let is_cells = |word: &str| cells::characters(word).all(|cell| notation.digit(cell).is_some());
    let mut run = 0;
    cells::words(text).any(|word| {
        run = if is_cells(word) { run + word.len() } else { 0 };
        run + notation.size() > notation.cell_count()
    })
}

/// `text`, which is a grid, with the cells of another in place of its own.
fn respell(layout: &Layout, text: &str, grid: &Grid) -> Option<String> {
    let notation = &layout.notation;
    let old = notation.split(text, grid.cells().len())?;
    let blank = old.iter().find(|cell| notation.digit(cell) == Some(0)).unwrap_or(&".");
    let (mut out, mut copied) = (Vec::with_capacity(text.len()), 0);
    for (cell, &digit) in old.iter().zip(grid.cells()) {
        let start = cell.as_ptr().addr() - text.as_ptr().addr();
        out.extend_from_slice(&text.as_bytes()[copied..start]);
        copied = start + cell.len();
        match digit {
            0 => out.extend_from_slice(blank.as_bytes()),
            _ => layout.symbols().write_digits(&mut out, &[digit]),
        }
    }
    out.extend_from_slice(&text.as_bytes()[copied..]);
    String::from_utf8(out).ok()
}

/// Puts a puzzle in its column, and its region map in its own if it has one.
pub(super) fn set_puzzle(layout: &Layout, fields: &mut Fields, puzzle: &Puzzle) {
    let (columns, symbols) = (&layout.columns, layout.symbols());
    if let Some((column, regions)) = columns.regions.zip(puzzle.shape().regions()) {
        fields.columns[columns.puzzle] = Some(field_of(|text| symbols.write_cells(text, puzzle)));
        fields.columns[column] = Some(field_of(|text| write_regions(text, regions)));
    } else {
        fields.columns[columns.puzzle] = Some(field_of(|text| symbols.write_puzzle(text, puzzle)));
    }
}

/// Puts a grid in the column of solutions, or empties it.
pub(super) fn set_solution(layout: &Layout, fields: &mut Fields, solution: Option<&Grid>) {
    if let Some(column) = layout.columns.solution {
        let field = solution.map(|grid| grid_field(layout.symbols(), grid));
        fields.columns[column] = Some(field.unwrap_or_default());
    }
}

fn grid_field(symbols: &Symbols, grid: &Grid) -> Field<'static> {
    field_of(|text| symbols.write_grid(text, grid))
}

fn field_of(write: impl FnOnce(&mut Vec<u8>)) -> Field<'static> {
    let mut text = Vec::new();
    write(&mut text);
    Field::text(decode(&text).into_owned())
}
