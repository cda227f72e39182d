//! Reading and writing through the public interface.

mod answers;
mod documents;
mod grids;
mod limits;
mod lines;
mod numpy;
mod output;
#[cfg(feature = "parquet")]
mod parquet;
mod properties;
mod rows;
mod sizes;
mod support;
mod tables;
mod wrappings;
mod writing;
