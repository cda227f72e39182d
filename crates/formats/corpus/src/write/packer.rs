//! Putting records in the typed columns of Parquet, Arrow or NumPy. This runs on the workers.

use std::sync::Arc;

use serde_json::Value as Json;
use sudex_board::{Grid, Puzzle};
use sudex_columnar::{
    ColumnBuilder, Content, Kind, Misfit, Plan, Scalar, TableBuilder, is_cell_count,
};

use super::placement::{self, Placement};
use super::rows::Row;
use super::rule_columns;
use super::{AddedColumn, ColumnKind, ColumnMismatch, OutputFormat, Value, WriteOptions};
use crate::record::Origin;
use crate::syntax::{Columns, Field, Fields};
use crate::text::excerpt;
use crate::typed::Schema;
use crate::{Format, Layout, Record, printable};

/// Success, or why the format cannot hold a record.
type Packed = Result<(), String>;

/// How the records of one file go into the output's columns.
#[derive(Debug)]
pub(super) struct Packer {
    target: Arc<Target>,
    placement: Placement,
    plan: Arc<Plan>,
    /// What to do for each of the file's columns that is not simply copied, by its place.
    steps: Vec<(usize, Step)>,
}

/// What is the same for all the files of an output.
#[derive(Debug)]
struct Target {
    format: OutputFormat,
    plus_one: bool,
    added: Vec<AddedColumn>,
    /// Whether a row is one grid and no more, as in most `.npy` files.
    is_one_grid: bool,
    /// Whether the answers are grids, so that an answer that is a word means there is none.
    answers_with_grids: bool,
    /// Whether the first file has its puzzles, and its solutions, as lists that are copied. If not,
    /// those of later files are put on one line.
    has_lists: [bool; 2],
}

/// How a column of the output is made of one of the layout's.
#[derive(Clone, Copy, Debug)]
enum Step {
    /// The record's puzzle, as an array.
    Puzzle,
    /// A column's grid, as an array.
    Grid(usize),
    /// A column's grid, which is put on one line if it is a list.
    GridText(usize),
    Value(usize),
}

impl Packer {
    pub(super) fn new(
        format: OutputFormat,
        options: &WriteOptions,
        layout: &Layout,
        mut added: Vec<AddedColumn>,
    ) -> Self {
        let answers_with_grids = added.iter().any(|column| column.kind() == ColumnKind::Grid);
        let is_stacked = layout.format == Format::Npy && layout.columns().len() == 2;
        if format == OutputFormat::Npy {
            added.clear();
        }
        let is_list = |column: Option<usize>| {
            let schema = layout.schema.as_ref().filter(|it| !it.table.format().is_numpy())?;
            Some(schema.table.is_list(schema.direct_path(column?)?))
        };
        let target = Target {
            format,
            plus_one: options.plus_one,
            is_one_grid: format == OutputFormat::Npy && (answers_with_grids || !is_stacked),
            answers_with_grids,
            has_lists: grid_columns(layout).map(|column| is_list(column) == Some(true)),
            added,
        };
        let (columns, stored) = own_columns(format, layout, !is_numpy(format));
        let placement = Placement::new(&columns, &target.added, options);
        Self::placed(target.into(), layout, placement, &stored)
    }

    pub(super) fn continued(&self, layout: &Layout) -> Result<Self, ColumnMismatch> {
        let format = self.target.format;
        let place = |has_row_numbers| {
            let (columns, stored) = own_columns(format, layout, has_row_numbers);
            Ok((self.placement.continued(layout, &columns)?, stored))
        };
        let (placement, stored) = match self.target.is_one_grid {
            true => (self.placement.clone(), Vec::new()),
            false => place(true).or_else(|_: ColumnMismatch| place(false))?,
        };
        Ok(Self::placed(Arc::clone(&self.target), layout, placement, &stored))
    }

    /// `stored` has the index in the file's table of each column that was placed, if it has one.
    fn placed(
        target: Arc<Target>,
        layout: &Layout,
        placement: Placement,
        stored: &[usize],
    ) -> Self {
        let input = layout.schema.as_ref().map(|schema| Arc::clone(&schema.table));
        if target.is_one_grid {
            let columns = vec![("grid".into(), digits(layout, layout.columns.puzzle))];
            return Self {
                target,
                placement,
                plan: Plan::new(columns, input).into(),
                steps: Vec::new(),
            };
        }
        let mut contents = Vec::new();
        let mut steps = Vec::new();
        for (place, source) in placement.sources.iter().enumerate() {
            let Columns { puzzle, solution, .. } = placement.header;
            let is_grid = place == puzzle || Some(place) == solution;
            let (content, step) = match (*source, stored) {
                (None, _) => (Content::Absent, None),
                (Some(column), []) => target.made(layout, column, is_grid),
                (Some(column), _) => target.copied(layout, stored[column]),
            };
            contents.push(content);
            steps.extend(step.map(|step| (place, step)));
        }
        contents
            .extend(target.added.iter().map(|column| target.added_content(layout, column.kind())));
        let plan = Plan::new(placement.names().cloned().zip(contents).collect(), input).into();
        Self { target, placement, plan, steps }
    }

