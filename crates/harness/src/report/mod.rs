//! Showing a run. One [`Document`] says what a report holds, and each format draws it.

mod cactus;
mod chart;
mod compare;
mod document;
mod figures;
mod html;
mod markdown;
mod notes;
mod results;
mod terminal;

use std::fmt;

use self::document::Document;
pub use self::notes::SettingNames;
use crate::run::saved::Run;

/// A view of a run, which displays as tables for a terminal. In every format, names of files and
/// solvers stay plain text.
///
/// The wording and layout are for people and may improve; programs should read
/// [`Run::standings`] or the [JSON](Run::to_json).
#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    run: &'a Run,
    baseline: Option<&'a Run>,
    names: SettingNames,
}

impl Run {
    /// A report on the run.
    pub fn report(&self) -> Report<'_> {
        Report { run: self, baseline: None, names: SettingNames::default() }
    }
}

impl<'a> Report<'a> {
    /// Adds what has become slower or faster since an earlier run.
    #[must_use]
    pub fn against(self, baseline: &'a Run) -> Self {
        Self { baseline: Some(baseline), ..self }
    }

    /// Words the advice in the notes with a front's own names for the settings.
    #[must_use]
    pub fn with_setting_names(self, names: SettingNames) -> Self {
        Self { names, ..self }
    }

    /// The tables as GitHub-flavoured Markdown.
    pub fn markdown(&self) -> String {
        markdown::render(&self.document())
    }

    /// One self-contained page with the charts and the tables, and no script.
    pub fn html(&self) -> String {
        html::render(self.run, &self.document())
    }

    /// The throughput chart as an image, legible on light and dark pages.
    pub fn svg(&self) -> String {
        chart::standalone(self.run)
    }

    fn document(&self) -> Document {
        let mut document = results::document(self.run, self.names);
        document
            .summaries
            .extend(self.baseline.map(|baseline| compare::section(baseline, self.run)));
        document
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        terminal::render(&self.document(), f)
    }
}
