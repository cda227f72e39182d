//! One record: its puzzle, and whatever came with it.

use std::borrow::Cow;
use std::sync::Arc;

use sudex_board::{Grid, Puzzle, Shape, Variant};
use sudex_columnar::Table;

use crate::names::{self, Role};
use crate::read::Places;
use crate::rules::Statement;
use crate::syntax::{Field, Fields, Syntax};
use crate::{Damage, Format, Layout, write};

/// A view of one record: a puzzle, or the reason why there is none, and whatever came with it.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    /// The layout by which the record was read.
    pub layout: &'a Arc<Layout>,
    pub(crate) line: u64,
    /// The record as it was written. A row of typed columns has none, nor a record from memory.
    pub text: &'a [u8],
    pub(crate) origin: Origin<'a>,
    /// Where its grids are, if it is *plain*: its text fits its layout's [pattern](crate::read::Pattern).
    pub(crate) places: Option<Places>,
    pub(crate) puzzle: Result<&'a Puzzle, &'a Damage>,
}

/// Where a record's fields are.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin<'a> {
    Text,
    /// The row with this index.
    Row(&'a Arc<Table>, usize),
    Memory(Option<&'a StoredSolution>),
}

/// What a record gives as its solution. Nothing says that it is right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StoredSolution {
    /// The file has no solutions, or this record's is empty.
    Absent,
    /// There is something, but it is not a grid of the puzzle's size.
    Malformed,
    /// A grid, which may have blanks.
    Grid(Grid),
}

impl<'a> Record<'a> {
    /// The line on which the record starts, from 1. For typed columns it is the row.
    #[inline]
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The puzzle, or why it cannot be read.
    #[inline]
    pub fn puzzle(&self) -> Result<&'a Puzzle, &'a Damage> {
        self.puzzle
    }

