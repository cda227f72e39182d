//! Reads Sudoku files as people have them, and writes lines, grids, CSV and JSON Lines.
//!
//! A [`Reader`] works out a file's [`Layout`] from its first records, then cuts the file into
//! [`Chunk`]s. That is the only serial work: any thread can parse a chunk into a [`Batch`] of
//! [`Record`]s, and turn those back into bytes with an [`Encoder`]. A record that cannot be read
//! keeps its place and carries its [`Damage`].
//!
//! ```
//! use sudex_corpus::{Batch, Encoder, OutputFormat, ReadOptions, Reader, Value, WriteOptions};
//!
//! let text = format!("# An almost empty puzzle\n12{}\n", "0".repeat(79));
//! let mut reader = Reader::new("example", std::io::Cursor::new(text), &ReadOptions::default())?;
//! let encoder = Encoder::new(OutputFormat::Line, &WriteOptions::default(), reader.layout(), &[]);
//!
//! let (mut batch, mut out) = (Batch::default(), Vec::new());
//! encoder.header(&mut out);
//! while let Some(chunk) = reader.next_chunk(1 << 16)? {
//!     chunk.parse(&mut batch);
//!     for record in batch.records() {
//!         let clues = record.puzzle().map(|puzzle| puzzle.givens().filled() as u64);
//!         encoder.answer(&mut out, &record, clues.map_or(Value::Text("invalid"), Value::Number), &[]);
//!     }
//! }
//! assert_eq!(out, b"2\n");
//! # Ok::<(), sudex_corpus::ReadError>(())
//! ```

mod batch;
mod detect;
mod error;
mod layout;
mod limits;
mod notation;
mod options;
mod read;
mod symbols;
mod syntax;
mod text;
mod write;

pub use batch::{Batch, OwnedRecord, Record, StoredSolution};
pub use error::{Damage, OptionError, ReadError};
pub use layout::Layout;
pub use options::{Column, Format, OutputFormat, ReadOptions, WriteOptions};
pub use read::{Answer, Answers, Chunk, Reader, Records};
pub use symbols::Symbols;
pub use text::printable;
pub use write::{ColumnMismatch, Encoder, Output, Value};
