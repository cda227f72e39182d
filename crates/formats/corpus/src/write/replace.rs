//! Putting an equivalent puzzle in a record's place, so that no field is left with the old one.

use std::ops::Range;

use sudex_board::{Grid, MAX_SIZE, Puzzle};

use super::respell::{grid_like, grids_within, regions_like};
use crate::names::{self, Role};
use crate::notation::cells;
use crate::symbols::{in_usual_symbols, write_regions};
use crate::syntax::{Field, Fields, json};
use crate::text::decode;
use crate::{Format, Layout, Record, Symbols};

/// What made an equivalent puzzle of a record's, for [`Rows::replaced`](crate::Rows::replaced).
pub trait Change {
    /// The image of the puzzle's givens, of a solution, or of a grid between the two.
    fn grid(&self, grid: &Grid) -> Grid;

    /// The image of a field that describes the grid in some other way, if this change knows the way.
    fn description(&self, text: &str) -> Option<String>;
}

/// The change of one record's grids.
pub(super) struct Replacement<'a> {
    layout: &'a Layout,
    /// The old puzzle's givens.
    old: Option<&'a Grid>,
    puzzle: &'a Puzzle,
    change: &'a dyn Change,
    keeps_notation: bool,
    /// Whether a list stays a list in any case, as it must in a typed column.
    pub(super) keeps_lists: bool,
    /// Whether the old puzzle has been met in some field, and replaced.
    has_met_puzzle: bool,
    /// The names of the fields that describe the old grid, and were left as they were.
    pub(super) stale: Vec<String>,
}

impl<'a> Replacement<'a> {
    pub(super) fn new(
        record: &Record<'a>,
        puzzle: &'a Puzzle,
        change: &'a dyn Change,
        keeps_notation: bool,
    ) -> Self {
        let old = record.puzzle().ok().map(Puzzle::givens);
        Self {
            layout: record.layout,
            old,
            puzzle,
            change,
            // A prompt asks for its answer in a notation of its own.
            keeps_notation: keeps_notation || record.layout.columns.has_prose,
            keeps_lists: false,
            has_met_puzzle: false,
            stale: Vec::new(),
        }
    }

