//! Packing records into the columns of a Parquet or NumPy output. This runs on the workers.

use std::ops::Range;
use std::sync::Arc;

use sudex_board::{Grid, Puzzle};

use super::placement::{self, Placement};
use super::replace::{self, Replacement};
use super::{AddedColumn, ColumnKind, ColumnMismatch, OutputFormat, Value, WriteOptions};
use crate::columnar::Schema;
use crate::columnar::scalar::Scalar;
use crate::columnar::slot::{self, Slot, Tag, slots};
use crate::columnar::target::{Content, Target, Targets};
use crate::names;
use crate::record::Origin;
use crate::syntax::Columns;
use crate::syntax::{Field, Fields};
use crate::text::excerpt;
use crate::{Format, Layout, Record};

/// Success, or why the format cannot hold a record.
pub(super) type Packed = Result<(), String>;

/// How the records of one file go into the output's columns.
#[derive(Debug)]
pub(super) struct Packer {
    format: OutputFormat,
    pub(super) targets: Arc<Targets>,
    layout: Arc<Layout>,
    /// The file's schema, if columns are copied from it. Those, not the layout's, are then placed.
    copied: Option<Arc<Schema>>,
    placement: Placement,
    /// One for each of the output's columns that is not added.
    steps: Vec<Step>,
    /// Whether the answers are grids, so that an answer that is a word means there is none.
    answers_with_grids: bool,
}

/// How a column of the output is filled from one of the file's.
#[derive(Clone, Debug)]
enum Step {
    /// The file lacks the column, which has this many slots.
    Absent(usize),
    /// These slots of a row, as they are.
    Copy(Range<usize>),
    /// The record's puzzle, as an array.
    Puzzle,
    /// A column's grid, as an array.
    Grid(usize),
    /// A column's grid, which is put on one line if it is a JSON list.
    GridText(usize),
    /// A column's value, which is checked against the output's type as it is written.
    Value(usize),
}

impl Packer {
    pub(super) fn new(
        format: OutputFormat,
        options: &WriteOptions,
        layout: &Arc<Layout>,
        added: &[AddedColumn],
    ) -> Self {
        let copied = copyable(format, layout);
        let names: Vec<_> = added.iter().map(|column| column.name().to_owned()).collect();
        let placement = Placement::new(own_columns(layout, copied.as_deref()), &names);

        let Columns { puzzle, solution, .. } = placement.header;
        let content = |index: usize| {
            let is_grid =
                format != OutputFormat::Parquet && [Some(puzzle), solution].contains(&Some(index));
            match &copied {
                Some(schema) if !is_grid || schema.plus_one == options.plus_one => {
                    Content::Copied(index)
                }
                _ if is_grid => Content::Known(ColumnKind::Grid),
                _ => Content::Inferred,
            }
        };
        let contents = (0..placement.sources.len()).map(content);
        let contents = contents.chain(added.iter().map(|column| Content::Known(column.kind())));
        let target = |(name, content): (&String, _)| Target { name: name.clone(), content };
        let columns = match format {
            OutputFormat::Npy => {
                vec![Target { name: "grid".into(), content: Content::Known(ColumnKind::Grid) }]
            }
            _ => placement.names().zip(contents).map(target).collect(),
        };
        let layout = Arc::clone(layout);
        let targets =
            Arc::new(Targets { columns, layout: Arc::clone(&layout), copied: copied.clone() });
        let answers_with_grids = added.iter().any(|column| column.kind() == ColumnKind::Grid);
        let packer = Self {
            format,
            targets,
            layout,
            copied,
            placement,
            steps: Vec::new(),
            answers_with_grids,
        };
        packer.with_steps().expect("a file fits its own columns")
    }

    pub(super) fn continued(&self, layout: &Arc<Layout>) -> Result<Self, ColumnMismatch> {
        let copied = self.targets.copied.as_ref().and(copyable(self.format, layout));
        let placement = match self.format {
            OutputFormat::Npy => self.placement.clone(),
            _ => self.placement.continued(layout, &own_columns(layout, copied.as_deref()))?,
        };
        let targets = Arc::clone(&self.targets);
        let layout = Arc::clone(layout);
        Self { targets, layout, copied, placement, steps: Vec::new(), ..*self }.with_steps()
    }

    fn with_steps(self) -> Result<Self, ColumnMismatch> {
        let step = |(place, (target, &source)): (usize, (&Target, &Option<usize>))| {
            self.step(place, target, source).ok_or_else(|| {
                let name = excerpt(&target.name);
                ColumnMismatch::new(
                    &self.layout,
                    &format!("an earlier file has another type in the column {name}"),
                )
            })
        };
        let placed = self.targets.columns.iter().zip(&self.placement.sources).enumerate();
        Ok(Self { steps: placed.map(step).collect::<Result<_, _>>()?, ..self })
    }

