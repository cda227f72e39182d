//! An output file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::write::GzEncoder;
use tempfile::TempPath;

use super::bulk::BulkFile;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// A file that takes its name only on [`commit`](Output::commit), so that a failed run leaves the
/// previous one intact, and a run may replace its own input.
///
/// Symbolic links are followed, and an existing file's permissions are kept. Pipes and devices are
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
    /// The temporary file, which is removed when dropped, and the name that it is to take.
    pending: Option<(TempPath, PathBuf)>,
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
        let (file, pending) = match replaceable(path)? {
            Some(target) => {
                let (file, temporary) = temporary_beside(&target)?;
                (file, Some((temporary, target)))
            }
            None => (File::options().append(true).open(path)?, None),
        };
        Ok(Self { sink: Sink::for_path(path, file, pending.is_some())?, pending })
    }

    /// The file being written in the meantime, for a signal handler to remove.
    pub fn temporary_path(&self) -> Option<&Path> {
        self.pending.as_ref().map(|(temporary, _)| &**temporary)
    }

    /// Finishes the file, waits until it is on the disk, and gives it its name.
    pub fn commit(self) -> io::Result<()> {
        let file = self.sink.finish()?;
        let Some((temporary, target)) = self.pending else { return Ok(()) };
        // Some file systems report a full disk only now, and a crash must not leave a name on a
        // file without its content.
        file.sync_all()?;
        Ok(temporary.persist(target)?)
    }
}

/// The regular file, present or future, that a path leads to; `None` for anything else.
pub fn replaceable(path: &Path) -> io::Result<Option<PathBuf>> {
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => return Ok(None),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        Err(error) if path.to_string_lossy().ends_with(std::path::is_separator) => {
            return Err(error);
        }
        _ => {}
    }
    let mut target = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let folder = fs::canonicalize(target.parent().unwrap_or(&target))?;
        // `/dev/stdout` leads here. Whoever opened the descriptor would not see a new file.
        if folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev")) {
            return Ok(None);
        }
        match fs::read_link(&target) {
            Ok(next) => target = folder.join(next),
            Err(_) => return Ok(Some(folder.join(target.file_name().unwrap_or_default()))),
        }
    }
    Ok(Some(target))
}

fn temporary_beside(target: &Path) -> io::Result<(File, TempPath)> {
    // Renaming would get round a read-only file's protection, so ask to write it first.
    let permissions = match File::options().write(true).open(target) {
        Ok(existing) => Some(existing.metadata()?.permissions()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let temporary = tempfile::Builder::new()
        .prefix(".sudex-")
        .suffix(".tmp")
        .make_in(target.parent().unwrap_or(target), |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        temporary.as_file().set_permissions(permissions)?;
    }
    Ok(temporary.into_parts())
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
        if self.pending.is_some() { Ok(()) } else { self.sink.writer().flush() }
    }
}
