//! Writing a grid over another, cell by cell, so that the text around and between the cells stays.

use std::borrow::Cow;

use sudex_board::{Grid, MAX_SIZE};

use crate::Layout;
use crate::notation::{cells, prose};
use crate::syntax::{Field, json};
use crate::text::decode;

/// Part of a text, and what takes its place.
type Edit<'a> = (&'a str, Cow<'a, str>);

/// Gives the grid that takes a grid's place, if any does.
type Change<'a> = &'a mut dyn FnMut(&Grid) -> Option<Grid>;

/// A grid in the notation of a field that is another.
pub(super) fn grid_like(layout: &Layout, old: &Field, grid: &Grid) -> Option<Field<'static>> {
    let cells = layout.notation.split(&old.text, grid.cells().len())?;
    Some(edited(old, cell_edits(layout, &cells, grid)))
}

/// A region map in the notation, and with the labels, of a field that is another.
pub(super) fn regions_like(layout: &Layout, old: &Field, regions: &[u8]) -> Option<Field<'static>> {
    let cells = cells::split(&old.text, regions.len(), layout.size())?;
    let mut labels = cells.clone();
    labels.sort_unstable();
    labels.dedup();
    let edit = |(cell, &region): (_, &u8)| (cell, labels[usize::from(region)].into());
    (labels.len() == layout.size())
        .then(|| edited(old, cells.into_iter().zip(regions).map(edit).collect()))
}

/// A field with the grids amid its words, or anywhere in its JSON, changed as far as `change` will.
/// `None` if it changes none.
pub(super) fn grids_within(layout: &Layout, old: &Field, change: Change) -> Option<Field<'static>> {
    let text = old.text.trim();
    let is_json =
        text.starts_with(['[', '{']) && json::value_len(text.as_bytes()) == Ok(text.len());
    let edits =
        if is_json { json_edits(layout, text, change) } else { prose_edits(layout, text, change) };
    (!edits.is_empty()).then(|| edited(old, edits))
}

fn json_edits<'a>(layout: &Layout, value: &'a str, change: Change) -> Vec<Edit<'a>> {
    let notation = &layout.notation;
    if value.len() < notation.cell_count() {
        return Vec::new();
    }
    if value.starts_with('"') {
        let new = grids_within(layout, &json::field(value.as_bytes()), change);
        return new
            .map(|new| (value, serde_json::Value::from(new.text).to_string().into()))
            .into_iter()
            .collect();
    }
    let cells = notation.split(value, notation.cell_count()).filter(|_| value.starts_with('['));
    if let Some(edits) = cells.and_then(|cells| grid_edits(layout, &cells, change)) {
        return edits;
    }
    let children =
        json::children(value.as_bytes()).filter_map(|child| str::from_utf8(child.value).ok());
    children.flat_map(|child| json_edits(layout, child, change)).collect()
}

fn prose_edits<'a>(layout: &Layout, text: &'a str, change: Change) -> Vec<Edit<'a>> {
    let grids =
        prose::grids(text).into_iter().filter(|cells| cells.len() == layout.notation.cell_count());
    grids.filter_map(|cells| grid_edits(layout, &cells, change)).flatten().collect()
}

/// `None` if the cells are no grid.
fn grid_edits<'a>(layout: &Layout, cells: &[&'a str], change: Change) -> Option<Vec<Edit<'a>>> {
    let new = change(&layout.notation.grid_of(cells).ok()?);
    Some(new.map_or_else(Vec::new, |new| cell_edits(layout, cells, &new)))
}

fn cell_edits<'a>(layout: &Layout, cells: &[&'a str], grid: &Grid) -> Vec<Edit<'a>> {
    // Relabelling may bring in a digit that the old grid lacks; the others are spelled as before.
    let mut spellings = [None; MAX_SIZE + 1];
    for &cell in cells.iter().rev() {
        spellings[usize::from(layout.notation.digit(cell).unwrap_or(0))] = Some(cell);
    }
    let spell = |&digit: &u8| {
        spellings[usize::from(digit)].map_or_else(
            || {
                let mut text = Vec::new();
                layout.symbols().write_digits(&mut text, &[digit]);
                decode(&text).into_owned().into()
            },
            Cow::Borrowed,
        )
    };
    cells.iter().copied().zip(grid.cells().iter().map(spell)).collect()
}

fn edited(old: &Field, mut edits: Vec<Edit>) -> Field<'static> {
    let place = |part: &str| part.as_ptr().addr().wrapping_sub(old.text.as_ptr().addr());
    edits.sort_by_key(|(part, _)| place(part));
    let mut text = String::with_capacity(old.text.len());
    let mut copied = 0;
    for (part, new) in edits {
        if let Some(before) = old.text.get(copied..place(part)) {
            text.extend([before, &new]);
            copied = place(part) + part.len();
        }
    }
    text.push_str(&old.text[copied..]);
    // JSON has no number that starts with 0, so a puzzle that was one becomes a string.
    Field { is_json: old.is_json && text.starts_with(['[', '{']), text: text.into() }
}
