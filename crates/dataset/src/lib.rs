//! Jobs on whole datasets of puzzles. Each takes a [`Job`](sudex_engine::job::Job), of files or of
//! puzzles in memory, and returns a summary.

pub mod audit;
pub mod canon;
pub mod convert;
mod deduction;
pub mod difficulty;
pub mod generate;
mod grouping;
mod labels;
pub mod rate;
pub mod reduce;
pub mod score;
pub mod scramble;
mod seed;
pub mod split;
mod thinning;

pub use grouping::GroupBy;
pub use labels::Labels;
pub use seed::fresh_seed;
