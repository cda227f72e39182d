//! Reading and writing through the public interface.

mod answers;
mod checks;
mod documents;
mod forms;
mod grids;
mod limits;
mod lines;
mod numpy;
mod output;
#[cfg(feature = "parquet")]
mod parquet;
mod properties;
mod replies;
mod round_trip;
mod rows;
mod rules;
mod sizes;
mod structure;
mod support;
mod tables;
mod wrappings;
mod writing;
