//! Making an output's rows. Any thread can do this.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use arrow_array::{
    Array, ArrayRef, BooleanArray, FixedSizeListArray, Float64Array, Int64Array, NullArray,
    StringArray, UInt8Array, UInt32Array,
};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, DataType, Field};
use arrow_select::{filter::filter, take::take};
use serde_json::Value;

use crate::edit::edited;
use crate::plan::{axes_of, type_of};
use crate::{Content, Error, Kind, Misfit, Path, Plan, Scalar, Table};

/// The rows of an output, made one at a time and kept as columns.
///
/// A row begins with [`start_row`](Self::start_row). Each column that is neither copied nor absent
/// then takes one value.
#[derive(Clone, Debug)]
pub struct TableBuilder {
    pub(crate) plan: Arc<Plan>,
    /// The rows that are done, or the column that they did not fit, and why.
    sealed: Result<Vec<Piece>, (String, String)>,
    sealed_bytes: usize,
    /// The others. They copy from these rows of one table, with some changes.
    columns: Vec<ColumnBuilder>,
    table: Option<Arc<Table>>,
    rows: Vec<u32>,
    edits: BTreeMap<Path, Vec<(usize, Value)>>,
}

/// An array for each of a plan's columns, all of one length.
pub(crate) type Piece = Vec<ArrayRef>;

impl TableBuilder {
    /// No rows yet, and room for about this many.
    pub fn new(plan: &Arc<Plan>, expected: usize) -> Self {
        Self {
            plan: Arc::clone(plan),
            sealed: Ok(Vec::new()),
            sealed_bytes: 0,
            columns: plan.contents.iter().map(|it| ColumnBuilder::new(it, expected)).collect(),
            table: None,
            rows: Vec::with_capacity(expected),
            edits: BTreeMap::new(),
        }
    }

    /// Begins a row, whose copied columns are those of a row of the input, or else null.
    #[inline]
    pub fn start_row(&mut self, origin: Option<(&Arc<Table>, usize)>) {
        let table = origin.map(|(table, _)| table);
        if self.table.as_ref().map(Arc::as_ptr) != table.map(Arc::as_ptr) {
            self.seal();
            self.table = table.cloned();
        }
        self.rows.push(origin.map_or(0, |(_, row)| row as u32));
    }

    /// The column with this index.
    #[inline]
    pub fn column(&mut self, index: usize) -> &mut ColumnBuilder {
        &mut self.columns[index]
    }

    /// Gives the row's copy of one of the input's columns, or of a member, a new value. That must
    /// have the old one's structure, and keeps its type.
    pub fn edit(&mut self, path: &Path, value: Value) {
        self.edits.entry(path.clone()).or_default().push((self.rows.len() - 1, value));
    }

    /// About how many bytes the rows take.
    pub fn size(&self) -> usize {
        let copied = self.table.as_ref().map_or(0, |table| table.row_bytes);
        let made: usize = self.columns.iter().map(ColumnBuilder::size).sum();
        self.sealed_bytes + self.rows.len() * copied + made
    }

    /// Turns the rows so far into arrays. Otherwise that is left to the thread that writes them.
    pub fn seal(&mut self) {
        if self.rows.is_empty() {
            return;
        }
        self.sealed_bytes = self.size();
        let rows = UInt32Array::from(mem::take(&mut self.rows));
        let edits = mem::take(&mut self.edits);
        let columns = self.plan.contents.iter().zip(&self.plan.fields).zip(&mut self.columns);
        let piece = columns.map(|((content, field), builder)| {
            let array = match (content, &self.table) {
                (&Content::Copied(column), Some(table)) => {
                    let own = edits.range(Path::from(column)..Path::from(column + 1));
                    copy(field, &table.columns[column], &rows, own)
                }
                _ => {
                    mem::replace(builder, ColumnBuilder::new(content, 0)).finish(field, rows.len())
                }
            };
            array.map_err(|error| (field.name().clone(), cause_of(error)))
        });
        match (piece.collect(), &mut self.sealed) {
            (Ok(piece), Ok(pieces)) => pieces.push(piece),
            (Err(misfit), Ok(_)) => self.sealed = Err(misfit),
            (_, Err(_)) => {}
        }
    }

