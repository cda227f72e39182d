//! One candidate on its way from a full grid to a puzzle.
//!
//! Each orbit of clues is visited once, in a random order, and goes if the solution stays unique
//! without it. A clue that is needed now is needed in every thinner puzzle, so one pass leaves a
//! minimal one. Logic settles most visits, and a solver is asked about the rest; who answers makes
//! no difference to the puzzle.

use std::rc::Rc;

use sudex_board::{Digits, Grid, Puzzle, SeededRng};

use super::request::Generated;
use crate::deduction::{self, Candidates, CellSet, Deduced, Technique, UnitSets};

pub(super) struct Draft<const DIGITS: usize, const WORDS: usize> {
    rules: Rc<UnitSets<WORDS>>,
    solution: Grid,
    /// The solution's cells, by digit.
    holders: [CellSet<WORDS>; DIGITS],
    /// The puzzle so far, without the orbit that is in question.
    puzzle: Puzzle,
    clues: CellSet<WORDS>,
    clue_count: usize,
    /// The number of clues below which none is removed.
    floor: usize,
    /// The orbits still to visit, by index, last first.
    unvisited: Vec<u16>,
}

impl<const DIGITS: usize, const WORDS: usize> Draft<DIGITS, WORDS> {
    pub(super) fn new(
        rules: Rc<UnitSets<WORDS>>,
        solution: Grid,
        orbit_count: usize,
        floor: usize,
        rng: &mut SeededRng,
    ) -> Self {
        let mut unvisited: Vec<_> = (0..orbit_count as u16).collect();
        rng.shuffle(&mut unvisited);
        Self {
            holders: deduction::holders(&solution),
            puzzle: Puzzle::new(rules.shape().clone(), solution.clone())
                .expect("the grid was filled for this shape"),
            clues: rules.cells(),
            clue_count: rules.shape().cell_count(),
            floor,
            rules,
            solution,
            unvisited,
        }
    }

    /// Removes clues, down to the floor at most, until a solver has to say whether a puzzle is
    /// unique. That puzzle is returned; [`Draft::answer`] takes the verdict.
    pub(super) fn question(&mut self, orbits: &[Vec<usize>]) -> Option<&Puzzle> {
        while let Some(&next) = self.unvisited.last() {
            let orbit = &orbits[usize::from(next)];
            if self.clue_count >= self.floor + orbit.len() {
                self.remove(orbit);
                match self.is_unique_by_logic(orbit) {
                    Some(true) => {}
                    Some(false) => self.restore(orbit),
                    None => return Some(&self.puzzle),
                }
            }
            self.unvisited.pop();
        }
        None
    }

    pub(super) fn answer(&mut self, orbits: &[Vec<usize>], is_unique: bool) {
        if let (Some(asked), false) = (self.unvisited.pop(), is_unique) {
            self.restore(&orbits[usize::from(asked)]);
        }
    }

    pub(super) fn solution(&self) -> &Grid {
        &self.solution
    }

    pub(super) fn floor(&self) -> usize {
        self.floor
    }

    pub(super) fn finish(self) -> Generated {
        Generated { puzzle: self.puzzle, solution: self.solution, ratings: None }
    }

    fn remove(&mut self, orbit: &[usize]) {
        for &cell in orbit {
            self.puzzle.set(cell, 0);
            self.clues -= CellSet::only(cell);
        }
        self.clue_count -= orbit.len();
    }

    fn restore(&mut self, orbit: &[usize]) {
        for &cell in orbit {
            self.puzzle.set(cell, self.solution.cells()[cell]);
            self.clues |= CellSet::only(cell);
        }
        self.clue_count += orbit.len();
    }

    /// Whether the puzzle is still unique without the cells just removed, if logic can tell.
    fn is_unique_by_logic(&self, orbit: &[usize]) -> Option<bool> {
        let mut all_are_singles = true;
        for &cell in orbit {
            let others = self.possible_others(cell);
            if !others.is_empty() && !self.is_hidden_single(cell) {
                all_are_singles = false;
                if others.iter().any(|other| self.can_swap(cell, other)) {
                    return Some(false);
                }
            }
        }
        // On classic 9x9, the vector solver deduces faster than this would.
        let deduces_all = || {
            let mut candidates = Candidates::with_clues(&self.rules, &self.holders, self.clues);
            candidates.deduce(&self.rules, Technique::LockedCandidates) == Deduced::Solution
        };
        (all_are_singles || !self.rules.shape().is_classic() && deduces_all()).then_some(true)
    }

    fn holders_of(&self, digit: u8) -> CellSet<WORDS> {
        self.holders[usize::from(digit) - 1]
    }

    /// The digits other than its own that no clue bars from a cell.
    fn possible_others(&self, cell: usize) -> Digits {
        let seen = self.clues & self.rules.peers(cell) | CellSet::only(cell);
        let is_other = |digit: usize| u32::from((self.holders[digit] & seen).is_empty());
        let others = (0..DIGITS).fold(0, |others, digit| others | is_other(digit) << digit);
        Digits::from_bits(others & Digits::all(self.solution.size()).bits())
    }

    fn is_hidden_single(&self, cell: usize) -> bool {
        let same_digit = self.holders_of(self.solution.cells()[cell]) & self.clues;
        let barred = same_digit.iter().fold(self.clues, |set, clue| set | self.rules.peers(clue));
        let other_places = self.rules.peers(cell) - barred;
        self.rules.units_of(cell).any(|unit| (unit & other_places).is_empty())
    }

    /// Whether a second solution comes of giving a cell another digit, and swapping the two digits
    /// wherever that leads. It does unless it leads to a clue.
    fn can_swap(&self, cell: usize, other: u8) -> bool {
        let mut pending = CellSet::only(cell);
        let mut unreached =
            (self.holders_of(self.solution.cells()[cell]) | self.holders_of(other)) - pending;
        while let Some(next) = pending.first() {
            let reached = self.rules.peers(next) & unreached;
            if !(reached & self.clues).is_empty() {
                return false;
            }
            unreached -= reached;
            pending = (pending | reached) - CellSet::only(next);
        }
        true
    }
}
