//! How the records of one file go into an output.

use std::sync::Arc;

use super::csv::Csv;
use super::dropped::Dropped;
use super::jsonl::Jsonl;
use super::packer::Packer;
use super::rule_columns::RuleColumns;
use super::{AddedColumn, ColumnMismatch, OutputFormat, Rows, WriteOptions};
use crate::Layout;

/// Makes [`Rows`] of one file's records for a [`Writer`](crate::Writer). It is cheap to clone, and
/// can be shared among threads.
#[derive(Clone, Debug)]
pub struct RowEncoder(pub(super) Arc<Settings>);

#[derive(Debug)]
pub(super) struct Settings {
    pub(super) format: OutputFormat,
    pub(super) layout: Arc<Layout>,
    pub(super) keeps_notation: bool,
    pub(super) dropped: Dropped,
    pub(super) rules: RuleColumns,
    pub(super) style: Style,
}

#[derive(Debug)]
pub(super) enum Style {
    Line,
    Grid { colour: bool },
    Csv(Csv),
    Jsonl(Jsonl),
    Typed(Packer),
}

impl RowEncoder {
    pub(super) fn new(
        format: OutputFormat,
        options: &WriteOptions,
        layout: &Arc<Layout>,
        added: &[AddedColumn],
    ) -> Self {
        let rules = RuleColumns::new(format, layout, added.len());
        let added: Vec<_> = added.iter().cloned().chain(rules.columns()).collect();
        let dropped = Dropped::new(&options.drop);
        let style = match format {
            OutputFormat::Line => Style::Line,
            OutputFormat::Grid => Style::Grid { colour: options.colour },
            OutputFormat::Csv => Style::Csv(Csv::new(b',', options, layout, &added)),
            OutputFormat::Tsv => Style::Csv(Csv::new(b'\t', options, layout, &added)),
            OutputFormat::Jsonl => Style::Jsonl(Jsonl::new(layout, &added, dropped.clone())),
            _ => Style::Typed(Packer::new(format, options, layout, added)),
        };
        let layout = Arc::clone(layout);
        let keeps_notation = options.keep_notation;
        Self(Arc::new(Settings { format, layout, keeps_notation, dropped, rules, style }))
    }

    /// An encoder that carries on the same output with the records of another file. Where the
    /// format has fixed columns, each of that file's needs a place among them.
    pub fn continued(&self, layout: &Arc<Layout>) -> Result<Self, ColumnMismatch> {
        let style = match &self.0.style {
            _ if Arc::ptr_eq(layout, &self.0.layout) => return Ok(self.clone()),
            Style::Line => Style::Line,
            &Style::Grid { colour } => Style::Grid { colour },
            Style::Csv(csv) => Style::Csv(csv.continued(layout)?),
            Style::Jsonl(jsonl) => Style::Jsonl(jsonl.continued(layout)),
            Style::Typed(packer) => Style::Typed(packer.continued(layout)?),
        };
        let dropped = self.0.dropped.clone();
        Ok(Self(Arc::new(Settings { layout: Arc::clone(layout), dropped, style, ..*self.0 })))
    }

    /// The format.
    #[inline]
    pub fn format(&self) -> OutputFormat {
        self.0.format
    }

    /// Whether a row shows more of a record than its puzzle or its answer.
    #[inline]
    pub fn has_columns(&self) -> bool {
        match &self.0.style {
            Style::Line | Style::Grid { .. } => false,
            Style::Csv(_) | Style::Jsonl(_) => true,
            Style::Typed(packer) => packer.has_columns(),
        }
    }

    /// Whether a field of a record is left out.
    pub(super) fn drops(&self, layout: &Layout, field: &str) -> bool {
        self.0.dropped.contains(match &self.0.style {
            Style::Typed(packer) => packer.column_holding(layout, field),
            _ => field,
        })
    }

    /// No rows yet, and room for about this many.
    pub fn rows(&self, expected: usize) -> Rows {
        Rows::new(self.clone(), expected)
    }
}
