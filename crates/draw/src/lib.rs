//! Sudoku of every size and variant as SVG, and as sheets to print.
//!
//! A picture states all of its puzzle's rules: those that have no usual sign are written under it.
//! It holds only numbers and words of this crate's own, so nothing in it needs escaping.
//!
//! ```
//! let puzzle = "..31 ...4 4... .2..".parse()?;
//! let picture = sudex_draw::Picture::new(&puzzle, None);
//! assert!(picture.to_svg().starts_with("<svg"));
//! # Ok::<(), sudex_board::PuzzleError>(())
//! ```

mod canvas;
mod grid;
mod lines;
mod marks;
mod sheet;

pub use sheet::{Entry, SheetFormat, sheet};
use sudex_board::{Grid, Puzzle};

use crate::canvas::{CELL, Canvas, Layer};

/// The height of a line of notes, and about the mean width of their letters, in cells.
const NOTE_HEIGHT: f32 = 0.42;
const LETTER_WIDTH: f32 = 0.15;

/// A drawing of one puzzle.
#[derive(Clone, Debug)]
pub struct Picture {
    /// The elements, with the grid's top left corner at the origin.
    body: String,
    label: String,
    /// In the units of the elements.
    margin: f32,
    width: f32,
    height: f32,
}

impl Picture {
    /// A puzzle, with the digits of any `solution` in its blanks, right or wrong.
    ///
    /// # Panics
    ///
    /// If the solution is of another size.
    pub fn new(puzzle: &Puzzle, solution: Option<&Grid>) -> Self {
        let shape = puzzle.shape();
        let mut canvas = Canvas::new(shape.size());
        grid::draw(&mut canvas, puzzle, solution);
        let (rules, constraints) = shape.global_rules();
        rules.into_iter().for_each(|rule| grid::draw_rule(&mut canvas, rule));
        constraints.iter().for_each(|constraint| marks::draw(&mut canvas, constraint));

        let side = shape.size() as f32 + 2.0 * canvas.margin;
        let notes = wrapped(&canvas.notes.join(" "), (side / LETTER_WIDTH) as usize - 1);
        let mut bottom = shape.size() as f32 + canvas.margin;
        for note in &notes {
            bottom += NOTE_HEIGHT;
            let at = [shape.size() as f32 / 2.0, bottom - NOTE_HEIGHT / 2.0];
            canvas.text(Layer::Text, at, 0.29, "", note);
        }
        Self {
            label: format!("{shape} Sudoku"),
            margin: canvas.margin * CELL,
            width: side * CELL,
            height: (bottom + canvas.margin) * CELL,
            body: canvas.finish(),
        }
    }

    /// The picture as a file of its own, or as an element of a page.
    pub fn to_svg(&self) -> String {
        self.svg_at(0.0, 0.0)
    }

    fn svg_at(&self, x: f32, y: f32) -> String {
        let Self { body, label, margin, width, height } = self;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" x=\"{x:.0}\" y=\"{y:.0}\" width=\"{width:.0}\" \
             height=\"{height:.0}\" viewBox=\"-{margin:.0} -{margin:.0} {width:.0} {height:.0}\" \
             role=\"img\" aria-label=\"{label}\" font-family=\"sans-serif\" text-anchor=\"middle\">\
             <rect x=\"-{margin:.0}\" y=\"-{margin:.0}\" width=\"{width:.0}\" height=\"{height:.0}\" \
             fill=\"white\"/>{body}</svg>"
        )
    }
}

/// Some text in lines of at most this many characters, unless a word is longer.
fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + 1 + word.len() <= width) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines
}
