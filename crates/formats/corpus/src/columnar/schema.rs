//! What the slots of a file's rows mean.

use std::ops::Range;

use super::numpy::Array;
#[cfg(feature = "parquet")]
use super::parquet::{KeyValue, ParquetLeaf, Tree};
use super::scalar::{Scalar, json_field, write_joined};
use super::slot::{self, Slot, Tag, slots};
use crate::Format;
use crate::syntax::Field;

/// Without Parquet, no column has a structure.
#[cfg(not(feature = "parquet"))]
type Tree = std::convert::Infallible;

/// The columns of a Parquet or NumPy file. A row has a slot for each leaf.
#[derive(Clone, Debug)]
pub struct Schema {
    /// The file's format.
    pub format: Format,
    /// The columns, in order.
    pub columns: Vec<Column>,
    /// The leaves of all columns, in order.
    pub leaves: Vec<Leaf>,
    /// Whether a list that is as long as a grid holds each digit plus one.
    pub plus_one: bool,
    /// The number of an archive's arrays that are not columns.
    pub(crate) skipped: usize,
    #[cfg(feature = "parquet")]
    pub(super) metadata: Vec<KeyValue>,
}

/// A top-level column.
#[derive(Clone, Debug)]
pub struct Column {
    /// The column's name.
    pub name: String,
    pub(crate) leaves: Range<usize>,
    pub(super) tree: Option<Tree>,
}

/// Values of one type: a NumPy array, a plain Parquet column, or one member of a struct.
#[derive(Clone, Debug)]
pub struct Leaf {
    /// Inside a struct, `outer.inner`.
    pub name: String,
    /// Whether it holds images or the like, and is not worth decoding in search of grids.
    pub is_bulky: bool,
    pub(super) storage: Storage,
}

#[derive(Clone, Debug)]
pub(super) enum Storage {
    Array(Array),
    #[cfg(feature = "parquet")]
    Parquet(ParquetLeaf),
}

impl Schema {
    pub(super) fn new(format: Format, plus_one: bool) -> Self {
        Self {
            format,
            columns: Vec::new(),
            leaves: Vec::new(),
            plus_one,
            skipped: 0,
            #[cfg(feature = "parquet")]
            metadata: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, name: String, leaves: Vec<Leaf>, tree: Option<Tree>) {
        let first = self.leaves.len();
        self.leaves.extend(leaves);
        self.columns.push(Column { name, leaves: first..self.leaves.len(), tree });
    }

    /// The index of the column that has this name, or a member of this name.
    pub(crate) fn column_of(&self, name: &str) -> Option<usize> {
        let is_outer = |column: &Column| {
            name.strip_prefix(&column.name).is_some_and(|inner| inner.starts_with(['.', '[']))
        };
        (self.columns.iter().position(|column| column.name == name))
            .or_else(|| self.columns.iter().position(is_outer))
    }

    /// The index of the leaf that has this name.
    pub(crate) fn leaf_of(&self, name: &str) -> Option<usize> {
        self.leaves.iter().position(|leaf| leaf.name == name)
    }

    /// A row's value in one column.
    pub(crate) fn field<'a>(&self, row: &'a [u8], column: usize) -> Field<'a> {
        let column = &self.columns[column];
        self.take_field(column, &mut slots(row).skip(column.leaves.start))
    }

    /// A row's value in each column.
    pub(crate) fn fields<'a>(&self, row: &'a [u8]) -> impl Iterator<Item = Field<'a>> {
        let mut slots = slots(row);
        self.columns.iter().map(move |column| self.take_field(column, &mut slots))
    }

    /// Appends a row as a JSON object, with `null` for any field that is longer than `longest`.
    pub fn write_json(&self, out: &mut Vec<u8>, row: &[u8], longest: usize) {
        write_joined(
            out,
            b"{}",
            self.columns.iter().zip(self.fields(row)),
            |out, (column, field)| {
                Scalar::Text(column.name.as_str().into()).write_json(out);
                out.push(b':');
                match field {
                    _ if field.text.len() > longest => Scalar::Null.write_json(out),
                    Field { text, is_json: true } => out.extend_from_slice(text.as_bytes()),
                    Field { text, .. } => Scalar::Text(text).write_json(out),
                }
            },
        );
    }

    fn take_field<'a>(
        &self,
        column: &Column,
        slots: &mut impl Iterator<Item = Slot<'a>>,
    ) -> Field<'a> {
        let leaves = &self.leaves[column.leaves.clone()];
        match (leaves, &column.tree) {
            ([leaf], _) if leaf.is_flat() => {
                let value = slots.next().and_then(|slot| self.values(leaf, slot).pop());
                value.unwrap_or(Scalar::Null).into_field()
            }
            ([leaf @ Leaf { storage: Storage::Array(array), .. }], _) => match slots.next() {
                Some(slot) if slot.tag == Tag::Stored => {
                    json_field(|out| array.write_json(out, &self.values(leaf, slot)))
                }
                _ => Scalar::Null.into_field(),
            },
            #[cfg(feature = "parquet")]
            (_, Some(tree)) => {
                let leaves =
                    leaves.iter().zip(slots).filter_map(|(leaf, slot)| match &leaf.storage {
                        Storage::Parquet(own) => Some((own, slot, self.holds_tokens(leaf, slot))),
                        Storage::Array(_) => None,
                    });
                json_field(|out| tree.write_json(out, leaves))
            }
            _ => unreachable!("a column is an array or a tree"),
        }
    }

    /// The values in a leaf's slot, without the structure around them.
    pub fn values<'a>(&self, leaf: &Leaf, slot: Slot<'a>) -> Vec<Scalar<'a>> {
        let values = leaf.stored_values(slot);
        match self.holds_tokens(leaf, slot) {
            true => values.into_iter().map(Scalar::less_one).collect(),
            false => values,
        }
    }

    fn holds_tokens(&self, leaf: &Leaf, slot: Slot) -> bool {
        self.plus_one
            && leaf.is_list()
            && super::scalar::is_cell_count(leaf.stored_values(slot).len())
    }

    /// Appends a slot like `old`, with a new value wherever `values` has one, if the type holds it.
    pub(crate) fn rewrite(
        &self,
        out: &mut Vec<u8>,
        leaf: &Leaf,
        old: Slot,
        mut values: Vec<Option<Scalar>>,
    ) -> Option<()> {
        if self.holds_tokens(leaf, old) {
            values = values.into_iter().map(|value| value.map(Scalar::plus_one)).collect();
        }
        match &leaf.storage {
            Storage::Array(array) => {
                slot::push_with(out, Tag::Stored, |out| array.rewrite(out, old.bytes, &values))
            }
            #[cfg(feature = "parquet")]
            Storage::Parquet(leaf) => leaf.rewrite(out, old, &values),
        }
    }

    /// The text of a 9x9 grid, if a slot plainly holds one. `buffer` may be used to spell it.
    #[inline]
    pub(crate) fn nine<'a>(
        &self,
        leaf: usize,
        slot: Slot<'a>,
        buffer: &'a mut [u8; 81],
    ) -> Option<&'a [u8; 81]> {
        match &self.leaves[leaf].storage {
            Storage::Array(array) => array.read_nine(slot.bytes, buffer)?,
            #[cfg(feature = "parquet")]
            Storage::Parquet(leaf) if leaf.is_plain_text() => return slot.bytes.try_into().ok(),
            #[cfg(feature = "parquet")]
            Storage::Parquet(leaf) => leaf.read_nine(slot, buffer)?,
        }
        // Any number that is not a digit becomes a character that is not a cell.
        let offset = u8::from(self.plus_one);
        buffer.iter_mut().for_each(|number| *number = number.wrapping_sub(offset).min(10) + b'0');
        Some(buffer)
    }
}

