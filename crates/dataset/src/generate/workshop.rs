//! One thread's work: many drafts at once, so that a batch solver always has full lanes.

use std::ops::Range;
use std::rc::Rc;

use sudex_board::{Ending, Halt, Monitor, Puzzle, SeededRng, Task, Transform, Verdict};

use super::draft::Draft;
use super::request::Board;
use super::{GenerateError, Generated, Request, fill, regions};
use crate::deduction::Rules;
use crate::difficulty::Grader;
use sudex_engine::check::{CheckedSolver, CrossCheck};

/// Searches for a full grid before a candidate is dropped. A random map may have none, and another
/// map is cheap.
const SEARCHES: usize = 100;
const SEARCHES_ON_A_RANDOM_MAP: usize = 10;

pub(super) struct Workshop<'a, const DIGITS: usize, const WORDS: usize> {
    request: &'a Request,
    orbits: Vec<Vec<usize>>,
    /// The rules, unless each candidate has its own.
    rules: Option<Rc<Rules<WORDS>>>,
    solver: CheckedSolver<'a>,
    grader: Grader,
}

impl<'a, const DIGITS: usize, const WORDS: usize> Workshop<'a, DIGITS, WORDS> {
    pub(super) fn new(request: &'a Request, plan: &'a CrossCheck) -> Self {
        let rules = match &request.board {
            Board::Fixed(shape) => Some(Rc::new(Rules::new(shape))),
            Board::Jigsaw(_) => None,
        };
        let orbits = request.symmetry.orbits(request.size());
        Self { request, orbits, rules, solver: plan.solver(), grader: Grader::new() }
    }

    /// The candidates with these numbers; `None` for one that does not meet the request.
    pub(super) fn candidates(
        &mut self,
        numbers: Range<u64>,
        monitor: &dyn Monitor,
    ) -> Result<Vec<Option<Generated>>, GenerateError> {
        let mut drafts: Vec<_> = numbers.map(|number| self.draft(number)).collect();
        self.thin(drafts.iter_mut().flatten().collect(), monitor)?;
        let finished = drafts.into_iter().map(|draft| draft.map(Draft::finish));
        Ok(finished.map(|made| made.filter(|made| self.is_wanted(&made.puzzle))).collect())
    }

    /// Makes all of a candidate's random choices, from a stream of its own.
    fn draft(&self, number: u64) -> Option<Draft<DIGITS, WORDS>> {
        let rng = &mut SeededRng::new(self.request.seed, number);
        let (rules, searches) = match &self.rules {
            Some(rules) => (Rc::clone(rules), SEARCHES),
            None => {
                let shape = regions::random(self.request.size(), rng);
                (Rc::new(Rules::new(&shape)), SEARCHES_ON_A_RANDOM_MAP)
            }
        };
        let mut solution = fill::fill::<DIGITS, WORDS>(&rules, searches, rng)?;
        if rules.shape().regions().is_none() {
            // The search fills the top left first; this hides that.
            solution = Transform::random(rules.shape(), rng).grid(&solution);
        }
        Some(Draft::new(rules, solution, self.orbits.len(), rng))
    }

    /// Takes every draft to its end, asking the solver one question about each in a round.
    fn thin(
        &mut self,
        mut drafts: Vec<&mut Draft<DIGITS, WORDS>>,
        monitor: &dyn Monitor,
    ) -> Result<(), GenerateError> {
        let (task, floor) = (Task::unique().with_monitor(monitor), self.request.clue_floor());
        let mut questions = Vec::with_capacity(drafts.len());
        while !drafts.is_empty() {
            if monitor.poll(0).is_break() {
                return Err(GenerateError::Solver(Halt::Cancelled));
            }
            questions.clear();
            drafts.retain_mut(|draft| {
                draft
                    .question(&self.orbits, floor)
                    .map(|asked| questions.push(asked.clone()))
                    .is_some()
            });
            let checked = self.solver.solve_batch(&questions, 0.., &task);
            for (draft, outcome) in drafts.iter_mut().zip(&checked.outcomes) {
                let is_unique = match (outcome.verdict(), outcome.ending) {
                    (_, Ending::Halted(halt)) => return Err(GenerateError::Solver(halt)),
                    (Verdict::Unique, _) if outcome.solution.as_ref() == Some(draft.solution()) => {
                        true
                    }
                    (Verdict::Multiple, _) => false,
                    // The draft's own solution is one that the solver says does not exist.
                    _ => return Err(GenerateError::Solver(Halt::Disputed)),
                };
                draft.answer(&self.orbits, is_unique);
            }
        }
        Ok(())
    }

    fn is_wanted(&mut self, puzzle: &Puzzle) -> bool {
        self.request.clue_range().contains(&puzzle.givens().filled())
            && self.request.difficulty.is_none_or(|class| self.grader.grade(puzzle) == class)
    }
}
