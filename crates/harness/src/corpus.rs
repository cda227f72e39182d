//! The puzzles to race on, in bounded memory.

use std::fmt;

use sha2::{Digest, Sha256};
use sudex_board::{Puzzle, SeededRng};

use super::deck::{Case, Problem};
use super::saved::{Kind, Source};
use super::sudoku::write_line;

/// A named set of puzzles. Of a large one it keeps a uniform sample, the same in every run:
/// 262,144 classic puzzles, or 65,536 of another shape.
#[derive(Clone)]
pub struct Corpus {
    name: String,
    pub(super) sample: Vec<Case<Puzzle>>,
    records: usize,
    hash: Sha256,
    rng: SeededRng,
    line: String,
}

impl Corpus {
    /// A corpus without any puzzle yet.
    pub fn new(name: &str) -> Self {
        let (hash, rng) = (Sha256::new(), SeededRng::new(0, 0));
        Self { name: name.into(), sample: Vec::new(), records: 0, hash, rng, line: String::new() }
    }

    /// A corpus of these puzzles, as if they were the lines of a file.
    pub fn of(name: &str, puzzles: impl IntoIterator<Item = Puzzle>) -> Self {
        let mut corpus = Self::new(name);
        (1..).zip(puzzles).for_each(|(line, puzzle)| corpus.push(line, puzzle));
        corpus
    }

    /// Adds a puzzle, with the line by which reports will refer to it.
    pub fn push(&mut self, line: u64, puzzle: Puzzle) {
        self.line.clear();
        write_line(&puzzle, &mut self.line);
        self.line.push('\n');
        self.hash.update(&self.line);
        self.records += 1;

        let case = Case { line, problem: puzzle };
        if self.sample.first().is_none_or(|first| self.records <= first.problem.capacity()) {
            self.sample.push(case);
        } else if let Some(replaced) = self.sample.get_mut(self.rng.below(self.records)) {
            *replaced = case;
        }
    }

    pub(super) fn source(&self) -> Source {
        let shape = self.sample.first().map_or_else(String::new, |Case { problem, .. }| {
            let marks = if problem.pencilmarks().is_some() { " pencilmarks" } else { "" };
            format!("{}{marks}", problem.shape())
        });
        let (name, records, sha256) = (self.name.clone(), self.records, hex(self.hash.clone()));
        Source { name, kind: Kind::Sudoku, shape, records, sha256 }
    }
}

pub(super) fn hex(hash: Sha256) -> String {
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

impl fmt::Debug for Corpus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Corpus({:?}, {} puzzles)", self.name, self.records)
    }
}

#[cfg(test)]
mod tests {
    use sudex_board::Shape;

    use super::*;

    #[test]
    fn a_large_corpus_is_sampled_from_end_to_end() {
        let puzzle = Puzzle::empty(Shape::usual(4).unwrap());
        let corpus = Corpus::of("large", std::iter::repeat_n(puzzle, 200_000));
        let late = corpus.sample.iter().filter(|case| case.line > 100_000).count();
        assert_eq!((corpus.source().records, corpus.sample.len()), (200_000, 65_536));
        assert!((32_000..33_500).contains(&late), "{late}");
    }

    #[test]
    fn the_hash_is_that_of_a_plain_line_file() {
        let corpus = Corpus::of("one", ["1000 0010 0100 0001".parse().unwrap()]);
        assert_eq!(
            corpus.source().sha256,
            "1df170c9ad141f4b4e8f169e9f063293f30faf430a0005334144f5bfd9f10c12"
        );
    }
}
