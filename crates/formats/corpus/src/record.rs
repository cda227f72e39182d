//! One record: its puzzle, and whatever came with it.

use std::borrow::Cow;
use std::sync::Arc;

use sudex_board::{Grid, Puzzle};

use crate::columnar::Schema;
use crate::columnar::slot::slots;
use crate::names::{self, Role};
use crate::rules::Statement;
use crate::syntax::{Field, Fields, Syntax};
use crate::{Damage, Format, Layout};

/// A view of one record: a puzzle, or the reason why there is none, and whatever came with it.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    /// The layout by which the record was read.
    pub layout: &'a Arc<Layout>,
    pub(crate) line: u64,
    /// Text, a packed row, or nothing for a record from memory.
    pub text: &'a [u8],
    pub(crate) origin: Origin<'a>,
    pub(crate) puzzle: Result<&'a Puzzle, &'a Damage>,
}

/// Where a record's fields are.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin<'a> {
    Text,
    /// A packed row of the layout's schema.
    Row,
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
    /// The line on which the record starts, from 1. For Parquet and NumPy it is the row.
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
        let field = match &self.layout.schema {
            Some(schema) if is_flat(self.layout, schema) && schema.columns.len() > 1 => {
                (column < schema.columns.len()).then(|| schema.field(self.text, column))?
            }
            _ => self.own_fields().columns.get_mut(column)?.take()?,
        };
        Some(field.into_content()).filter(|text| !text.is_empty())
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
        let nine = match (&self.layout.schema, syntax) {
            (Some(schema), _) => (schema.leaf_of(&columns.names[column]))
                .and_then(|leaf| schema.nine(leaf, slots(self.text).nth(leaf)?, &mut spelled))
                .map(|text| &text[..]),
            (None, Syntax::Table(table)) => table.field_of_81(self.text, column),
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

    /// Everything that the record holds, wherever it comes from. A record that is nothing but a
    /// drawing or an array of cells has its puzzle on one line.
    pub(crate) fn own_fields(&self) -> Fields<'a> {
        let columns = &self.layout.columns;
        let symbols = self.layout.symbols();
        let is_bare =
            self.layout.format == Format::Npy && columns.names.len() == 1 && self.puzzle.is_ok();
        let solution = match self.origin {
            Origin::Text if self.is_bare_text() => None,
            Origin::Text => return self.layout.fields(self.text),
            Origin::Row if !is_bare => return self.written_fields(),
            Origin::Row => None,
            Origin::Memory(solution) => solution,
        };
        let mut fields = Fields::empty(columns);
        fields.columns[columns.puzzle] =
            self.puzzle.ok().map(|puzzle| Field::text(symbols.puzzle_text(puzzle)));
        if let Some((column, StoredSolution::Grid(grid))) = columns.solution.zip(solution) {
            fields.columns[column] = Some(Field::text(symbols.grid_text(grid)));
        }
        fields
    }

    fn is_bare_text(&self) -> bool {
        self.puzzle.is_ok()
            && match self.layout.syntax {
                Syntax::Grids(_) => true,
                Syntax::Json(_) | Syntax::JsonLines(_) => {
                    self.text.trim_ascii().starts_with(b"[") && !self.layout.columns.has_prose
                }
                Syntax::Lines(_) | Syntax::Table(_) | Syntax::Xml => false,
            }
    }

    /// The same, with every field in the file's own notation.
    pub(crate) fn written_fields(&self) -> Fields<'a> {
        match (self.origin, &self.layout.schema) {
            (Origin::Row, Some(schema)) => row_fields(self.layout, schema, self.text),
            (Origin::Memory(_), _) => self.own_fields(),
            _ => self.layout.fields(self.text),
        }
    }

    /// A copy that outlives the batch.
    pub fn into_owned(self) -> OwnedRecord {
        OwnedRecord {
            layout: Arc::clone(self.layout),
            line: self.line,
            content: match self.origin {
                Origin::Text => Content::Text(self.text.into()),
                Origin::Row => Content::Row(self.text.into()),
                Origin::Memory(solution) => Content::Memory(solution.cloned()),
            },
            puzzle: self.puzzle.cloned().map_err(Damage::clone),
        }
    }
}

impl Layout {
    /// The indices of all columns but those of images and the like, which only Parquet has.
    pub fn light_columns(&self) -> Vec<usize> {
        let is_bulky = |name: &str| {
            let schema = self.schema.as_ref()?;
            let column = schema.columns[schema.column_of(name)?].leaves.clone();
            let leaves = schema.leaf_of(name).map_or(column, |leaf| leaf..leaf + 1);
            Some(schema.leaves[leaves].iter().any(|leaf| leaf.is_bulky))
        };
        (0..self.columns().len())
            .filter(|&index| is_bulky(&self.columns()[index]) != Some(true))
            .collect()
    }
}

/// Whether a layout's columns are its schema's, with no struct taken apart.
fn is_flat(layout: &Layout, schema: &Schema) -> bool {
    schema.columns.iter().map(|column| &column.name).eq(&layout.columns.names)
}

/// The fields of a packed row. Structs are taken apart as JSON objects are.
pub(crate) fn row_fields<'a>(layout: &Layout, schema: &Schema, row: &'a [u8]) -> Fields<'a> {
    if is_flat(layout, schema) {
        return Fields { columns: schema.fields(row).map(Some).collect(), others: Vec::new() };
    }
    let mut json = Vec::new();
    schema.write_json(&mut json, row, usize::MAX);
    let Fields { columns, others } = layout.fields(&json);
    let own = |field: Field| Field { text: field.text.into_owned().into(), ..field };
    Fields {
        columns: columns.into_iter().map(|field| field.map(own)).collect(),
        others: others
            .into_iter()
            .map(|(name, field)| (name.into_owned().into(), own(field)))
            .collect(),
    }
}

/// A record that belongs to no batch.
#[derive(Clone, Debug)]
pub struct OwnedRecord {
    layout: Arc<Layout>,
    line: u64,
    content: Content,
    puzzle: Result<Puzzle, Damage>,
}

#[derive(Clone, Debug)]
enum Content {
    Text(Box<[u8]>),
    Row(Box<[u8]>),
    Memory(Option<StoredSolution>),
}

impl OwnedRecord {
    /// A view of the record, with its line, fields and stored solution.
    pub fn view(&self) -> Record<'_> {
        let (text, origin) = match &self.content {
            Content::Text(text) => (&**text, Origin::Text),
            Content::Row(row) => (&**row, Origin::Row),
            Content::Memory(solution) => (&[][..], Origin::Memory(solution.as_ref())),
        };
        Record { layout: &self.layout, line: self.line, text, origin, puzzle: self.puzzle.as_ref() }
    }

    /// The puzzle, or why it cannot be read.
    pub fn into_puzzle(self) -> Result<Puzzle, Damage> {
        self.puzzle
    }
}
