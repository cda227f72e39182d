//! Reading the rows of one array, or of several side by side.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use sudex_board::{MAX_SIZE, MIN_SIZE};
use zip::{CompressionMethod, ZipArchive};

use super::array::{Array, Item};
use crate::columnar::scalar::is_cell_count;
use crate::columnar::slot::{self, Slot, Tag};
use crate::columnar::source::{Fault, RowStream, TableFile, invalid};
use crate::columnar::{Leaf, Schema, Storage};
use crate::limits::{COLUMNS, RECORD_BYTES};
use crate::text::excerpt;
use crate::{Column, Format, ReadOptions};

/// The first bytes of an `.npy` file.
pub const MAGIC: &[u8] = b"\x93NUMPY";

/// An open `.npy` or `.npz` file.
pub struct NumpyFile {
    file: Arc<File>,
    /// The arrays that have a row for each record.
    members: Vec<Member>,
    rows: u64,
}

/// One array of a file.
#[derive(Clone)]
struct Member {
    name: String,
    place: Place,
    rows: u64,
    /// What one record has, in each of `parts` columns.
    array: Array,
    parts: usize,
    /// The whole shape, if the first axis varies fastest.
    column_major: Option<Vec<usize>>,
}

/// Where an array's header and data are in the file.
#[derive(Clone, Copy)]
struct Place {
    start: u64,
    len: u64,
    is_deflated: bool,
    checksum: Option<u32>,
}

#[derive(serde::Deserialize)]
struct Header {
    descr: serde_json::Value,
    fortran_order: bool,
    shape: Vec<usize>,
}

/// Whether a zip archive holds nothing but arrays.
pub fn is_archive(file: &File) -> bool {
    ZipArchive::new(file).is_ok_and(|archive| {
        !archive.is_empty()
            && archive.file_names().all(|name| name.is_ok_and(|name| name.ends_with(".npy")))
    })
}

impl NumpyFile {
    /// Opens an array, or an archive of them.
    pub fn open(file: File, format: Format, options: &ReadOptions) -> io::Result<(Self, Schema)> {
        let file = Arc::new(file);
        let mut members = Vec::new();
        let mut unreadable = None;
        let mut count = 0;
        for (name, place) in places(&file, format)? {
            count += 1;
            match Member::open(&file, name, place, options) {
                Ok(member) => members.push(member),
                Err(error) if error.kind() == io::ErrorKind::Unsupported => {
                    unreadable = Some(error)
                }
                Err(error) => return Err(error),
            }
        }
        let rows = match (record_count(&members, options)?, unreadable) {
            (Some(rows), _) => rows,
            (None, Some(error)) => return Err(error),
            (None, None) => return Err(no_grids(&members)),
        };
        members.retain(|member| member.rows == rows);

        let mut schema = Schema::new(format, options.plus_one);
        for Member { name, array, parts, .. } in &members {
            for part in 1..=*parts {
                let name = match (parts, format) {
                    (1, _) => name.clone(),
                    (_, Format::Npy) => format!("column_{part}"),
                    _ => format!("{name}_{part}"),
                };
                let leaf = Leaf {
                    name: name.clone(),
                    is_bulky: false,
                    storage: Storage::Array(array.clone()),
                };
                schema.add(name, vec![leaf], None);
            }
        }
        schema.skipped = count - members.len();
        Ok((Self { file, members, rows }, schema))
    }
}

fn places(file: &File, format: Format) -> io::Result<Vec<(String, Place)>> {
    if format == Format::Npy {
        let whole = Place { start: 0, len: u64::MAX, is_deflated: false, checksum: None };
        return Ok(vec![("puzzle".into(), whole)]);
    }
    let mut archive = ZipArchive::new(file)?;
    if archive.len() > COLUMNS {
        return Err(invalid(format!("there are more arrays than the limit of {COLUMNS}")));
    }
    let indices = 0..archive.len();
    let place = |index| {
        let entry = archive.by_index_raw(index)?;
        let is_deflated = entry.compression() == CompressionMethod::DEFLATE;
        let is_readable = is_deflated || entry.compression() == CompressionMethod::STORE;
        let start = entry.data_start().filter(|_| is_readable && !entry.encrypted());
        let start = start.ok_or_else(|| invalid("the archive is not packed as NumPy packs it"))?;
        let place = Place {
            start,
            len: entry.compressed_size(),
            is_deflated,
            checksum: Some(entry.crc32()),
        };
        Ok((entry.name()?.trim_end_matches(".npy").to_owned(), place))
    };
    indices.map(place).collect()
}

