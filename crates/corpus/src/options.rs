//! What a caller can choose about reading and writing.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use sudex_board::{BoxSize, Variant};

use crate::{OptionError, Symbols};

/// How to read a file. Whatever is left open is worked out from the file's content.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The file's format.
    pub format: Option<Format>,
    /// The column, or JSON member, that holds the puzzles.
    pub column: Option<Column>,
    /// The rules. Each record of a jigsaw file carries a region map.
    pub variant: Variant,
    /// The boxes, which also fix the size.
    pub boxes: Option<BoxSize>,
    /// How digits are written.
    pub symbols: Option<Symbols>,
}

/// How to write records.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WriteOptions {
    /// In CSV, put `'` before text that a spreadsheet would run as a formula. On by default.
    pub escape_formulas: bool,
    /// In grids, set the givens apart with terminal escape codes. Off by default.
    pub colour: bool,
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self { escape_formulas: true, colour: false }
    }
}

/// A format that can be read. Compression and text encoding are always recognised by content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A puzzle on each line, with any other text before or after it.
    Line,
    /// Puzzles drawn over several lines.
    Grid,
    /// A table with commas, semicolons, tabs or bars between its fields.
    Csv,
    /// A table with tabs between its fields.
    Tsv,
    /// A JSON document.
    Json,
    /// A JSON value on each line.
    Jsonl,
    /// OpenSudoku's XML.
    Xml,
    /// Parquet, which needs the `parquet` feature.
    Parquet,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Line,
        Self::Grid,
        Self::Csv,
        Self::Tsv,
        Self::Json,
        Self::Jsonl,
        Self::Xml,
        Self::Parquet,
    ];

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Line => "line",
            Self::Grid => "grid",
            Self::Csv => "csv",
            Self::Tsv => "tsv",
            Self::Json => "json",
            Self::Jsonl => "jsonl",
            Self::Xml => "xml",
            Self::Parquet => "parquet",
        }
    }
}

impl FromStr for Format {
    type Err = OptionError;

    fn from_str(name: &str) -> Result<Self, OptionError> {
        by_name(name, Self::ALL, Self::name)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A format that can be written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
}

impl OutputFormat {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Line, Self::Grid, Self::Csv, Self::Jsonl];

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Line => "line",
            Self::Grid => "grid",
            Self::Csv => "csv",
            Self::Jsonl => "jsonl",
        }
    }

    /// Whether the format has columns.
    pub const fn is_structured(self) -> bool {
        matches!(self, Self::Csv | Self::Jsonl)
    }

    /// The format that a file's extension asks for, looking past `.gz` and `.zst`.
    ///
    /// ```
    /// use sudex_corpus::OutputFormat;
    ///
    /// assert_eq!(OutputFormat::for_path("solved.csv.gz"), Some(OutputFormat::Csv));
    /// assert_eq!(OutputFormat::for_path("solved.txt"), None);
    /// ```
    pub fn for_path(path: impl AsRef<Path>) -> Option<Self> {
        let name = path.as_ref().file_name()?.to_string_lossy().to_lowercase();
        let name = name.strip_suffix(".gz").or(name.strip_suffix(".zst")).unwrap_or(&name);
        match name.rsplit_once('.')?.1 {
            "grid" => Some(Self::Grid),
            "csv" => Some(Self::Csv),
            "jsonl" | "ndjson" | "json" => Some(Self::Jsonl),
            _ => None,
        }
    }

    /// The nearest format to an input's, which keeps all that its records hold.
    pub const fn keeping(input: Format) -> Self {
        match input {
            Format::Line | Format::Grid => Self::Line,
            Format::Csv | Format::Tsv => Self::Csv,
            Format::Json | Format::Jsonl | Format::Xml | Format::Parquet => Self::Jsonl,
        }
    }
}

impl FromStr for OutputFormat {
    type Err = OptionError;

    fn from_str(name: &str) -> Result<Self, OptionError> {
        by_name(name, Self::ALL, Self::name)
    }
}

impl fmt::Display for OutputFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

fn by_name<T: Copy>(
    name: &str,
    all: &[T],
    name_of: fn(T) -> &'static str,
) -> Result<T, OptionError> {
    all.iter().copied().find(|&format| name_of(format).eq_ignore_ascii_case(name)).ok_or_else(
        || {
            let names: Vec<_> = all.iter().copied().map(name_of).collect();
            OptionError(format!("{name:?} is not a format: choose from {}", names.join(", ")))
        },
    )
}

/// A column of a table, or a member of JSON objects. As text, digits alone are a number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Column {
    /// The column with this name. Letter case counts only to tell two columns apart.
    Name(String),
    /// The column in this place, counting from 1.
    Number(usize),
}

impl FromStr for Column {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Self, OptionError> {
        match text.parse() {
            Ok(0) => Err(OptionError("columns are numbered from 1".into())),
            Ok(number) => Ok(Self::Number(number)),
            Err(_) => Ok(Self::Name(text.into())),
        }
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Number(number) => number.fmt(f),
        }
    }
}
