//! Removing the clues that a proper puzzle does not need.
//!
//! Each orbit of clues is visited once, in a given order, and goes if the solution stays unique
//! without it. A clue that is needed now is needed in every thinner puzzle, so one pass leaves a
//! minimal one. Logic settles most visits, and a solver is asked about the rest; who answers makes
//! no difference to the puzzle.

use std::rc::Rc;

use sudex_board::{Digits, Ending, Grid, Halt, Outcome, Puzzle, Task, Verdict};
use sudex_engine::check::CheckedSolver;

use crate::deduction::{self, Candidates, CellSet, Deduced, Technique, UnitSets};

/// Takes every draft to its end, asking the solver one question about each in a round, so that a batch
/// solver always has full lanes. The task is to look for two solutions.
pub(crate) fn thin<const DIGITS: usize, const WORDS: usize>(
    mut drafts: Vec<&mut Draft<DIGITS, WORDS>>,
    orbits: &[Vec<usize>],
    solver: &mut CheckedSolver<'_>,
    task: &Task<'_>,
) {
    let mut questions = Vec::with_capacity(drafts.len());
    while !drafts.is_empty() {
        if task.monitor().is_some_and(|monitor| monitor.poll(0).is_break()) {
            return drafts.into_iter().for_each(|draft| draft.halt = Some(Halt::Cancelled));
        }
        questions.clear();
        drafts.retain_mut(|draft| {
            draft.question(orbits).map(|asked| questions.push(asked.clone())).is_some()
        });
        let checked = solver.solve_batch(&questions, 0.., task);
        for (draft, outcome) in drafts.iter_mut().zip(&checked.outcomes) {
            draft.answer(orbits, outcome);
        }
    }
}

/// Whether a puzzle that is known to have this solution has no other.
pub(crate) fn is_only(solution: &Grid, outcome: &Outcome) -> Result<bool, Halt> {
    match (outcome.verdict(), outcome.ending) {
        (_, Ending::Halted(halt)) => Err(halt),
        (Verdict::Unique, _) if outcome.solution.as_ref() == Some(solution) => Ok(true),
        (Verdict::Multiple, _) => Ok(false),
        // The solver says that the known solution does not exist.
        _ => Err(Halt::Disputed),
    }
}

/// A proper puzzle on its way to having fewer clues.
pub(crate) struct Draft<const DIGITS: usize, const WORDS: usize> {
    /// The units of the puzzle's shape.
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
    /// Why the solver left a question open, which ends the draft.
    halt: Option<Halt>,
}

impl<const DIGITS: usize, const WORDS: usize> Draft<DIGITS, WORDS> {
    pub(crate) fn new(
        rules: Rc<UnitSets<WORDS>>,
        puzzle: Puzzle,
        solution: Grid,
        unvisited: Vec<u16>,
        floor: usize,
    ) -> Self {
        let givens = puzzle.givens().cells();
        Self {
            holders: deduction::holders(&solution),
            clues: (0..givens.len()).filter(|&cell| givens[cell] != 0).collect(),
            clue_count: puzzle.givens().filled(),
            floor,
            rules,
            puzzle,
            solution,
            unvisited,
            halt: None,
        }
    }

    /// Removes clues, down to the floor at most, until a solver has to say whether a puzzle is
    /// unique. That puzzle is returned; [`Draft::answer`] takes the verdict.
    fn question(&mut self, orbits: &[Vec<usize>]) -> Option<&Puzzle> {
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

    fn answer(&mut self, orbits: &[Vec<usize>], outcome: &Outcome) {
        match (self.unvisited.pop(), is_only(&self.solution, outcome)) {
            (Some(asked), Ok(false)) => self.restore(&orbits[usize::from(asked)]),
            (_, Err(halt)) => {
                self.halt = Some(halt);
                self.unvisited.clear();
            }
            _ => {}
        }
    }

    pub(crate) fn floor(&self) -> usize {
        self.floor
    }

    /// The puzzle and its solution.
    pub(crate) fn finish(self) -> Result<(Puzzle, Grid), Halt> {
        self.halt.map_or(Ok((self.puzzle, self.solution)), Err)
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
        // Further rules can only forbid solutions, such as the one that a swap makes.
        let has_only_units =
            !self.puzzle.shape().has_constraints() && self.puzzle.pencilmarks().is_none();
        let mut all_are_singles = true;
        for &cell in orbit {
            let others = self.possible_others(cell);
            if !others.is_empty() && !self.is_hidden_single(cell) {
                all_are_singles = false;
                if has_only_units && others.iter().any(|other| self.can_swap(cell, other)) {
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
