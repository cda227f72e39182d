//! The files that `bench` reads: corpora, instances and saved runs.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sudex::bench::{Corpus, Run};
use sudex::corpus::FileRole;
use sudex::cover::Problem;

use crate::commands::cover::InstanceFlags;
use crate::console::{self, MessageLimiter};
use crate::exit::Exit;
use crate::flags::ReadFlags;
use crate::inputs::Inputs;

/// The files, with each folder's data files in its place.
pub(crate) fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    Ok(Inputs::find(paths, FileRole::Reference)?.roles().map(|(path, _)| path.into()).collect())
}

/// Whether a file is named `.dlx`, or that and then the extension of a compressed file.
pub(crate) fn is_instance(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    [".dlx", ".dlx.gz", ".dlx.zst", ".dlx.bz2", ".dlx.xz"]
        .iter()
        .any(|ending| name.ends_with(ending))
}

/// Reads every file, leaving out damaged records with a message for each.
pub(crate) fn corpora(files: &[PathBuf], read: &ReadFlags) -> Result<(Vec<Corpus>, Exit)> {
    let mut messages = MessageLimiter::new("invalid record");
    let mut exit = Exit::Success;
    let mut corpora = Vec::new();
    for path in files {
        corpora.push(Corpus::read(read.open(path)?, |record, damage| {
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
