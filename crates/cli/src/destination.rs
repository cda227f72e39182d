//! Where results go: standard output, or a file that appears whole or not at all.

use std::fmt;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use serde::Serialize;
use sudex::corpus::{Output, WriteError};

use crate::exit::{self, ClosedPipe};
use crate::{console, interrupt};

/// An unbuffered sink whose errors name it. Dropped without a commit, it leaves no file behind.
pub(crate) enum Destination {
    Stdout { terminal: bool },
    File(Box<Output>, PathBuf),
}

impl Destination {
    /// Opens a file, or standard output for `-` or no path. A path that cannot be written fails
    /// now rather than after the work.
    pub(crate) fn open(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path.filter(|&path| path != "-") else {
            return Ok(Self::Stdout { terminal: io::stdout().is_terminal() });
        };
        // No signal may come between making a file and noting it. Opening a pipe can wait for ever.
        let is_special = path.metadata().is_ok_and(|metadata| !metadata.is_file());
        let unfinished = (!is_special).then(interrupt::unfinished_files);
        let output = Output::create(path).map_err(|error| write_error(path.display(), error))?;
        if let Some(mut unfinished) = unfinished {
            unfinished.extend(output.temporary_path().map(PathBuf::from));
        }
        if output.temporary_path().is_some() {
            exit::owe(&path.display().to_string());
        }
        Ok(Self::File(output.into(), path.into()))
    }

    /// Whether a person is looking at it.
    pub(crate) fn is_terminal(&self) -> bool {
        matches!(self, Self::Stdout { terminal: true })
    }

    /// Whether escape codes for colour are welcome.
    pub(crate) fn wants_colour(&self) -> bool {
        self.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
    }

    /// Writes bytes through to the reader.
    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.write_all(bytes).map_err(|error| write_error(self.name(), error))
    }

    /// What to call it in a message.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Stdout { .. } => "standard output".into(),
            Self::File(_, path) => path.display().to_string(),
        }
    }

    /// Finishes the output; only now does a file get its name.
    pub(crate) fn commit(self) -> Result<()> {
        // Ctrl-C also ends the program that feeds this one, which looks like the end of the input.
        interrupt::stop_if_interrupted();
        match self {
            Self::Stdout { .. } => Ok(()),
            Self::File(output, path) => {
                output.commit().map_err(|error| write_error(path.display(), error))?;
                exit::settle(&path.display().to_string());
                Ok(())
            }
        }
    }

    /// Writes all of the output at once.
    pub(crate) fn commit_bytes(mut self, bytes: &[u8]) -> Result<()> {
        self.write(bytes)?;
        self.commit()
    }

    /// Writes a JSON document as all of the output.
    pub(crate) fn commit_json(self, document: &impl Serialize) -> Result<()> {
        self.commit_bytes((serde_json::to_string_pretty(document)? + "\n").as_bytes())
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout { terminal } => {
                let write = || io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
                let written = if *terminal { console::without_progress(write) } else { write() };
                written.map(|()| bytes.len())
            }
            Self::File(output, _) => output.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The error of a failed write to the destination of this name.
pub(crate) fn write_error(name: impl fmt::Display, error: impl Into<WriteError>) -> Error {
    match error.into() {
        error if error.io_kind() == Some(io::ErrorKind::BrokenPipe) => ClosedPipe.into(),
        WriteError::Columns(mismatch) => mismatch.into(),
        error => Error::new(error).context(format!("cannot write {name}")),
    }
}
