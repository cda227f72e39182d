//! Writing solutions, with each option's number and text.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Result, bail};
use clap::ValueEnum;
use sudex::corpus::OutputFormat;
use sudex::cover::{Instance, OptionId, Report, Search};

use super::task::{Subject, Write};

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

/// A problem whose solutions are written as their options.
pub(crate) struct Listing {
    name: String,
    instance: Instance,
    format: ListFormat,
    /// The output for each option, once it is needed. A list repeats it many times over.
    texts: Vec<OnceLock<Box<str>>>,
}

impl Listing {
    pub(crate) fn new(name: String, instance: Instance, format: ListFormat) -> Self {
        let texts = instance.problem().options().map(|_| OnceLock::new()).collect();
        Self { name, instance, format, texts }
    }

    fn text(&self, option: OptionId) -> Box<str> {
        let number = self.instance.number(option);
        let items = self.instance.problem().option_text(option);
        match self.format {
            ListFormat::Line => format!("{number}: {items}\n").into(),
            ListFormat::Jsonl => {
                let quoted = serde_json::Value::from(items.to_string());
                format!(r#"{{"number":{number},"text":{quoted}}},"#).into()
            }
        }
    }

    fn append(&self, solution: &[OptionId], page: &mut Vec<u8>) {
        let json = self.is_json();
        page.extend(json.then_some(b'['));
        for &option in solution {
            let text = self.texts[option.index()].get_or_init(|| self.text(option));
            page.extend_from_slice(text.as_bytes());
        }
        if json {
            page.pop_if(|last| *last == b',');
            page.push(b']');
        }
        page.push(b'\n');
    }
}

impl Subject for Listing {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn instance(&self) -> &Instance {
        &self.instance
    }

    fn is_json(&self) -> bool {
        self.format == ListFormat::Jsonl
    }

    fn list(&mut self, search: &Search<'_>, write: &mut Write<'_>) -> Result<Report> {
        Ok(search.list_encoded(|solution, page| self.append(solution, page), write)?)
    }

    fn encode(&mut self, solution: &[OptionId], page: &mut Vec<u8>) -> ControlFlow<()> {
        self.append(solution, page);
        ControlFlow::Continue(())
    }
}