impl Leaf {
    /// Whether the leaf is a whole column, with one value or none in each row.
    pub(crate) fn is_flat(&self) -> bool {
        match &self.storage {
            Storage::Array(array) => !array.is_list(),
            #[cfg(feature = "parquet")]
            Storage::Parquet(leaf) => leaf.is_flat,
        }
    }

    /// Whether each row holds a list.
    pub fn is_list(&self) -> bool {
        match &self.storage {
            Storage::Array(array) => array.is_list(),
            #[cfg(feature = "parquet")]
            Storage::Parquet(leaf) => leaf.is_list(),
        }
    }

    /// Whether a slot holds bytes that are not text, such as an image.
    #[cfg_attr(not(feature = "parquet"), expect(unused_variables))]
    pub(crate) fn holds_blob(&self, slot: Slot) -> bool {
        match &self.storage {
            Storage::Array(_) => false,
            #[cfg(feature = "parquet")]
            Storage::Parquet(leaf) => leaf.holds_blob(slot),
        }
    }

    /// Whether the slots of another file's leaf mean the same in this one.
    pub(crate) fn takes(&self, other: &Self) -> bool {
        let member = |leaf: &Self| {
            leaf.name.split_once('.').filter(|_| !leaf.is_flat()).map(|it| it.1.to_owned())
        };
        member(self) == member(other)
            && match (&self.storage, &other.storage) {
                (Storage::Array(own), Storage::Array(other)) => own == other,
                #[cfg(feature = "parquet")]
                (Storage::Parquet(own), Storage::Parquet(other)) => own.takes(other),
                #[cfg(feature = "parquet")]
                _ => false,
            }
    }

    fn stored_values<'a>(&self, slot: Slot<'a>) -> Vec<Scalar<'a>> {
        match &self.storage {
            Storage::Array(array) => array.values(slot.bytes).collect(),
            #[cfg(feature = "parquet")]
            Storage::Parquet(leaf) => leaf.values(slot).collect(),
        }
    }
}
