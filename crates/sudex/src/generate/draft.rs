//! One candidate on its way from a full grid to a puzzle.
//!
//! Each orbit of clues is visited once, in a random order, and goes if the solution stays unique
//! without it. A clue that is needed now is needed in every thinner puzzle, so one pass leaves a
//! minimal one. Logic settles most visits, and a solver is asked about the rest; who answers makes
//! no difference to the puzzle.

use std::rc::Rc;

use sudex_board::{Grid, Puzzle, SeededRng};

use super::Generated;
use crate::logic::{self, Candidates, CellSet, Deduced, Rules, Technique};

pub(super) struct Draft<const DIGITS: usize, const WORDS: usize> {
    rules: Rc<Rules<WORDS>>,
    solution: Grid,
    /// The solution's cells, by digit.
    holders: [CellSet<WORDS>; DIGITS],
    /// The puzzle so far, without the orbit that is in question.
    puzzle: Puzzle,
    clues: CellSet<WORDS>,
    clue_count: usize,
    /// The orbits still to visit, by index, last first.
    unvisited: Vec<u16>,
}

impl<const DIGITS: usize, const WORDS: usize> Draft<DIGITS, WORDS> {
    pub(super) fn new(
        rules: Rc<Rules<WORDS>>,
        solution: Grid,
        orbit_count: usize,
        rng: &mut SeededRng,
    ) -> Self {
        let mut unvisited: Vec<_> = (0..orbit_count as u16).collect();
        rng.shuffle(&mut unvisited);
        Self {
            holders: logic::holders(&solution),
            puzzle: Puzzle::new(rules.shape().clone(), solution.clone())
                .expect("the grid was filled for this shape"),
            clues: rules.cells(),
            clue_count: rules.shape().cell_count(),
            rules,
            solution,
            unvisited,
        }
    }

    /// Removes clues, down to `floor` at most, until a solver has to say whether a puzzle is
    /// unique. That puzzle is returned; [`Draft::answer`] takes the verdict.
    pub(super) fn question(&mut self, orbits: &[Vec<usize>], floor: usize) -> Option<&Puzzle> {
        while let Some(&next) = self.unvisited.last() {
            let orbit = &orbits[usize::from(next)];
            if self.clue_count >= floor + orbit.len() {
                self.remove(orbit);
                if !self.follows_from_clues(orbit) {
                    return Some(&self.puzzle);
                }
            }
            self.unvisited.pop();
        }
        None
    }

    pub(super) fn answer(&mut self, orbits: &[Vec<usize>], is_unique: bool) {
        let orbit = self.unvisited.pop().map_or(&[][..], |index| &orbits[usize::from(index)]);
        if !is_unique {
            for &cell in orbit {
                self.puzzle.set(cell, self.solution.cells()[cell]);
                self.clues |= CellSet::only(cell);
            }
            self.clue_count += orbit.len();
        }
    }

    pub(super) fn solution(&self) -> &Grid {
        &self.solution
    }

    pub(super) fn finish(self) -> Generated {
        Generated { puzzle: self.puzzle, solution: self.solution }
    }

    fn remove(&mut self, orbit: &[usize]) {
        for &cell in orbit {
            self.puzzle.set(cell, 0);
            self.clues -= CellSet::only(cell);
        }
        self.clue_count -= orbit.len();
    }

    /// Whether logic brings back the cells just removed, which proves the puzzle still unique.
    fn follows_from_clues(&self, orbit: &[usize]) -> bool {
        if orbit.iter().all(|&cell| self.is_naked_single(cell) || self.is_hidden_single(cell)) {
            return true;
        }
        // The vector solver deduces faster than this does.
        !self.rules.shape().is_classic()
            && Candidates::with_clues(&self.rules, &self.holders, self.clues)
                .deduce(&self.rules, Technique::LockedCandidates)
                == Deduced::Solution
    }

    fn is_naked_single(&self, cell: usize) -> bool {
        let seen = self.clues & self.rules.peers(cell);
        let digits_seen = self.holders.iter().filter(|&&holders| !(holders & seen).is_empty());
        digits_seen.count() == self.solution.size() - 1
    }

    fn is_hidden_single(&self, cell: usize) -> bool {
        let digit = usize::from(self.solution.cells()[cell]) - 1;
        let same_digit = (self.holders[digit] & self.clues).iter();
        let blocked = same_digit.fold(self.clues, |blocked, clue| blocked | self.rules.peers(clue));
        let rivals = self.rules.peers(cell) - blocked;
        self.rules.units_of(cell).any(|unit| (unit & rivals).is_empty())
    }
}