    /// The layout of the record's file, with the record's own size and symbols.
    pub fn layout(&self) -> &'a Arc<Layout> {
        self.layout
    }

    /// The text in each of the layout's [columns](Layout::columns).
    pub fn fields(&self) -> Vec<Cow<'a, str>> {
        let fields = self.own_fields().columns.into_iter();
        fields.map(|field| field.unwrap_or_default().into_content()).collect()
    }

    /// The text in the layout's column with this index, unless the record has nothing there.
    pub fn field(&self, column: usize) -> Option<Cow<'a, str>> {
        let field = match (self.origin, &self.layout.schema) {
            (Origin::Row(table, row), Some(schema))
                if let Some(path) = schema.direct_path(column)
                    && !self.is_bare_array() =>
            {
                schema.field(table.datum(path, row)?)
            }
            _ => self.own_fields().columns.get_mut(column)?.take()?,
        };
        Some(field.into_content()).filter(|text| !text.is_empty())
    }

    /// Whether the record is a line with nothing on it.
    pub fn is_empty_line(&self) -> bool {
        matches!(self.origin, Origin::Text) && self.text.trim_ascii().is_empty()
    }

    /// Whether a column holds bytes that are not text, such as an image.
    pub(crate) fn holds_blob(&self, column: usize) -> bool {
        let (Origin::Row(table, row), Some(schema)) = (self.origin, &self.layout.schema) else {
            return false;
        };
        schema
            .direct_path(column)
            .and_then(|path| table.datum(path, row))
            .is_some_and(|it| it.holds_blob())
    }

    /// Reads the stored solution.
    pub fn solution(&self) -> StoredSolution {
        let Layout { syntax, columns, notation, .. } = &**self.layout;
        if let Origin::Memory(solution) = self.origin {
            return solution.cloned().unwrap_or(StoredSolution::Absent);
        }
        let Some(column) = columns.solution else {
            if self.layout.is_self_contained {
                let text = self.field(columns.puzzle).unwrap_or_default();
                let solution =
                    sudex_variants::parse(text.as_bytes()).ok().and_then(|it| it.solution);
                return solution.map_or(StoredSolution::Absent, StoredSolution::Grid);
            }
            let text = columns.has_prose.then(|| self.field(columns.puzzle)).flatten();
            let reply = text.and_then(|text| self.layout.answer(&text));
            let solution = reply.filter(|grid| grid.filled() == notation.cell_count());
            return solution.map_or(StoredSolution::Absent, StoredSolution::Grid);
        };
        let mut spelled = [0; 81];
        let mut digits = [0; 81];
        let nine = match (self.origin, &self.layout.schema, syntax) {
            (Origin::Row(table, row), Some(schema), _) => {
                schema.nine(table, row, column, &mut spelled)
            }
            _ if let Some(places) = self.places => places.solution().map(|it| &self.text[it]),
            (_, _, Syntax::Table(table)) => table.field_of_81(self.text, column),
            _ => None,
        };
        if let Some(text) = nine
            && notation.quick_nine(text, &mut digits)
            && let Ok(grid) = Grid::from_9x9(digits)
        {
            return StoredSolution::Grid(grid);
        }
        match self.field(column).as_deref().unwrap_or_default().trim() {
            "" => StoredSolution::Absent,
            text => {
                self.layout.answer(text).map_or(StoredSolution::Malformed, StoredSolution::Grid)
            }
        }
    }

    /// The givens, even of a record whose rules cannot be read.
    pub fn givens(&self) -> Option<Grid> {
        match self.puzzle.map_or_else(Damage::provisional_puzzle, Some) {
            Some(puzzle) => Some(puzzle.givens().clone()),
            None => self.layout.givens(&self.field(self.layout.columns.puzzle)?),
        }
    }

    /// Whether a column says which variant the record is.
    pub(crate) fn names_its_variant(&self) -> bool {
        let mut columns = self.layout.columns.rules.iter();
        columns.any(|&(column, it)| it == Statement::Variant && self.field(column).is_some())
    }

    /// The full grids in the record's other columns, with their indices: what it offers as
    /// solutions besides [the stored one](Record::solution). A model's predictions are left out.
    pub fn other_solutions(&self) -> Vec<(usize, Grid)> {
        let Layout { columns, notation, .. } = &**self.layout;
        let known = [Some(columns.puzzle), columns.solution, columns.regions];
        let is_short =
            matches!(self.origin, Origin::Text) && self.text.len() < 2 * notation.cell_count();
        if is_short || columns.names.len() == known.iter().flatten().count() {
            return Vec::new();
        }
        let fields = self.own_fields();
        let solution = |(column, name): (usize, &String)| {
            let text = fields.content(Some(column));
            if known.contains(&Some(column)) || text.len() < notation.cell_count() {
                return None;
            }
            let grid = notation.grid(text.as_bytes()).ok()?;
            let is_offered = !matches!(Role::of(name), Role::Derived | Role::Regions)
                && (!names::is_attempt(name) || name.starts_with("sudex_"));
            (is_offered && grid.filled() == notation.cell_count()).then_some((column, grid))
        };
        columns.names.iter().enumerate().filter_map(solution).collect()
    }

    /// What the record holds besides its puzzle, its solution and its rules: the name of each field,
    /// and its value as JSON.
    pub fn other_members(&self) -> Vec<(Cow<'a, str>, String)> {
        let columns = &self.layout.columns;
        let known = [Some(columns.puzzle), columns.solution, columns.regions];
        let has_no_more =
            self.places.is_some() || self.text.len() <= self.layout.notation.cell_count();
        if has_no_more && columns.names.len() == known.iter().flatten().count() {
            return Vec::new();
        }
        let shape = self.puzzle.ok().map(Puzzle::shape);
        let boxes = shape.and_then(Shape::boxes);
        let states_rule = |&(_, statement): &(usize, Statement)| match statement {
            Statement::Prose => false,
            Statement::Variant => shape.is_some_and(|it| it.variant() != Variant::Classic),
            _ => boxes.is_some_and(|boxes| !boxes.is_usual()),
        };
        let Fields { columns: mut own, others } = self.own_fields();
        let rules = columns.rules.iter().filter(|it| states_rule(it)).map(|&(column, _)| column);
        known.into_iter().flatten().chain(rules).for_each(|column| own[column] = None);
        let own =
            columns.names.iter().zip(own).filter_map(|(name, it)| Some((Cow::from(name), it?)));
        own.chain(others).map(|(name, field)| (name, write::json_of(&field))).collect()
    }

    /// Everything that the record holds, wherever it comes from. A record that is nothing but a
    /// drawing or an array of cells has its puzzle on one line.
    pub(crate) fn own_fields(&self) -> Fields<'a> {
        let columns = &self.layout.columns;
        let symbols = self.layout.symbols();
        let solution = match self.origin {
            Origin::Text if self.is_bare_text() => None,
            Origin::Text => return self.layout.fields(self.text),
            Origin::Row(..) if !self.is_bare_array() => return self.written_fields(),
            Origin::Row(..) => None,
            Origin::Memory(solution) => solution,
        };
        let mut fields = self.layout.with_partitions(Fields::empty(self.layout.stored_columns()));
        fields.columns[columns.puzzle] =
            self.puzzle.ok().map(|puzzle| Field::text(symbols.puzzle_text(puzzle)));
        if let Some((column, StoredSolution::Grid(grid))) = columns.solution.zip(solution) {
            fields.columns[column] = Some(Field::text(symbols.grid_text(grid)));
        }
        fields
    }

    fn is_bare_array(&self) -> bool {
        self.layout.format == Format::Npy && self.layout.columns().len() == 1 && self.puzzle.is_ok()
    }

    fn is_bare_text(&self) -> bool {
        self.puzzle.is_ok()
            && match self.layout.syntax {
                Syntax::Grids(grids) => !grids.has_solutions,
                Syntax::Json(_) | Syntax::JsonLines(_) => {
                    self.text.trim_ascii().starts_with(b"[") && !self.layout.columns.has_prose
                }
                Syntax::Lines(_) | Syntax::Table(_) | Syntax::Xml => false,
            }
    }

    /// The same, with every field in the file's own notation.
    pub(crate) fn written_fields(&self) -> Fields<'a> {
        match (self.origin, &self.layout.schema) {
            (Origin::Row(table, row), Some(schema)) => schema.fields(self.layout, table, row),
            (Origin::Memory(_), _) => self.own_fields(),
            _ => self.layout.fields(self.text),
        }
    }

    /// A copy that outlives the batch.
    pub fn into_owned(self) -> OwnedRecord {
        OwnedRecord {
            layout: Arc::clone(self.layout),
            line: self.line,
            places: self.places,
            content: match self.origin {
                Origin::Text => Content::Text(self.text.into()),
                Origin::Row(table, row) => Content::Row(Arc::clone(table), row),
                Origin::Memory(solution) => Content::Memory(solution.cloned()),
            },
            puzzle: self.puzzle.cloned().map_err(Damage::clone),
        }
    }
}

/// A record that belongs to no batch.
#[derive(Clone, Debug)]
pub struct OwnedRecord {
    layout: Arc<Layout>,
    line: u64,
    places: Option<Places>,
    content: Content,
    puzzle: Result<Puzzle, Damage>,
}

#[derive(Clone, Debug)]
enum Content {
    Text(Box<[u8]>),
    Row(Arc<Table>, usize),
    Memory(Option<StoredSolution>),
}

impl OwnedRecord {
    /// A view of the record, with its line, fields and stored solution.
    pub fn view(&self) -> Record<'_> {
        let (text, origin) = match &self.content {
            Content::Text(text) => (&**text, Origin::Text),
            Content::Row(table, row) => (&[][..], Origin::Row(table, *row)),
            Content::Memory(solution) => (&[][..], Origin::Memory(solution.as_ref())),
        };
        let Self { layout, line, places, .. } = self;
        Record { layout, line: *line, text, origin, places: *places, puzzle: self.puzzle.as_ref() }
    }

    /// The puzzle, or why it cannot be read.
    pub fn into_puzzle(self) -> Result<Puzzle, Damage> {
        self.puzzle
    }
}
