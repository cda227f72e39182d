//! The files that `bench` reads: corpora, instances and saved runs.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use sudex::bench::{Corpus, Run};
use sudex::cover::Problem;

use crate::commands::cover::InstanceFlags;
use crate::console::{self, MessageLimiter};
use crate::exit::Exit;
use crate::flags::{InputFlags, ReadFlags};

pub(crate) fn is_instance(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("dlx"))
}

/// Reads every file, leaving out damaged records with a message for each.
pub(crate) fn corpora(input: &InputFlags) -> Result<(Vec<Corpus>, Exit)> {
    let mut messages = MessageLimiter::new("invalid record");
    let mut exit = Exit::Success;
    let mut corpora = Vec::new();
    for path in &input.files {
        corpora.push(Corpus::read(input.read.open(path)?, |record, damage| {
            let file = record.layout().name();
            let line = record.line();
            let damage = crate::advice::advised(damage, damage.hint());
            messages.report(|| console::say(format_args!("{file}:{line}: {damage}")));
            exit = Exit::Findings;
        })?);
    }
    Ok((corpora, exit))
}

pub(crate) fn instance(path: &Path, read: &ReadFlags) -> Result<(String, Problem)> {
    let input = InstanceFlags::of(path, read.options().encoding);
    Ok((input.name(), input.read()?.problem().clone()))
}

pub(crate) fn saved_run(path: &Path) -> Result<Run> {
    let name = || path.display().to_string();
    if path == "-" {
        Run::read(io::stdin()).with_context(name)
    } else {
        Run::read(File::open(path).with_context(name)?).with_context(name)
    }
}
