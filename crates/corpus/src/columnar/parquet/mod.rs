//! Parquet, through its column readers and writers. A value is carried as its physical bytes, so
//! any column comes out as it went in, and is interpreted only to be shown as text.

mod arrow;
mod group;
mod leaf;
mod read;
mod tree;
mod value;
mod write;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(super) use leaf::ParquetLeaf;
use parquet::errors::ParquetError;
pub(super) use parquet::file::metadata::KeyValue;
pub(crate) use read::ParquetFile;
pub(super) use tree::Tree;
pub(crate) use write::ParquetWriter;

/// The library panics on some corrupt files, where it should return an error.
fn guarded<T>(work: impl FnOnce() -> Result<T, ParquetError>) -> io::Result<T> {
    let cause = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "its data makes no sense".into(),
    };
    let cause = cause.trim_start_matches("Parquet error: ");
    Err(super::source::invalid(format!(
        "the Parquet file is truncated, corrupt or unsupported: {cause}"
    )))
}
