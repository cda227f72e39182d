//! From records to files.
//!
//! Workers turn records into [`Rows`], in parallel, and one [`Writer`] takes those in order.

mod bare;
mod bulk;
mod cages;
mod csv;
mod dropped;
mod encoder;
mod error;
mod jsonl;
mod options;
mod output;
mod packer;
mod picture;
mod placement;
mod replace;
mod respell;
mod rows;
mod rule_columns;
mod value;
mod writer;

pub use bare::AddedFields;
pub use encoder::RowEncoder;
pub use error::{ColumnMismatch, WriteError};
pub(crate) use jsonl::json_of;
pub use options::{OutputFormat, WriteOptions};
pub use output::Output;
pub use replace::Change;
pub use rows::Rows;
pub use sudex_atomic::replaceable;
pub use value::{AddedColumn, ColumnKind, Value};
pub use writer::Writer;
