//! Reading the problem that `cover` is to solve.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::{Args, ValueEnum, ValueHint};
use sudex::corpus::{Encoding, ReadError, open_text};
use sudex::cover::{Fault, Format, Instance, LoadError};

use crate::console::{self, MessageLimiter};
use crate::flags::EncodingFlag;

/// Which problem to read, and how.
#[derive(Args)]
pub(crate) struct InstanceFlags {
    /// The problem; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-", value_hint = ValueHint::FilePath, help_heading = None::<&str>)]
    file: PathBuf,

    /// Format of the input [default: recognised by content]
    #[arg(long, value_name = "FORMAT", help_heading = "Input")]
    from: Option<InputFormat>,

    #[command(flatten)]
    text: EncodingFlag,
}

#[derive(Clone, Copy, ValueEnum)]
enum InputFormat {
    /// Knuth's text format
    Dlx,
    /// Rows of 0 and 1: a row is an option, and a column is an item
    Matrix,
    /// A matrix with commas, perhaps under a header of item names
    Csv,
    /// OR-Library's format for set partitioning
    OrLibrary,
}

impl InstanceFlags {
    /// This file, in whichever format it is in.
    pub(crate) fn of(file: &Path, encoding: Option<Encoding>) -> Self {
        Self { file: file.into(), from: None, text: EncodingFlag { encoding } }
    }

    /// The file, as messages call it.
    pub(crate) fn name(&self) -> String {
        if self.file == *"-" { "<stdin>".into() } else { self.file.display().to_string() }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.file
    }

    /// Reads the problem, and warns of each option that is dropped.
    pub(crate) fn read(&self) -> Result<Instance> {
        let name = self.name();
        let instance = self.load().map_err(|error| match error {
            LoadError::Read(error) => {
                let hint = match error.fault {
                    Fault::Ambiguous(..) => "; say which with --from",
                    Fault::NoOptions => "; if that is meant, say so with --from dlx",
                    _ => "",
                };
                anyhow!("{name}:{}: {}{hint}", error.line, error.fault)
            }
            LoadError::Io(error) => ReadError::io(&name, &error).into(),
            error => anyhow!("{name}: {error}"),
        })?;
        let mut warnings = MessageLimiter::new("dropped option");
        for line in instance.dropped_lines() {
            warnings.report(|| {
                console::warning(format_args!(
                    "{name}:{line}: option dropped: it has no primary item"
                ));
            });
        }
        Ok(instance)
    }

    fn load(&self) -> Result<Instance, LoadError> {
        let format = self.from.map(|format| match format {
            InputFormat::Dlx => Format::Dlx,
            InputFormat::Matrix => Format::Matrix,
            InputFormat::Csv => Format::Csv,
            InputFormat::OrLibrary => Format::OrLibrary,
        });
        Instance::load(open_text(&self.file, self.text.encoding)?, format)
    }
}
