//! Sudoku solving techniques, ratings on the Sudoku Explainer scale, and explanations.
//!
//! A puzzle is solved as a person would solve it, always by the easiest step. Its rating is that of
//! the hardest.
//!
//! ```
//! use sudex_board::{Meter, Puzzle};
//! use sudex_logic::Rater;
//!
//! let puzzle: Puzzle =
//!     ".735....2...4.........1.4.3........59.523...........3....64.7....9...8...1...8.9.".parse()?;
//! let explanation = Rater::new().explain(&puzzle, &mut Meter::default());
//! assert_eq!(explanation.ratings?.to_string(), "4.2/1.2/1.2");
//! assert_eq!(explanation.steps[0].to_string(), "Box 1 has one place left for 4, so r1c1 is 4.");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod any_size;
mod chains;
mod deduction;
mod explanation;
mod geometry;
mod marks;
mod patterns;
mod rater;
mod rating;
mod sentence;
mod sets;
mod show;
mod stages;
mod technique;
#[cfg(test)]
mod tests;

use deduction::Deduction;
pub use explanation::{CellDigit, Explanation, Inference, Step};
pub use rater::{Rater, Ratings, Unrated};
pub use rating::{ParseRatingError, Rating};
pub use show::CandidateGrid;
pub use technique::Technique;
