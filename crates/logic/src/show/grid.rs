//! The candidates before a step, as text.

use std::fmt;

use crate::Explanation;
use crate::geometry::Candidate;
use crate::marks::Marks;
use crate::patterns::{Deadly, Escape};
use crate::sets::{Cells, Mask};
use crate::step::{Reason, Step};

/// The grid as a step finds it. Display shows each cell's digit or candidates, with `*` before the
/// cells that the step rests on, and then `+` before the digit placed or `-` before those removed.
#[derive(Clone, Debug)]
pub struct CandidateGrid<'a> {
    /// The step.
    pub step: &'a Step,
    marks: Marks,
    filled: [u8; 81],
}

impl Explanation {
    /// Each step, with the grid as it was before.
    pub fn grids(&self) -> impl Iterator<Item = CandidateGrid<'_>> {
        let start =
            self.puzzle.as_classic().and_then(|&givens| Some((Marks::new(&givens)?, givens)));
        self.steps.iter().scan(start, |state, step| {
            let (marks, filled) = state.as_mut()?;
            let grid = CandidateGrid { step, marks: marks.clone(), filled: *filled };
            step.apply(marks);
            step.placed.iter().for_each(|placed| filled[placed.cell()] = placed.digit());
            Some(grid)
        })
    }
}

impl Step {
    /// The cells that the step rests on.
    pub(super) fn cells(&self) -> Cells {
        let nodes = self.chains.iter().flatten().map(|node| &node.literal.candidate);
        let named: Cells = self.pattern.iter().chain(nodes).map(|of| of.cell).collect();
        named
            | match self.reason {
                Reason::FullHouse(house) | Reason::HiddenSingle(house) => house.cells(),
                Reason::Uniqueness(deadly, escape) => {
                    let of_loop =
                        if let Deadly::Loop { cells, .. } = deadly { cells } else { Cells::NONE };
                    if let Escape::NakedSet { others, .. } = escape {
                        of_loop | others
                    } else {
                        of_loop
                    }
                }
                _ => Cells::NONE,
            }
    }
}

impl CandidateGrid<'_> {
    fn cell_text(&self, cell: u8, is_marked: bool) -> String {
        let of_cell = |candidates: &[Candidate]| -> Mask {
            candidates.iter().filter(|of| of.cell == cell).map(|of| of.digit).collect()
        };
        let placed = of_cell(&self.step.placed);
        let removed = of_cell(&self.step.removed);
        let mut text = String::from(if is_marked { '*' } else { ' ' });
        text.extend(
            char::from_digit(self.filled[usize::from(cell)].into(), 10)
                .filter(|&digit| digit != '0'),
        );
        for (sign, digits) in
            [("", self.marks.digits(cell) - placed - removed), ("+", placed), ("-", removed)]
        {
            text.extend((!digits.is_empty()).then_some(sign));
            text.extend(digits.iter().map(|digit| char::from(b'1' + digit)));
        }
        text
    }
}

impl fmt::Display for CandidateGrid<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let marked = self.step.cells();
        let texts: Vec<_> =
            (0..81).map(|cell| self.cell_text(cell, marked.contains(cell))).collect();
        let widest =
            |column| texts[column..].iter().step_by(9).map(String::len).fold(3, usize::max);
        let widths: [usize; 9] = std::array::from_fn(widest);
        let line = |label: &str, texts: &[String], bar: &str| {
            let padded = |column: usize| format!("{:1$} ", texts[column], widths[column]);
            let stacks = [0, 3, 6].map(|first| (first..first + 3).map(padded).collect::<String>());
            format!("{label:3}{bar}{}{bar}", stacks.join(bar))
        };
        let rule = format!("   {}", line("", &vec![String::new(); 9], "+")[3..].replace(' ', "-"));
        let headings: Vec<_> = (1..=9).map(|column| format!(" c{column}")).collect();
        writeln!(f, "{}", line("", &headings, " ").trim_end())?;
        for (row, texts) in texts.chunks(9).enumerate() {
            if row % 3 == 0 {
                writeln!(f, "{rule}")?;
            }
            writeln!(f, "{}", line(&format!("r{}", row + 1), texts, "|"))?;
        }
        f.write_str(&rule)
    }
}
