//! Reading Sudoku files as people have them, and writing text, Parquet and NumPy.
//!
//! A [`Reader`] works out a file's [`Layout`] from its first records. A [`Record`] that cannot be
//! read keeps its place and carries its [`Damage`].
//!
//! ```
//! use sudex::corpus::{ReadOptions, Reader};
//!
//! let text = format!("# An almost empty puzzle\n12{}\n", "0".repeat(79));
//! let reader = Reader::new("example", std::io::Cursor::new(text), &ReadOptions::default())?;
//! for record in reader.records() {
//!     assert_eq!(record?.into_puzzle()?.givens().filled(), 2);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use sudex_corpus::{
    AddedColumn, Batch, Change, Chunk, Chunks, Column, ColumnKind, ColumnMismatch, Damage,
    DamageKind, Encoding, Format, Hint, Layout, OptionError, Output, OutputFormat, OwnedRecord,
    Parser, ReadError, ReadErrorKind, ReadOptions, Record, Records, RowEncoder, Rows,
    StoredSolution, Symbols, Value, Warning, WriteError, WriteOptions, Writer, printable,
};
pub use sudex_detect::{Clash, FileRole, Reader, check_files, data_files, open_text};
