//! Parquet and NumPy: files of typed columns.
//!
//! A reader packs each row into [slots](slot), which then travel as a line of text would: in a
//! chunk, a batch, a record and at last in [`Rows`](crate::Rows). A [`Schema`] says what the slots
//! mean. Only a column that is asked for as text is ever formatted.

mod numpy;
#[cfg(feature = "parquet")]
mod parquet;
pub mod scalar;
mod schema;
pub mod slot;
pub mod source;
pub(crate) mod target;

pub(crate) use numpy::NumpyWriter;
pub use numpy::{MAGIC as NUMPY_MAGIC, NumpyFile, is_archive as is_numpy_archive};
#[cfg(feature = "parquet")]
pub use parquet::ParquetFile;
#[cfg(feature = "parquet")]
pub(crate) use parquet::ParquetWriter;
use schema::Storage;
pub use schema::{Column, Leaf, Schema};
