//! Reading the problem that `cover` is to solve.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum, ValueHint};
use sudex::cover::{Fault, Format, Instance};

use crate::console::{self, MessageLimiter};

/// The whole text is held in memory, so an endless stream must be refused.
const MOST_BYTES: u64 = 2 << 30;
/// A NUL among this many first bytes marks a file as something other than text.
const SNIFFED_BYTES: u64 = 1024;

/// Which problem to read, and how.
#[derive(Args)]
pub struct InstanceFlags {
    /// The problem; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-", value_hint = ValueHint::FilePath)]
    file: PathBuf,

    /// Format of the input [default: recognised by content]
    #[arg(long, value_name = "FORMAT", help_heading = "Input")]
    from: Option<InputFormat>,
}

#[derive(Clone, Copy, ValueEnum)]
enum InputFormat {
    /// Knuth's text format
    Dlx,
    /// Rows of 0 and 1: a row is an option, and a column is an item
    Matrix,
    /// A matrix with commas, perhaps under a header of item names
    Csv,
}

impl InstanceFlags {
    /// This file, in whichever format it is in.
    pub fn of(file: &Path) -> Self {
        Self { file: file.into(), from: None }
    }

    /// The file, as messages call it.
    pub fn name(&self) -> String {
        if self.file == *"-" { "<stdin>".into() } else { self.file.display().to_string() }
    }

    /// Reads the problem, and warns of each option that is dropped.
    pub fn read(&self) -> Result<Instance> {
        let name = self.name();
        let text = self.text().with_context(|| name.clone())?;
        let read = match self.from {
            None => Instance::read_any(&text),
            Some(InputFormat::Dlx) => Instance::read(&text, Format::Dlx),
            Some(InputFormat::Matrix) => Instance::read(&text, Format::Matrix),
            Some(InputFormat::Csv) => Instance::read(&text, Format::Csv),
        };
        let instance = read.or_else(|error| {
            let hint = if error.fault == Fault::Ambiguous { "; say which with --from" } else { "" };
            bail!("{name}:{}: {}{hint}", error.line, error.fault)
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

    fn text(&self) -> Result<Vec<u8>> {
        let mut source: Box<dyn Read> = if self.file == *"-" {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(&self.file)?)
        };
        let mut text = Vec::new();
        source.by_ref().take(SNIFFED_BYTES).read_to_end(&mut text)?;
        if text.contains(&0) {
            bail!("this is not UTF-8 text; if it is compressed, pipe it through a decompressor");
        }
        let size = self.file.metadata().map_or(0, |metadata| metadata.len());
        if size > MOST_BYTES || source.take(MOST_BYTES).read_to_end(&mut text)? as u64 == MOST_BYTES
        {
            bail!("a problem may take at most {} GiB of text", MOST_BYTES >> 30);
        }
        Ok(text)
    }
}
