//! Which reports to write, and where.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, ValueHint};
use sudex::bench::{Report, Run, SettingNames};
use sudex::corpus::{FileRole, check_files};

use crate::destination::Destination;

type Render = fn(&Run, Report<'_>) -> String;

/// Without a file, a report goes where the table would have.
#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputFlags {
    /// Save the raw timings, for --load and --baseline
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    json: Option<Option<PathBuf>>,

    /// Write the tables as Markdown
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    markdown: Option<Option<PathBuf>>,

    /// Write one self-contained page with charts
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    html: Option<Option<PathBuf>>,

    /// Write the throughput chart as an image
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    svg: Option<Option<PathBuf>>,

    /// Write the table to this file; a report above that names no file takes the table's place
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
}

/// The open destinations, standard output last: a closed pipe must not cost the files.
pub(crate) struct Outputs(Vec<(Destination, Render)>);

impl OutputFlags {
    /// Opens every destination before the race, so that a bad path fails early.
    pub(crate) fn open(&self, inputs: &[PathBuf]) -> Result<Outputs> {
        let formats: [(_, Render); 4] = [
            (&self.json, |run, _| run.to_json()),
            (&self.markdown, |_, report| report.markdown()),
            (&self.html, |_, report| report.html()),
            (&self.svg, |_, report| report.svg()),
        ];
        let main = self.output.as_deref().unwrap_or("-".as_ref());
        let mut wanted: Vec<_> = (formats.into_iter())
            .filter_map(|(flag, render)| Some((flag.as_ref()?.as_deref().unwrap_or(main), render)))
            .collect();
        if !wanted.iter().any(|&(path, _)| path == main) {
            wanted.push((main, |_, report| report.to_string()));
        }
        wanted.sort_by_key(|&(path, _)| path == "-");

        for (index, &(path, _)) in wanted.iter().enumerate() {
            let name = if path == "-" { "standard output".into() } else { path.to_string_lossy() };
            let is_taken = wanted[..index].iter().any(|&(earlier, _)| earlier == path);
            ensure!(!is_taken, "two reports would go to {name}: give each a file of its own");
        }
        let inputs = inputs.iter().map(|path| (path.as_path(), FileRole::Reference));
        check_files(inputs.chain(wanted.iter().map(|&(path, _)| (path, role(path)))))?;
        let open = |(path, render)| Ok((Destination::open(Some(path))?, render));
        wanted.into_iter().map(open).collect::<Result<_>>().map(Outputs)
    }
}

/// In `bench --json easy.txt hard.txt`, the first corpus reads as the place for a report, so no
/// report may replace puzzles. An earlier page may quote one, and can still be written again.
fn role(path: &Path) -> FileRole {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("md" | "html" | "svg") => FileRole::Part,
        _ => FileRole::Report,
    }
}

impl Outputs {
    pub(crate) fn write(self, run: &Run, baseline: Option<&Run>) -> Result<()> {
        let mut names = SettingNames::default();
        (names.time_cap, names.any_solution) = ("--time", "--first");
        let mut report = run.report().with_setting_names(names);
        if let Some(baseline) = baseline {
            report = report.against(baseline);
        }
        let mut reports = self.0.into_iter();
        reports.try_for_each(|(to, render)| to.commit_bytes(render(run, report).as_bytes()))
    }
}
