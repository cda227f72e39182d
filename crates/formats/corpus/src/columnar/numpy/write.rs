//! Writing arrays. A header states the number of rows and the width of text, so the rows wait in a
//! temporary file until the last has come.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::sync::Arc;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::array::{Array, Item};
use super::read::MAGIC;
use crate::columnar::scalar::{Inferred, Scalar};
use crate::columnar::slot::{Slot, Tag, slots};
use crate::columnar::target::{Content, Target, Targets, misfit};
use crate::columnar::{Leaf, Storage};
use crate::{ColumnKind, WriteError};

/// NumPy starts the data at a multiple of this.
const ALIGNMENT: usize = 64;

pub(crate) struct NumpyWriter {
    targets: Arc<Targets>,
    is_archive: bool,
    plus_one: bool,
    /// What each column has held so far.
    seen: Vec<Seen>,
    rows: u64,
    spool: File,
    /// The length of each run of rows in the spool.
    runs: Vec<usize>,
}

#[derive(Clone, Default)]
struct Seen {
    kind: Inferred,
    has_null: bool,
    /// The most characters that a value has as text.
    width: usize,
    /// The number of cells in a grid.
    cells: Option<usize>,
}

impl NumpyWriter {
    /// A writer of an archive, or else of the one array in `targets`.
    pub(crate) fn new(targets: Arc<Targets>, is_archive: bool, plus_one: bool) -> io::Result<Self> {
        let seen = vec![Seen::default(); targets.columns.len()];
        let spool = tempfile::tempfile()?;
        Ok(Self { targets, is_archive, plus_one, seen, rows: 0, spool, runs: Vec::new() })
    }

    pub(crate) fn write(&mut self, packed: &[u8], rows: usize) -> Result<(), WriteError> {
        for (column, slot) in (0..self.seen.len()).cycle().zip(slots(packed)) {
            self.seen[column].note(slot, &self.targets.columns[column])?;
        }
        self.rows += rows as u64;
        self.runs.push(packed.len());
        Ok(self.spool.write_all(packed)?)
    }

