//! The pages of two kinds of text column, for which the library has no setting.
//!
//! - **Grids** have no repeats worth finding, and the search for them is most of zstd's time.
//!   Coding their bytes by frequency alone is three times as fast, and the result is about as small.
//! - **Categories** take their order from the dictionary page. The library would list them as they
//!   occur, and leave out those that no row has.

use std::mem;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_schema::{DataType, Field};
use bytes::Bytes;
use parquet::basic::{Compression, Encoding};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::writer::{SerializedPageWriter, SerializedRowGroupWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;
use zstd::bulk::Compressor;
use zstd::zstd_safe::{CParameter, ParamSwitch};

use crate::Datum;
use crate::datum::is_text;

/// At this level, zstd looks for a repeat only once in so many bytes.
const GRID_LEVEL: i32 = -1000;
const CATEGORY_LEVEL: i32 = 1;

/// Whether a column that begins with this array is one of the two kinds.
pub(super) fn suits(field: &Field, array: &ArrayRef) -> bool {
    let is_cell = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
    let is_grid = |text: &[u8]| text.len() >= 36 && text.iter().all(is_cell);
    match array.data_type() {
        data_type if !is_text(data_type) => false,
        DataType::Dictionary(..) => array.as_any_dictionary().values().null_count() == 0,
        _ => (0..array.len())
            .find_map(|row| Datum { field, array, row }.bytes())
            .is_some_and(is_grid),
    }
}

/// One column of a row group. Each array that it is given becomes a page.
pub(super) struct TextWriter {
    leaf: ColumnDescPtr,
    compressor: Compressor<'static>,
    /// The page in the making.
    buffer: Vec<u8>,
    pages: Vec<CompressedPage>,
    rows: usize,
    /// The last dictionary, which begins with each earlier one.
    categories: Option<ArrayRef>,
}

impl TextWriter {
    pub(super) fn new(leaf: ColumnDescPtr) -> Result<Self> {
        let mut compressor = Compressor::new(GRID_LEVEL)?;
        compressor.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
        // The library writes no page checksums, so zstd's own stands in.
        compressor.include_checksum(true)?;
        Ok(Self {
            leaf,
            compressor,
            buffer: Vec::new(),
            pages: Vec::new(),
            rows: 0,
            categories: None,
        })
    }

    pub(super) fn write(&mut self, field: &Field, array: &ArrayRef) -> Result<()> {
        if self.leaf.max_def_level() > 0 {
            push_definition_levels(&mut self.buffer, array);
        }
        let encoding = if let Some(dictionary) = array.as_any_dictionary_opt() {
            self.compressor.set_compression_level(CATEGORY_LEVEL)?;
            self.categories = Some(dictionary.values().clone());
            push_keys(&mut self.buffer, array);
            Encoding::RLE_DICTIONARY
        } else {
            push_texts(&mut self.buffer, field, array);
            Encoding::PLAIN
        };
        let page = self.compress(|buf| Page::DataPage {
            buf,
            num_values: array.len() as u32,
            encoding,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        })?;
        self.pages.push(page);
        self.rows += array.len();
        Ok(())
    }

    /// Makes a page of the buffer.
    fn compress(&mut self, page: impl FnOnce(Bytes) -> Page) -> Result<CompressedPage> {
        let mut compressed = self.compressor.compress(&self.buffer)?;
        compressed.shrink_to_fit();
        let page = CompressedPage::new(page(compressed.into()), self.buffer.len());
        self.buffer.clear();
        Ok(page)
    }

    /// Adds the column to its row group, by way of `scratch`. Fresh memory for each column would
    /// cost a twentieth of a run in page faults.
    pub(super) fn append_to(
        mut self,
        field: &Field,
        group: &mut SerializedRowGroupWriter<Vec<u8>>,
        scratch: &mut Vec<u8>,
    ) -> Result<()> {
        let mut encodings = vec![Encoding::PLAIN, Encoding::RLE];
        let categories = self.categories.take();
        if let Some(categories) = &categories {
            encodings.push(Encoding::RLE_DICTIONARY);
            push_texts(&mut self.buffer, field, categories);
            let page = self.compress(|buf| Page::DictionaryPage {
                buf,
                num_values: categories.len() as u32,
                encoding: Encoding::PLAIN,
                is_sorted: false,
            })?;
            self.pages.insert(0, page);
        }
        scratch.clear();
        let mut bytes = TrackedWrite::new(mem::take(scratch));
        let mut writer = SerializedPageWriter::new(&mut bytes);
        let written = self.pages.into_iter().map(|page| writer.write_page(page));
        let written = written.collect::<Result<Vec<_>>>()?;
        let pages = Bytes::from(bytes.into_inner()?);
        let metadata = ColumnChunkMetaData::builder(self.leaf)
            .set_compression(Compression::ZSTD(Default::default()))
            .set_encodings(encodings)
            .set_num_values(self.rows as i64)
            .set_total_compressed_size(pages.len() as i64)
            .set_total_uncompressed_size(written.iter().map(|it| it.uncompressed_size as i64).sum())
            .set_dictionary_page_offset(categories.is_some().then_some(0))
            .set_data_page_offset(written[usize::from(categories.is_some())].offset as i64)
            .build()?;
        let summary = ColumnCloseResult {
            bytes_written: pages.len() as u64,
            rows_written: self.rows as u64,
            metadata,
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        };
        group.append_column(&pages, summary)?;
        *scratch = pages.into();
        Ok(())
    }
}

/// Appends each value after its length.
fn push_texts(out: &mut Vec<u8>, field: &Field, array: &ArrayRef) {
    let push = |text: &[u8]| {
        out.extend_from_slice(&(text.len() as u32).to_le_bytes());
        out.extend_from_slice(text);
    };
    match array.as_string_opt::<i32>() {
        // Asking the commonest kind of array for its type at each row would double the time.
        Some(texts) => texts.iter().flatten().map(str::as_bytes).for_each(push),
        None => {
            (0..array.len()).filter_map(|row| Datum { field, array, row }.bytes()).for_each(push)
        }
    }
}

/// Appends a bit for each row, which is set if the row has a value, after the length of them all.
fn push_definition_levels(out: &mut Vec<u8>, array: &ArrayRef) {
    let mut run = Vec::new();
    if array.null_count() == 0 {
        push_varint(&mut run, array.len() << 1);
        run.push(1);
    } else {
        let groups = array.len().div_ceil(8);
        push_varint(&mut run, groups << 1 | 1);
        let start = run.len();
        run.resize(start + groups, 0);
        (0..array.len())
            .for_each(|row| run[start + row / 8] |= u8::from(array.is_valid(row)) << (row % 8));
    }
    out.extend((run.len() as u32).to_le_bytes());
    out.extend(run);
}

/// Appends a dictionary's keys as one bit-packed run. Their width is whole bytes, so packing is
/// copying, and zstd takes out the slack.
fn push_keys(out: &mut Vec<u8>, array: &ArrayRef) {
    let dictionary = array.as_any_dictionary();
    let width = dictionary.values().len().max(1).ilog2() as usize / 8 + 1;
    out.push(8 * width as u8);
    let groups = (array.len() - array.null_count()).div_ceil(8);
    if groups == 0 {
        return;
    }
    push_varint(out, groups << 1 | 1);
    let end = out.len() + 8 * groups * width;
    for (_, key) in
        dictionary.normalized_keys().iter().enumerate().filter(|it| array.is_valid(it.0))
    {
        out.extend_from_slice(&key.to_le_bytes()[..width]);
    }
    out.resize(end, 0);
}

fn push_varint(out: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}