    /// Keeps only the rows for which `keep` holds.
    pub fn retain(&mut self, mut keep: &[bool]) {
        self.seal();
        for piece in self.sealed.iter_mut().flatten() {
            let own;
            (own, keep) = keep.split_at(piece[0].len());
            let mask = BooleanArray::from(own.to_vec());
            for array in piece {
                *array = filter(array, &mask).expect("the mask is as long as the array");
            }
        }
    }

    pub(crate) fn finish(mut self) -> Result<Vec<Piece>, Error> {
        self.seal();
        self.sealed.map_err(|(name, cause)| Error::Column { name, cause })
    }
}

fn cause_of(error: ArrowError) -> String {
    match error {
        ArrowError::InvalidArgumentError(cause) | ArrowError::CastError(cause) => {
            format!("cannot hold its new value: {cause}")
        }
        error => format!("cannot be written: {error}"),
    }
}

/// Some rows of an array, with any changes made.
fn copy<'a>(
    field: &Field,
    array: &ArrayRef,
    rows: &UInt32Array,
    edits: impl Iterator<Item = (&'a Path, &'a Vec<(usize, Value)>)>,
) -> Result<ArrayRef, ArrowError> {
    let mut edits = edits.peekable();
    if edits.peek().is_none() && rows.values().is_sorted_by(|row, next| row + 1 == *next) {
        return Ok(array.slice(rows.value(0) as usize, rows.len()));
    }
    edits.try_fold(take(array, rows, None)?, |array, (path, changes)| {
        let mut new = vec![None; array.len()];
        changes.iter().for_each(|(row, value)| new[*row] = Some(value));
        edited(field, &array, &path.members, &new)
    })
}

/// The values of a column that is not copied.
#[derive(Clone, Debug)]
pub struct ColumnBuilder {
    values: Values,
    /// The rows that have no value, though each has a place among the `values`.
    missing: Vec<usize>,
}

#[derive(Clone, Debug)]
enum Values {
    None,
    Bools(Vec<bool>),
    Integers(Vec<i64>),
    Floats(Vec<f64>),
    /// Values wait as text until all have been seen, since any of them may widen their kind.
    Texts {
        bytes: Vec<u8>,
        offsets: Vec<i32>,
        kind: Kind,
    },
    Digits {
        digits: Vec<u8>,
        cells: usize,
    },
}

impl ColumnBuilder {
    fn new(content: &Content, expected: usize) -> Self {
        let texts = |kind| {
            let mut offsets = Vec::with_capacity(expected + 1);
            offsets.push(0);
            Values::Texts { bytes: Vec::new(), offsets, kind }
        };
        let values = match *content {
            Content::Absent | Content::Copied(_) | Content::Stated(Kind::Null) => Values::None,
            Content::Stated(Kind::Bool) => Values::Bools(Vec::with_capacity(expected)),
            Content::Stated(Kind::Integer | Kind::LongInteger) => {
                Values::Integers(Vec::with_capacity(expected))
            }
            Content::Stated(Kind::Float) => Values::Floats(Vec::with_capacity(expected)),
            Content::Stated(Kind::Text) => texts(Kind::Text),
            Content::Inferred(kind) => texts(kind),
            Content::Digits { cells, .. } => {
                Values::Digits { digits: Vec::with_capacity(expected * cells), cells }
            }
        };
        Self { values, missing: Vec::new() }
    }

    /// Adds a value. Inlining lets the compiler settle its kind.
    #[inline(always)]
    pub fn push(&mut self, value: &Scalar) -> Result<(), Misfit> {
        match (&mut self.values, value) {
            (_, Scalar::Null) => self.push_null(),
            (_, Scalar::Text(text)) => return self.push_text(|out| out.extend(text.as_bytes())),
            (Values::Bools(values), &Scalar::Bool(truth)) => values.push(truth),
            (Values::Integers(values), &Scalar::Integer(number)) => {
                values.push(number.try_into().or(Err(Misfit))?);
            }
            (Values::Floats(values), number) => values.push(number.number()),
            _ => return self.push_written(value, |out| value.write_json(out)),
        }
        Ok(())
    }

