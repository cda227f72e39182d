//! What is settled once for a whole file.

use std::sync::Arc;

use sudex_board::Shape;

use crate::columnar::Schema;
use crate::notation::Notation;
use crate::syntax::{Lines, Syntax};
use crate::{Format, Symbols};

/// A file's name, format, columns, size and symbols.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(crate) name: String,
    pub(crate) format: Format,
    pub(crate) syntax: Syntax,
    pub(crate) columns: Columns,
    pub(crate) notation: Notation,
    /// Whether titles and empty lines are records too, as in a file of answers.
    pub(crate) keeps_every_line: bool,
    /// The types of a Parquet or NumPy file, whose records are packed rows and not text.
    pub(crate) schema: Option<Arc<Schema>>,
}

/// The names of the columns, and the indices of those that have a meaning.
#[derive(Clone, Debug)]
pub(crate) struct Columns {
    pub(crate) names: Vec<String>,
    pub(crate) puzzle: usize,
    pub(crate) solution: Option<usize>,
    pub(crate) regions: Option<usize>,
}

impl Columns {
    /// The name of the column for whatever a record holds beyond its file's other columns.
    pub(crate) const EXTRA: &str = "extra";

    pub(crate) fn puzzle_only() -> Self {
        Self { names: vec!["puzzle".into()], puzzle: 0, solution: None, regions: None }
    }
}

impl Layout {
    /// The layout of puzzles that come from no file: a `puzzle` column, in the usual symbols.
    pub fn for_shape(shape: &Shape) -> Self {
        let notation = Notation::shapeless(shape.size(), Symbols::usual(shape.size()));
        Self::new(Format::Line, Syntax::Lines(Lines::default()), Columns::puzzle_only(), notation)
    }

    /// The layout of puzzles of this size that are [given from memory](crate::Batch::fill), with a
    /// name for messages. It has a `puzzle` column, and a `solution` column if asked.
    pub fn in_memory(name: impl Into<String>, size: usize, has_solutions: bool) -> Self {
        let mut columns = Columns::puzzle_only();
        if has_solutions {
            columns.solution = Some(columns.names.len());
            columns.names.push("solution".into());
        }
        let notation = Notation::shapeless(size, Symbols::usual(size));
        let layout = Self::new(Format::Line, Syntax::Lines(Lines::default()), columns, notation);
        Self { name: name.into(), ..layout }
    }

    pub(crate) fn new(
        format: Format,
        syntax: Syntax,
        columns: Columns,
        notation: Notation,
    ) -> Self {
        Self {
            name: String::new(),
            format,
            syntax,
            columns,
            notation,
            keeps_every_line: false,
            schema: None,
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
        &self.columns.names
    }

    /// The index of the column of puzzles.
    pub fn puzzle_column(&self) -> usize {
        self.columns.puzzle
    }

    /// The index of the column of stored solutions, if there is one.
    pub fn solution_column(&self) -> Option<usize> {
        self.columns.solution
    }

    /// The size of the file's grids.
    pub fn size(&self) -> usize {
        self.notation.size()
    }

    /// The symbols of the file's digits.
    #[inline]
    pub fn symbols(&self) -> &Symbols {
        self.notation.symbols()
    }
}