    fn step(&self, place: usize, target: &Target, source: Option<usize>) -> Option<Step> {
        let leaves = match target.content {
            Content::Copied(index) => Some(self.targets.copied_leaves(index)),
            _ => None,
        };
        let Some(source) = source else { return Some(Step::Absent(leaves.map_or(1, <[_]>::len))) };
        if let Some((leaves, schema)) = leaves.zip(self.copied.as_ref()) {
            let own = schema.columns[source].leaves.clone();
            if leaves.len() == own.len()
                && leaves.iter().zip(&schema.leaves[own.clone()]).all(|(leaf, own)| leaf.takes(own))
            {
                return Some(Step::Copy(own));
            }
        }
        let Columns { puzzle, solution, .. } = self.placement.header;
        let is_grid = place == puzzle || Some(place) == solution;
        let is_flat = leaves.map(|leaves| matches!(leaves, [leaf] if leaf.is_flat()));
        match (is_grid, self.format, is_flat) {
            (true, OutputFormat::Npy | OutputFormat::Npz, None | Some(false)) => {
                Some(if place == puzzle { Step::Puzzle } else { Step::Grid(source) })
            }
            (_, _, Some(false)) => None,
            (true, ..) => Some(Step::GridText(source)),
            (false, ..) => Some(Step::Value(source)),
        }
    }

    pub(super) fn answer(
        &self,
        out: &mut Vec<u8>,
        record: &Record,
        answer: Value,
        added: &[Value],
    ) -> Packed {
        match answer {
            _ if self.format != OutputFormat::Npy => self.record(out, record, added),
            Value::Grid(_) | Value::Puzzle(_) => self.value(out, record.layout, answer),
            _ if self.answers_with_grids || record.puzzle().is_err() => {
                self.value(out, record.layout, Value::Null)
            }
            _ => {
                Err("a .npy file holds only grids, which these answers are not: write a .npz file"
                    .into())
            }
        }
    }

    pub(super) fn record(&self, out: &mut Vec<u8>, record: &Record, added: &[Value]) -> Packed {
        match (&self.copied, record.origin) {
            (Some(schema), Origin::Row) => {
                self.row(out, record.layout, schema, record.text, record.puzzle().ok(), added)
            }
            _ => {
                self.fields(out, record.layout, || record.own_fields(), record.puzzle().ok(), added)
            }
        }
    }

    pub(super) fn replaced(
        &self,
        out: &mut Vec<u8>,
        record: &Record,
        replacement: &mut Replacement,
        added: &[Value],
    ) -> Packed {
        let puzzle = Some(replacement.puzzle);
        match (&self.copied, record.origin) {
            (Some(schema), Origin::Row) => self.row(
                out,
                record.layout,
                schema,
                &replacement.row(schema, record.text)?,
                puzzle,
                added,
            ),
            _ => self.fields(out, record.layout, || replacement.fields(record), puzzle, added),
        }
    }

    pub(super) fn puzzle(&self, out: &mut Vec<u8>, puzzle: &Puzzle, added: &[Value]) -> Packed {
        let fields = || {
            let mut fields = Fields::empty(&self.layout.columns);
            replace::set_puzzle(&self.layout, &mut fields, puzzle);
            fields
        };
        self.fields(out, &self.layout, fields, Some(puzzle), added)
    }

    /// Packs a row of the copied schema.
    fn row(
        &self,
        out: &mut Vec<u8>,
        layout: &Layout,
        schema: &Schema,
        row: &[u8],
        puzzle: Option<&Puzzle>,
        added: &[Value],
    ) -> Packed {
        if self.placement.is_direct && self.steps.iter().all(|step| matches!(step, Step::Copy(_))) {
            out.extend_from_slice(row);
        } else {
            self.take_steps(out, layout, row, |column| Some(schema.field(row, column)), puzzle)?;
        }
        self.added(out, layout, added)
    }

