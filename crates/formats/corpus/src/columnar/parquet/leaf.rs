//! A leaf column, and its entries in a slot.
//!
//! Parquet stores lists and structs as their leaves. Each entry of a leaf has a definition level,
//! which says how many of the optional things above it are there, and a repetition level, which
//! says which of the lists above it goes on. A nested slot has a byte for each, then any value.

use parquet::basic::Type as Physical;
use parquet::schema::types::ColumnDescPtr;

use super::value::{self, Meaning};
use crate::columnar::scalar::Scalar;
use crate::columnar::slot::{self, Slot, Tag};

/// The definition level in a slot of an entry that has a value, whatever the leaf's greatest is.
pub(super) const PRESENT: u8 = u8::MAX;

#[derive(Clone, Debug)]
pub(crate) struct ParquetLeaf {
    pub(super) descriptor: ColumnDescPtr,
    /// Whether the leaf is a column by itself, so that a row has one value or none.
    pub(crate) is_flat: bool,
    /// The bytes in a value; `None` if each has its length before it.
    width: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry<'a> {
    pub(super) definition: u8,
    pub(super) repetition: u8,
    pub(super) value: &'a [u8],
}

impl ParquetLeaf {
    pub(super) fn new(descriptor: ColumnDescPtr) -> Self {
        let width = match descriptor.physical_type() {
            Physical::BOOLEAN => Some(1),
            Physical::INT32 | Physical::FLOAT => Some(4),
            Physical::INT64 | Physical::DOUBLE => Some(8),
            Physical::INT96 => Some(12),
            Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY => None,
        };
        let is_flat = descriptor.path().parts().len() == 1 && descriptor.max_rep_level() == 0;
        Self { descriptor, is_flat, width }
    }

    pub(crate) fn is_list(&self) -> bool {
        self.descriptor.max_rep_level() > 0
    }

    /// Whether the leaf's slots hold text as it is.
    pub(crate) fn is_plain_text(&self) -> bool {
        self.is_flat && value::is_text(&self.descriptor)
    }

    /// Whether a slot holds bytes that are not text.
    pub(crate) fn holds_blob(&self, slot: Slot) -> bool {
        let is_binary = self.width.is_none() && value::meaning(&self.descriptor) == Meaning::Plain;
        is_binary && self.entries(slot).any(|entry| value::is_blob(entry.value))
    }

    /// Whether slots of another file's leaf mean the same in this one.
    pub(crate) fn takes(&self, other: &Self) -> bool {
        let kind = |leaf: &Self| {
            let it = &leaf.descriptor;
            let levels = (!leaf.is_flat).then(|| (it.max_def_level(), it.max_rep_level()));
            (it.physical_type(), it.type_length().max(0), value::meaning(it), levels)
        };
        kind(self) == kind(other)
    }

    /// The entries in a slot, of which there is at least one.
    #[inline]
    pub(super) fn entries<'a>(&self, slot: Slot<'a>) -> impl Iterator<Item = Entry<'a>> + use<'a> {
        let (mut only, mut rest) = match slot.tag {
            Tag::Nested => (None, slot.bytes),
            Tag::Null => (Some(Entry { definition: 0, repetition: 0, value: &[] }), &[][..]),
            _ => (Some(Entry { definition: PRESENT, repetition: 0, value: slot.bytes }), &[][..]),
        };
        let width = self.width;
        std::iter::from_fn(move || {
            let Some((&[definition, repetition], after)) = rest.split_first_chunk() else {
                return only.take();
            };
            rest = after;
            let value = match width {
                _ if definition != PRESENT => &[],
                Some(width) => rest.split_off(..width)?,
                None => Slot::take(&mut rest)?.bytes,
            };
            Some(Entry { definition, repetition, value })
        })
    }

    /// Appends an entry to a nested slot.
    #[inline]
    pub(super) fn push_entry(&self, out: &mut Vec<u8>, entry: Entry) {
        out.extend_from_slice(&[entry.definition, entry.repetition]);
        match self.width {
            _ if entry.definition != PRESENT => {}
            Some(_) => out.extend_from_slice(entry.value),
            None => slot::push(out, Tag::Stored, entry.value),
        }
    }

    #[inline]
    pub(super) fn scalar<'a>(&self, entry: Entry<'a>) -> Scalar<'a> {
        match entry.definition {
            PRESENT => value::read(&self.descriptor, entry.value),
            _ => Scalar::Null,
        }
    }

    /// The value of each entry in a slot.
    pub(crate) fn values<'a>(&self, slot: Slot<'a>) -> impl Iterator<Item = Scalar<'a>> {
        self.entries(slot).map(|entry| self.scalar(entry))
    }

    /// Reads a list of 81 small whole numbers, or nine lists of nine.
    #[inline]
    pub(crate) fn read_nine(&self, slot: Slot, numbers: &mut [u8; 81]) -> Option<()> {
        let depth = self.descriptor.max_rep_level() as u8;
        let width =
            self.width.filter(|_| matches!(depth, 1 | 2) && value::is_integer(&self.descriptor))?;
        // An entry without a value is shorter, so the length and the levels settle the layout.
        (slot.bytes.len() == 81 * (2 + width)).then_some(())?;
        for (cell, entry) in slot.bytes.chunks_exact(2 + width).enumerate() {
            let repetition = if cell % 9 > 0 { depth } else { u8::from(cell > 0) };
            let is_small =
                entry[..2] == [PRESENT, repetition] && entry[3..].iter().all(|&byte| byte == 0);
            numbers[cell] = is_small.then_some(entry[2])?;
        }
        Some(())
    }

    /// Appends a slot like `old`, with a new value wherever `values` has one for an entry.
    pub(crate) fn rewrite(
        &self,
        out: &mut Vec<u8>,
        old: Slot,
        values: &[Option<Scalar>],
    ) -> Option<()> {
        let null = (self.descriptor.max_def_level() as u8)
            .checked_sub(1)
            .filter(|_| self.descriptor.self_type().is_optional());
        let mut bytes = Vec::new();
        let mut push = |out: &mut Vec<u8>, (entry, value): (Entry, &Option<Scalar>)| {
            bytes.clear();
            let entry = match value {
                None => entry,
                Some(Scalar::Null) if null.is_some() => Entry { definition: null?, ..entry },
                Some(value) => {
                    value::write(&self.descriptor, &mut bytes, value)?;
                    Entry { definition: PRESENT, value: &bytes, ..entry }
                }
            };
            match (self.is_flat, entry.definition) {
                (true, PRESENT) => slot::push(out, Tag::Stored, entry.value),
                (true, _) => Slot::NULL.push(out),
                (false, _) => self.push_entry(out, entry),
            }
            Some(())
        };
        let mut push_all =
            |out: &mut Vec<u8>| self.entries(old).zip(values).try_for_each(|it| push(out, it));
        if self.is_flat { push_all(out) } else { slot::push_with(out, Tag::Nested, push_all) }
    }
}
