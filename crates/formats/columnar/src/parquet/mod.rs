//! Parquet, through the library's Arrow layer.

mod read;
mod text;
mod write;

use parquet::errors::ParquetError;
pub(crate) use read::ParquetFile;
pub(crate) use write::{ParquetWriter, storable};

use crate::Error;

impl From<ParquetError> for Error {
    fn from(error: ParquetError) -> Self {
        Self::Unsupported(error.to_string())
    }
}
