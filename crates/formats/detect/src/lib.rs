//! Works out the layout of a Sudoku file from its first bytes, and opens it.
//!
//! All guessing about files is here: compression, archives, the format, which column holds what,
//! the size and the symbols. The result is a [`Layout`](sudex_corpus::Layout), by which
//! [`sudex_corpus`] then reads the records.

mod answer_column;
mod answers;
mod archive;
mod clash;
mod dataset;
mod document;
mod encoding;
mod folder;
mod layout;
mod open;
mod reader;
mod signature;
mod source;
mod text;
mod typed;

pub use answers::{Answer, AnswerKey, AnswerOptions, AnswerReader};
pub use clash::{Clash, FileRole, check_files};
pub use folder::data_files;
pub use reader::Reader;
pub use text::open_text;
