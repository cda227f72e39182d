//! The candidates before a step, as text.

use std::fmt;

use crate::any_size::Board;
use crate::{CellDigit, Explanation, Step};

/// The grid as a step finds it. Display shows each cell's digit or candidates, with `*` before the
/// cells that the step rests on, and then `+` before the digit placed or `-` before those removed.
/// Digits past 9 are letters from A.
#[derive(Clone, Debug)]
pub struct CandidateGrid<'a> {
    /// The step.
    pub step: &'a Step,
    board: Board<'a>,
}

impl Explanation {
    /// Each step, with the grid as it was before.
    pub fn grids(&self) -> impl Iterator<Item = CandidateGrid<'_>> {
        self.steps.iter().scan(Board::new(&self.puzzle), |board, step| {
            let grid = CandidateGrid { step, board: board.clone() };
            board.apply(step);
            Some(grid)
        })
    }
}

impl CandidateGrid<'_> {
    fn cell_text(&self, cell: usize) -> String {
        let size = self.board.shape.size();
        let of_cell = |candidates: &[CellDigit]| -> Vec<u8> {
            candidates.iter().filter(|of| of.cell(size) == cell).map(|of| of.digit).collect()
        };
        let placed = of_cell(&self.step.placed);
        let removed = of_cell(&self.step.removed);
        let stays = |digit: &u8| !placed.contains(digit) && !removed.contains(digit);
        let filled = Some(self.board.filled[cell]).filter(|&digit| digit != 0);
        let rest: Vec<_> = self.board.candidates[cell].iter().filter(stays).chain(filled).collect();

        let mut text = String::from(if self.step.cells.contains(&cell) { '*' } else { ' ' });
        for (sign, digits) in [("", rest), ("+", placed), ("-", removed)] {
            text.extend((!digits.is_empty()).then_some(sign));
            let symbols = digits.into_iter().filter_map(|digit| char::from_digit(digit.into(), 36));
            text.extend(symbols.map(|symbol| symbol.to_ascii_uppercase()));
        }
        text
    }
}

impl fmt::Display for CandidateGrid<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shape = self.board.shape;
        let size = shape.size();
        let (band, stack) = shape.boxes().map_or((size, size), |it| (it.rows(), it.columns()));
        let texts: Vec<_> = (0..shape.cell_count()).map(|cell| self.cell_text(cell)).collect();
        let headings: Vec<_> = (1..=size).map(|column| format!(" c{column}")).collect();
        let widest = |column: usize| {
            let lengths = texts[column..].iter().step_by(size).map(String::len);
            lengths.fold(headings[column].len(), usize::max)
        };
        let widths: Vec<_> = (0..size).map(widest).collect();
        let margin = format!("r{size} ").len();
        let line = |label: &str, texts: &[String], bar: &str| {
            let padded: Vec<_> =
                texts.iter().zip(&widths).map(|(text, width)| format!("{text:width$} ")).collect();
            let stacks: Vec<_> = padded.chunks(stack).map(<[_]>::concat).collect();
            format!("{label:margin$}{bar}{}{bar}", stacks.join(bar))
        };
        let blank = line("", &vec![String::new(); size], "+");
        let rule = format!("{:margin$}{}", "", blank[margin..].replace(' ', "-"));
        writeln!(f, "{}", line("", &headings, " ").trim_end())?;
        for (row, texts) in texts.chunks(size).enumerate() {
            if row % band == 0 {
                writeln!(f, "{rule}")?;
            }
            writeln!(f, "{}", line(&format!("r{}", row + 1), texts, "|"))?;
        }
        f.write_str(&rule)
    }
}
