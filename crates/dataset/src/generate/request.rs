//! What to generate, and whether that is worth starting.

use std::ops::RangeInclusive;

use sudex_board::{BoxSize, Grid, MAX_SIZE, MIN_SIZE, Puzzle, Shape, ShapeError, Variant};
use sudex_logic::{Rating, Ratings, Technique};

use super::error::GenerateError;
use super::pattern::Pattern;
use super::symmetry::Symmetry;
use crate::difficulty::Difficulty;
use crate::fresh_seed;

/// Past this size, proving that a nearly minimal puzzle has one solution takes minutes or hours.
const LARGEST_MINIMAL: usize = 16;
/// The same for the plain rules with the usual boxes.
const LARGEST_USUAL_MINIMAL: usize = 20;
/// Past this size, the search for a full windoku grid does not end.
const LARGEST_WINDOKU: usize = 16;
/// Past this size, a killer without givens can take hours to prove unique.
const LARGEST_KILLER: usize = 9;
/// The searches for a pattern that may fail in a row. Each takes far longer than another candidate.
const PATTERN_ATTEMPTS: u64 = 50;

/// The clues of a request that says nothing of them.
const ANY_MINIMAL: Clues = Clues::Minimal(0..=usize::MAX);

/// The kind of puzzles to generate. The same request gives the same puzzles in every release.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    pub(super) board: Board,
    pub(super) pattern: Option<Pattern>,
    /// The seed of all random choices; a fresh one to begin with.
    pub seed: u64,
    /// The symmetry of the clues. A puzzle is then minimal among symmetric removals.
    pub symmetry: Symmetry,
    /// How many clues a puzzle has.
    pub clues: Clues,
    /// The class that every puzzle must be in.
    pub difficulty: Option<Difficulty>,
    /// The range that every puzzle's rating (ER) must be in. Only for classic 9x9.
    pub rating: Option<RangeInclusive<Rating>>,
    /// The technique that every puzzle's hardest step must have. Only for classic 9x9.
    pub technique: Option<Technique>,
    /// How many candidates in a row may be turned down before giving up. The first value depends
    /// on the shape, and takes some seconds to reach on a 9x9 grid.
    pub attempts: u64,
}

/// How many clues a puzzle has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Clues {
    /// Remove every clue that can go, and keep the puzzle if the number left is in this range.
    Minimal(RangeInclusive<usize>),
    /// Stop removing clues at this number. The puzzle need not be minimal.
    Exactly(usize),
    /// The same, at a number that is drawn evenly from this range for each puzzle. Numbers that
    /// the symmetry rules out are not drawn.
    Drawn(RangeInclusive<usize>),
}

/// A puzzle with its only solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Generated {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// Its solution.
    pub solution: Grid,
    /// Its ratings, if the request names a rating or a technique.
    pub ratings: Option<Ratings>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Board {
    Fixed(Shape),
    /// A new region map of this size for every puzzle.
    Jigsaw(usize),
    /// This shape, with new cages for every puzzle.
    Killer(Shape),
}

impl Request {
    /// Minimal puzzles of a shape, with no other condition.
    pub fn new(shape: Shape) -> Self {
        Self::on(Board::Fixed(shape))
    }

    /// Minimal jigsaws of this size, each with a random region map of its own.
    pub fn jigsaw(size: usize) -> Result<Self, ShapeError> {
        match size {
            MIN_SIZE..=MAX_SIZE => Ok(Self::on(Board::Jigsaw(size))),
            _ => Err(ShapeError::Size(size)),
        }
    }

    /// Minimal puzzles of a variant, or killers without givens. The size is that of the boxes, or else 9, and the boxes are
    /// the usual ones of the size.
    pub fn for_variant(
        variant: Variant,
        size: Option<usize>,
        boxes: Option<BoxSize>,
    ) -> Result<Self, GenerateError> {
        let size = size.or(boxes.map(BoxSize::size)).unwrap_or(9);
        let boxed = |variant| Shape::new(boxes.map_or(BoxSize::usual(size), Ok)?, variant);
        match (variant, boxes) {
            (_, Some(boxes)) if boxes.size() != size => {
                Err(GenerateError::BoxesDoNotFit { boxes, size })
            }
            (Variant::Jigsaw, _) => Ok(Self::jigsaw(size)?),
            (Variant::Killer, _) => Ok(Self::on(Board::Killer(boxed(Variant::Classic)?))),
            _ => Ok(Self::new(boxed(variant)?)),
        }
    }

    /// Has the clues of every puzzle stand exactly in these cells. It need not be minimal.
    #[must_use]
    pub fn with_pattern(self, pattern: Pattern) -> Self {
        Self { pattern: Some(pattern), attempts: self.attempts.min(PATTERN_ATTEMPTS), ..self }
    }

    fn on(board: Board) -> Self {
        let request = Self {
            board,
            pattern: None,
            seed: fresh_seed(),
            symmetry: Symmetry::None,
            clues: ANY_MINIMAL,
            difficulty: None,
            rating: None,
            technique: None,
            attempts: 0,
        };
        let attempts = match request.size() {
            _ if request.is_classic() => 200_000,
            ..=6 => 20_000,
            7..=9 => 2000,
            10..=12 => 200,
            _ => 20,
        };
        Self { attempts, ..request }
    }

    /// The side of the grid.
    pub fn size(&self) -> usize {
        match &self.board {
            Board::Fixed(shape) | Board::Killer(shape) => shape.size(),
            Board::Jigsaw(size) => *size,
        }
    }