    /// The record's fields, with every one changed that holds the puzzle or a solution of it.
    pub(super) fn fields<'r>(&mut self, record: &Record<'r>) -> Fields<'r> {
        let mut fields = self.old_fields(record);
        let columns = &self.layout.columns;
        let absent = Field::default();
        for (column, (name, field)) in columns.names.iter().zip(&mut fields.columns).enumerate() {
            let old = field.as_ref().unwrap_or(&absent);
            let keeps_notation = self.keeps_notation || (self.keeps_lists && old.is_json);
            // It may be a picture of the puzzle.
            if record.holds_blob(column) && column != columns.puzzle {
                self.stale.push(name.clone());
            } else if let Some(new) = self.field(Some(column), name, old, keeps_notation) {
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

    /// The new text of a plain record, if that has nothing to change but a 9x9 puzzle and its
    /// solution. Those are then overwritten where they stand.
    pub(super) fn overwritten(&self, record: &Record) -> Option<Vec<u8>> {
        let Layout { columns, notation, .. } = self.layout;
        let places = record.places.filter(|_| !self.keeps_notation)?;
        let puzzle = places.puzzle();
        let solution = if columns.solution.is_some() { places.solution()? } else { puzzle.clone() };
        let text = record.text;
        let (first, last) = (puzzle.start.min(solution.start), puzzle.start.max(solution.start));
        let rest = [&text[..first], text.get(first + 81..last).unwrap_or(b""), &text[last + 81..]];
        if rest
            .iter()
            .any(|rest| rest.len() >= 81 || (may_point(rest) && names_cells(&decode(rest))))
        {
            return None;
        }
        let mut new = record.text.to_vec();
        let mut overwrite = |place: Range<usize>, cells: &[u8; 81]| {
            new[place].copy_from_slice(&in_usual_symbols(cells));
        };
        overwrite(puzzle, self.puzzle.as_classic()?);
        if columns.solution.is_some() {
            let old = &text[solution.clone()];
            let grid = notation.grid(old).ok()?;
            // Zeros and ones alone may be a mask.
            grid.cells().iter().any(|&digit| digit > 1).then_some(())?;
            overwrite(solution, self.change.grid(&grid).as_9x9()?);
        }
        Some(new)
    }

    /// The new puzzle on one line in the notation of the old, if that is wanted.
    pub(super) fn line(&self, record: &Record) -> Option<String> {
        let fields = (self.keeps_notation
            && self.layout.columns.regions.is_none()
            && !self.layout.has_hidden_rules(self.puzzle)
            && !self.layout.columns.has_prose)
            .then(|| self.old_fields(record))?;
        let line = self.puzzle_like(fields.columns[self.layout.columns.puzzle].as_ref()?)?.text;
        (!line.contains(char::is_control)).then(|| line.into_owned())
    }

    /// A record that is a bare list has its puzzle put on one line, unless its notation matters.
    fn old_fields<'r>(&self, record: &Record<'r>) -> Fields<'r> {
        match (self.keeps_notation || self.keeps_lists) && record.layout.format != Format::Grid {
            true => record.written_fields(),
            false => record.own_fields(),
        }
    }

    /// What takes a field's place, if it changes.
    fn field(
        &mut self,
        column: Option<usize>,
        name: &str,
        old: &Field,
        keeps_notation: bool,
    ) -> Option<Field<'static>> {
        let Layout { columns, notation, .. } = self.layout;
        let text = old.content();
        let like = Some(old).filter(|_| keeps_notation);
        let is = |meaning: Option<usize>| column.is_some() && column == meaning;
        if is(Some(columns.puzzle)) {
            let is_plain =
                self.puzzle.pencilmarks().is_none() && self.puzzle.shape().regions().is_none();
            self.has_met_puzzle = false;
            let prompt = (columns.has_prose && is_plain).then(|| self.within(name, old, false));
            if std::mem::replace(&mut self.has_met_puzzle, true) {
                return prompt.flatten();
            }
            let kept = like.and_then(|old| self.puzzle_like(old));
            return Some(kept.unwrap_or_else(|| puzzle_field(self.layout, self.puzzle)));
        }
        if let Some(regions) = self.puzzle.shape().regions().filter(|_| is(columns.regions)) {
            let kept = like.and_then(|old| regions_like(self.layout, old, regions));
            return Some(kept.unwrap_or_else(|| field_of(|text| write_regions(text, regions))));
        }
        let is_solution = is(columns.solution);
        let role = || if is_solution { Role::Unknown } else { Role::of(name) };
        let is_long = text.len() >= notation.cell_count();
        if !is_solution && !is_long && !speaks_of_cells(text) {
            return None;
        }
        if let Some(new) = self.change.description(text) {
            return Some(Field { text: new.into(), is_json: old.is_json });
        }
        // Equivalent puzzles have one canonical form, and an example stays one.
        if role() == Role::Derived && !is_mask(name) {
            return None;
        }
        let is_answer = is_solution || is_answer(name, role());
        let Ok(grid) = notation.grid(text.trim().as_bytes()) else {
            return self.within(name, old, is_answer);
        };
        let Some(grid) = self.moved(&grid, is_answer) else {
            self.stale.push(name.into());
            return None;
        };
        // An answer that is laid out in rows or spaced was most likely asked for in that way.
        let is_laid_out = !old.is_json && text.len() > notation.cell_count();
        let like = like.or(is_laid_out.then_some(old));
        let kept = like.and_then(|old| grid_like(self.layout, old, &grid));
        Some(kept.unwrap_or_else(|| grid_field(self.layout.symbols(), &grid)))
    }

    /// A prompt, a reply or a JSON value with its grids replaced where they stand, if it has any.
    fn within(&mut self, name: &str, old: &Field, is_answer: bool) -> Option<Field<'static>> {
        let layout = self.layout;
        let mut has_stranger = false;
        let new = grids_within(layout, old, &mut |grid| {
            let moved = self.moved(grid, is_answer);
            has_stranger |= moved.is_none();
            moved
        });
        let is_unread = new.is_none() && seems_to_hold_grid(layout, &old.text);
        if has_stranger || is_unread || speaks_of_cells(&old.text) {
            self.stale.push(name.into());
        }
        new
    }

    /// The image of a grid that belongs to the puzzle, as any answer does, however wrong.
    fn moved(&mut self, grid: &Grid, is_answer: bool) -> Option<Grid> {
        self.has_met_puzzle |= self.old == Some(grid);
        (is_answer || self.belongs(grid)).then(|| self.change.grid(grid))
    }

    /// Whether a grid is the puzzle, a solution of it, a step on the way, or some of its clues.
    fn belongs(&self, grid: &Grid) -> bool {
        let is_within = |part: &Grid, whole: &Grid| {
            part.cells().iter().zip(whole.cells()).all(|(&own, &other)| own == 0 || own == other)
        };
        self.old.is_some_and(|old| is_within(old, grid) || is_within(grid, old))
    }

    fn puzzle_like(&self, old: &Field) -> Option<Field<'static>> {
        grid_like(self.layout, old, self.puzzle.givens())
            .filter(|_| self.puzzle.pencilmarks().is_none() && !self.layout.is_self_contained)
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

