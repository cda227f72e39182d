//! Reads Sudoku files as people have them, and writes text, Parquet and NumPy.
//!
//! A [`Reader`] works out a file's [`Layout`] from its first records, then cuts the file into
//! [`Chunk`]s. That is the only serial work: any thread can parse a chunk into a [`Batch`] of
//! [`Record`]s, and turn those into [`Rows`] for a [`Writer`]. A record that cannot be read
//! keeps its place and carries its [`Damage`].
//!
//! ```
//! use sudex_corpus::{Batch, OutputFormat, ReadOptions, Reader, Value, WriteOptions, Writer};
//!
//! let text = format!("# An almost empty puzzle\n12{}\n", "0".repeat(79));
//! let mut reader = Reader::new("example", std::io::Cursor::new(text), &ReadOptions::default())?;
//! let mut writer = Writer::new(Vec::new(), OutputFormat::Line, &WriteOptions::default());
//! let encoder = writer.encoder(reader.layout(), &[])?;
//!
//! let mut batch = Batch::default();
//! while let Some(chunk) = reader.next_chunk(1 << 16)? {
//!     chunk.parse(&mut batch);
//!     let mut rows = encoder.rows(batch.len());
//!     for record in batch.records() {
//!         let clues = record.puzzle().map(|puzzle| puzzle.givens().filled() as u64);
//!         rows.answer(&record, clues.map_or(Value::Text("invalid"), Value::Number), &[]);
//!     }
//!     writer.write(rows)?;
//! }
//! assert_eq!(writer.finish()?, b"2\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod columnar;
mod detect;
mod document;
mod error;
mod input;
mod interpret;
mod layout;
mod limits;
mod names;
mod notation;
mod options;
mod parser;
mod read;
mod record;
mod rules;
mod symbols;
mod syntax;
mod text;
mod window;
mod write;

pub use batch::Batch;
pub use error::{
    Damage, DamageKind, Hint, OptionError, ReadError, ReadErrorKind, Warning, WarningKind,
};
pub use layout::Layout;
pub use options::{Column, Format, ReadOptions};
pub use parser::Parser;
pub use read::{Answer, AnswerOptions, Answers, Chunk, Reader, Records, Span, data_files};
pub use record::{OwnedRecord, Record, StoredSolution};
pub use symbols::Symbols;
pub use text::printable;
pub use write::{
    AddedColumn, Clash, ColumnKind, ColumnMismatch, Encoder, FileRole, Output, OutputFormat,
    RowEncoder, Rows, Untransformed, Value, WriteError, WriteOptions, Writer, check_files,
};
