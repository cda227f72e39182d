//! What is settled once for a whole file.

use sudex_board::Shape;

use crate::{Format, Symbols};

/// A file's name, format, columns, size and symbols.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(crate) name: String,
    format: Format,
    columns: Vec<String>,
    solution_column: Option<usize>,
    size: usize,
    symbols: Symbols,
}

impl Layout {
    /// The layout of puzzles that come from no file: a `puzzle` column, in the usual symbols.
    pub fn for_shape(shape: &Shape) -> Self {
        Self {
            name: String::new(),
            format: Format::Line,
            columns: vec!["puzzle".into()],
            solution_column: None,
            size: shape.size(),
            symbols: Symbols::usual(shape.size()),
        }
    }

    /// The file's name, as given. Pass it through [`printable`](crate::printable) to show it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The names of the columns, all different. Those that the file does not name get one.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The index of the column of puzzles.
    pub fn puzzle_column(&self) -> usize {
        0
    }

    /// The index of the column of stored solutions, if there is one.
    pub fn solution_column(&self) -> Option<usize> {
        self.solution_column
    }

    /// The size of the file's grids.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The symbols of the file's digits.
    pub fn symbols(&self) -> &Symbols {
        &self.symbols
    }
}
