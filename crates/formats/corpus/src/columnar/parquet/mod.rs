//! Parquet, through its column readers and writers. A value is carried as its physical bytes, so
//! any column comes out as it went in, and is interpreted only to be shown as text.

mod arrow;
mod group;
mod leaf;
mod pages;
mod read;
mod tree;
mod value;
mod write;

use std::cell::Cell;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

pub(super) use leaf::ParquetLeaf;
use parquet::errors::ParquetError;
pub(super) use parquet::file::metadata::KeyValue;
pub use read::ParquetFile;
pub(super) use tree::Tree;
pub(crate) use write::ParquetWriter;

/// The library panics on some corrupt files, where it should return an error.
fn guarded<T>(work: impl FnOnce() -> Result<T, ParquetError>) -> io::Result<T> {
    let cause = match catch_quietly(work) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "its data makes no sense".into(),
    };
    let cause = cause.trim_start_matches("Parquet error: ");
    Err(super::source::invalid(format!(
        "the Parquet file is truncated, corrupt or unsupported: {cause}"
    )))
}

/// Catches a panic without showing it. Any other panic still reaches the hook that was there before.
fn catch_quietly<T>(work: impl FnOnce() -> T) -> std::thread::Result<T> {
    thread_local!(static IS_CAUGHT: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let show = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_CAUGHT.get() {
                show(info);
            }
        }));
    });
    IS_CAUGHT.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CAUGHT.set(false);
    result
}
