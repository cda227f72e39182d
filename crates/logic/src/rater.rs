//! Solving a puzzle step by step, for its rating or for the steps.

use std::fmt;

use sudex_board::{Halt, Meter, Puzzle};

use crate::chains::Chains;
use crate::marks::{Changes, Marks};
use crate::sets::Cells;
use crate::stages::{self, stages};
use crate::{Deduction, Explanation, Rating, Technique, any_size};

/// Rates classic puzzles, and explains those of any size. It keeps its working memory from one to the next, but no
/// result depends on an earlier puzzle.
///
/// A puzzle must have exactly one solution, which the caller checks: some techniques assume it.
/// Any other puzzle gets an error or a rating that means nothing.
///
/// Each assumption that a chain follows is a step of the meter. Ratings up to 6.2 take none.
#[derive(Default)]
pub struct Rater {
    chains: Chains,
    max_rating: Option<Rating>,
}

/// How hard a puzzle is. It is shown as `ER/EP/ED`, such as `7.2/1.2/1.2`. A full grid has zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ratings {
    /// The rating of the hardest step, which is the puzzle's.
    pub er: Rating,
    /// The highest rating up to and including the first placement.
    pub ep: Rating,
    /// The rating of the first step.
    pub ed: Rating,
    /// The technique of the first step that has the rating `er`.
    pub hardest: Option<Technique>,
}

/// Why a puzzle has no rating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unrated {
    /// The scale is not defined for this shape, or for pencilmarks.
    #[error("only classic 9x9 puzzles without pencilmarks can be rated")]
    NotClassic,
    /// The grid is not the classic one, and needs a technique that only that one has.
    #[error("no technique for this kind of grid finds another step")]
    Stuck,
    /// The givens clash, or the steps ran into a contradiction.
    #[error("the puzzle does not have exactly one solution")]
    NotUnique,
    /// The next step would be harder than this maximum.
    #[error("the rating is above {0}")]
    Above(Rating),
    /// The budget ran out, or the monitor cancelled the search.
    #[error(transparent)]
    Halted(#[from] Halt),
}

impl Rater {
    /// A rater without a maximum.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives up on a puzzle as soon as its rating is known to be above this.
    #[must_use]
    pub fn with_max_rating(self, max_rating: Option<Rating>) -> Self {
        Self { max_rating, ..self }
    }

    /// The ratings of a puzzle.
    pub fn rate(&mut self, puzzle: &Puzzle, meter: &mut Meter<'_>) -> Result<Ratings, Unrated> {
        puzzle.as_classic().ok_or(Unrated::NotClassic)?;
        self.chains.start_puzzle(false);
        self.solve(puzzle, meter, drop)
    }

    /// The steps that solve a puzzle, from its pencilmarks if it has any. They know units, but no
    /// cages or other constraints.
    pub fn explain(&mut self, puzzle: &Puzzle, meter: &mut Meter<'_>) -> Explanation {
        self.chains.start_puzzle(true);
        let mut steps = Vec::new();
        let ratings = if puzzle.shape().is_classic() {
            self.solve(puzzle, meter, |deduction| steps.push(deduction.to_step()))
        } else {
            Err(any_size::explain(puzzle, self.max_rating, meter, &mut steps))
        };
        Explanation { puzzle: puzzle.clone(), steps, ratings }
    }

    fn solve(
        &mut self,
        puzzle: &Puzzle,
        meter: &mut Meter<'_>,
        mut keep: impl FnMut(Deduction),
    ) -> Result<Ratings, Unrated> {
        let mut marks = Marks::of(puzzle).ok_or(Unrated::NotUnique)?;
        let mut ratings = Ratings::default();
        let mut has_placed = false;
        let mut searched = [None; Technique::ALL.len()];
        while !marks.empty.is_empty() {
            let Some(step) = self.next_step(&marks, &mut searched, ratings.er, meter)? else {
                ratings.count(Rating::MAX, None, has_placed);
                break;
            };
            ratings.count(step.rating, Some(step.technique), has_placed);
            has_placed |= !step.placed.is_empty();
            step.apply(&mut marks);
            keep(step);
        }
        Ok(ratings)
    }

    /// `searched` has for each stage the places of the digits when it last found nothing.
    fn next_step(
        &mut self,
        marks: &Marks,
        searched: &mut [Option<[Cells; 9]>],
        reached: Rating,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Deduction>, Unrated> {
        let max_rating = self.max_rating;
        let allow =
            |rating| max_rating.filter(|&max| rating > max).map(Unrated::Above).map_or(Ok(()), Err);
        for stage in stages() {
            // Once is enough, and the commonest steps are spared it.
            if stage == Technique::DirectPointing && marks.is_broken() {
                return Err(Unrated::NotUnique);
            }
            allow(stage.base_rating())?;
            let searched = &mut searched[stage as usize];
            let is_single = stage <= Technique::HiddenSingle;
            let earlier = searched.as_ref().filter(|_| !is_single);
            let changes = earlier.map_or(Changes::ALL, |it| Changes::since(it, marks));
            if let Some(step) =
                stages::step(stage, marks, changes, reached, &mut self.chains, meter)?
            {
                return allow(step.rating).map(|()| Some(step));
            }
            *searched = Some(marks.places);
        }
        allow(Rating::MAX).map(|()| None)
    }
}

impl fmt::Debug for Rater {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rater").field("max_rating", &self.max_rating).finish_non_exhaustive()
    }
}

impl Ratings {
    /// Takes in the next step. `has_placed` tells whether an earlier one placed a digit.
    fn count(&mut self, rating: Rating, technique: Option<Technique>, has_placed: bool) {
        if *self == Self::default() {
            self.ed = rating;
        }
        if rating > self.er {
            (self.er, self.hardest) = (rating, technique);
        }
        if !has_placed {
            self.ep = self.er;
        }
    }
}

impl fmt::Display for Ratings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.er, self.ep, self.ed)
    }
}
