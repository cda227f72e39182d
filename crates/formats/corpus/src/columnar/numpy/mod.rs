//! NumPy's files: `.npy` holds one array, and `.npz` is a zip archive of several. The first axis
//! counts records.

mod array;
mod read;
mod write;

pub(super) use array::Array;
pub use read::{MAGIC, NumpyFile, is_archive};
pub(crate) use write::NumpyWriter;
