//! What is settled once for a whole file.

use std::sync::Arc;

use sudex_board::{BoxSize, Grid, Puzzle, Shape, Variant};

use crate::error::ReadError;
use crate::names;
use crate::notation::Notation;
use crate::options::{Column, Format, ReadOptions};
use crate::partition::Partitioned;
use crate::read::{Pattern, Seen};
use crate::symbols::Symbols;
use crate::syntax::{Columns, Field, Fields, Lines, Syntax};
use crate::typed::Schema;

/// A file's name, format, columns, size and symbols. A record of another size than its file's
/// first has [a layout of its own](crate::Record::layout).
#[derive(Clone, Debug)]
pub struct Layout {
    /// The file's name, for messages.
    pub name: String,
    /// The format.
    pub format: Format,
    /// Where records end, and what their fields are.
    pub syntax: Syntax,
    /// What the fields mean.
    pub columns: Columns,
    /// How a puzzle is written.
    pub notation: Notation,
    /// What the caller chose.
    pub options: ReadOptions,
    /// Whether the puzzle's own text states its rules, as the notations of variant Sudoku do.
    pub(crate) is_self_contained: bool,
    /// Whether titles and empty lines are records too, as in a file of answers.
    pub keeps_every_line: bool,
    /// The columns of a Parquet, Arrow or NumPy file, whose records are rows and not text.
    pub schema: Option<Arc<Schema>>,
    pub(crate) partitioned: Option<Arc<Partitioned>>,
    /// What a record that needs no second look is like.
    pub(crate) pattern: Option<Arc<Pattern>>,
    /// What each column of JSON held at the start of the file, if anyone has asked.
    pub(crate) seen: Vec<Seen>,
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

    /// A layout with no name and the default options.
    pub fn new(format: Format, syntax: Syntax, columns: Columns, notation: Notation) -> Self {
        Self {
            name: String::new(),
            format,
            syntax,
            columns,
            notation,
            options: ReadOptions::default(),
            is_self_contained: false,
            keeps_every_line: false,
            schema: None,
            partitioned: None,
            pattern: None,
            seen: Vec::new(),
        }
    }

    /// Says which rules puzzles from memory follow, so that a format with columns can state them.
    #[must_use]
    pub fn with_rules(mut self, variant: Variant, boxes: Option<BoxSize>) -> Self {
        self.options.variant = variant;
        self.options.boxes = boxes;
        self
    }

    /// Writes a puzzle of this layout on one line, with its rules if the record's own text had them.
    pub(crate) fn write_puzzle(&self, out: &mut Vec<u8>, puzzle: &Puzzle) {
        match self.is_self_contained.then(|| sudex_variants::to_iss(puzzle)).flatten() {
            Some(text) if puzzle.as_classic().is_none() => out.extend_from_slice(text.as_bytes()),
            _ => self.symbols().write_puzzle(out, puzzle),
        }
    }

    /// Whether a puzzle has rules that its cells and map do not show, and that the caller did not
    /// choose either. Whoever reads it again would then not know to ask for them.
    pub(crate) fn has_hidden_rules(&self, puzzle: &Puzzle) -> bool {
        let shape = puzzle.shape();
        let is_hidden = |boxes: BoxSize| !boxes.is_usual() && self.options.boxes != Some(boxes);
        !shape.is_classic()
            && (shape.boxes().is_some_and(is_hidden)
                || matches!(shape.variant(), Variant::Diagonal | Variant::Windoku)
                    && shape.variant() != self.options.variant)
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

    /// The index of a column.
    pub fn position(&self, column: &Column) -> Result<usize, ReadError> {
        names::position(column, self.columns())
            .map_err(|refusal| ReadError::content(&self.name, refusal))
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

    /// Reads an answer to a puzzle of this layout from raw text, such as a model's reply.
    ///
    /// Only the reply's one final answer counts: not its reasoning, nor a draft that it takes back.
    ///
    /// ```
    /// let layout = sudex_corpus::Layout::in_memory("mine", 4, false);
    /// let grid = layout.answer("Here it is:\n1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1\nDone.");
    /// assert_eq!(grid.unwrap().to_string(), "1234341221434321");
    /// assert_eq!(layout.answer("I give up."), None);
    /// ```
    pub fn answer(&self, text: &str) -> Option<Grid> {
        self.notation.answer(text)
    }

    /// The same, or else a grid of another size, which a record of the file may have.
    pub fn answer_of_any_size(&self, text: &str) -> Option<Grid> {
        self.answer(text).or_else(|| {
            let options = ReadOptions::default();
            let probe = |text: &str| Field::text(text).probe(&options);
            let probe = probe(text).or_else(|| probe(&sudex_replies::without_markup(text)));
            let probe = probe.filter(|probe| probe.size != self.size())?;
            Notation::shapeless(probe.size, probe.symbols(&options)).answer(text)
        })
    }

    /// The givens of the puzzle, of any size, that a text is or that it holds as a prompt does.
    pub fn givens(&self, text: &str) -> Option<Grid> {
        let field = Field::text(text);
        let read = |notation: &Notation| {
            let whole = notation.grid(text.trim().as_bytes()).ok();
            whole.or_else(|| notation.givens_within(&field.prompt()?)?.ok())
        };
        read(&self.notation).or_else(|| {
            let options = ReadOptions::default();
            let probe = field.probe(&options)?;
            read(&Notation::shapeless(probe.size, probe.symbols(&options)))
        })
    }

    /// Splits the text of a record.
    pub fn fields<'a>(&self, text: &'a [u8]) -> Fields<'a> {
        self.with_partitions(self.syntax.fields(self.stored_columns(), &self.notation, text))
    }
}
