//! Checking, before a run, that none of its outputs would destroy a file by accident.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use same_file::Handle;
use serde::de::IgnoredAny;

use crate::Reader;
use sudex_corpus::write::replaceable;
use sudex_corpus::{ReadOptions, printable};

/// What a run does with a file. The path `-` is standard input or output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileRole {
    /// Records to work on. The [`Result`](Self::Result) may replace this file, which is how a file
    /// is changed in place.
    Input,
    /// Any other file that is read. Nothing may replace it.
    Reference,
    /// The run's one main output.
    Result,
    /// One of several outputs.
    Part,
    /// A summary or a report. It may not replace a file of puzzles, even one that is not read:
    /// someone who forgot the report's name has then named their first input.
    Report,
}

/// Why a run must not start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Clash {
    /// An output would replace or grow a file that is read.
    #[error("{input} is an input, and would be written as {output}")]
    #[non_exhaustive]
    Input {
        /// The input's name.
        input: String,
        /// What the output is, and its name.
        output: String,
    },
    /// Two outputs are one file.
    #[error("{0} and {1} are the same file")]
    Outputs(String, String),
    /// A report would replace this file of puzzles.
    #[error("{0} holds puzzles, and a report would replace it: give the report another name")]
    Puzzles(String),
}

/// Checks a run's files against each other, however their paths are spelled. Returns whether the
/// result is to replace an input.
///
/// ```
/// use sudex_detect::{FileRole, check_files};
///
/// assert!(check_files([("a.txt", FileRole::Result), ("b.json", FileRole::Report)]).is_ok());
/// assert!(check_files([("a.txt", FileRole::Result), ("./a.txt", FileRole::Report)]).is_err());
/// ```
pub fn check_files<P: AsRef<Path>>(
    files: impl IntoIterator<Item = (P, FileRole)>,
) -> Result<bool, Clash> {
    let (inputs, outputs): (Vec<_>, Vec<_>) = files
        .into_iter()
        .partition(|(_, role)| matches!(role, FileRole::Input | FileRole::Reference));
    let outputs: Vec<_> =
        outputs.iter().map(|(path, role)| Target::new(path.as_ref(), *role)).collect();

    let mut replaces_input = false;
    for (path, role) in &inputs {
        replaces_input |= check_input(path.as_ref(), *role, &outputs)?;
    }
    for (index, output) in outputs.iter().enumerate() {
        if let Some(other) = outputs[..index].iter().find(|other| other.collides_with(output)) {
            return Err(Clash::Outputs(other.describe(), output.describe()));
        }
        if output.role == FileRole::Report && output.would_replace_puzzles() {
            return Err(Clash::Puzzles(name(output.path)));
        }
    }
    Ok(replaces_input)
}

/// Returns whether the result is to replace this file.
fn check_input(path: &Path, role: FileRole, outputs: &[Target]) -> Result<bool, Clash> {
    if outputs.iter().all(|output| output.existing.is_none()) {
        return Ok(false);
    }
    let Some(file) = regular_file(path, Handle::stdin) else { return Ok(false) };
    let mut is_replaced = false;
    for output in outputs.iter().filter(|output| output.existing.as_ref() == Some(&file)) {
        is_replaced = role == FileRole::Input
            && output.role == FileRole::Result
            && output.renamed_to.is_some();
        if !is_replaced {
            let input = if path == "-" { "standard input".into() } else { name(path) };
            return Err(Clash::Input { input, output: output.describe() });
        }
    }
    Ok(is_replaced)
}

/// An output, and the file that it leads to.
struct Target<'a> {
    path: &'a Path,
    role: FileRole,
    existing: Option<Handle>,
    /// The name that the finished file takes; `None` if it is written directly.
    renamed_to: Option<PathBuf>,
}

impl<'a> Target<'a> {
    fn new(path: &'a Path, role: FileRole) -> Self {
        // A path that cannot be written is reported when it is opened.
        let renamed_to = replaceable(path).ok().flatten().filter(|_| path != "-");
        Self { path, role, existing: regular_file(path, Handle::stdout), renamed_to }
    }

    /// Outputs that are both written directly follow one another, and lose nothing.
    fn collides_with(&self, other: &Self) -> bool {
        let is_same_file = self.existing.is_some() && self.existing == other.existing;
        (self.renamed_to.is_some() || other.renamed_to.is_some())
            && (is_same_file || self.renamed_to == other.renamed_to)
    }

    fn would_replace_puzzles(&self) -> bool {
        let has_puzzle = |reader: Reader| {
            let mut records = reader.records().take(100).flatten();
            records.any(|record| record.into_puzzle().is_ok())
        };
        let is_exact_cover = self.path.extension().is_some_and(|extension| extension == "dlx");
        self.existing.is_some()
            && self.renamed_to.is_some()
            && !is_report(self.path)
            && (is_exact_cover
                || Reader::open(self.path, &ReadOptions::default()).is_ok_and(has_puzzle))
    }

    fn describe(&self) -> String {
        match self.role {
            _ if self.path == "-" => "standard output".into(),
            FileRole::Report => format!("the report {}", name(self.path)),
            _ => format!("the output {}", name(self.path)),
        }
    }
}

/// Whether a file is an earlier report, which may quote puzzles: one JSON object with a version.
fn is_report(path: &Path) -> bool {
    #[derive(serde::Deserialize)]
    struct Report {
        version: Option<u32>,
        puzzles: Option<IgnoredAny>,
    }
    const LONGEST: u64 = 1 << 24;
    let read = |file: File| serde_json::from_reader(BufReader::new(file.take(LONGEST))).ok();
    File::open(path)
        .ok()
        .and_then(read)
        .is_some_and(|report: Report| report.version.is_some() && report.puzzles.is_none())
}

/// Only a regular file has content to lose, and opening a pipe could wait for ever.
fn regular_file(path: &Path, standard: fn() -> std::io::Result<Handle>) -> Option<Handle> {
    if path == "-" {
        standard().ok().filter(|handle| handle.as_file().metadata().is_ok_and(|it| it.is_file()))
    } else {
        fs::metadata(path)
            .ok()
            .filter(fs::Metadata::is_file)
            .and_then(|_| Handle::from_path(path).ok())
    }
}

fn name(path: &Path) -> String {
    printable(&path.to_string_lossy()).into()
}
