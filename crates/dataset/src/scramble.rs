//! Seeded equivalent puzzles, for augmenting a dataset.
//!
//! ```
//! use sudex_board::{Grid, Puzzle};
//! use sudex_dataset::{canon, scramble};
//!
//! let puzzle: Puzzle = "1... ..1. .1.. ...1".parse()?;
//! let solution: Grid = "1234 3412 2143 4321".parse()?;
//! for transform in scramble::transforms(puzzle.shape(), 7, 0).take(3) {
//!     let copy = transform.puzzle(&puzzle);
//!     assert!(copy.check(&transform.grid(&solution)).is_ok());
//!     assert_eq!(canon::form(&copy), canon::form(&puzzle));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use sudex_board::{SeededRng, Shape, Transform};

/// The transforms, without end, that make the copies of the record with this index, from 0.
///
/// They depend on nothing else, so shards agree with the whole, and asking for more copies only
/// adds to those there were. Each is drawn on its own, so two may be equal.
pub fn transforms(shape: &Shape, seed: u64, index: u64) -> impl Iterator<Item = Transform> {
    // The generator counts its streams up from 0; sharing them would tie a copy to its puzzle.
    let mut rng = SeededRng::new(seed, !index);
    std::iter::repeat_with(move || Transform::random(shape, &mut rng))
}
