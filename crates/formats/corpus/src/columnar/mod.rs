//! Parquet and NumPy: files of typed columns.
//!
//! A reader packs each row into [slots](slot), which then travel as a line of text would: in a
//! chunk, a batch, a record and at last in [`Rows`](crate::Rows). A [`Schema`] says what the slots
//! mean. Only a column that is asked for as text is ever formatted.

mod numpy;
#[cfg(feature = "parquet")]
mod parquet;
pub(crate) mod scalar;
mod schema;
pub(crate) mod slot;
pub(crate) mod source;
pub(crate) mod target;

pub(crate) use numpy::{
    MAGIC as NUMPY_MAGIC, NumpyFile, NumpyWriter, is_archive as is_numpy_archive,
};
#[cfg(feature = "parquet")]
pub(crate) use parquet::{ParquetFile, ParquetWriter};
use schema::Storage;
pub(crate) use schema::{Column, Leaf, Schema};
