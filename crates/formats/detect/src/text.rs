//! Opening a file or a stream as plain text, for formats that are not Sudoku's.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use sudex_corpus::Encoding;

use crate::encoding::{self, Plain};
use crate::signature;
use crate::source::{self, Source};

/// The text of a file, or of standard input for `-`: decompressed, in UTF-8, and without a byte
/// order mark. The encoding is detected, unless it is given or the file has a mark.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("items.txt");
/// std::fs::write(&path, b"\xff\xfea\0 \0\xe9\0")?;
/// assert_eq!(std::io::read_to_string(sudex_detect::open_text(&path, None)?)?, "a é");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn open_text(
    path: impl AsRef<Path>,
    encoding: Option<Encoding>,
) -> io::Result<Box<dyn Read + Send>> {
    let path = path.as_ref();
    let mut plain = None;
    let mut source: Source = if path == "-" {
        Box::new(io::stdin())
    } else {
        let file = File::open(path)?;
        if file.metadata()?.is_file() {
            plain = Some(Arc::new(Plain::new(file.try_clone()?, path.into())));
        }
        Box::new(file)
    };
    let start = source::first_bytes(&mut source)?;
    let (mut source, is_compressed) = source::decompressed(start, source)?;
    let start = source::first_bytes(&mut source)?;
    signature::check(&start)?;
    Ok(encoding::text(start, source, encoding, plain.filter(|_| !is_compressed)))
}
