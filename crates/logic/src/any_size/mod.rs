//! The techniques that apply to a grid of any size and any units: singles, intersections, subsets,
//! and an assumption that singles refute. They are written to be plain, since nothing is rated here.

mod board;
mod patterns;
mod refutation;

pub(crate) use board::Board;
use sudex_board::{Meter, Puzzle};

use crate::{Rating, Step, Technique, Unrated};

/// Finds the steps, and says why they have no ratings: [`Unrated::NotClassic`] if they finish.
pub(crate) fn explain(
    puzzle: &Puzzle,
    max_rating: Option<Rating>,
    meter: &mut Meter<'_>,
    steps: &mut Vec<Step>,
) -> Unrated {
    let mut board = Board::new(puzzle);
    while board.filled.contains(&0) {
        let step = match next_step(&board, max_rating, meter) {
            Ok(step) => step,
            Err(unrated) => return unrated,
        };
        board.apply(&step);
        steps.push(step);
    }
    Unrated::NotClassic
}

fn next_step(
    board: &Board<'_>,
    max_rating: Option<Rating>,
    meter: &mut Meter<'_>,
) -> Result<Step, Unrated> {
    let allow = |rating| match max_rating {
        Some(max) if rating > max => Err(Unrated::Above(max)),
        _ => Ok(()),
    };
    let step = match patterns::easiest(board) {
        Some(step) => step,
        None => {
            allow(Technique::DynamicChains.base_rating())?;
            refutation::find(board, meter)?.ok_or(Unrated::Stuck)?
        }
    };
    allow(step.rating).map(|()| step)
}
