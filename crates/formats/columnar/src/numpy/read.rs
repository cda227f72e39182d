//! Reading the rows of one array, or of several side by side.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::Field;
use sudex_board::{MAX_SIZE, MIN_SIZE};
use zip::{CompressionMethod, ZipArchive};

use super::array::{Array, Place, product, truncated};
use crate::build::nested;
use crate::error::invalid;
use crate::file::{Batch, Batches, Decoder, table_rows};
use crate::note::Note;
use crate::plan::nested_type;
use crate::{Datum, Fault, Format, Schema, is_cell_count};

/// The most bytes that a row may have in one array.
const ROW_BYTES: usize = 1 << 20;

/// What helps to tell which axis of which array counts the rows.
#[derive(Clone, Debug, Default)]
pub struct ArrayOptions {
    /// The name of the array of puzzles.
    pub chosen: Option<String>,
    /// Whether a grid holds each digit plus one.
    pub plus_one: bool,
}

/// Whether a zip archive holds nothing but arrays.
pub fn is_array_archive(file: &File) -> bool {
    ZipArchive::new(BufReader::new(file)).is_ok_and(|archive| {
        !archive.is_empty()
            && archive.file_names().all(|name| name.is_ok_and(|name| name.ends_with(".npy")))
    })
}

pub(crate) struct NumpyFile {
    members: Vec<Member>,
    rows: usize,
}

/// An array as rows.
#[derive(Clone)]
struct Member {
    array: Array,
    rows: usize,
    /// One column, or two if a puzzle and its solution are stacked.
    fields: Vec<Field>,
    /// What one row has in each.
    shape: Vec<usize>,
}

impl NumpyFile {
    pub(crate) fn of_array(file: Arc<File>, options: &ArrayOptions) -> io::Result<(Self, Schema)> {
        Self::open(vec![("puzzle".into(), Place::whole(file))], Format::Npy, options)
    }

    pub(crate) fn of_files(
        files: Vec<(String, File)>,
        options: &ArrayOptions,
    ) -> io::Result<(Self, Schema)> {
        let places = files.into_iter().map(|(name, file)| (name, Place::whole(file.into())));
        Self::open(places.collect(), Format::Npz, options)
    }

    pub(crate) fn of_archive(
        file: Arc<File>,
        options: &ArrayOptions,
    ) -> io::Result<(Self, Schema)> {
        let mut archive = ZipArchive::new(BufReader::new(&*file))?;
        let mut places = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index)?;
            let is_deflated = entry.compression() == CompressionMethod::DEFLATE;
            let is_readable = is_deflated || entry.compression() == CompressionMethod::STORE;
            let start = entry.data_start().filter(|_| is_readable && !entry.encrypted());
            let place = Place {
                file: Arc::clone(&file),
                start: start
                    .ok_or_else(|| invalid("the archive is not packed as NumPy packs it"))?,
                len: entry.compressed_size(),
                is_deflated,
                checksum: Some(entry.crc32()),
            };
            places.push((entry.name()?.trim_end_matches(".npy").to_owned(), place));
        }
        Self::open(places, Format::Npz, options)
    }

    fn open(
        places: Vec<(String, Place)>,
        format: Format,
        options: &ArrayOptions,
    ) -> io::Result<(Self, Schema)> {
        let count = places.len();
        let mut arrays = Vec::new();
        let mut unreadable = None;
        for (name, place) in places {
            match Array::open(name, place) {
                Ok(array) => arrays.push(array),
                Err(error) if error.kind() == io::ErrorKind::Unsupported => {
                    unreadable = Some(error)
                }
                Err(error) => return Err(error),
            }
        }
        let mut members = members_of(arrays, format, options.plus_one)?;
        let fits = |member: &Member| (1..=ROW_BYTES).contains(&member.row_bytes());
        if !members.iter().all(fits) {
            unreadable =
                Some(invalid("an array's rows are empty, or longer than the limit of a record"));
        }
        members.retain(fits);
        let Some(rows) = row_count(&members, options)? else {
            return Err(unreadable.unwrap_or_else(|| no_grids(&members)));
        };
        members.retain(|member| member.rows == rows);

        let fields: Vec<_> = members.iter().flat_map(|member| member.fields.clone()).collect();
        let mut schema = Schema::new(format, arrow_schema::Schema::new(fields).into());
        schema.skipped = count - members.len();
        Ok((Self { members, rows }, schema))
    }
}

