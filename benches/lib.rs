//! The corpora of `data/`, for the benchmarks.

use std::path::Path;

use sudex::board::{Puzzle, Variant};
use sudex::corpus::{ReadOptions, Reader};

/// The name of each corpus.
pub const CORPORA: [&str; 8] =
    ["easy", "minimal", "hard", "hardest", "multiple", "unsolvable", "16x16", "jigsaw"];

/// The puzzles of a corpus.
pub fn load(name: &str) -> Vec<Puzzle> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../data/{name}.txt"));
    let mut options = ReadOptions::default();
    options.variant = name.parse().unwrap_or(Variant::Classic);
    let records = Reader::open(path, &options).expect("the corpus opens").records();
    records.map(|record| record.expect("it reads").into_puzzle().expect("it is sound")).collect()
}

// These pages are in no published package, so their examples are tested from this unpublished one.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryGuide;
