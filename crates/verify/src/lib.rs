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
//! - `cases.rs`, which gives each case the candidates that its puzzle and its guesses leave;
//! - `deduce.rs`, which must strike no candidate that a solution uses, and call no grid solved that
//!   breaks a rule;
//! - `lanes.rs`, a set of 256 bits, and this file, which adds up the cases of each puzzle;
//! - the [`Puzzle`] as it was read, the compiler, and `fearless_simd`'s AND, OR and NOT.
//!
//! No solver is trusted, and this crate depends on none.

mod cases;
mod deduce;
mod lanes;

use fearless_simd::{Level, dispatch};
use sudex_board::{Evidence, Guess, Puzzle};

use crate::cases::Cases;
use crate::lanes::Lanes;

/// What some evidence proves of its puzzle. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// The puzzle has this many different solutions, or more.
    pub solutions: u64,
    /// It has no more.
    pub is_exhaustive: bool,
}

/// Replays evidence, 256 cases at a time, in memory that does not grow with their number.
///
/// A proof depends on its puzzle and its evidence alone.
#[derive(Debug)]
pub struct Replay {
    level: Level,
    /// The cases that wait to be settled, in the first `taken` lanes.
    cases: Box<Cases>,
    taken: usize,
    /// The lanes of each puzzle among them, by its place in `proofs`.
    owners: Vec<(usize, Lanes)>,
    /// The lane, if any, of each case of the puzzle being added.
    lanes_by_case: Vec<Lanes>,
    proofs: Vec<Proof>,
}

impl Replay {
    /// A replay with nothing added.
    pub fn new() -> Self {
        Self {
            level: Level::new(),
            cases: Box::new(Cases::EMPTY),
            taken: 0,
            owners: Vec::new(),
            lanes_by_case: Vec::new(),
            proofs: Vec::new(),
        }
    }

    /// Takes in the evidence for a puzzle. If it is malformed, or the puzzle is not classic 9x9, it
    /// proves nothing.
    pub fn add(&mut self, puzzle: &Puzzle, evidence: Evidence<'_>) {
        if !puzzle.shape().is_classic() || !is_well_formed(evidence) {
            return self.proofs.push(Proof::default());
        }
        let Evidence { guesses, solved_cases, .. } = evidence;
        self.proofs.push(Proof { solutions: 0, is_exhaustive: solved_cases.is_none() });
        match solved_cases {
            None => self.add_cases(puzzle, guesses, 0..guesses.len() + 1),
            Some(cases) => self.add_cases(puzzle, guesses, cases.iter().map(|&case| case.into())),
        }
    }

    /// The proofs, in the order in which their evidence was added. The replay starts afresh.
    pub fn finish(&mut self) -> impl ExactSizeIterator<Item = Proof> {
        if self.taken > 0 {
            self.settle();
        }
        self.proofs.drain(..)
    }

    fn add_cases(
        &mut self,
        puzzle: &Puzzle,
        guesses: &[Guess],
        mut cases: impl ExactSizeIterator<Item = usize>,
    ) {
        while cases.len() > 0 {
            self.lanes_by_case.clear();
            self.lanes_by_case.resize(guesses.len() + 1, Lanes::NONE);
            for (lane, case) in (self.taken..Lanes::COUNT).zip(&mut cases) {
                self.lanes_by_case[case].insert(lane);
                self.taken += 1;
            }
            let table = &mut self.cases;
            let lanes_by_case = &mut self.lanes_by_case;
            let lanes = dispatch!(self.level, _ => table.load(puzzle, guesses, lanes_by_case));
            self.owners.push((self.proofs.len() - 1, lanes));
            if self.taken == Lanes::COUNT {
                self.settle();
            }
        }
    }

    /// Credits each waiting case to its puzzle, and frees the lanes.
    fn settle(&mut self) {
        let cases = &mut *self.cases;
        let settled = dispatch!(self.level, simd => deduce::settle(simd, cases));
        for (owner, lanes) in self.owners.drain(..) {
            let proof = &mut self.proofs[owner];
            proof.solutions += (lanes & settled.solved).len();
            proof.is_exhaustive &= lanes & settled.open == Lanes::NONE;
        }
        self.taken = 0;
    }
}

impl Default for Replay {
    fn default() -> Self {
        Self::new()
    }
}

/// Whether the evidence names only cells, digits and cases that exist, and no solved case twice.
fn is_well_formed(Evidence { guesses, solved_cases, .. }: Evidence<'_>) -> bool {
    let exists = |(earlier, guess): (usize, &Guess)| {
        usize::from(guess.case) <= earlier && guess.cell < 81 && (1..=9).contains(&guess.digit)
    };
    let cases = solved_cases.unwrap_or_default();
    guesses.iter().enumerate().all(exists)
        && cases.is_sorted_by(|one, next| one < next)
        && cases.last().is_none_or(|&last| usize::from(last) <= guesses.len())
}