/// An array that could be a single grid is a column all the same, if another has as many grids as
/// it has rows.
fn members_of(arrays: Vec<Array>, format: Format, plus_one: bool) -> io::Result<Vec<Member>> {
    let mut members = Vec::new();
    let mut lengths = std::collections::HashSet::new();
    for array in arrays {
        let is_single = array.shape.is_empty() || is_one_grid(&array, plus_one)?;
        let member = Member::new(array, is_single, format);
        if !is_single && member.could_be_grids() {
            lengths.insert(member.rows);
        }
        members.push(member);
    }
    let settle = |member: Member| match member.array.shape.first() {
        Some(len) if *len != member.rows && lengths.contains(len) => {
            Member::new(member.array, false, format)
        }
        _ => member,
    };
    Ok(members.into_iter().map(settle).collect())
}

/// Whether an array is one grid rather than a list. Sixteen rows of sixteen could be either, and
/// are sixteen 4x4 puzzles only if no number is too great for those.
fn is_one_grid(array: &Array, plus_one: bool) -> io::Result<bool> {
    let greatest = || {
        let mut bytes = vec![0; product(&array.shape) * array.dtype.size];
        array.data()?.read_exact(&mut bytes).or(Err(truncated()))?;
        let values = array.dtype.decode(&bytes)?;
        let field = &Field::new("", values.data_type().clone(), true);
        let numbers =
            (0..values.len()).filter_map(|row| Datum { field, array: &values, row }.scalar());
        io::Result::Ok(numbers.map(|it| it.number()).fold(0.0, f64::max) as usize)
    };
    Ok(match array.shape[..] {
        _ if !array.dtype.data_type().is_numeric() => false,
        [cells] => is_cell_count(cells) && greatest()? <= cells.isqrt() + 1,
        [rows, columns] if rows != columns || !(MIN_SIZE..=MAX_SIZE).contains(&rows) => false,
        [size, _] if is_cell_count(size) => greatest()? > size.isqrt() + usize::from(plus_one),
        [_, _] => true,
        _ => false,
    })
}

/// The length of the arrays that could hold puzzles, which must agree unless the caller chose one.
fn row_count(members: &[Member], options: &ArrayOptions) -> io::Result<Option<usize>> {
    let is_chosen = |member: &&Member| {
        options.chosen.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(&member.array.name))
    };
    if let Some(chosen) = members.iter().find(is_chosen) {
        return Ok(Some(chosen.rows));
    }
    // A lone text is more likely a description than a puzzle.
    let mut grids: Vec<_> = members.iter().filter(|member| member.could_be_grids()).collect();
    if grids.iter().any(|member| !member.array.shape.is_empty()) {
        grids.retain(|member| !member.array.shape.is_empty());
    }
    let Some(first) = grids.first() else { return Ok(None) };
    match grids.iter().find(|member| member.rows != first.rows) {
        None => Ok(Some(first.rows)),
        Some(other) => Err(invalid(format!(
            "the arrays {:?} and {:?} differ in length: name the column of puzzles",
            first.array.name, other.array.name
        ))),
    }
}

fn no_grids(members: &[Member]) -> io::Error {
    let found = members.first().map_or(String::new(), |Member { array, shape, .. }| {
        format!(", where a record has the shape {shape:?} and the type {}", array.dtype.spelling)
    });
    invalid(format!(
        "no array holds numbers in the shape (N, cells) or (N, size, size), or text{found}"
    ))
}

impl Member {
    /// The whole array is one row if it `is_single`.
    fn new(array: Array, is_single: bool, format: Format) -> Self {
        let rows = if is_single { 1 } else { array.shape[0] };
        let mut shape = array.shape[usize::from(!is_single)..].to_vec();
        let is_stacked = matches!(&shape[..], [2, inner @ ..] if is_cell_count(product(inner)));
        if is_stacked {
            shape.remove(0);
        }
        let axes: Vec<_> = shape.iter().copied().filter(|&len| len != 1).collect();
        let spelled_shape: Vec<_> = shape.iter().map(usize::to_string).collect();
        let field = Field::new(&array.name, nested_type(&axes, array.dtype.data_type()), true);
        let field = Note::Shape.put(field, spelled_shape.join(","));
        let field = Note::Dtype.put(field, array.dtype.spelling.to_string());
        let part = |number| match format {
            Format::Npy => field.clone().with_name(format!("column_{number}")),
            _ => Note::Stack
                .put(field.clone(), &array.name)
                .with_name(format!("{}_{number}", array.name)),
        };
        let fields = if is_stacked { vec![part(1), part(2)] } else { vec![field] };
        Self { array, rows, fields, shape }
    }

