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
use crate::deduce::Board;
use crate::lanes::{Lanes, Run, WORDS};

/// More than the candidates that a case can lose, so one that is open after this many stays open.
const MOST_SWEEPS: u64 = 729;

/// New cases are let in once no more than this many are open. Letting them in costs part of a
/// sweep, but waiting for the slowest case would leave most lanes idle.
const OPEN_AT_REFILL: u32 = 128;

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
    board: Box<Board>,
    /// The lanes of the cases that are on the board and still open.
    open: Lanes,
    /// The cases that wait to go on the board, and their lanes.
    cases: Box<Cases>,
    new: Lanes,
    /// Whose those lanes are.
    owners: Vec<Owner>,
    /// The lane, if any, of each case of the puzzle being added.
    lanes_by_case: Vec<u64>,
    sweeps: u64,
    proofs: Vec<Proof>,
}

/// Some cases of one puzzle.
#[derive(Debug)]
struct Owner {
    /// The puzzle's place in `proofs`.
    proof: usize,
    lanes: Run,
    /// The number of sweeps before theirs began.
    since: u64,
}

impl Replay {
    /// A replay with nothing added.
    pub fn new() -> Self {
        Self {
            level: Level::new(),
            board: Box::new(Board::EMPTY),
            open: Lanes::NONE,
            cases: Box::new(Cases::EMPTY),
            new: Lanes::NONE,
            owners: Vec::new(),
            lanes_by_case: Vec::new(),
            sweeps: 0,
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
        while !self.owners.is_empty() {
            self.settle(0);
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
            let free_in = |word: usize| !(self.open.0[word] | self.new.0[word]);
            let Some(word) = (0..WORDS).find(|&word| free_in(word) != 0) else {
                self.settle(OPEN_AT_REFILL);
                continue;
            };
            let mut free = free_in(word);
            self.lanes_by_case.clear();
            self.lanes_by_case.resize(guesses.len() + 1, 0);
            while free != 0
                && let Some(case) = cases.next()
            {
                self.lanes_by_case[case] = 1 << free.trailing_zeros();
                free &= free - 1;
            }
            let lanes = self.cases.load(puzzle, guesses, word, &mut self.lanes_by_case);
            self.new.insert(lanes);
            self.owners.push(Owner { proof: self.proofs.len() - 1, lanes, since: self.sweeps });
        }
    }

    /// Puts the new cases on the board, and sweeps until at most `most_open` are open or the oldest
    /// has had all its sweeps. Then credits each case that has ended to its puzzle.
    fn settle(&mut self, most_open: u32) {
        let Self { board, cases, open, sweeps, .. } = self;
        let new = std::mem::replace(&mut self.new, Lanes::NONE);
        let last_sweep = self.owners[0].since + MOST_SWEEPS;
        let mut solved = Lanes::NONE;
        dispatch!(self.level, simd => {
            board.admit(simd, new, cases);
            *open = *open | new;
            while open.len() > most_open && *sweeps < last_sweep {
                let swept = board.sweep(simd, *open);
                solved = solved | swept.solved;
                *open = swept.open;
                *sweeps += 1;
            }
        });
        self.owners.retain_mut(|Owner { proof, lanes, since }| {
            let proof = &mut self.proofs[*proof];
            proof.solutions += u64::from(solved.among(*lanes).count_ones());
            lanes.bits = open.among(*lanes);
            let is_stuck = *sweeps - *since >= MOST_SWEEPS && lanes.bits != 0;
            if is_stuck {
                proof.is_exhaustive = false;
                open.0[lanes.word] &= !lanes.bits;
            }
            lanes.bits != 0 && !is_stuck
        });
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
