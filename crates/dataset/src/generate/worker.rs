//! One thread's work: many drafts at once, so that a batch solver always has full lanes.

use std::iter;
use std::ops::Range;
use std::rc::Rc;

use sudex_board::{Ending, Halt, Meter, Monitor, Puzzle, SeededRng, Task, Transform, Verdict};
use sudex_engine::check::{CheckedSolver, CrossCheck};
use sudex_logic::{Rater, Unrated};

use super::draft::Draft;
use super::error::GenerateError;
use super::request::{Board, Clues, Generated, Request};
use super::{fill, regions};
use crate::deduction::UnitSets;
use crate::difficulty::Grader;

/// Searches for a full grid before a candidate is dropped. A random map may have none, and another
/// map is cheap.
const SEARCHES: usize = 100;
const SEARCHES_ON_A_RANDOM_MAP: usize = 10;

pub(super) struct Worker<'a, const DIGITS: usize, const WORDS: usize> {
    request: &'a Request,
    orbits: Vec<Vec<usize>>,
    /// The rules, unless each candidate has its own.
    rules: Option<Rc<UnitSets<WORDS>>>,
    solver: CheckedSolver<'a>,
    grader: Grader,
    rater: Rater,
}

impl<'a, const DIGITS: usize, const WORDS: usize> Worker<'a, DIGITS, WORDS> {
    pub(super) fn new(request: &'a Request, plan: &'a CrossCheck) -> Self {
        let rules = match &request.board {
            Board::Fixed(shape) => Some(Rc::new(UnitSets::new(shape))),
            Board::Jigsaw(_) => None,
        };
        let orbits = request.symmetry.orbits(request.size());
        let rater = Rater::new().with_max_rating(request.rating_range().map(|range| *range.end()));
        Self { request, orbits, rules, solver: plan.solver(), grader: Grader::new(), rater }
    }

    /// The items of the request's sequence with these numbers; `None` for one that is turned down.
    pub(super) fn batch(
        &mut self,
        numbers: Range<u64>,
        monitor: &dyn Monitor,
    ) -> Result<Vec<Option<Generated>>, GenerateError> {
        if let Clues::Drawn(_) = self.request.clues {
            return self.with_drawn_counts(numbers, monitor);
        }
        let floor = self.request.clue_floor();
        self.candidates(numbers.map(|number| (number, floor)), monitor)
    }

    /// Each item draws its number of clues and then tries candidates until one has it. Drawing for
    /// each candidate would favour the numbers that are easy to reach.
    fn with_drawn_counts(
        &mut self,
        numbers: Range<u64>,
        monitor: &dyn Monitor,
    ) -> Result<Vec<Option<Generated>>, GenerateError> {
        let Request { seed, attempts, .. } = *self.request;
        let mut counts = self.request.symmetric_counts();
        counts.retain(|count| self.request.clue_range().contains(count));
        let begin = |(position, number)| {
            let mut rng = SeededRng::new(seed, number);
            (position, counts[rng.below(counts.len())], rng)
        };
        let mut open: Vec<_> = numbers.enumerate().map(begin).collect();
        let mut made = vec![None; open.len()];
        let mut tried = 0;
        while !open.is_empty() && tried < attempts {
            let each = (self.request.batch_size() / open.len()).clamp(1, tried.max(1) as usize);
            let each = (each as u64).min(attempts - tried) as usize;
            let orders = open.iter_mut().flat_map(|(_, count, rng)| {
                iter::repeat_with(|| (rng.next_u64(), *count)).take(each)
            });
            let mut candidates = self.candidates(orders, monitor)?;
            for (&(position, ..), own) in open.iter().zip(candidates.chunks_mut(each)) {
                made[position] = own.iter_mut().find_map(Option::take);
            }
            open.retain(|&(position, ..)| made[position].is_none());
            tried += each as u64;
        }
        Ok(made)
    }

    /// A candidate for each stream number and floor; `None` if it does not meet the request.
    fn candidates(
        &mut self,
        orders: impl Iterator<Item = (u64, usize)>,
        monitor: &dyn Monitor,
    ) -> Result<Vec<Option<Generated>>, GenerateError> {
        let mut drafts: Vec<_> = orders.map(|(number, floor)| self.draft(number, floor)).collect();
        self.thin(drafts.iter_mut().flatten().collect(), monitor)?;
        let mut finish = |draft: Draft<DIGITS, WORDS>| {
            let floor = draft.floor();
            let made = draft.finish();
            if self.is_wanted(&made.puzzle, floor) { self.rated(made, monitor) } else { Ok(None) }
        };
        drafts.into_iter().map(|draft| draft.map_or(Ok(None), &mut finish)).collect()
    }

    /// Makes all of a candidate's random choices, from a stream of its own.
    fn draft(&self, number: u64, floor: usize) -> Option<Draft<DIGITS, WORDS>> {
        let rng = &mut SeededRng::new(self.request.seed, number);
        let (rules, searches) = match &self.rules {
            Some(rules) => (Rc::clone(rules), SEARCHES),
            None => {
                let shape = regions::random(self.request.size(), rng);
                (Rc::new(UnitSets::new(&shape)), SEARCHES_ON_A_RANDOM_MAP)
            }
        };
        let mut solution = fill::fill::<DIGITS, WORDS>(&rules, searches, rng)?;
        if rules.shape().regions().is_none() {
            // The search fills the top left first; this hides that.
            solution = Transform::random(rules.shape(), rng).grid(&solution);
        }
        Some(Draft::new(rules, solution, self.orbits.len(), floor, rng))
    }

    /// Takes every draft to its end, asking the solver one question about each in a round.
    fn thin(
        &mut self,
        mut drafts: Vec<&mut Draft<DIGITS, WORDS>>,
        monitor: &dyn Monitor,
    ) -> Result<(), GenerateError> {
        let task = Task::unique().with_monitor(monitor);
        let mut questions = Vec::with_capacity(drafts.len());
        while !drafts.is_empty() {
            if monitor.poll(0).is_break() {
                return Err(GenerateError::Solver(Halt::Cancelled));
            }
            questions.clear();
            drafts.retain_mut(|draft| {
                draft.question(&self.orbits).map(|asked| questions.push(asked.clone())).is_some()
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

    /// The candidate, unless the request names a rating or a technique that it does not have.
    fn rated(
        &mut self,
        made: Generated,
        monitor: &dyn Monitor,
    ) -> Result<Option<Generated>, GenerateError> {
        let Some(range) = self.request.rating_range() else { return Ok(Some(made)) };
        match self.rater.rate(&made.puzzle, &mut Meter::default().with_monitor(Some(monitor))) {
            Ok(ratings) => {
                let fits = range.contains(&ratings.er)
                    && self.request.technique.is_none_or(|wanted| ratings.hardest == Some(wanted));
                Ok(fits.then_some(Generated { ratings: Some(ratings), ..made }))
            }
            Err(Unrated::Halted(halt)) => Err(GenerateError::Solver(halt)),
            Err(_) => Ok(None),
        }
    }

    fn is_wanted(&mut self, puzzle: &Puzzle, floor: usize) -> bool {
        let clues = puzzle.givens().filled();
        let has_its_clues = match &self.request.clues {
            Clues::Minimal(range) => range.contains(&clues),
            Clues::Exactly(_) | Clues::Drawn(_) => clues == floor,
        };
        has_its_clues
            && self.request.difficulty.is_none_or(|class| self.grader.grade(puzzle) == class)
    }
}
