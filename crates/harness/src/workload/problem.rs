//! What a workload needs of a Sudoku or an exact-cover problem.

use sudex_board::{Puzzle, SeededRng, Transform};
use sudex_corpus::Symbols;

use crate::run::saved::Kind;

pub(crate) trait Problem: Clone + Send + Sync + 'static {
    const KIND: Kind;

    /// A random equivalent, with as many solutions.
    fn scrambled(&self, rng: &mut SeededRng) -> Self;
    /// The whole problem on one line, or nothing if it would not fit on one.
    fn text(&self) -> String;
    /// How many such problems may be held in memory at once.
    fn capacity(&self) -> usize;
}

impl Problem for Puzzle {
    const KIND: Kind = Kind::Sudoku;

    fn scrambled(&self, rng: &mut SeededRng) -> Self {
        Transform::random(self.shape(), rng).puzzle(self)
    }

    fn text(&self) -> String {
        let mut line = Symbols::usual(self.shape().size()).puzzle_text(self);
        // Saved runs hold a hash of these lines, in which regions are labelled as digits are.
        if let Some(regions) = self.shape().regions() {
            line.truncate(line.len() - regions.len());
            let labels = regions.iter().filter_map(|&it| char::from_digit(u32::from(it) + 1, 36));
            line.extend(labels.map(|label| label.to_ascii_uppercase()));
        }
        line
    }

    fn capacity(&self) -> usize {
        if self.as_classic().is_some() { 1 << 18 } else { 1 << 16 }
    }
}

impl Problem for sudex_cover::Problem {
    const KIND: Kind = Kind::Cover;

    /// The order of the items steers the search, and is part of how the author modelled the task.
    fn scrambled(&self, _: &mut SeededRng) -> Self {
        self.clone()
    }

    fn text(&self) -> String {
        String::new()
    }

    fn capacity(&self) -> usize {
        1 << 16
    }
}
