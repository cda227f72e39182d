//! Putting an equivalent puzzle in a record's place, so that no field is left with the old one.

use sudex_board::{Grid, Puzzle};

use crate::columnar::scalar::{Scalar, json_field, write_joined};
use crate::columnar::slot::{Slot, slots};
use crate::columnar::{Leaf, Schema};
use crate::names::{self, Role};
use crate::notation::cells;
use crate::symbols::write_regions;
use crate::syntax::{Field, Fields};
use crate::text::{decode, excerpt};
use crate::{Format, Layout, Record, Symbols, printable};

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
    layout: &'a Layout,
    /// The old puzzle's givens.
    old: Option<&'a Grid>,
    pub(super) puzzle: &'a Puzzle,
    transform: &'a dyn Fn(&Grid) -> Grid,
    keeps_notation: bool,
    pub(super) missed: Untransformed,
}

impl<'a> Replacement<'a> {
    pub(super) fn new(
        record: &Record<'a>,
        puzzle: &'a Puzzle,
        transform: &'a dyn Fn(&Grid) -> Grid,
        keeps_notation: bool,
    ) -> Self {
        let old = record.puzzle().ok().map(Puzzle::givens);
        Self {
            layout: record.layout,
            old,
            puzzle,
            transform,
            keeps_notation,
            missed: Untransformed::default(),
        }
    }

    /// The record's fields, with every one changed that holds the puzzle or a solution of it.
    pub(super) fn fields<'r>(&mut self, record: &Record<'r>) -> Fields<'r> {
        let (mut fields, columns, absent) =
            (self.old_fields(record), &self.layout.columns, Field::default());
        for (column, (name, field)) in columns.names.iter().zip(&mut fields.columns).enumerate() {
            let old = field.as_ref().unwrap_or(&absent);
            if let Some(new) = self.field(Some(column), name, old, self.keeps_notation) {
                *field = Some(new);
            }
        }
        for (name, field) in &mut fields.others {
            if let Some(new) = self.field(None, name, field, self.keeps_notation) {
                *field = new;
            }
        }
        fields
    }

    /// The new puzzle on one line in the notation of the old, if that is wanted.
    pub(super) fn line(&self, record: &Record) -> Option<String> {
        let fields = (self.keeps_notation && self.layout.columns.regions.is_none())
            .then(|| self.old_fields(record))?;
        let line = self.puzzle_like(fields.columns[self.layout.columns.puzzle].as_ref()?)?.text;
        (!line.contains(char::is_control)).then(|| line.into_owned())
    }

    /// A record that is a bare list has its puzzle put on one line, unless its notation matters.
    fn old_fields<'r>(&self, record: &Record<'r>) -> Fields<'r> {
        match self.keeps_notation && record.layout.format != Format::Grid {
            true => record.written_fields(),
            false => record.own_fields(),
        }
    }

    /// The same for a packed row, whose leaves keep their types.
    pub(super) fn row(&mut self, schema: &Schema, row: &[u8]) -> Result<Vec<u8>, String> {
        let mut new = Vec::with_capacity(row.len());
        for (leaf, slot) in schema.leaves.iter().zip(slots(row)) {
            let refusal = || {
                format!("the column {} cannot hold its new grid", excerpt(&printable(&leaf.name)))
            };
            let values = self.values(schema, leaf, slot).ok_or_else(refusal)?;
            match values.iter().all(Option::is_none) {
                true => slot.push(&mut new),
                false => schema.rewrite(&mut new, leaf, slot, values).ok_or_else(refusal)?,
            }
        }
        Ok(new)
    }

    /// The new value for each in a slot that changes. `None` if the puzzle would stay behind.
    fn values(
        &mut self,
        schema: &Schema,
        leaf: &Leaf,
        slot: Slot,
    ) -> Option<Vec<Option<Scalar<'static>>>> {
        let (Layout { columns, notation, .. }, name) = (self.layout, &leaf.name);
        let column = columns.names.iter().position(|known| known == name);
        let is_solution = column.is_some() && column == columns.solution;
        if slot.bytes.len() < notation.cell_count() && !is_solution {
            return Some(Vec::new());
        }
        // It may be a picture of the puzzle.
        if leaf.holds_blob(slot) {
            self.missed.fields.push(name.clone());
            return Some(Vec::new());
        }
        let values = schema.values(leaf, slot);
        if leaf.is_list() {
            let list = json_field(|out| {
                write_joined(out, b"[]", &values, |out, value| value.write_json(out))
            });
            if notation.split(&list.text, notation.cell_count()).is_some() {
                let Some(new) = self.field(column, name, &list, true) else {
                    return Some(Vec::new());
                };
                return match Scalar::of_list(&new.text).filter(|new| new.len() == values.len()) {
                    None if is_solution => Some(vec![Some(Scalar::Null); values.len()]),
                    new => Some(new?.into_iter().map(Some).collect()),
                };
            }
            (column != Some(columns.puzzle)).then_some(())?;
            if matches!(values[0], Scalar::Integer(_))
                && (is_solution || seems_to_hold_grid(self.layout, &list.text))
            {
                self.missed.fields.push(name.clone());
            }
        }
        let column = column.filter(|_| !leaf.is_list());
        let change = |value: Scalar| match value {
            Scalar::Text(text) => Some(Scalar::Text(
                self.field(column, name, &Field::text(text), self.keeps_notation)?.text,
            )),
            _ => None,
        };
        Some(values.into_iter().map(change).collect())
    }

    /// What takes a field's place, if it changes.
    fn field(
        &mut self,
        column: Option<usize>,
        name: &str,
        old: &Field,
        keeps_notation: bool,
    ) -> Option<Field<'static>> {
        let (Layout { columns, notation, .. }, text) = (self.layout, old.content());
        let like = Some(old).filter(|_| keeps_notation);
        let is = |meaning: Option<usize>| column.is_some() && column == meaning;
        if is(Some(columns.puzzle)) {
            let kept = like.and_then(|old| self.puzzle_like(old));
            return Some(kept.unwrap_or_else(|| puzzle_field(self.layout, self.puzzle)));
        }
        if let Some(regions) = self.puzzle.shape().regions().filter(|_| is(columns.regions)) {
            let kept = like.and_then(|old| regions_like(self.layout, old, regions));
            return Some(kept.unwrap_or_else(|| field_of(|text| write_regions(text, regions))));
        }
        let grid = if is(columns.solution) {
            let grid = notation.grid(text.trim().as_bytes());
            self.missed.lost_solution |= grid.is_err() && !text.trim().is_empty();
            let Ok(grid) = grid else { return Some(Field::default()) };
            grid
        } else {
            self.other_grid(name, text)?
        };
        let grid = (self.transform)(&grid);
        let kept = like.and_then(|old| grid_like(self.layout, old, &grid));
        Some(kept.unwrap_or_else(|| grid_field(self.layout.symbols(), &grid)))
    }

    /// The grid in a field without a known meaning, if it has to move with the puzzle.
    fn other_grid(&mut self, name: &str, text: &str) -> Option<Grid> {
        let notation = &self.layout.notation;
        (text.len() >= notation.cell_count()).then_some(())?;
        let (role, grid) = (Role::of(name), notation.grid(text.as_bytes()));
        match grid {
            // Equivalent puzzles have one canonical form.
            _ if role == Role::Derived && !is_mask(name) => {}
            Ok(grid) if self.has_givens(&grid) || is_answer(name, role) => return Some(grid),
            _ if grid.is_ok() || seems_to_hold_grid(self.layout, text) => {
                self.missed.fields.push(name.into())
            }
            _ => {}
        }
        None
    }

    /// Whether a grid is the puzzle, a solution of it, or a step on the way.
    fn has_givens(&self, grid: &Grid) -> bool {
        self.old.is_some_and(|old| {
            old.cells().iter().zip(grid.cells()).all(|(&given, &cell)| given == 0 || given == cell)
        })
    }

    fn puzzle_like(&self, old: &Field) -> Option<Field<'static>> {
        grid_like(self.layout, old, self.puzzle.givens())
            .filter(|_| self.puzzle.pencilmarks().is_none())
    }
}

