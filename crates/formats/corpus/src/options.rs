//! What a caller can choose about reading.

use std::fmt;
use std::str::FromStr;

use sudex_board::{BoxSize, Variant};

use crate::{OptionError, Symbols};

/// How to read a file. Whatever is left open is worked out from the file's content.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The file's format.
    pub format: Option<Format>,
    /// The encoding of a text file that has no byte order mark.
    pub encoding: Option<Encoding>,
    /// The column, or JSON member, that holds the puzzles.
    pub column: Option<Column>,
    /// The rules. Each record of a jigsaw file carries a region map.
    pub variant: Variant,
    /// Whether the classic variant was chosen, rather than left as the default. A chosen variant
    /// overrules whatever a record states.
    pub variant_is_fixed: bool,
    /// Whether rules that a record states only in prose or drawings are left out. Otherwise such a
    /// record is invalid, unless the rest of its rules leave it one solution.
    pub ignores_prose: bool,
    /// The boxes, which also fix the size.
    pub boxes: Option<BoxSize>,
    /// How digits are written.
    pub symbols: Option<Symbols>,
    /// Whether NumPy arrays and Parquet lists hold each digit plus one, and 1 for a blank.
    pub plus_one: bool,
}

impl ReadOptions {
    /// Whether the file may say which variant it holds.
    pub fn leaves_variant_open(&self) -> bool {
        self.variant == Variant::Classic && !self.variant_is_fixed
    }

    /// The size that the options leave no choice about.
    pub fn fixed_size(&self) -> Option<usize> {
        self.boxes.map(BoxSize::size).or(self.symbols.and_then(|symbols| symbols.size()))
    }
}

/// A text encoding. As text, it is any of its usual names, such as `gbk`, `latin1` or `cp1251`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    /// The name that the WHATWG Encoding Standard gives it.
    pub fn name(self) -> &'static str {
        self.0.name()
    }
}

impl FromStr for Encoding {
    type Err = OptionError;

    fn from_str(name: &str) -> Result<Self, OptionError> {
        let known = encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        known.map(Self).ok_or_else(|| {
            OptionError(format!(
                "{name:?} is not an encoding, as utf-8, utf-16le, windows-1251, gbk and shift_jis are"
            ))
        })
    }
}

/// A format that can be read. Compression is always recognised by content.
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
    /// A NumPy array.
    Npy,
    /// A NumPy archive of arrays.
    Npz,
    /// An Arrow file or stream. Feather is the same as the file.
    Arrow,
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
        Self::Npy,
        Self::Npz,
        Self::Arrow,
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
            Self::Npy => "npy",
            Self::Npz => "npz",
            Self::Arrow => "arrow",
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