/// The length of the arrays that could hold puzzles, which must agree unless the caller chose one.
fn record_count(members: &[Member], options: &ReadOptions) -> io::Result<Option<u64>> {
    let is_chosen = |member: &&Member| matches!(&options.column, Some(Column::Name(name)) if name.eq_ignore_ascii_case(&member.name));
    if let Some(chosen) = members.iter().find(is_chosen) {
        return Ok(Some(chosen.rows));
    }
    let mut grids = members.iter().filter(|member| could_be_grid(&member.array));
    let Some(first) = grids.next() else { return Ok(None) };
    match grids.find(|member| member.rows != first.rows) {
        None => Ok(Some(first.rows)),
        Some(other) => Err(invalid(format!(
            "the arrays {} and {} differ in length: name the column of puzzles",
            excerpt(&first.name),
            excerpt(&other.name)
        ))),
    }
}

fn could_be_grid(array: &Array) -> bool {
    match array.item.is_text() {
        true => array.row_size() >= MIN_SIZE * MIN_SIZE,
        false => array.item.is_number() && is_cell_count(array.len()),
    }
}

fn no_grids(members: &[Member]) -> io::Error {
    let found = members.first().map_or(String::new(), |Member { array, .. }| {
        format!(", where a record has the shape {:?} and the type {}", array.shape, array.item)
    });
    invalid(format!(
        "no array holds numbers in the shape (N, cells) or (N, size, size), or text{found}"
    ))
}

impl Member {
    fn open(
        file: &Arc<File>,
        name: String,
        place: Place,
        options: &ReadOptions,
    ) -> io::Result<Self> {
        let unsupported = |cause: &str| io::Error::new(io::ErrorKind::Unsupported, cause);
        let mut data = place.open(file);
        let Header { descr, fortran_order, shape } = Header::read(&mut data)?;
        let item = descr.as_str().and_then(Item::parse).ok_or_else(|| {
            unsupported("an array holds Python objects or named fields: save it as numbers or text")
        })?;
        let whole = Array { item, shape };
        let (rows, mut shape) = match whole.shape.split_first() {
            Some((&rows, shape)) if !is_one_grid(&whole, data, options.plus_one)? => (rows, shape),
            _ => (1, &whole.shape[..]),
        };
        // A puzzle and its solution are often stacked.
        let mut parts = 1;
        if let [2, inner @ ..] = shape
            && is_cell_count(inner.iter().fold(1, |len: usize, &axis| len.saturating_mul(axis)))
        {
            (parts, shape) = (2, inner);
        }
        let array = Array { item: whole.item.clone(), shape: shape.into() };
        if !(1..=RECORD_BYTES).contains(&array.row_size()) {
            return Err(unsupported(
                "an array's rows are empty, or longer than the limit of a record",
            ));
        }
        let column_major = fortran_order.then(|| whole.shape.clone());
        Ok(Self { name, place, rows: rows as u64, array, parts, column_major })
    }

    /// The array's rows, from the first.
    fn data(&self, file: &Arc<File>) -> io::Result<Box<dyn Read + Send>> {
        let mut data = self.place.open(file);
        Header::read(&mut data)?;
        let Some(shape) = &self.column_major else { return Ok(Box::new(data)) };
        let whole = Array { item: self.array.item.clone(), shape: shape.clone() };
        let mut columns = Vec::new();
        data.read_to_end(&mut columns)?;
        if columns.len() < whole.row_size() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(Box::new(Cursor::new(row_major(&whole, &columns))))
    }
}

/// Whether an array is one grid rather than a list. Sixteen rows of sixteen could be either, and
/// are sixteen 4x4 puzzles only if no number is too great for those.
fn is_one_grid(whole: &Array, data: impl Read, plus_one: bool) -> io::Result<bool> {
    Ok(match whole.shape[..] {
        _ if !whole.item.is_number() => false,
        [cells] => {
            is_cell_count(cells) && {
                let values = read_all(whole, data)?;
                whole.values(&values).all(|value| value.number() <= (cells.isqrt() + 1) as f64)
            }
        }
        [rows, columns] if rows != columns || !(MIN_SIZE..=MAX_SIZE).contains(&rows) => false,
        [size, _] if is_cell_count(size) => {
            let values = read_all(whole, data)?;
            let greatest = size.isqrt() + usize::from(plus_one);
            whole.values(&values).any(|value| value.number() > greatest as f64)
        }
        [_, _] => true,
        _ => false,
    })
}

fn read_all(whole: &Array, mut data: impl Read) -> io::Result<Vec<u8>> {
    let mut values = vec![0; whole.row_size()];
    data.read_exact(&mut values).map_err(explain)?;
    Ok(values)
}