    fn fields<'a>(
        &self,
        out: &mut Vec<u8>,
        layout: &Layout,
        fields: impl FnOnce() -> Fields<'a>,
        puzzle: Option<&Puzzle>,
        added: &[Value],
    ) -> Packed {
        if self.format == OutputFormat::Npy {
            return self.value(out, layout, puzzle.map_or(Value::Null, Value::Puzzle));
        }
        if self.copied.is_some() {
            return Err("the record is not a row of the file that its encoder was made for".into());
        }
        let mut fields = fields();
        placement::place_others(layout, &mut fields);
        self.take_steps(out, layout, &[], |column| fields.columns.get_mut(column)?.take(), puzzle)?;
        self.added(out, layout, added)
    }

    fn take_steps<'a>(
        &self,
        out: &mut Vec<u8>,
        layout: &Layout,
        row: &[u8],
        mut field: impl FnMut(usize) -> Option<Field<'a>>,
        puzzle: Option<&Puzzle>,
    ) -> Packed {
        let grid = |field: &Field| layout.notation.grid(field.content().as_bytes()).ok();
        let push = |out: &mut Vec<u8>, field: Option<Field>| {
            field.as_ref().map_or(Scalar::Null, Scalar::of_field).push(out)
        };
        for step in &self.steps {
            match *step {
                Step::Absent(count) => (0..count).for_each(|_| Slot::NULL.push(out)),
                Step::Copy(ref leaves) => {
                    slots(row).take(leaves.end).skip(leaves.start).for_each(|slot| slot.push(out))
                }
                // The region map has a column of its own.
                Step::Puzzle if layout.columns.regions.is_some() => {
                    push_grid(out, puzzle.map(Puzzle::givens))
                }
                Step::Puzzle => {
                    self.value(out, layout, puzzle.map_or(Value::Null, Value::Puzzle))?
                }
                Step::Grid(column) => {
                    push_grid(out, field(column).as_ref().and_then(grid).as_ref())
                }
                Step::GridText(column) => match field(column) {
                    Some(list)
                        if list.is_json
                            && let Some(grid) = grid(&list) =>
                    {
                        push_text(out, layout, Value::Grid(&grid))
                    }
                    other => push(out, other),
                },
                Step::Value(column) => push(out, field(column)),
            }
        }
        Ok(())
    }

    fn added(&self, out: &mut Vec<u8>, layout: &Layout, added: &[Value]) -> Packed {
        let value = |index| added.get(index).copied().unwrap_or(Value::Null);
        (0..self.placement.added.len()).try_for_each(|index| self.value(out, layout, value(index)))
    }

    #[inline]
    fn value(&self, out: &mut Vec<u8>, layout: &Layout, value: Value) -> Packed {
        match value {
            Value::Null => Slot::NULL.push(out),
            Value::Bool(truth) => Scalar::Bool(truth).push(out),
            Value::Number(number) => Scalar::Integer(number.into()).push(out),
            Value::Decimal(number) => Scalar::Double(number).push(out),
            Value::Text(text) | Value::Json(text) => slot::push(out, Tag::Text, text.as_bytes()),
            Value::Grid(_) | Value::Puzzle(_) if self.format == OutputFormat::Parquet => {
                push_text(out, layout, value)
            }
            Value::Grid(grid) => push_grid(out, Some(grid)),
            Value::Puzzle(puzzle)
                if puzzle.pencilmarks().is_some()
                    || puzzle.shape().regions().is_some()
                    || puzzle.shape().has_constraints()
                    || layout.is_self_contained =>
            {
                return Err(
                    "an array of digits cannot hold pencilmarks, a region map or constraints"
                        .into(),
                );
            }
            Value::Puzzle(puzzle) => push_grid(out, Some(puzzle.givens())),
        }
        Ok(())
    }
}

/// `layout` is the record's own, whose symbols may differ from its file's.
fn push_text(out: &mut Vec<u8>, layout: &Layout, value: Value) {
    slot::push_with(out, Tag::Text, |out| value.write(out, layout.symbols()));
}

fn push_grid(out: &mut Vec<u8>, grid: Option<&Grid>) {
    grid.map_or(Slot::NULL, |grid| Slot { tag: Tag::Grid, bytes: grid.cells() }).push(out);
}

/// A file's schema, if the format can hold its columns as they are.
fn copyable(format: OutputFormat, layout: &Layout) -> Option<Arc<Schema>> {
    layout.schema.clone().filter(|schema| {
        matches!(
            (schema.format, format),
            (Format::Parquet, OutputFormat::Parquet)
                | (Format::Npy | Format::Npz, OutputFormat::Npz)
        )
    })
}

/// The columns of a file that are placed. A copied struct is one, where its layout may have several.
fn own_columns(layout: &Layout, copied: Option<&Schema>) -> Columns {
    let Some(schema) = copied else { return placement::columns_of(layout) };
    let own = &layout.columns;
    let outer = |column: usize| schema.column_of(&own.names[column]);
    Columns {
        names: names::distinct(schema.columns.iter().map(|column| column.name.clone()).collect()),
        puzzle: outer(own.puzzle).unwrap_or(own.puzzle),
        solution: own.solution.and_then(outer),
        regions: own.regions.and_then(outer),
        ..Columns::default()
    }
}
