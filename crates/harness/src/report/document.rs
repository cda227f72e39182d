//! A report's content, before any format. Its strings hold users' text, which each format escapes.

pub(super) struct Document {
    /// The task, the machine, the settings and how to read a ratio, a line each.
    pub facts: Vec<String>,
    /// One for each corpus and mode.
    pub sections: Vec<Section>,
    /// Results over all sections: a page leads with these, and a terminal ends with them.
    pub summaries: Vec<Section>,
}

pub(super) struct Section {
    pub title: String,
    pub detail: String,
    pub sheets: Vec<Sheet>,
    pub notes: Vec<Note>,
}

pub(super) struct Sheet {
    pub caption: Option<String>,
    pub columns: Vec<Column>,
    /// Each has a cell for every column.
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Name(&'static str),
    Figure(&'static str),
    Bars,
}

impl Column {
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Name(title) | Self::Figure(title) => title,
            Self::Bars => "",
        }
    }
}

#[derive(Clone)]
pub(super) enum Cell {
    Text(String),
    /// Text that a reader must not miss.
    Alert(String),
    /// A share of the column's width.
    Bar(f64),
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

impl Sheet {
    /// A sheet of these rows, padded if short, without the columns that stay empty; `None` if
    /// there is no row.
    pub(crate) fn new(columns: &[Column], rows: impl Iterator<Item = Vec<Cell>>) -> Option<Self> {
        let mut columns = columns.to_vec();
        let mut rows = rows.collect::<Vec<_>>();
        rows.iter_mut().for_each(|row| row.resize(columns.len(), "".into()));
        for index in (0..columns.len()).rev() {
            if rows.iter().all(|row| matches!(&row[index], Cell::Text(text) if text.is_empty())) {
                columns.remove(index);
                rows.iter_mut().for_each(|row| drop(row.remove(index)));
            }
        }
        (!rows.is_empty()).then_some(Self { caption: None, columns, rows })
    }
}

pub(super) struct Note {
    pub is_alert: bool,
    pub text: String,
    /// A puzzle to show under the text.
    pub puzzle: Option<String>,
}

impl Note {
    pub(crate) fn remark(text: String) -> Self {
        Self { is_alert: false, text, puzzle: None }
    }

    pub(crate) fn alert(text: String) -> Self {
        Self { is_alert: true, ..Self::remark(text) }
    }
}

/// A bar of block characters, at most `width` wide and never invisible.
pub(super) fn blocks(share: f64, width: usize) -> String {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = ((share * width as f64 * 8.0).round() as usize).clamp(1, width * 8);
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}
