//! The puzzles to race on, in bounded memory.

use std::fmt;

use sha2::{Digest, Sha256};
use sudex_board::{Puzzle, SeededRng};
use sudex_corpus::{Batch, Damage, ReadError, Record};
use sudex_detect::Reader;

use super::cases::Case;
use super::problem::Problem;
use crate::run::saved::{Kind, Source};

const CHUNK_BYTES: usize = 1 << 18;

/// A named set of puzzles. Of a large one it keeps a uniform sample, the same in every run:
/// 262,144 classic puzzles, or 65,536 of another shape.
#[derive(Clone)]
pub struct Corpus {
    name: String,
    pub(crate) cases: Vec<Case<Puzzle>>,
    records: usize,
    hash: Sha256,
    rng: SeededRng,
}

impl Corpus {
    /// A corpus without any puzzle yet.
    pub fn new(name: &str) -> Self {
        let hash = Sha256::new();
        let rng = SeededRng::new(0, 0);
        Self { name: name.into(), cases: Vec::new(), records: 0, hash, rng }
    }

    /// A corpus of these puzzles, as if they were the lines of a file.
    pub fn of(name: &str, puzzles: impl IntoIterator<Item = Puzzle>) -> Self {
        let mut corpus = Self::new(name);
        (1..).zip(puzzles).for_each(|(line, puzzle)| corpus.push(line, puzzle));
        corpus
    }

    /// The puzzles of a file, under its name. A damaged record is shown to `on_damaged` and left out.
    pub fn read(
        reader: Reader,
        mut on_damaged: impl FnMut(&Record<'_>, &Damage),
    ) -> Result<Self, ReadError> {
        let mut corpus = Self::new(reader.layout().name());
        let mut batch = Batch::default();
        let mut chunks = reader.chunks();
        while let Some(chunk) = chunks.next_chunk(CHUNK_BYTES)? {
            chunk.parse(&mut batch);
            for record in batch.records() {
                match record.puzzle() {
                    Ok(puzzle) => corpus.push(record.line(), puzzle.clone()),
                    Err(damage) => on_damaged(&record, damage),
                }
            }
        }
        Ok(corpus)
    }

    /// Adds a puzzle, with the line by which reports will refer to it.
    pub fn push(&mut self, line: u64, puzzle: Puzzle) {
        self.hash.update(puzzle.text());
        self.hash.update("\n");
        self.records += 1;

        let case = Case { line, problem: puzzle };
        if self.cases.first().is_none_or(|first| self.records <= first.problem.capacity()) {
            self.cases.push(case);
        } else if let Some(replaced) = self.cases.get_mut(self.rng.below(self.records)) {
            *replaced = case;
        }
    }

    pub(crate) fn source(&self) -> Source {
        let shape = self.cases.first().map_or_else(String::new, |Case { problem, .. }| {
            let marks = if problem.pencilmarks().is_some() { " pencilmarks" } else { "" };
            format!("{}{marks}", problem.shape())
        });
        let name = self.name.clone();
        let records = self.records;
        let sha256 = hex(self.hash.clone());
        Source { name, kind: Kind::Sudoku, shape, records, sha256 }
    }
}

pub(crate) fn cover_source(name: &str, problem: &sudex_cover::Problem) -> Source {
    let shape = format!("{} items, {} options", problem.items().len(), problem.options().len());
    let sha256 = hex(Sha256::new_with_prefix(problem.to_string()));
    Source { name: name.into(), kind: Kind::Cover, shape, records: 1, sha256 }
}

fn hex(hash: Sha256) -> String {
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
        let late = corpus.cases.iter().filter(|case| case.line > 100_000).count();
        assert_eq!((corpus.source().records, corpus.cases.len()), (200_000, 65_536));
        assert!((32_000..33_500).contains(&late), "{late}");
    }

    #[test]
    fn a_jigsaw_is_hashed_as_in_saved_runs() {
        let shape = Shape::jigsaw(&"AAABACBBCCDBCDDD".chars().collect::<Vec<_>>()).unwrap();
        assert_eq!(Puzzle::empty(shape).text(), "................ 1112132233423444");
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
