//! NumPy's files: `.npy` holds one array, and `.npz` is a zip archive of several. An array's first
//! axis counts rows, and each further one is a list of fixed length.

mod array;
mod dtype;
mod read;
mod write;

pub(crate) use read::NumpyFile;
pub use read::{ArrayOptions, is_array_archive};
pub(crate) use write::NumpyWriter;
