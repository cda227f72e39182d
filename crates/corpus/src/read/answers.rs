//! Files of answers, in which nothing that is malformed may shift what follows.

use std::path::Path;
use std::sync::Arc;

use sudex_board::{BoxSize, Grid};

use super::{Reader, Records};
use crate::detect::Goal;
use crate::detect::names::{self, Role};
use crate::syntax::{Lines, Syntax};
use crate::{Column, Format, Layout, OutputFormat, OwnedRecord, ReadError, ReadOptions};

/// One line or row of a file of answers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The line on which it starts, from 1.
    pub line: u64,
    /// The grid, which may have blanks; `None` if the answer is malformed.
    pub grid: Option<Grid>,
    /// Whether the whole line is empty. Past the last puzzle, such a line is no answer at all.
    pub is_empty_line: bool,
}

/// An iterator over a file of answers, in which a malformed one keeps its place.
///
/// Every line of a line file is an answer, unless it is a comment. So is every row of a table and
/// every JSON record.
pub struct Answers(Records);

impl Answers {
    /// Opens the answers to puzzles of this layout. Unless `column` says where they are, a name such
    /// as `prediction` or `model_answer` is preferred, then a column of solutions.
    pub fn open(
        path: impl AsRef<Path>,
        puzzles: &Layout,
        column: Option<&Column>,
    ) -> Result<Self, ReadError> {
        // Boxes one cell high fix the size, and suit any.
        let boxes = BoxSize::new(1, puzzles.size()).ok();
        let format =
            (OutputFormat::for_path(&path) == Some(OutputFormat::Csv)).then_some(Format::Csv);
        let options =
            ReadOptions { format, boxes, symbols: Some(*puzzles.symbols()), ..Default::default() };
        let mut reader = Reader::open_for(path.as_ref(), &Goal { options, wants_answers: true })?;

        let layout = Arc::make_mut(&mut reader.layout);
        layout.keeps_every_line = true;
        if let Syntax::Lines(lines) = &mut layout.syntax {
            layout.columns = Lines::columns_with(false, false, true);
            if let Some(Column::Number(number)) = column {
                (lines.word, layout.columns.solution) = (number.checked_sub(1), None);
            }
        } else {
            let index = match column {
                Some(column) => names::position(column, layout.columns())
                    .map_err(|refusal| ReadError::content(layout.name(), refusal))?,
                None => likeliest_column(layout),
            };
            (layout.columns.puzzle, layout.columns.solution) = (index, None);
        }
        if let Syntax::Table(table) = &mut layout.syntax {
            table.body_line = table.header_line.map_or(1, |header| header + 1);
        }
        Ok(Self(reader.records()))
    }
}

fn likeliest_column(layout: &Layout) -> usize {
    let names = layout.columns();
    (names.iter().rposition(|name| names::is_attempt(name)))
        .or(layout.solution_column())
        .or(names.iter().position(|name| matches!(Role::of(name), Role::Solution(_))))
        .unwrap_or(layout.puzzle_column())
}

fn answer(record: &OwnedRecord) -> Answer {
    let record = record.view();
    let layout = record.layout;
    let fields = layout.solution_column().map(|column| (record.written_fields(), column));
    // A line may repeat the puzzle before its answer.
    let grid = match fields.as_ref().map(|(fields, column)| fields.content(Some(*column))) {
        None | Some("") => record.puzzle().ok().map(|puzzle| puzzle.givens().clone()),
        Some(solution) => layout.notation.grid(solution.as_bytes()).ok(),
    };
    Answer { line: record.line(), grid, is_empty_line: record.text.trim_ascii().is_empty() }
}

impl Iterator for Answers {
    type Item = Result<Answer, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.next()?.map(|record| answer(&record)))
    }
}