    pub(super) fn plan(&self) -> &Arc<Plan> {
        &self.plan
    }

    pub(super) fn has_columns(&self) -> bool {
        !self.target.is_one_grid
    }

    /// The name of the output's column that holds a field. A struct is copied whole.
    pub(super) fn column_holding<'a>(&self, layout: &'a Layout, field: &'a str) -> &'a str {
        let holds = |column: &&String| {
            field.strip_prefix(*column).is_some_and(|rest| rest.starts_with('.'))
        };
        let schema = copied_schema(self.target.format, layout);
        schema.and_then(|schema| schema.names.iter().find(holds)).map_or(field, |column| column)
    }

    /// Whether an answer to a record is written alone. A stack of puzzles and solutions has room
    /// only for a record itself.
    #[inline]
    pub(super) fn shows_one_grid(&self, record: &Record) -> bool {
        self.target.format == OutputFormat::Npy
            && (self.target.is_one_grid || record.puzzle().is_ok())
    }

    /// Adds a row that is one grid, or zeros in place of a word.
    pub(super) fn one_grid(
        &self,
        table: &mut TableBuilder,
        layout: &Layout,
        value: Value,
        is_answer: bool,
    ) -> Packed {
        let value =
            match value {
                Value::Grid(_) | Value::Puzzle(_) if self.target.is_one_grid => value,
                _ if self.target.answers_with_grids || !is_answer => Value::Null,
                _ => return Err(
                    "a .npy file holds only grids, which these answers are not: write a .npz file"
                        .into(),
                ),
            };
        table.start_row(None);
        self.push(table.column(0), layout, &value).map_err(|refusal| refusal.of("grid"))
    }

    pub(super) fn row(&self, table: &mut TableBuilder, row: &mut Row, added: &[Value]) -> Packed {
        let layout = row.layout;
        let origin = row.record.map(|record| record.origin);
        table.start_row(match origin {
            Some(Origin::Row(table, row)) => Some((table, row)),
            _ => None,
        });
        if let Some((record, new)) = row.record.zip(row.fields.as_ref())
            && let Some(schema) = copied_schema(self.target.format, layout)
        {
            edit(table, schema, record, new)?;
        }
        let name = |place| self.placement.names().nth(place).expect("a column");
        if !self.steps.is_empty() {
            let mut fields = row.take_fields();
            placement::place_others(layout, &mut fields);
            for &(place, step) in &self.steps {
                let column = table.column(place);
                self.take_step(column, step, row, &fields).map_err(|it| it.of(name(place)))?;
            }
        }
        for (index, column) in self.target.added.iter().enumerate() {
            let place = self.placement.sources.len() + index;
            let value = match (added.get(index).unwrap_or(&Value::Null), column.kind()) {
                // An array of counts keeps its type where one is missing.
                (Value::Null, ColumnKind::Number) if is_numpy(self.target.format) => {
                    &Value::Number(0)
                }
                (Value::Null, ColumnKind::Bool) if is_numpy(self.target.format) => {
                    &Value::Bool(false)
                }
                (value, _) => value,
            };
            self.push(table.column(place), layout, value).map_err(|it| it.of(name(place)))?;
        }
        Ok(())
    }

    fn take_step(
        &self,
        out: &mut ColumnBuilder,
        step: Step,
        row: &Row,
        fields: &Fields,
    ) -> Result<(), Refusal> {
        let layout = row.layout;
        let field = |column: usize| fields.columns.get(column)?.as_ref();
        let grid = |field: &Field| layout.notation.grid(field.content().as_bytes()).ok();
        let push_grid = |out, grid: Option<&Grid>| {
            self.push(out, layout, &grid.map_or(Value::Null, Value::Grid))
        };
        match step {
            // The region map has a column of its own.
            Step::Puzzle
                if !fields.content(layout.columns.regions).is_empty()
                    && row.puzzle.is_none_or(is_only_givens) =>
            {
                push_grid(out, row.puzzle.map(Puzzle::givens))
            }
            Step::Puzzle => self.push(out, layout, &row.puzzle.map_or(Value::Null, Value::Puzzle)),
            Step::Grid(column) => push_grid(out, field(column).and_then(grid).as_ref()),
            Step::GridText(column)
                if let Some(grid) = field(column).filter(|it| it.is_json).and_then(grid) =>
            {
                push_grid(out, Some(&grid))
            }
            Step::GridText(column) | Step::Value(column) => Ok(match field(column) {
                None => out.push(&Scalar::Null),
                Some(Field { text, is_json: true }) => out.push_json(text),
                Some(Field { text, .. }) => out.push_text(|out| out.extend(text.as_bytes())),
            }?),
        }
    }