    /// Adds the value of JSON that is not a string. A column of text takes it as it is written.
    pub fn push_json(&mut self, json: &str) -> Result<(), Misfit> {
        let value = Scalar::of_json(json);
        if matches!(self.values, Values::Texts { .. }) && value != Scalar::Null {
            self.push_written(&value, |out| out.extend(json.as_bytes()))
        } else {
            self.push(&value)
        }
    }

    /// Adds the UTF-8 that `write` appends.
    #[inline(always)]
    pub fn push_text(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Result<(), Misfit> {
        self.push_written(&Scalar::Text("".into()), write)
    }

    #[inline(always)]
    fn push_written(
        &mut self,
        like: &Scalar,
        write: impl FnOnce(&mut Vec<u8>),
    ) -> Result<(), Misfit> {
        let Values::Texts { bytes, offsets, kind } = &mut self.values else { return Err(Misfit) };
        write(bytes);
        if offsets.len() == 1 {
            bytes.reserve(bytes.len().min(256) * offsets.capacity());
        }
        offsets.push(bytes.len().try_into().or(Err(Misfit))?);
        *kind = kind.with(like);
        Ok(())
    }

    /// Adds a grid, with `offset` added to each digit.
    #[inline]
    pub fn push_digits(&mut self, grid: &[u8], offset: u8) -> Result<(), Misfit> {
        match &mut self.values {
            Values::Digits { digits, cells } if *cells == grid.len() => {
                digits.extend(grid.iter().map(|digit| digit + offset));
                Ok(())
            }
            _ => Err(Misfit),
        }
    }

    /// A grid that is missing is all zeros.
    #[inline]
    fn push_null(&mut self) {
        fn pad<T: Default>(values: &mut Vec<T>) -> usize {
            values.push(T::default());
            values.len() - 1
        }
        let row = match &mut self.values {
            Values::None => return,
            Values::Digits { digits, cells } => return digits.resize(digits.len() + *cells, 0),
            Values::Bools(values) => pad(values),
            Values::Integers(values) => pad(values),
            Values::Floats(values) => pad(values),
            Values::Texts { offsets, .. } => {
                offsets.push(offsets[offsets.len() - 1]);
                offsets.len() - 2
            }
        };
        self.missing.push(row);
    }

    fn size(&self) -> usize {
        match &self.values {
            Values::None => 0,
            Values::Bools(values) => values.len(),
            Values::Integers(values) => 8 * values.len(),
            Values::Floats(values) => 8 * values.len(),
            Values::Texts { bytes, offsets, .. } => bytes.len() + 4 * offsets.len(),
            Values::Digits { digits, .. } => digits.len(),
        }
    }

    fn finish(self, field: &Field, rows: usize) -> Result<ArrayRef, ArrowError> {
        let nulls = (!self.missing.is_empty()).then(|| {
            let mut is_valid = vec![true; rows];
            self.missing.iter().for_each(|&row| is_valid[row] = false);
            NullBuffer::from(is_valid)
        });
        Ok(match self.values {
            Values::None | Values::Texts { kind: Kind::Null, .. } => Arc::new(NullArray::new(rows)),
            Values::Bools(values) => Arc::new(BooleanArray::new(values.into(), nulls)),
            Values::Integers(values) => Arc::new(Int64Array::try_new(values.into(), nulls)?),
            Values::Floats(values) => Arc::new(Float64Array::try_new(values.into(), nulls)?),
            Values::Texts { bytes, offsets, kind } => {
                let offsets = OffsetBuffer::new(offsets.into());
                arrow_cast::cast(
                    &StringArray::try_new(offsets, bytes.into(), nulls)?,
                    &type_of(kind),
                )?
            }
            Values::Digits { digits, .. } => {
                let item = axes_of(field.data_type()).1;
                nested(arrow_cast::cast(&UInt8Array::from(digits), item)?, field.data_type())?
            }
        })
    }
}

/// Values in the lists of fixed length that a type has.
pub(crate) fn nested(values: ArrayRef, data_type: &DataType) -> Result<ArrayRef, ArrowError> {
    let DataType::FixedSizeList(item, len) = data_type else { return Ok(values) };
    let items = nested(values, item.data_type())?;
    Ok(Arc::new(FixedSizeListArray::try_new(Arc::clone(item), *len, items, None)?))
}
