//! Why generation fails.

use sudex_board::{BoxSize, Halt, ShapeError};
use sudex_engine::job;
use sudex_logic::Technique;

use super::symmetry::Symmetry;

/// Why a request was not met.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// The boxes are those of another size.
    #[error("{boxes} boxes do not fit a {size}x{size} grid")]
    BoxesDoNotFit {
        /// The boxes.
        boxes: BoxSize,
        /// The side of the grid.
        size: usize,
    },
    /// There is no such shape.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// No proper puzzle has the number of clues asked for.
    #[error(
        "that number of clues cannot be met: a puzzle of this shape has from {fewest} to {most}"
    )]
    ClueCount {
        /// A bound below which no puzzle has one solution.
        fewest: usize,
        /// The number of cells.
        most: usize,
    },
    /// No pattern with this symmetry has the number of clues asked for.
    #[error("no puzzle with {0} symmetry has that number of clues")]
    AsymmetricCount(Symmetry),
    /// Sparse puzzles of this size would take too long to prove unique.
    #[error("{size}x{size} puzzles with fewer than {fewest} clues take too long to prove unique")]
    TooLarge {
        /// The side of the grid.
        size: usize,
        /// The least that [`Clues::Exactly`](super::Clues::Exactly) can be.
        fewest: usize,
    },
    /// A full windoku grid of this size would take too long to find.
    #[error("windoku puzzles can be generated up to 16x16")]
    LargeWindoku,
    /// Killers of this size would take too long to prove unique.
    #[error("killers can be generated up to 9x9")]
    LargeKiller,
    /// A killer was asked to meet a condition that is about givens.
    #[error(
        "a killer has no givens, so it takes no number of clues, symmetry, pattern or difficulty"
    )]
    KillerWithClues,
    /// The pattern is of another size.
    #[error("a {pattern}x{pattern} pattern does not fit a {size}x{size} grid")]
    PatternDoesNotFit {
        /// The side of the pattern.
        pattern: usize,
        /// The side of the grid.
        size: usize,
    },
    /// A pattern was asked for with another condition on where the clues stand.
    #[error("a pattern settles the number of clues and their symmetry, so neither can be set")]
    PatternWithClues,
    /// A rating or a technique was asked of a shape that has no scale.
    #[error("only classic 9x9 puzzles have a rating and a hardest technique")]
    NotRated,
    /// No technique has a rating in the range asked for.
    #[error("no step has such a rating")]
    NoSuchRating,
    /// This technique has no rating in the range asked for.
    #[error("{0} does not have such a rating: its easiest steps are {base}", base = .0.base_rating())]
    TechniqueRating(Technique),
    /// This many candidates in a row were turned down.
    #[error("gave up after {0} candidates in a row that missed the request or repeated a puzzle")]
    GaveUp(u64),
    /// The solver gave no verdict, or a wrong one.
    #[error(transparent)]
    Solver(Halt),
}

/// Why a run of [`Generate`](super::Generate) ended early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The request was not met.
    #[error("{cause}")]
    #[non_exhaustive]
    Request {
        /// Why not.
        cause: GenerateError,
        /// The puzzles found until then, which a stream has been given.
        found: u64,
    },
    /// The solver does not exist, the sink failed or the monitor cancelled the run.
    #[error(transparent)]
    Job(#[from] job::Error),
}
