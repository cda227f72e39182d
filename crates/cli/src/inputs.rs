//! The files that a command reads.

use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use sudex::corpus::{FileRole, ReadError, ReadOptions, Reader, data_files};
use sudex::job::Source;

use crate::flags::ReadFlags;

/// Files and folders that are known to exist.
pub(crate) struct Inputs {
    files: Vec<Input>,
    /// The size of them all together, unless one is a stream.
    pub total_bytes: Option<u64>,
}

struct Input {
    path: PathBuf,
    role: FileRole,
    /// The data files, if it is a folder.
    members: Vec<PathBuf>,
    /// The size of a regular file, or of a folder's.
    size: Option<u64>,
    /// What a stream held, if it has to be read again.
    copy: Option<Arc<File>>,
    /// Whether the path is no file's name, but a puzzle.
    is_puzzle: bool,
}

impl Inputs {
    /// A file that is not there is reported now, rather than after the work on those before it.
    pub(crate) fn find(paths: &[PathBuf], role: FileRole) -> Result<Self> {
        let mut files = Vec::new();
        for path in paths {
            let is_puzzle = role == FileRole::Input && is_puzzle(path);
            if path == "-" || is_puzzle {
                let size = is_puzzle.then_some(path.as_os_str().len() as u64);
                let members = Vec::new();
                files.push(Input {
                    path: path.clone(),
                    role,
                    members,
                    size,
                    copy: None,
                    is_puzzle,
                });
                continue;
            }
            let mut members = data_files(path)?;
            let mut size = Some(0);
            for file in &members {
                let metadata = file.metadata().with_context(|| file.display().to_string())?;
                size = size.filter(|_| metadata.is_file()).map(|size| size + metadata.len());
            }
            members.retain(|file| file != path);
            files.push(Input { path: path.clone(), role, members, size, copy: None, is_puzzle });
        }
        Ok(Self { total_bytes: files.iter().map(|file| file.size).sum(), files })
    }

    /// Copies the streams to temporary files, for a command that reads its input more than once.
    pub(crate) fn copy_streams(&mut self) -> Result<()> {
        for file in self.files.iter_mut().filter(|file| file.size.is_none()) {
            let failed = || format!("cannot keep a copy of {}", file.name());
            file.copy = Some(copy_stream(&file.path).with_context(failed)?.into());
        }
        Ok(())
    }

    pub(crate) fn roles(&self) -> impl Iterator<Item = (&Path, FileRole)> {
        self.files.iter().flat_map(|input| {
            // No one file can take the place of a folder.
            let members = input.members.iter().map(|file| (&**file, FileRole::Reference));
            members.chain(input.members.is_empty().then_some((&*input.path, input.role)))
        })
    }

    pub(crate) fn source<'a>(&'a self, flags: &'a ReadFlags) -> Source<'a> {
        let open = |file: &'a Input| {
            let options = flags.options();
            let stream = match &file.copy {
                Some(copy) => {
                    (&**copy).rewind().expect("a regular file can seek");
                    Some(Reader::new(file.name(), Arc::clone(copy), &options))
                }
                None if file.is_puzzle => Some(argument(&file.path, &options)),
                None => (file.path == Path::new("-")).then(|| flags.open(&file.path)),
            };
            let stored = stream.is_none().then(|| Reader::open_all(file.path.clone(), &options));
            stream.into_iter().chain(stored.into_iter().flatten())
        };
        Source::readers(move || self.files.iter().flat_map(open))
    }
}

impl Input {
    fn name(&self) -> String {
        if self.path == Path::new("-") { "<stdin>".into() } else { self.path.display().to_string() }
    }
}

/// Whether an argument that names no file holds a puzzle, sound or damaged.
fn is_puzzle(path: &Path) -> bool {
    let has_record = |reader: Reader| reader.records().next().is_some_and(|record| record.is_ok());
    path != "-"
        && path.symlink_metadata().is_err()
        && argument(path, &ReadOptions::default()).is_ok_and(has_record)
}

fn argument(text: &Path, options: &ReadOptions) -> Result<Reader, ReadError> {
    Reader::new("<argument>", io::Cursor::new(text.to_string_lossy().into_owned()), options)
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
