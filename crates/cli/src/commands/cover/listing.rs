//! Writing solutions, with each option's number and text.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, bail};
use clap::ValueEnum;
use sudex::corpus::OutputFormat;
use sudex::cover::{Instance, OptionId};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum ListFormat {
    /// `NUMBER: TEXT` for each option, and an empty line after each solution
    Line,
    /// A JSON array of `{"number", "text"}` objects for each solution
    Jsonl,
}

impl ListFormat {
    /// The format that a file's name asks for. A table can hold a count, but not solutions.
    pub(crate) fn for_path(path: Option<&Path>, holds_solutions: bool) -> Result<Self> {
        let Some(path) = path else { return Ok(Self::Line) };
        match OutputFormat::named_by(path) {
            Ok(None) => Ok(Self::Line),
            Ok(Some(OutputFormat::Jsonl)) => Ok(Self::Jsonl),
            Ok(Some(format)) if !holds_solutions && !format.is_binary() => Ok(Self::Line),
            _ => {
                let hint = if holds_solutions { ", or choose the content with --to" } else { "" };
                bail!(
                    "{}: cover cannot write that format; name it .txt or .jsonl{hint}",
                    path.display()
                )
            }
        }
    }
}

/// Holds the output for each option ready, since a list repeats them many times over.
pub(crate) struct Encoder {
    format: ListFormat,
    text: Vec<u8>,
    /// Where each option starts in `text`, and then the total.
    starts: Vec<usize>,
}

impl Encoder {
    pub(crate) fn new(instance: &Instance, format: ListFormat) -> Result<Self> {
        let mut text = Vec::new();
        let mut starts = vec![0];
        for option in instance.problem().options() {
            let number = instance.number(option);
            let items = instance.problem().option_text(option);
            match format {
                ListFormat::Line => writeln!(text, "{number}: {items}")?,
                ListFormat::Jsonl => {
                    let quoted = serde_json::to_string(&items.to_string())?;
                    write!(text, r#"{{"number":{number},"text":{quoted}}},"#)?;
                }
            }
            starts.push(text.len());
        }
        Ok(Self { format, text, starts })
    }

    pub(crate) fn encode(&self, solution: &[OptionId], page: &mut Vec<u8>) {
        let json = self.format == ListFormat::Jsonl;
        page.extend(json.then_some(b'['));
        for option in solution.iter().map(|option| option.index()) {
            page.extend_from_slice(&self.text[self.starts[option]..self.starts[option + 1]]);
        }
        if json {
            page.pop_if(|last| *last == b',');
            page.push(b']');
        }
        page.push(b'\n');
    }
}