/// Reorders an array whose first axis varies fastest.
fn row_major(whole: &Array, columns: &[u8]) -> Vec<u8> {
    let size = whole.item.size;
    let stored_at = |mut index: usize| {
        whole.shape.iter().rev().fold(0, |at, &axis| {
            let along = index % axis;
            index /= axis;
            at * axis + along
        })
    };
    (0..whole.len())
        .flat_map(|index| &columns[stored_at(index) * size..][..size])
        .copied()
        .collect()
}

impl Header {
    /// The header is a Python dictionary, which differs from JSON only in its punctuation.
    fn read(data: &mut impl Read) -> io::Result<Self> {
        let malformed = || invalid("the NumPy header is malformed");
        let mut start = [0; 8];
        let mut len = [0; 4];
        data.read_exact(&mut start).map_err(explain)?;
        let len_size = match start.strip_prefix(MAGIC) {
            Some([1, _]) => 2,
            Some([2 | 3, _]) => 4,
            _ => return Err(malformed()),
        };
        data.read_exact(&mut len[..len_size]).map_err(explain)?;
        let mut text = vec![0; (u32::from_le_bytes(len) as usize).min(RECORD_BYTES)];
        data.read_exact(&mut text).map_err(explain)?;

        let mut json = String::from_utf8_lossy(&text).into_owned();
        #[rustfmt::skip]
        let edits = [
            (" ", ""), ("'", "\""), ("(", "["), (")", "]"), ("True", "true"), ("False", "false"),
            ("L,", ","), ("L]", "]"), (",]", "]"), (",}", "}"),
        ];
        for (python, spelling) in edits {
            json = json.replace(python, spelling);
        }
        serde_json::from_str(&json).map_err(|_| malformed())
    }
}

fn explain(error: io::Error) -> io::Error {
    match error.kind() {
        kind @ io::ErrorKind::UnexpectedEof => io::Error::new(kind, "the NumPy file is truncated"),
        _ => error,
    }
}

impl Place {
    fn open(self, file: &Arc<File>) -> impl Read + Send + use<> {
        let stored = Section { file: Arc::clone(file), at: self.start }.take(self.len);
        let data: Box<dyn Read + Send> = match self.is_deflated {
            true => Box::new(DeflateDecoder::new(stored)),
            false => Box::new(stored),
        };
        let data = match self.checksum {
            Some(checksum) => Box::new(Checked { data: CrcReader::new(data), checksum }),
            None => data,
        };
        BufReader::with_capacity(1 << 16, data)
    }
}

/// A file from some offset on. An archive's arrays are read in step, so each keeps its own place.
struct Section {
    file: Arc<File>,
    at: u64,
}

impl Read for Section {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.seek(SeekFrom::Start(self.at))?;
        self.file.read(buffer).inspect(|&len| self.at += len as u64)
    }
}

/// Data that fails at its end unless it has the archive's checksum.
struct Checked<R> {
    data: CrcReader<R>,
    checksum: u32,
}

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.data.read(buffer)? {
            0 if self.data.crc().sum() != self.checksum => {
                Err(invalid("the archive is corrupt: a checksum is wrong"))
            }
            len => Ok(len),
        }
    }
}

impl TableFile for NumpyFile {
    fn row_count(&self) -> u64 {
        self.rows
    }

    fn rows(&self, wanted: &[bool]) -> io::Result<Box<dyn RowStream>> {
        let mut wanted = wanted.iter();
        let open = |member: &Member| {
            let is_wanted = wanted.by_ref().take(member.parts).fold(false, |any, &part| any | part);
            let data = is_wanted.then(|| member.data(&self.file)).transpose().map_err(explain)?;
            Ok((member.clone(), data))
        };
        let members = self.members.iter().map(open).collect::<io::Result<_>>()?;
        Ok(Box::new(Rows { members, left: self.rows }))
    }
}

struct Rows {
    members: Vec<(Member, Option<Box<dyn Read + Send>>)>,
    left: u64,
}

impl RowStream for Rows {
    fn next_row(&mut self, out: &mut Vec<u8>) -> Result<bool, Fault> {
        if self.left == 0 {
            for data in self.members.iter_mut().filter_map(|(_, data)| data.as_mut()) {
                // Saving twice to one open file appends a second array, which must not go unseen.
                if data.read(&mut [0])? > 0 {
                    return Err(invalid("more data follows the end of the array").into());
                }
            }
            return Ok(false);
        }
        self.left -= 1;
        for (member, data) in &mut self.members {
            for _ in 0..member.parts {
                let Some(data) = data else {
                    Slot::NULL.push(out);
                    continue;
                };
                let read = slot::push_with(out, Tag::Stored, |out| {
                    let start = out.len();
                    out.resize(start + member.array.row_size(), 0);
                    data.read_exact(&mut out[start..])
                });
                read.map_err(explain)?;
            }
        }
        Ok(true)
    }
}
