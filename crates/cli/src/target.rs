//! Where a job's records go.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, bail};
use sudex::corpus::{OutputFormat, WriteOptions};
use sudex::job::Sink;

use crate::destination::{Destination, write_error};
use crate::flags::FormatFlags;
use crate::interrupt;

/// A destination with the format to write there.
pub(crate) struct Target {
    destination: Destination,
    format: Option<OutputFormat>,
    pub options: WriteOptions,
}

impl Target {
    /// Opens a file, or standard output for `-` or no path.
    pub(crate) fn open(path: Option<&Path>, flags: &FormatFlags) -> Result<Self> {
        let format = match (flags.to, path) {
            (None, Some(path)) => OutputFormat::named_by(path)?,
            (to, _) => to,
        };
        let destination = Destination::open(path)?;
        if let Some(format) = format.filter(|it| it.is_binary() && destination.is_terminal()) {
            bail!("{format} is not text; name a file with -o, or redirect the output");
        }
        let mut options = WriteOptions::default();
        options.escape_formulas = !flags.no_formula_escape;
        options.plus_one = flags.write_plus_one;
        options.for_terminal = destination.is_terminal();
        options.colour = destination.wants_colour();
        Ok(Self { destination, format, options })
    }

    pub(crate) fn sink(&mut self) -> Sink<'_> {
        let sink = Sink::new(ExitOnError(&mut self.destination));
        sink.with_format(self.format).with_options(self.options.clone())
    }

    pub(crate) fn commit(self) -> Result<()> {
        self.destination.commit()
    }
}

/// A job that met a failed write would wait for its other threads, which may be blocked on input.
struct ExitOnError<'a>(&'a mut Destination);

impl Write for ExitOnError<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.0.write_all(bytes);
        written.unwrap_or_else(|error| interrupt::abandon(&write_error(self.0.name(), error)));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