/// Whether a name is that of a solution or of an attempt at one, which may well be wrong.
fn is_answer(name: &str, role: Role) -> bool {
    (matches!(role, Role::Solution(_)) || names::is_attempt(name)) && !is_mask(name)
}

/// A mask's cells are not digits, so they must not be relabelled.
fn is_mask(name: &str) -> bool {
    name.to_lowercase().contains("mask")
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

/// A grid in the notation of a field that holds another.
fn grid_like(layout: &Layout, old: &Field, grid: &Grid) -> Option<Field<'static>> {
    let cells = layout.notation.split(&old.text, grid.cells().len())?;
    let blank = cells.iter().find(|cell| layout.notation.digit(cell) == Some(0)).unwrap_or(&".");
    Some(respell(old, &cells, grid.cells(), |out, digit| match digit {
        0 => out.extend_from_slice(blank.as_bytes()),
        _ => layout.symbols().write_digits(out, &[digit]),
    }))
}

/// A region map in the notation, and with the labels, of a field that holds another.
fn regions_like(layout: &Layout, old: &Field, regions: &[u8]) -> Option<Field<'static>> {
    let cells = cells::split(&old.text, regions.len(), layout.size())?;
    let mut labels = cells.clone();
    labels.sort_unstable();
    labels.dedup();
    let label =
        |out: &mut Vec<u8>, region| out.extend_from_slice(labels[usize::from(region)].as_bytes());
    (labels.len() == layout.size()).then(|| respell(old, &cells, regions, label))
}

/// A field with a value written over each of `cells`, which are parts of its text.
fn respell(
    old: &Field,
    cells: &[&str],
    values: &[u8],
    write: impl Fn(&mut Vec<u8>, u8),
) -> Field<'static> {
    let text = old.text.as_bytes();
    let field = field_of(|out| {
        let mut copied = 0;
        for (cell, &value) in cells.iter().zip(values) {
            let start = cell.as_ptr().addr() - text.as_ptr().addr();
            out.extend_from_slice(&text[copied..start]);
            write(out, value);
            copied = start + cell.len();
        }
        out.extend_from_slice(&text[copied..]);
    });
    // JSON has no number that starts with 0, so a puzzle that was one becomes a string.
    Field { is_json: old.is_json && text.starts_with(b"["), ..field }
}

/// Puts a puzzle in its column, and its region map in its own if it has one.
pub(super) fn set_puzzle(layout: &Layout, fields: &mut Fields, puzzle: &Puzzle) {
    fields.columns[layout.columns.puzzle] = Some(puzzle_field(layout, puzzle));
    if let Some((column, regions)) = layout.columns.regions.zip(puzzle.shape().regions()) {
        fields.columns[column] = Some(field_of(|text| write_regions(text, regions)));
    }
}

fn puzzle_field(layout: &Layout, puzzle: &Puzzle) -> Field<'static> {
    field_of(|text| match layout.columns.regions {
        Some(_) => layout.symbols().write_cells(text, puzzle),
        None => layout.symbols().write_puzzle(text, puzzle),
    })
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
