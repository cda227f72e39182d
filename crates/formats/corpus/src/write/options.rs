//! What a caller can choose about writing.

use std::path::Path;

use super::WriteError;
use crate::{Format, OptionError};

/// The extensions of formats that someone might expect, and that cannot be written.
const UNWRITABLE: &str = "\
    xls xlsx xlsm xlsb ods doc docx pdf htm html xml opensudoku yaml yml toml \
    arrow feather ipc orc avro h5 hdf5 mat rds pkl pickle pt pth safetensors tfrecord msgpack \
    db sqlite sqlite3 duckdb png jpg jpeg gif svg \
    zip 7z rar tar tgz gzip bz2 xz lzma lz4 br zstd";

/// How to write records.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WriteOptions {
    /// In CSV and TSV, put `'` before text that a spreadsheet would run as a formula. On by default.
    pub escape_formulas: bool,
    /// In grids, set the givens apart with terminal escape codes. Off by default.
    pub colour: bool,
    /// Write a [replaced](crate::Rows::replaced) grid as the old one was written: with its blank,
    /// its separators and its brackets. Off by default.
    pub keep_notation: bool,
    /// In NumPy arrays, write each digit plus one, and 1 for a blank. Off by default.
    pub plus_one: bool,
    /// How many threads may compress Parquet's row groups. The bytes are the same for any number,
    /// and with 1, the default, the caller's thread does it.
    pub threads: usize,
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self {
            escape_formulas: true,
            colour: false,
            keep_notation: false,
            plus_one: false,
            threads: 1,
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
}

impl OutputFormat {
    /// The text formats, which are all that an [`Encoder`](crate::Encoder) writes.
    pub const ALL: &[Self] = &[Self::Line, Self::Grid, Self::Csv, Self::Jsonl, Self::Tsv];

    /// Every format that a [`Writer`](crate::Writer) writes.
    pub const WRITABLE: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        <Self as strum::VariantNames>::VARIANTS[self as usize]
    }

    /// Whether the format has columns.
    pub const fn is_structured(self) -> bool {
        matches!(self, Self::Csv | Self::Jsonl | Self::Tsv | Self::Parquet | Self::Npz)
    }

    /// Whether the format is bytes that a terminal cannot show.
    pub const fn is_binary(self) -> bool {
        matches!(self, Self::Parquet | Self::Npy | Self::Npz)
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
