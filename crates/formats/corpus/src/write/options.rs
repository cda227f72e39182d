//! What a caller can choose about writing.

use std::path::Path;

use sudex_pipeline::Threads;

use super::WriteError;
use crate::{Format, OptionError};

/// The extensions of formats that someone might expect, and that cannot be written.
const UNWRITABLE: &str = "\
    xls xlsx xlsm xlsb ods doc docx pdf htm html xml opensudoku yaml yml toml \
    orc avro h5 hdf5 mat rds pkl pickle pt pth safetensors tfrecord msgpack \
    db sqlite sqlite3 duckdb png jpg jpeg gif svg \
    zip 7z rar tar tgz gzip bz2 xz lzma lz4 br zstd";

/// How to write records.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WriteOptions {
    /// In CSV and TSV, put `'` before text that a spreadsheet would run as a formula. On by default.
    pub escape_formulas: bool,
    /// In CSV and TSV, show control characters as escapes, as the other text formats always do. Off
    /// by default, since the escapes are not undone when the file is read.
    pub for_terminal: bool,
    /// In grids, set the givens apart with terminal escape codes. Off by default.
    pub colour: bool,
    /// Write a [replaced](crate::Rows::replaced) grid as the old one was written: with its blank,
    /// its separators and its brackets. Off by default.
    pub keep_notation: bool,
    /// The input's columns to leave out. None by default.
    pub drop: Vec<String>,
    /// In NumPy arrays, write each digit plus one, and 1 for a blank. Off by default.
    pub plus_one: bool,
    /// How many threads may encode Parquet's columns. The bytes are the same for any number. By
    /// default the caller's thread does it.
    pub threads: Threads,
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self {
            escape_formulas: true,
            for_terminal: false,
            colour: false,
            keep_notation: false,
            drop: Vec::new(),
            plus_one: false,
            threads: Threads::ONE,
        }
    }
}

/// A format that can be written.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = OptionError, parse_err_fn = unknown_format)]
#[non_exhaustive]
pub enum OutputFormat {
    /// A line for each record.
    #[default]
    Line,
    /// A framed picture for each record.
    Grid,
    /// The input's columns and the added ones, under a header.
    Csv,
    /// The input's columns and the added ones, as a JSON object on each line.
    Jsonl,
    /// As CSV, with tabs between the fields.
    Tsv,
    /// The input's columns, with their types, and the added ones. It needs the `parquet` feature.
    Parquet,
    /// A NumPy array of the grids that lines would show, with zeros where there is none.
    Npy,
    /// A NumPy archive with an array for each of the input's columns and the added ones.
    Npz,
    /// The same columns as Parquet, in Arrow's file format, which is also called Feather.
    Arrow,
    /// The same in Arrow's streaming format.
    Arrows,
}

impl OutputFormat {
    /// Every format that a [`Writer`](crate::Writer) writes.
    pub const WRITABLE: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        <Self as strum::VariantNames>::VARIANTS[self as usize]
    }

    /// Whether the format has columns.
    pub const fn is_structured(self) -> bool {
        !matches!(self, Self::Line | Self::Grid | Self::Npy)
    }

    /// Whether the format is bytes that a terminal cannot show.
    pub const fn is_binary(self) -> bool {
        self.typed().is_some()
    }

    pub(super) const fn typed(self) -> Option<sudex_columnar::Format> {
        Some(match self {
            Self::Line | Self::Grid | Self::Csv | Self::Jsonl | Self::Tsv => return None,
            Self::Parquet => sudex_columnar::Format::Parquet,
            Self::Npy => sudex_columnar::Format::Npy,
            Self::Npz => sudex_columnar::Format::Npz,
            Self::Arrow => sudex_columnar::Format::Arrow,
            Self::Arrows => sudex_columnar::Format::ArrowStream,
        })
    }

    /// The text format that a file's extension asks for, looking past `.gz` and `.zst`.
    ///
    /// ```
    /// use sudex_corpus::OutputFormat;
    ///
    /// assert_eq!(OutputFormat::for_path("solved.csv.gz"), Some(OutputFormat::Csv));
    /// assert_eq!(OutputFormat::for_path("solved.txt"), None);
    /// ```
    pub fn for_path(path: impl AsRef<Path>) -> Option<Self> {
        Self::named_by(path).ok()?.filter(|format| !format.is_binary())
    }

    /// The format that a file's extension asks for, if any, looking past `.gz` and `.zst`. A
    /// well-known format that cannot be written is an error, so that a file holds what its name says.
    ///
    /// ```
    /// use sudex_corpus::OutputFormat;
    ///
    /// assert_eq!(OutputFormat::named_by("solved.TSV")?, Some(OutputFormat::Tsv));
    /// assert!(OutputFormat::named_by("solved.xlsx").is_err());
    /// # Ok::<(), sudex_corpus::WriteError>(())
    /// ```
    pub fn named_by(path: impl AsRef<Path>) -> Result<Option<Self>, WriteError> {
        let name = path.as_ref().file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let name = name.strip_suffix(".gz").or(name.strip_suffix(".zst")).unwrap_or(&name);
        Ok(match name.rsplit_once('.').unwrap_or_default().1 {
            "grid" => Some(Self::Grid),
            "csv" => Some(Self::Csv),
            "tsv" | "tab" => Some(Self::Tsv),
            "jsonl" | "ndjson" | "json" => Some(Self::Jsonl),
            "parquet" | "pq" | "parq" => Some(Self::Parquet),
            "arrow" | "feather" | "ipc" => Some(Self::Arrow),
            "arrows" => Some(Self::Arrows),
            "npy" => Some(Self::Npy),
            "npz" => Some(Self::Npz),
            other if UNWRITABLE.split_whitespace().any(|known| known == other) => {
                return Err(WriteError::Extension(other.into()));
            }
            _ => None,
        })
    }

    /// The nearest text format to an input's, which keeps all that its records hold.
    pub const fn keeping(input: Format) -> Self {
        match input {
            Format::Line | Format::Grid => Self::Line,
            Format::Csv | Format::Tsv => Self::Csv,
            _ => Self::Jsonl,
        }
    }
}

fn unknown_format(name: &str) -> OptionError {
    let names: Vec<_> = OutputFormat::WRITABLE.iter().map(|format| format.name()).collect();
    OptionError(format!("{name:?} is not a format: choose from {}", names.join(", ")))
}