    pub(crate) fn finish(mut self, sink: &mut dyn Write) -> Result<(), WriteError> {
        if !self.is_archive {
            return self.write_array(0, sink);
        }
        let mut archive = ZipWriter::new_stream(BufWriter::new(sink));
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::STORE)
            .large_file(true);
        for column in 0..self.seen.len() {
            let name =
                format!("{}.npy", self.targets.columns[column].name.replace(['/', '\\'], "_"));
            archive.start_file(name, options).map_err(io::Error::from)?;
            self.write_array(column, &mut archive)?;
        }
        Ok(archive.finish().map_err(io::Error::from)?.flush()?)
    }

    fn write_array(&mut self, column: usize, sink: &mut dyn Write) -> Result<(), WriteError> {
        let array = self.array(column);
        sink.write_all(&header(&array, self.rows))?;
        self.spool.rewind()?;
        let mut packed = Vec::new();
        let mut out = Vec::new();
        for &len in &self.runs {
            packed.resize(len, 0);
            self.spool.read_exact(&mut packed)?;
            for slot in slots(&packed).skip(column).step_by(self.seen.len()) {
                self.encode(&mut out, &array, slot)
                    .ok_or_else(|| misfit(&self.targets.columns[column].name, slot))?;
                if out.len() >= 1 << 17 {
                    sink.write_all(&out)?;
                    out.clear();
                }
            }
        }
        Ok(sink.write_all(&out)?)
    }

    /// The type that holds all of a column.
    fn array(&self, column: usize) -> Array {
        let target = &self.targets.columns[column];
        let seen = &self.seen[column];
        let scalar = |spelling: &str| Array { item: Item::known(spelling), shape: Vec::new() };
        let kind = match &target.content {
            Content::Copied(index) => {
                return array_of(&self.targets.copied_leaves(*index)[0]).expect("an array").clone();
            }
            Content::Known(ColumnKind::Grid) => return self.grid_array(seen),
            Content::Known(kind) => Inferred::of_kind(*kind),
            // As in pandas, missing numbers are NaN.
            Content::Inferred => match seen.kind {
                Inferred::Bool | Inferred::Integer if seen.has_null => Inferred::Float,
                Inferred::LongInteger if seen.has_null => Inferred::Text,
                kind => kind,
            },
        };
        match kind {
            Inferred::Bool => scalar("|b1"),
            Inferred::Integer | Inferred::LongInteger => scalar("<i8"),
            Inferred::Float => scalar("<f8"),
            Inferred::Null | Inferred::Text => scalar(&format!("<U{}", seen.width.max(1))),
        }
    }

    /// Grids go out as the puzzles came in, if those were an array of numbers.
    fn grid_array(&self, seen: &Seen) -> Array {
        let layout = &self.targets.layout;
        let cells = seen.cells.unwrap_or(layout.size().pow(2));
        let input = layout.schema.as_ref().and_then(|schema| {
            array_of(&schema.leaves[schema.leaf_of(&layout.columns()[layout.puzzle_column()])?])
        });
        let input = input.filter(|array| array.item.is_number() && array.len() == cells);
        input.cloned().unwrap_or(Array { item: Item::known("|u1"), shape: vec![cells] })
    }

    fn encode(&self, out: &mut Vec<u8>, array: &Array, slot: Slot) -> Option<()> {
        let offset = u8::from(self.plus_one);
        match slot.tag {
            Tag::Stored => out.extend_from_slice(slot.bytes),
            Tag::Grid if slot.bytes.len() != array.len() => return None,
            Tag::Grid if array.item.size == 1 => {
                out.extend(slot.bytes.iter().map(|digit| digit + offset))
            }
            Tag::Grid => {
                let token = |digit: &u8| Scalar::Integer((digit + offset).into());
                slot.bytes.iter().try_for_each(|digit| array.item.write(out, &token(digit)))?;
            }
            Tag::Null if array.is_list() => out.resize(out.len() + array.row_size(), 0),
            _ if array.is_list() => return None,
            _ => array.item.write(out, &Scalar::of_slot(slot))?,
        }
        Some(())
    }
}

fn array_of(leaf: &Leaf) -> Option<&Array> {
    match &leaf.storage {
        Storage::Array(array) => Some(array),
        #[cfg(feature = "parquet")]
        Storage::Parquet(_) => None,
    }
}

impl Seen {
    fn note(&mut self, slot: Slot, target: &Target) -> Result<(), WriteError> {
        match slot.tag {
            Tag::Stored => {}
            Tag::Null => self.has_null = true,
            Tag::Grid if *self.cells.get_or_insert(slot.bytes.len()) != slot.bytes.len() => {
                return Err(WriteError::Unsupported(
                    "an array cannot hold grids of different sizes".into(),
                ));
            }
            Tag::Grid => {}
            Tag::Text => {
                self.kind = Inferred::Text;
                self.width = self.width.max(String::from_utf8_lossy(slot.bytes).chars().count());
            }
            _ if target.content == Content::Inferred => {
                self.kind = self.kind.with(slot);
                self.width = self.width.max(Scalar::of_slot(slot).into_field().text.len());
            }
            _ => {}
        }
        Ok(())
    }
}

/// Version 1.0 of the format.
fn header(array: &Array, rows: u64) -> Vec<u8> {
    let shape: String = array.shape.iter().map(|axis| format!(" {axis},")).collect();
    let item = &array.item;
    let text =
        format!("{{'descr': '{item}', 'fortran_order': False, 'shape': ({rows},{shape}), }}");
    let before = MAGIC.len() + 4;
    let len = (before + text.len() + 1).next_multiple_of(ALIGNMENT) - before;
    let padded = format!("{text:<0$}\n", len - 1);
    [MAGIC, &[1, 0], &(len as u16).to_le_bytes(), padded.as_bytes()].concat()
}
