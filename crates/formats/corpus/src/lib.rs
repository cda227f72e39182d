//! Sudoku records, read and written in a stated [`Layout`].
//!
//! [`Chunks`] cuts a file into [`Chunk`]s. That is the only serial work: any thread can parse a chunk
//! into a [`Batch`] of [`Record`]s, and turn those into [`Rows`] for a [`Writer`]. A record that
//! cannot be read keeps its place and carries its [`Damage`].
//!
//! The public modules are the parts of a layout, for `sudex-detect`, which works one out.

mod batch;
pub mod error;
mod formula;
pub mod input;
mod interpret;
mod layout;
pub mod limits;
pub mod names;
pub mod notation;
mod options;
mod parser;
mod partition;
pub mod read;
mod record;
pub mod rules;
mod settle;
mod symbols;
pub mod syntax;
pub mod text;
pub mod typed;
pub mod window;
pub mod write;

pub use batch::Batch;
pub use error::{Damage, DamageKind, Hint, OptionError, ReadError, ReadErrorKind, Warning};
pub use layout::Layout;
pub use options::{Column, Encoding, Format, ReadOptions};
pub use parser::Parser;
pub use partition::Partition;
pub use read::{BarePuzzles, Chunk, Chunks, Records, Span};
pub use record::{OwnedRecord, Record, StoredSolution};
pub use settle::Corrections;
pub use symbols::Symbols;
pub use text::printable;
pub use write::{
    AddedColumn, Change, ColumnKind, ColumnMismatch, Output, OutputFormat, RowEncoder, Rows, Value,
    WriteError, WriteOptions, Writer,
};
