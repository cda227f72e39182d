//! A regular file of lines whose parts can be read in any order.

use std::fs::File;
use std::io;

/// A file whose text is its bytes, for as long as those are ASCII.
pub trait PlainFile: std::fmt::Debug + Send + Sync {
    /// The file. It shares its position with the source of the text.
    fn file(&self) -> &File;

    /// Whether the source has so far passed on each byte as it is, and holds none back.
    fn is_verbatim(&self) -> bool;

    /// Some whole lines of the file as UTF-8. `line` is the number of the first.
    fn decode(&self, lines: &[u8], line: u64) -> io::Result<Vec<u8>>;
}