    fn row_bytes(&self) -> usize {
        product(&self.shape).saturating_mul(self.array.dtype.size * self.fields.len())
    }

    fn could_be_grids(&self) -> bool {
        let dtype = &self.array.dtype;
        if dtype.is_text() {
            let characters = dtype.spelling.size_field() as usize;
            return product(&self.shape).saturating_mul(characters) >= MIN_SIZE * MIN_SIZE;
        }
        dtype.data_type().is_numeric() && is_cell_count(product(&self.shape))
    }

    /// One of the member's columns, from the bytes of whole rows.
    fn column(&self, part: usize, bytes: &[u8]) -> io::Result<ArrayRef> {
        let dtype = &self.array.dtype;
        let values = if self.fields.len() == 1 {
            dtype.decode(bytes)?
        } else {
            let own = bytes.chunks_exact(self.row_bytes() / 2).skip(part).step_by(2);
            dtype.decode(&own.collect::<Vec<_>>().concat())?
        };
        nested(values, self.fields[part].data_type()).map_err(|error| invalid(error.to_string()))
    }
}

impl Decoder for NumpyFile {
    fn batches(&self, columns: Vec<usize>) -> io::Result<Batches> {
        let mut sources = Vec::new();
        let mut first = 0;
        for member in &self.members {
            let is_wanted = |part: &usize| columns.binary_search(&(first + part)).is_ok();
            let parts: Vec<_> = (0..member.fields.len()).filter(is_wanted).collect();
            first += member.fields.len();
            if !parts.is_empty() {
                let data = member.array.data()?;
                sources.push(Source { member: member.clone(), parts, data, bytes: Vec::new() });
            }
        }
        let mut reader = Reader { sources, read: 0, rows: self.rows, is_cut: false };
        Ok(Box::new(std::iter::from_fn(move || reader.next().map_err(Fault::from).transpose())))
    }

    fn row_count(&self) -> io::Result<u64> {
        Ok(self.rows as u64)
    }
}

struct Reader {
    sources: Vec<Source>,
    read: usize,
    rows: usize,
    /// Whether some array has ended too soon. The rows before that are given first.
    is_cut: bool,
}

struct Source {
    member: Member,
    parts: Vec<usize>,
    data: Box<dyn Read + Send>,
    bytes: Vec<u8>,
}

impl Reader {
    fn next(&mut self) -> io::Result<Option<Batch>> {
        if self.is_cut {
            return Err(truncated());
        }
        if self.read == self.rows {
            return self.check_end().map(|()| None);
        }
        let row_bytes = self.sources.iter().map(|source| source.member.row_bytes()).sum();
        let wanted = table_rows(self.sources.len(), row_bytes).min(self.rows - self.read);
        let mut rows = wanted;
        for Source { member, data, bytes, .. } in &mut self.sources {
            bytes.clear();
            data.take((wanted * member.row_bytes()) as u64).read_to_end(bytes)?;
            rows = rows.min(bytes.len() / member.row_bytes());
        }
        let mut columns = Vec::new();
        for Source { member, parts, bytes, .. } in &self.sources {
            for &part in parts {
                columns.push(member.column(part, &bytes[..rows * member.row_bytes()])?);
            }
        }
        self.is_cut = rows < wanted;
        self.read += rows;
        Ok(Some(Batch { columns, rows, progress: self.read as f64 / self.rows as f64 }))
    }

    /// Saving twice to one open file appends a second array, which must not go unseen.
    fn check_end(&mut self) -> io::Result<()> {
        for source in &mut self.sources {
            if source.data.read(&mut [0])? > 0 {
                return Err(invalid("more data follows the end of the array"));
            }
        }
        Ok(())
    }
}
