//! Adding columns to the Arrow schema that pyarrow and polars keep in a file's metadata.
//!
//! Time zones, categories and durations are recorded only there, and readers drop the whole schema
//! if it has fewer fields than the file. It is a FlatBuffer, in which offsets are relative and point
//! forwards. So a new message can stand before the old one and point at its fields, whatever they
//! are, and none of Arrow's crates has to be built.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::columnar::scalar::Inferred;

pub(super) const KEY: &str = "ARROW:schema";

/// What comes before the length of an Arrow message.
const CONTINUATION: [u8; 4] = [0xff; 4];
const METADATA_V5: u32 = 4;
const SCHEMA_HEADER: u32 = 1;
/// Stands for an offset until its target is known.
const OFFSET: Option<u32> = Some(0);

/// The encoded schema with nullable fields of these names and types after its own.
pub(super) fn extended(encoded: &str, added: &[(&str, Inferred)]) -> Option<String> {
    let bytes = BASE64_STANDARD.decode(encoded).ok()?;
    let old = Reader(bytes.strip_prefix(&CONTINUATION).unwrap_or(&bytes).get(4..)?);
    let old_schema = old.member(old.follow(0)?, 2)?;
    let old_fields = old.member(old_schema, 1)?;
    let old_metadata = old.member(old_schema, 2);
    let count = old.word(old_fields)? as usize;
    let old_fields =
        (1..=count).map(|index| old.follow(old_fields + 4 * index)).collect::<Option<Vec<_>>>()?;

    let mut new = Builder(vec![0; 4]);
    let [_, _, header] = new.table(0, [Some(METADATA_V5), Some(SCHEMA_HEADER), OFFSET]);
    let [_, fields, metadata] = new.table(header, [None, OFFSET, old_metadata.and(OFFSET)]);
    let first = new.vector(fields, count + added.len(), &vec![0; 4 * (count + added.len())]);
    for (index, &(name, kind)) in added.iter().enumerate() {
        new.field(first + 4 * (count + index), name, kind);
    }

    let base = new.align(8);
    for (index, field) in old_fields.into_iter().enumerate() {
        new.point(first + 4 * index, base + field);
    }
    if let Some(old_metadata) = old_metadata {
        new.point(metadata, base + old_metadata);
    }
    new.0.extend_from_slice(old.0);
    let len = new.align(8) as u32;
    Some(BASE64_STANDARD.encode([&CONTINUATION[..], &len.to_le_bytes(), &new.0].concat()))
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn word(&self, at: usize) -> Option<u32> {
        Some(u32::from_le_bytes(*self.0.get(at..)?.first_chunk()?))
    }

    fn short(&self, at: usize) -> Option<usize> {
        Some(u16::from_le_bytes(*self.0.get(at..)?.first_chunk()?).into())
    }

    fn follow(&self, at: usize) -> Option<usize> {
        at.checked_add(self.word(at)? as usize).filter(|&target| target < self.0.len())
    }

    /// Where the table's member with this number points, if it has that member.
    fn member(&self, table: usize, number: usize) -> Option<usize> {
        let vtable = table.checked_add_signed(-(self.word(table)? as i32 as isize))?;
        let entry = Some(4 + 2 * number).filter(|&entry| Some(entry) < self.short(vtable))?;
        self.follow(table + self.short(vtable + entry).filter(|&offset| offset > 0)?)
    }
}

struct Builder(Vec<u8>);

impl Builder {
    /// Pads to a multiple, and gives the length.
    fn align(&mut self, multiple: usize) -> usize {
        self.0.resize(self.0.len().next_multiple_of(multiple), 0);
        self.0.len()
    }

    fn point(&mut self, from: usize, target: usize) {
        self.0[from..][..4].copy_from_slice(&((target - from) as u32).to_le_bytes());
    }

    /// Appends a table for the offset at `from`, and gives the places of its members. Each takes a
    /// little-endian word, which is right for the narrower ones too.
    fn table<const N: usize>(&mut self, from: usize, members: [Option<u32>; N]) -> [usize; N] {
        let vtable = self.align(2);
        let offsets = members.iter().zip(1..).map(|(member, word)| member.map_or(0, |_| 4 * word));
        let shorts = [4 + 2 * N as u16, 4 + 4 * N as u16].into_iter().chain(offsets);
        self.0.extend(shorts.flat_map(u16::to_le_bytes));
        let table = self.align(4);
        self.point(from, table);
        let words =
            [(table - vtable) as u32].into_iter().chain(members.map(Option::unwrap_or_default));
        self.0.extend(words.flat_map(u32::to_le_bytes));
        std::array::from_fn(|index| table + 4 * (index + 1))
    }

    /// Appends a vector or a string for the offset at `from`, and gives the place of its content.
    fn vector(&mut self, from: usize, len: usize, content: &[u8]) -> usize {
        let start = self.align(4);
        self.point(from, start);
        self.0.extend([&(len as u32).to_le_bytes(), content, &[0]].concat());
        start + 4
    }

    /// The numbers are those of Arrow's `Schema.fbs`.
    fn field(&mut self, from: usize, name: &str, kind: Inferred) {
        let (type_number, parameters) = match kind {
            Inferred::Integer | Inferred::LongInteger => (2, [Some(64), Some(true.into())]),
            Inferred::Float => (3, [Some(2), None]),
            Inferred::Null | Inferred::Text => (5, [None; 2]),
            Inferred::Bool => (6, [None; 2]),
        };
        let nullable = Some(true.into());
        let [name_at, _, _, type_at, _, children] =
            self.table(from, [OFFSET, nullable, Some(type_number), OFFSET, None, OFFSET]);
        self.vector(name_at, name.len(), name.as_bytes());
        self.table(type_at, parameters);
        self.vector(children, 0, &[]);
    }
}
