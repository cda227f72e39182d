//! The files that a command reads.

use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use sudex::corpus::{FileRole, Reader};
use sudex::job::Source;

use crate::flags::ReadFlags;

/// Files that are known to exist, with each folder's files in its place.
pub struct Inputs {
    files: Vec<Input>,
    /// The size of them all together, unless one is a stream.
    pub total_bytes: Option<u64>,
}

struct Input {
    path: PathBuf,
    role: FileRole,
    /// The size of a regular file.
    size: Option<u64>,
    /// What a stream held, if it has to be read again.
    copy: Option<Arc<File>>,
}

impl Inputs {
    /// A file that is not there is reported now, rather than after the work on those before it.
    pub fn find(paths: &[PathBuf], role: FileRole) -> Result<Self> {
        let mut files = Vec::new();
        for path in paths {
            let metadata = (path != "-").then(|| path.metadata()).transpose();
            let metadata = metadata.with_context(|| path.display().to_string())?;
            let size = metadata.filter(|it| it.is_file()).map(|it| it.len());
            files.push(Input { path: path.clone(), role, size, copy: None });
        }
        Ok(Self { total_bytes: files.iter().map(|file| file.size).sum(), files })
    }

    /// Copies the streams to temporary files, for a command that reads its input more than once.
    pub fn copy_streams(&mut self) -> Result<()> {
        for file in self.files.iter_mut().filter(|file| file.size.is_none()) {
            let failed = || format!("cannot keep a copy of {}", file.name());
            file.copy = Some(copy_stream(&file.path).with_context(failed)?.into());
        }
        Ok(())
    }

    pub fn roles(&self) -> impl Iterator<Item = (&Path, FileRole)> {
        self.files.iter().map(|file| (&*file.path, file.role))
    }

    pub fn source<'a>(&'a self, flags: &'a ReadFlags) -> Source<'a> {
        let open = |file: &Input| match &file.copy {
            Some(copy) => {
                (&**copy).rewind().expect("a regular file can seek");
                Reader::new(file.name(), Arc::clone(copy), &flags.options())
            }
            None => flags.open(&file.path),
        };
        Source::readers(move || self.files.iter().map(open))
    }
}

impl Input {
    fn name(&self) -> String {
        if self.path == Path::new("-") { "<stdin>".into() } else { self.path.display().to_string() }
    }
}

fn copy_stream(path: &Path) -> io::Result<File> {
    let mut copy = tempfile::tempfile()?;
    if path == "-" {
        io::copy(&mut io::stdin(), &mut copy)?;
    } else {
        io::copy(&mut File::open(path)?, &mut copy)?;
    }
    Ok(copy)
}