/// Whether text points at cells, as reasoning and lists of moves do: `r1c2`, `row 1, column 2`, or
/// a list of coordinates.
#[inline]
fn speaks_of_cells(text: &str) -> bool {
    may_point(text.as_bytes()) && names_cells(text)
}

/// Whether text has a byte that every way of naming a cell needs.
#[inline]
fn may_point(text: &[u8]) -> bool {
    text.iter().any(|byte| matches!(byte, b'c' | b'C' | b'[' | b'('))
}

fn names_cells(text: &str) -> bool {
    let is_name =
        |bytes: &[u8]| matches!(bytes, [b'r' | b'R', b'1'..=b'9', b'c' | b'C', b'1'..=b'9']);
    let is_word = |word: &&str| !word.is_empty();
    let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).filter(is_word).collect();
    let is_index =
        |word: &str| word.len() <= 2 && word.parse::<usize>().is_ok_and(|it| it <= MAX_SIZE);
    let is_spelled_out = |words: &[&str]| {
        words[0].eq_ignore_ascii_case("row")
            && ["col", "column"].iter().any(|name| words[2].eq_ignore_ascii_case(name))
            && is_index(words[1])
            && is_index(words[3])
    };
    let is_coordinates = |opened: &str| {
        let items = opened.split_once([']', ')']).unwrap_or_default().0.split(',');
        (2..=3).contains(&items.clone().count()) && items.map(str::trim).all(is_index)
    };
    // One pair of numbers is as often a size or a range.
    text.as_bytes().windows("r1c2".len()).any(is_name)
        || words.windows(4).any(is_spelled_out)
        || text.split(['[', '(']).skip(1).filter(|opened| is_coordinates(opened)).count() > 1
}

/// Whether text has nearly a grid's worth of cells with only separators between them, or is a list
/// with something for each cell or each row.
fn seems_to_hold_grid(layout: &Layout, text: &str) -> bool {
    let notation = &layout.notation;
    let is_cells = |word: &str| cells::characters(word).all(|cell| notation.digit(cell).is_some());
    let mut run = 0;
    let has_cells = cells::words(text).any(|word| {
        run = if is_cells(word) { run + word.len() } else { 0 };
        run + notation.size() > notation.cell_count()
    });
    let items = || json::children(text.as_bytes());
    let is_row = |row: json::Child| json::children(row.value).count() == notation.size();
    let is_by_rows = items().count() == notation.size() && items().all(is_row);
    has_cells || is_by_rows || items().count() == notation.cell_count()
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
        Some(_) if !puzzle.shape().has_constraints() && !layout.is_self_contained => {
            layout.symbols().write_cells(text, puzzle)
        }
        _ => layout.write_puzzle(text, puzzle),
    })
}

fn grid_field(symbols: &Symbols, grid: &Grid) -> Field<'static> {
    field_of(|text| symbols.write_grid(text, grid))
}

fn field_of(write: impl FnOnce(&mut Vec<u8>)) -> Field<'static> {
    let mut text = Vec::new();
    write(&mut text);
    Field::text(String::from_utf8(text).expect("grids are written in UTF-8"))
}
