//! Counts the solutions of classic 9x9 puzzles from a solver's [`Evidence`], without searching and
//! without believing it.
//!
//! Any list of guesses splits a puzzle into cases, and each solution lies in exactly one of them.
//! A [`Replay`] applies its own deductions to each case. If they take every case to a contradiction
//! or to a full grid, the full grids are all the solutions there are. Evidence that is wrong, cut
//! short or meant for another puzzle leaves some case open, and so proves less; it cannot prove
//! anything false.
//!
//! ```
//! use sudex_board::{Evidence, Guess, Puzzle};
//! use sudex_verify::Replay;
//!
//! // The four blanks can be filled in two ways.
//! let puzzle: Puzzle = "\
//!     ..3456789 456789123 789123456 ..4365897 365897214 897214365 531642978 642978531 978531642"
//!     .parse()?;
//! let mut replay = Replay::new();
//! replay.add(&puzzle, Evidence::exhaustive(&[Guess { case: 0, cell: 0, digit: 1 }]));
//! replay.add(&puzzle, Evidence::exhaustive(&[]));
//!
//! let proved: Vec<_> = replay.finish().map(|it| (it.solutions, it.is_exhaustive)).collect();
//! assert_eq!(proved, [(2, true), (0, false)]);
//! # Ok::<(), sudex_board::PuzzleError>(())
//! ```
//!
//! # What is trusted
//!
//! A [`Proof`] is right if these are:
//!
//! - `cases.rs`, which gives each case the candidates that its guesses leave, and adds up the cases
//!   of each puzzle;
//! - `givens.rs`, which takes each puzzle's givens to its cases;
//! - `deduce.rs`, which must strike no candidate that a solution uses, and call no grid solved that
//!   breaks a rule;
//! - the [`Puzzle`] as it was read, the compiler, and `fearless_simd`'s vector operations.
//!
//! No solver is trusted, and this crate depends on none.

mod cases;
mod deduce;
mod givens;

use fearless_simd::{Level, dispatch};
use sudex_board::{Evidence, Guess, Puzzle};

use crate::cases::{AnyCases, Cases, Clues};

/// What some evidence proves of its puzzle. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// The puzzle has this many different solutions, or more.
    pub solutions: u64,
    /// It has no more.
    pub is_exhaustive: bool,
}

/// Replays evidence, up to 512 cases at a time, in memory that does not grow with their number.
///
/// A proof depends on its puzzle and its evidence alone.
#[derive(Debug)]
pub struct Replay(Box<dyn AnyCases>);

impl Replay {
    /// A replay with nothing added, on the widest vectors that this CPU has.
    pub fn new() -> Self {
        Self::with_level(Level::new())
    }

    /// The same on other vectors.
    pub fn with_level(level: impl Into<Level>) -> Self {
        Self(dispatch!(level.into(), simd => Box::new(Cases::new(simd))))
    }

    /// Takes in the evidence for a puzzle. If it is malformed, or the puzzle is not classic 9x9, it
    /// proves nothing.
    pub fn add(&mut self, puzzle: &Puzzle, evidence: Evidence<'_>) {
        let clues = puzzle.as_classic().map_or(Clues::Pencilmarks(puzzle), Clues::Givens);
        let is_usable = puzzle.shape().is_classic() && is_well_formed(evidence);
        self.0.add(is_usable.then_some((clues, evidence)));
    }

    /// The same for a puzzle that is given as its digits, with 0 for a blank. A cell with any other
    /// byte has no candidate.
    #[inline]
    pub fn add_classic(&mut self, givens: &[u8; 81], evidence: Evidence<'_>) {
        self.0.add(is_well_formed(evidence).then_some((Clues::Givens(givens), evidence)));
    }

    /// The proofs, in the order in which their evidence was added. The replay starts afresh.
    pub fn finish(&mut self) -> impl ExactSizeIterator<Item = Proof> {
        self.0.finish()
    }
}

impl Default for Replay {
    fn default() -> Self {
        Self::new()
    }
}

/// Whether the evidence names only cells, digits and cases that exist, and no solved case twice.
#[inline]
fn is_well_formed(Evidence { guesses, solved_cases, .. }: Evidence<'_>) -> bool {
    let exists = |(earlier, guess): (usize, &Guess)| {
        usize::from(guess.case) <= earlier && guess.cell < 81 && (1..=9).contains(&guess.digit)
    };
    let cases = solved_cases.unwrap_or_default();
    guesses.iter().enumerate().all(exists)
        && cases.is_sorted_by(|one, next| one < next)
        && cases.last().is_none_or(|&last| usize::from(last) <= guesses.len())
}
