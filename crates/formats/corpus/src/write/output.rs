//! An output file that appears whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use flate2::write::GzEncoder;
use sudex_atomic::Replacement;

use super::bulk::BulkFile;

/// A file that takes its name only on [`commit`](Output::commit), so that a failed run leaves the
/// previous one intact, and a run may replace its own input.
///
/// Symbolic links are followed, and an existing file keeps its owner and permissions. Pipes and devices are
/// written directly. A name that ends in `.gz` or `.zst` is compressed. Small writes are not
/// buffered.
///
/// ```
/// use std::io::Write;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("answers.txt");
/// let mut output = sudex_corpus::Output::create(&path)?;
/// output.write_all(b"multiple\n")?;
/// assert!(!path.exists());
/// output.commit()?;
/// assert_eq!(std::fs::read(&path)?, b"multiple\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Output {
    sink: Sink,
    replacement: Replacement,
}

enum Sink {
    Direct(File),
    Bulk(BulkFile),
    Gzip(Box<GzEncoder<File>>),
    #[cfg(feature = "zstd")]
    Zstd(zstd::Encoder<'static, File>),
}

impl Output {
    /// Starts a file. It fails at once if the path cannot be written.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let (file, replacement) = Replacement::begin(path)?;
        let is_new = replacement.temporary_path().is_some();
        Ok(Self { sink: Sink::for_path(path, file, is_new)?, replacement })
    }

    /// The file being written in the meantime, for a signal handler to remove.
    pub fn temporary_path(&self) -> Option<&Path> {
        self.replacement.temporary_path()
    }

    /// Finishes the file, waits until it is on the disk, and gives it its name.
    pub fn commit(self) -> io::Result<()> {
        self.replacement.commit(self.sink.finish()?)
    }
}

impl Sink {
    fn for_path(path: &Path, file: File, is_new: bool) -> io::Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            // Compression is serial, and higher levels gain little on digits.
            Some("gz") => Ok(Self::Gzip(GzEncoder::new(file, flate2::Compression::new(2)).into())),
            #[cfg(feature = "zstd")]
            Some("zst") => {
                let mut encoder = zstd::Encoder::new(file, 1)?;
                encoder.include_checksum(true)?;
                Ok(Self::Zstd(encoder))
            }
            #[cfg(not(feature = "zstd"))]
            Some("zst") => Err(io::Error::other("writing zstd needs the `zstd` feature")),
            _ if is_new => Ok(Self::Bulk(BulkFile::new(file))),
            _ => Ok(Self::Direct(file)),
        }
    }

    fn finish(self) -> io::Result<File> {
        match self {
            Self::Direct(file) => Ok(file),
            Self::Bulk(file) => file.finish(),
            Self::Gzip(encoder) => encoder.finish(),
            #[cfg(feature = "zstd")]
            Self::Zstd(encoder) => encoder.finish(),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Direct(file) => file,
            Self::Bulk(file) => file,
            Self::Gzip(encoder) => encoder,
            #[cfg(feature = "zstd")]
            Self::Zstd(encoder) => encoder,
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        // Nobody reads a temporary file, and flushing a compressor makes its output larger.
        if self.temporary_path().is_some() { Ok(()) } else { self.sink.writer().flush() }
    }
}
