//! Parquet, Arrow and NumPy files, as tables of typed columns.
//!
//! Every format is decoded into Arrow's arrays and encoded from them. So a column that is only
//! carried from one file to another keeps its type, however nested, and is never turned into text.
//!
//! ```text
//! TableFile -> Table -> Datum          a file, some of its rows, one value
//!                |        |
//!                v        v
//!      Plan -> TableBuilder            an output's columns: copied, edited or made anew
//!                |
//!                v
//!            TableWriter               one schema for all the inputs, and the file's bytes
//! ```
//!
//! Which column holds a puzzle is for the caller to say.

mod build;
mod categories;
mod datum;
mod edit;
mod error;
mod file;
mod guard;
mod ipc;
mod merge;
mod metadata;
mod note;
mod numpy;
#[cfg(feature = "parquet")]
mod parquet;
mod plan;
mod regroup;
mod scalar;
mod schema;
mod section;
mod writer;

use sudex_board::{MAX_SIZE, MIN_SIZE};

pub use build::{ColumnBuilder, TableBuilder};
pub use datum::{Datum, JsonStyle};
pub use error::{Error, Fault, Misfit};
pub use file::{Table, TableFile, Tables};
pub use numpy::{ArrayOptions, is_array_archive};
pub use plan::{Content, Plan};
pub use scalar::{Kind, Scalar};
pub use schema::{Format, Path, Schema};
pub use section::{Checked, Section};
pub use writer::TableWriter;

/// Whether some grid has this many cells.
pub fn is_cell_count(count: usize) -> bool {
    (MIN_SIZE..=MAX_SIZE).any(|size| size * size == count)
}