    pub(super) fn is_classic(&self) -> bool {
        self.board == Board::Fixed(Shape::CLASSIC)
    }

    /// The candidates that a worker takes at once. Only the classic solver gains from a batch; the
    /// others are slow enough to be shared finely.
    pub(super) fn batch_size(&self) -> usize {
        match self.size() {
            _ if self.pattern.is_some() => 1,
            _ if self.is_classic() => 256,
            ..=6 => 16,
            _ => 1,
        }
    }

    pub(super) fn variant(&self) -> Variant {
        match &self.board {
            Board::Fixed(shape) => shape.variant(),
            Board::Jigsaw(_) => Variant::Jigsaw,
            Board::Killer(_) => Variant::Killer,
        }
    }

    pub(super) fn boxes(&self) -> Option<BoxSize> {
        match &self.board {
            Board::Fixed(shape) | Board::Killer(shape) => shape.boxes(),
            Board::Jigsaw(_) => None,
        }
    }

    /// The numbers of clues that a finished puzzle may have.
    pub(super) fn clue_range(&self) -> RangeInclusive<usize> {
        match &self.clues {
            Clues::Minimal(range) | Clues::Drawn(range) => range.clone(),
            Clues::Exactly(clues) => *clues..=*clues,
        }
    }

    /// The number of clues below which none is removed.
    pub(super) fn clue_floor(&self) -> usize {
        if let Clues::Minimal(_) = self.clues { 0 } else { *self.clue_range().start() }
    }

    /// The ratings that a finished puzzle may have, unless it need not be rated.
    pub(super) fn rating_range(&self) -> Option<RangeInclusive<Rating>> {
        let ranges = [self.rating.clone(), self.technique.map(Technique::ratings)];
        ranges
            .into_iter()
            .flatten()
            .reduce(|a, b| *a.start().max(b.start())..=*a.end().min(b.end()))
    }

    fn check_rating(&self) -> Result<(), GenerateError> {
        let Some(range) = self.rating_range() else { return Ok(()) };
        let overlaps = |technique: &Technique| {
            let own = technique.ratings();
            own.start().max(range.start()) <= own.end().min(range.end())
        };
        match self.technique {
            _ if !self.is_classic() => Err(GenerateError::NotRated),
            _ if Technique::ALL.iter().any(overlaps) => Ok(()),
            Some(technique) => Err(GenerateError::TechniqueRating(technique)),
            None => Err(GenerateError::NoSuchRating),
        }
    }

    /// Refuses what is known to be impossible, or to take too long.
    pub(super) fn check(&self) -> Result<(), GenerateError> {
        self.check_rating()?;
        let size = self.size();
        let places_clues = self.clues != ANY_MINIMAL || self.symmetry != Symmetry::None;
        match (&self.board, &self.pattern) {
            (Board::Killer(_), _) if size > LARGEST_KILLER => Err(GenerateError::LargeKiller),
            (Board::Killer(_), None) if !places_clues && self.difficulty.is_none() => Ok(()),
            (Board::Killer(_), _) => Err(GenerateError::KillerWithClues),
            (_, Some(pattern)) if pattern.size() != size => {
                Err(GenerateError::PatternDoesNotFit { pattern: pattern.size(), size })
            }
            (_, Some(_)) if places_clues => Err(GenerateError::PatternWithClues),
            (_, Some(pattern)) => {
                Self { clues: Clues::Exactly(pattern.clue_count()), ..self.clone() }.check_clues()
            }
            (_, None) => self.check_clues(),
        }
    }

    fn check_clues(&self) -> Result<(), GenerateError> {
        let size = self.size();
        let range = self.clue_range();
        let cells = size * size;
        // Two digits that are never given could swap places. For classic 9x9, McGuire, Tugemann
        // and Civario proved that 16 clues are too few.
        let fewest = if self.is_classic() { 17 } else { size - 1 };
        let fits = match self.clues {
            Clues::Drawn(_) => *range.start() >= fewest && *range.end() <= cells,
            _ => *range.end() >= fewest && *range.start() <= cells,
        };
        if range.is_empty() || !fits {
            return Err(GenerateError::ClueCount { fewest, most: cells });
        }
        if !self
            .symmetric_counts()
            .into_iter()
            .any(|count| count >= fewest && range.contains(&count))
        {
            return Err(GenerateError::AsymmetricCount(self.symmetry));
        }
        if self.variant() == Variant::Windoku && size > LARGEST_WINDOKU {
            return Err(GenerateError::LargeWindoku);
        }
        let is_usual = Shape::usual(size).is_ok_and(|usual| self.board == Board::Fixed(usual));
        let largest_minimal = if is_usual { LARGEST_USUAL_MINIMAL } else { LARGEST_MINIMAL };
        if size > largest_minimal && self.clue_floor() < cells.div_ceil(2) {
            return Err(GenerateError::TooLarge { size, fewest: cells.div_ceil(2) });
        }
        Ok(())
    }

    /// The numbers of clues that a pattern with the symmetry can have.
    pub(super) fn symmetric_counts(&self) -> Vec<usize> {
        let mut counts = vec![0];
        for orbit in self.symmetry.orbits(self.size()) {
            counts.extend(counts.clone().iter().map(|count| count + orbit.len()));
            counts.sort_unstable();
            counts.dedup();
        }
        counts
    }
}
