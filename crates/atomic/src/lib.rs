//! A file that takes its name only when it is whole.
//!
//! The bytes go to a temporary file beside the real one, which is then renamed. A run that fails
//! leaves the previous file intact, and a run may replace its own input.
//!
//! ```
//! use std::io::Write;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("answers.txt");
//! let (mut file, replacement) = sudex_atomic::Replacement::begin(&path)?;
//! file.write_all(b"multiple\n")?;
//! assert!(!path.exists());
//! replacement.commit(file)?;
//! assert_eq!(std::fs::read(&path)?, b"multiple\n");
//! # Ok::<(), std::io::Error>(())
//! ```

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// A file in the making. Dropping it leaves things as they were.
///
/// Symbolic links are followed, and an existing file keeps its owner and permissions. Pipes and
/// devices are written directly.
#[derive(Debug)]
pub struct Replacement(Option<Pending>);

#[derive(Debug)]
struct Pending {
    temporary: TempPath,
    target: PathBuf,
    /// Only root can give a file away. Anyone else who may write another's file has to copy into
    /// it, which keeps its owner but takes more than an instant.
    must_copy: bool,
}

impl Replacement {
    /// Opens the file to write. It fails at once if the path cannot be written.
    pub fn begin(path: &Path) -> io::Result<(File, Self)> {
        let Some(target) = replaceable(path)? else {
            return Ok((File::options().append(true).open(path)?, Self(None)));
        };
        // Renaming would get round a read-only file's protection, so ask to write it first.
        let old = match File::options().write(true).open(&target) {
            Ok(old) => Some(old.metadata()?),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".sudex-")
            .suffix(".tmp")
            .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?
            .into_parts();
        let mut must_copy = false;
        if let Some(old) = old {
            must_copy = take_owner(&file, &old).is_err();
            file.set_permissions(old.permissions())?;
        }
        Ok((file, Self(Some(Pending { temporary, target, must_copy }))))
    }

    /// The file being written in the meantime, for a signal handler to remove. A pipe or a device
    /// has none.
    pub fn temporary_path(&self) -> Option<&Path> {
        self.0.as_ref().map(|pending| &*pending.temporary)
    }

    /// Waits until the file is on the disk, and gives it its name.
    pub fn commit(self, file: File) -> io::Result<()> {
        let Some(Pending { temporary, target, must_copy }) = self.0 else { return Ok(()) };
        // Some file systems report a full disk only now, and a crash must not leave a name on a
        // file without its content.
        file.sync_all()?;
        if !must_copy {
            return Ok(temporary.persist(target)?);
        }
        copy_into(&temporary, &target).or_else(|error| {
            let whole = temporary.keep()?;
            let cause = format!("{error}; the whole output is in {}", whole.display());
            Err(io::Error::new(error.kind(), cause))
        })
    }
}

fn copy_into(source: &Path, target: &Path) -> io::Result<()> {
    let mut source = File::open(source)?;
    let mut target = File::options().write(true).open(target)?;
    let len = io::copy(&mut source, &mut target)?;
    target.set_len(len)?;
    target.sync_all()
}

#[cfg(unix)]
fn take_owner(file: &File, old: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    let new = file.metadata()?;
    if (new.uid(), new.gid()) == (old.uid(), old.gid()) {
        return Ok(());
    }
    fchown(file, Some(old.uid()), Some(old.gid()))
}

#[cfg(not(unix))]
fn take_owner(_: &File, _: &Metadata) -> io::Result<()> {
    Ok(())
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

#[cfg(all(test, unix))]
mod tests {
    use std::io::Write;
    use std::os::unix::fs::{MetadataExt, chown};

    use super::*;

    #[test]
    fn a_file_keeps_its_owner_whether_it_is_renamed_or_copied() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("theirs.txt");
        for must_copy in [false, true] {
            fs::write(&path, "a longer, older text").unwrap();
            // Only root can do this. For anyone else, the owner to keep is their own.
            let _ = chown(&path, Some(4321), Some(8765));
            let owner = || fs::metadata(&path).map(|it| (it.uid(), it.gid())).unwrap();
            let before = owner();

            let (mut file, mut replacement) = Replacement::begin(&path).unwrap();
            replacement.0.as_mut().unwrap().must_copy = must_copy;
            file.write_all(b"new").unwrap();
            replacement.commit(file).unwrap();
            assert_eq!((fs::read_to_string(&path).unwrap(), owner()), ("new".into(), before));
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        }
    }
}
