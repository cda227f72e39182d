//! Giving each case of a puzzle a lane, and adding up what becomes of the cases.

use std::fmt::Debug;
use std::vec::Drain;

use fearless_simd::prelude::*;
use sudex_board::{Evidence, Guess, Puzzle};

use crate::Proof;
use crate::deduce::{Board, Lanes};
use crate::givens::Givens;

/// More than the candidates that a case can lose, so one that is open after this many stays open.
const MOST_SWEEPS: u64 = 729;

/// New cases are let in once no more than one lane in so many is open. Letting them in costs more
/// than a sweep, but waiting for the slowest case would leave most lanes idle.
const LANES_PER_OPEN: usize = 5;

/// What the cases of a classic puzzle start from.
#[derive(Clone, Copy)]
pub(crate) enum Clues<'a> {
    Givens(&'a [u8; 81]),
    Pencilmarks(&'a Puzzle),
}

/// [`Cases`] of any vector width.
pub(crate) trait AnyCases: Debug + Send + Sync {
    /// Takes in well-formed evidence, or `None` for some that proves nothing.
    fn add(&mut self, claim: Option<(Clues<'_>, Evidence<'_>)>);

    fn finish(&mut self) -> Drain<'_, Proof>;
}

#[derive(Debug)]
pub(crate) struct Cases<S: Simd> {
    simd: S,
    /// A lane that is not taken has every candidate.
    board: Board<S>,
    /// The lanes of the cases that are new or still open, and whose they are.
    taken: Lanes<S>,
    owners: Vec<Owner>,
    /// The givens of the new ones.
    givens: Givens,
    /// The lane, if any, of each case of the puzzle being added.
    lanes_by_case: Vec<Lanes<S>>,
    sweeps: u64,
    proofs: Vec<Proof>,
}

/// Some cases of one puzzle, whose lanes are in one word.
#[derive(Debug)]
struct Owner {
    /// The puzzle's place in `proofs`.
    proof: usize,
    word: usize,
    lanes: u64,
    /// The number of sweeps before theirs began.
    since: u64,
}

impl<S: Simd> AnyCases for Cases<S> {
    fn add(&mut self, claim: Option<(Clues<'_>, Evidence<'_>)>) {
        let Some((clues, evidence)) = claim else { return self.proofs.push(Proof::default()) };
        self.simd.vectorize(
            #[inline(always)]
            || self.add_cases(clues, evidence),
        );
    }

    fn finish(&mut self) -> Drain<'_, Proof> {
        while !self.owners.is_empty() {
            self.settle(0);
        }
        self.proofs.drain(..)
    }
}

impl<S: Simd> Cases<S> {
    const LANES: usize = 64 * Lanes::<S>::LEN;

    #[inline(always)]
    pub(crate) fn new(simd: S) -> Self {
        Self {
            simd,
            board: Board::new(simd),
            taken: Lanes::<S>::splat(simd, 0),
            owners: Vec::new(),
            givens: Givens::new(),
            lanes_by_case: Vec::new(),
            sweeps: 0,
            proofs: Vec::new(),
        }
    }

    #[inline(always)]
    fn add_cases(&mut self, clues: Clues<'_>, evidence: Evidence<'_>) {
        let Evidence { guesses, solved_cases, .. } = evidence;
        let proof = self.proofs.len();
        self.proofs.push(Proof { solutions: 0, is_exhaustive: solved_cases.is_none() });
        let none = Lanes::<S>::splat(self.simd, 0);
        let mut waiting = 0..solved_cases.map_or(guesses.len() + 1, <[_]>::len);
        loop {
            self.lanes_by_case.clear();
            self.lanes_by_case.resize(guesses.len() + 1, none);
            for word in 0..Lanes::<S>::LEN {
                let before = self.taken[word];
                let mut taken = before;
                while taken != u64::MAX
                    && let Some(index) = waiting.next()
                {
                    let case = solved_cases.map_or(index, |cases| cases[index].into());
                    let lane = 1 << taken.trailing_ones();
                    self.lanes_by_case[case][word] = lane;
                    taken |= lane;
                }
                if taken != before {
                    let lanes = taken ^ before;
                    self.taken[word] = taken;
                    self.owners.push(Owner { proof, word, lanes, since: self.sweeps });
                    if let Clues::Givens(givens) = clues {
                        self.givens.insert(self.simd, givens, word, lanes);
                    }
                    if waiting.is_empty() {
                        break;
                    }
                }
            }
            self.split(guesses);
            if let Clues::Pencilmarks(puzzle) = clues {
                self.strike_unmarked(puzzle, self.lanes_by_case[0]);
            }
            if waiting.is_empty() {
                return;
            }
            self.settle(Self::LANES / LANES_PER_OPEN);
        }
    }

    /// Makes the guesses of each case that has a lane. Case 0 ends with all those lanes.
    #[inline(always)]
    fn split(&mut self, guesses: &[Guess]) {
        let lanes_by_case = &mut self.lanes_by_case[..];
        // Going backwards, the two sides of each guess are joined into the case that it split. So
        // each side has the lanes of all the cases that later guesses made of it.
        for (index, &Guess { case, cell, digit }) in guesses.iter().enumerate().rev() {
            let with = lanes_by_case[usize::from(case)];
            let without = lanes_by_case[index + 1];
            self.board.split(cell.into(), digit, with, without);
            lanes_by_case[usize::from(case)] = with | without;
        }
    }

    #[inline(always)]
    fn strike_unmarked(&mut self, puzzle: &Puzzle, lanes: Lanes<S>) {
        let none = Lanes::<S>::splat(self.simd, 0);
        for cell in 0..81 {
            for digit in (1..=9).filter(|&digit| !puzzle.candidates(cell).contains(digit)) {
                self.board.split(cell, digit, none, lanes);
            }
        }
    }

    /// Sweeps until at most `most_open` cases are open, or the oldest has had all its sweeps. Then
    /// credits each case that has ended to its puzzle, and frees its lane.
    #[inline(never)]
    fn settle(&mut self, most_open: usize) {
        let Self { simd, board, taken, owners, givens, sweeps, proofs, .. } = self;
        let simd = *simd;
        let last_sweep = owners[0].since + MOST_SWEEPS;
        simd.vectorize(
            #[inline(always)]
            || {
                givens.transpose(simd);
                board.fill_in(simd, givens);
                let mut open = *taken;
                let mut solved = Lanes::<S>::splat(simd, 0);
                while open.count_ones().reduce_sum() > most_open as u64 && *sweeps < last_sweep {
                    let swept = board.sweep(simd, open);
                    solved |= swept.solved;
                    open = swept.open;
                    *sweeps += 1;
                }
                owners.retain_mut(
                    #[inline(always)]
                    |Owner { proof, word, lanes, since }| {
                        let proof = &mut proofs[*proof];
                        proof.solutions += u64::from((solved[*word] & *lanes).count_ones());
                        *lanes &= open[*word];
                        let is_stuck = *sweeps - *since >= MOST_SWEEPS && *lanes != 0;
                        if is_stuck {
                            proof.is_exhaustive = false;
                            open[*word] &= !*lanes;
                        }
                        *lanes != 0 && !is_stuck
                    },
                );
                *taken = open;
                board.clear(!open);
            },
        );
    }
}