    #[inline(always)]
    fn push(&self, out: &mut ColumnBuilder, layout: &Layout, value: &Value) -> Result<(), Refusal> {
        let offset = u8::from(self.target.plus_one);
        match *value {
            Value::Null => out.push(&Scalar::Null)?,
            Value::Bool(truth) => out.push(&Scalar::Bool(truth))?,
            Value::Number(number) => out.push(&Scalar::Integer(number.into()))?,
            Value::Decimal(number) => out.push(&Scalar::Double(number))?,
            Value::Text(text) => out.push_text(|out| out.extend(text.as_bytes()))?,
            Value::Json(json) => out.push_json(json)?,
            Value::Grid(_) | Value::Puzzle(_) if !is_numpy(self.target.format) => {
                out.push_text(|out| value.write(out, layout.symbols()))?;
            }
            Value::Grid(grid) => out.push_digits(grid.cells(), offset).or(Err(Refusal::Size))?,
            Value::Puzzle(puzzle) => {
                let has_rules = puzzle.shape().regions().is_some() || layout.is_self_contained;
                if has_rules || !is_only_givens(puzzle) {
                    return Err(Refusal::NotDigits);
                }
                if self.target.format == OutputFormat::Npy && layout.has_hidden_rules(puzzle) {
                    return Err(Refusal::Rules);
                }
                out.push_digits(puzzle.givens().cells(), offset).or(Err(Refusal::Size))?;
            }
        }
        Ok(())
    }
}

fn is_only_givens(puzzle: &Puzzle) -> bool {
    puzzle.pencilmarks().is_none() && !puzzle.shape().has_constraints()
}

/// Why a column cannot take a value.
enum Refusal {
    Type,
    Size,
    NotDigits,
    Rules,
}

impl From<Misfit> for Refusal {
    fn from(_: Misfit) -> Self {
        Self::Type
    }
}

impl Refusal {
    #[cold]
    fn of(self, column: &str) -> String {
        match self {
            Self::Type => {
                format!("the column {} cannot hold its value", excerpt(&printable(column)))
            }
            Self::Size => "an array cannot hold grids of different sizes".into(),
            Self::Rules => rule_columns::no_room(OutputFormat::Npy),
            Self::NotDigits => {
                "an array of digits cannot hold pencilmarks, a region map or constraints".into()
            }
        }
    }
}

impl Target {
    /// A column of the output that is made of the text in one of the layout's.
    fn made(&self, layout: &Layout, column: usize, is_grid: bool) -> (Content, Option<Step>) {
        let (content, step) = match (is_grid, is_numpy(self.format)) {
            (true, true) if column == layout.columns.puzzle => {
                (digits(layout, column), Step::Puzzle)
            }
            (true, true) => (digits(layout, column), Step::Grid(column)),
            (true, false) => (Content::Stated(Kind::Text), Step::GridText(column)),
            (false, is_numpy) => {
                (Content::Inferred(layout.kind_of(column, is_numpy)), Step::Value(column))
            }
        };
        (content, Some(step))
    }

    /// One that is a copy of a column of the file's table, unless that holds grids in another way
    /// than the output does.
    fn copied(&self, layout: &Layout, stored: usize) -> (Content, Option<Step>) {
        let schema = layout.schema.as_ref().expect("a table has a schema");
        let path = &stored.into();
        let mut grids = grid_columns(layout).into_iter().zip(self.has_lists);
        let is_own = |column: usize| schema.direct_path(column) == Some(path);
        let Some((Some(column), has_lists)) = grids.find(|(column, _)| column.is_some_and(is_own))
        else {
            return (Content::Copied(stored), None);
        };
        let is_alike = match (is_numpy(self.format), schema.table.format().is_numpy()) {
            (true, true) => schema.plus_one == self.plus_one,
            (false, false) => has_lists || !schema.table.is_list(path),
            _ => false,
        };
        if is_alike { (Content::Copied(stored), None) } else { self.made(layout, column, true) }
    }

    fn added_content(&self, layout: &Layout, kind: ColumnKind) -> Content {
        match kind {
            ColumnKind::Bool => Content::Stated(Kind::Bool),
            ColumnKind::Number => Content::Stated(Kind::Integer),
            ColumnKind::Decimal => Content::Stated(Kind::Float),
            ColumnKind::Grid if is_numpy(self.format) => digits(layout, layout.columns.puzzle),
            ColumnKind::Text | ColumnKind::Grid | ColumnKind::Json => Content::Stated(Kind::Text),
        }
    }
}

fn grid_columns(layout: &Layout) -> [Option<usize>; 2] {
    [Some(layout.columns.puzzle), layout.columns.solution]
}

fn is_numpy(format: OutputFormat) -> bool {
    matches!(format, OutputFormat::Npy | OutputFormat::Npz)
}

/// Grids go out as those of a column came in, if that was an array of numbers.
fn digits(layout: &Layout, column: usize) -> Content {
    let like = layout.schema.as_ref().and_then(|schema| schema.direct_path(column)).cloned();
    Content::Digits { cells: layout.size().pow(2), like }
}

/// A file's schema, if the format takes its columns whole. NumPy has no structs, so it takes a
/// puzzle out of one.
fn copied_schema(format: OutputFormat, layout: &Layout) -> Option<&Schema> {
    layout.schema.as_deref().filter(|schema| !is_numpy(format) || !schema.is_nested())
}

/// The columns of a file that are placed, and their indices in its table if they are copied from
/// one. A copied struct is one column, where the layout may have several.
fn own_columns(
    format: OutputFormat,
    layout: &Layout,
    has_row_numbers: bool,
) -> (Columns, Vec<usize>) {
    let Some(schema) = copied_schema(format, layout) else {
        return (placement::columns_of(layout), Vec::new());
    };
    let is_placed = |&column: &usize| has_row_numbers || !schema.table.is_row_numbers(column);
    let stored: Vec<_> = (0..schema.names.len()).filter(is_placed).collect();
    let outer = |column: usize| stored.binary_search(&schema.paths[column].as_ref()?.column).ok();
    let own = &layout.columns;
    let columns = Columns {
        names: stored.iter().map(|&column| schema.names[column].clone()).collect(),
        puzzle: outer(own.puzzle).unwrap_or(0),
        solution: own.solution.and_then(outer).filter(|&it| Some(it) != outer(own.puzzle)),
        regions: own.regions.and_then(outer).filter(|&it| Some(it) != outer(own.puzzle)),
        ..Columns::default()
    };
    (columns, stored)
}

/// Has the copy of a record's row take each field that differs from the record's own.
fn edit(table: &mut TableBuilder, schema: &Schema, record: &Record, new: &Fields) -> Packed {
    let old = record.written_fields();
    let stuck =
        |name: &str| format!("{} cannot be replaced inside its column", excerpt(&printable(name)));
    if let Some(((name, _), _)) =
        old.others.iter().zip(&new.others).find(|(a, b)| a.1.text != b.1.text)
    {
        return Err(stuck(name));
    }
    for (column, (old, new)) in old.columns.iter().zip(&new.columns).enumerate() {
        let Some((_, new)) =
            old.as_ref().zip(new.as_ref()).filter(|(old, new)| old.text != new.text)
        else {
            continue;
        };
        let value = match new.is_json {
            true => serde_json::from_str(&new.text).ok(),
            false => Some(Json::from(&*new.text)),
        };
        let Some((path, mut value)) = schema.paths[column].as_ref().zip(value) else {
            return Err(stuck(&record.layout.columns()[column]));
        };
        if schema.plus_one {
            add_one_to_grids(&mut value);
        }
        table.edit(path, value);
    }
    Ok(())
}

/// Undoes what showing a table's grids as JSON did to them.
fn add_one_to_grids(value: &mut Json) {
    fn cells(value: &mut Json) -> Vec<&mut Json> {
        match value {
            Json::Array(items) => items.iter_mut().flat_map(cells).collect(),
            cell => vec![cell],
        }
    }
    let is_cell = |cell: &&mut Json| cell.is_number() || cell.is_null() || **cell == "pad";
    let is_flat_or_square = |items: &[Json]| {
        items.iter().all(|item| item.as_array().is_none_or(|row| row.len() == items.len()))
    };
    if value.as_array().is_some_and(|items| is_flat_or_square(items)) {
        let cells = cells(value);
        if is_cell_count(cells.len()) && cells.iter().all(is_cell) {
            for cell in cells.into_iter().filter(|cell| !cell.is_null()) {
                *cell = cell.as_i64().map_or(0, |digit| digit + 1).into();
            }
            return;
        }
    }
    match value {
        Json::Array(items) => items.iter_mut().for_each(add_one_to_grids),
        Json::Object(members) => members.values_mut().for_each(add_one_to_grids),
        _ => {}
    }
}
