//! One thread's work: many drafts at once, so that a batch solver always has full lanes.

use std::ops::Range;
use std::rc::Rc;
use std::{iter, slice};

use sudex_board::{Grid, Halt, Meter, Monitor, Puzzle, SeededRng, Task, Transform};
use sudex_engine::check::{CheckedSolver, CrossCheck};
use sudex_logic::{Rater, Unrated};

use super::error::GenerateError;
use super::request::{Board, Clues, Generated, Request};
use super::{cages, fill, regions};
use crate::deduction::UnitSets;
use crate::difficulty::Grader;
use crate::thinning::{Draft, is_only, thin};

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
            Board::Fixed(shape) | Board::Killer(shape) => Some(Rc::new(UnitSets::new(shape))),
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
        if self.request.pattern.is_some() || matches!(self.request.board, Board::Killer(_)) {
            return numbers.map(|number| self.searched(number, monitor)).collect();
        } else if let Clues::Drawn(_) = self.request.clues {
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
        let task = Task::unique().with_monitor(monitor);
        thin(drafts.iter_mut().flatten().collect(), &self.orbits, &mut self.solver, &task);
        let mut finish = |draft: Draft<DIGITS, WORDS>| {
            let floor = draft.floor();
            let (puzzle, solution) = draft.finish().map_err(GenerateError::Solver)?;
            let has_its_clues = match &self.request.clues {
                Clues::Minimal(range) => range.contains(&puzzle.givens().filled()),
                Clues::Exactly(_) | Clues::Drawn(_) => puzzle.givens().filled() == floor,
            };
            if has_its_clues { self.graded(puzzle, solution, monitor) } else { Ok(None) }
        };
        drafts.into_iter().map(|draft| draft.map_or(Ok(None), &mut finish)).collect()
    }

    /// Makes all of a candidate's random choices, from a stream of its own.
    fn draft(&self, number: u64, floor: usize) -> Option<Draft<DIGITS, WORDS>> {
        let rng = &mut SeededRng::new(self.request.seed, number);
        let (rules, solution) = self.full_grid(rng)?;
        let mut order: Vec<_> = (0..self.orbits.len() as u16).collect();
        rng.shuffle(&mut order);
        let full = Puzzle::new(rules.shape().clone(), solution.clone());
        Some(Draft::new(
            rules,
            full.expect("the grid was filled for this shape"),
            solution,
            order,
            floor,
        ))
    }

    /// A killer, or a puzzle of the request's pattern. Its search asks many questions of its own.
    fn searched(
        &mut self,
        number: u64,
        monitor: &dyn Monitor,
    ) -> Result<Option<Generated>, GenerateError> {
        let rng = &mut SeededRng::new(self.request.seed, number);
        let Some((rules, solution)) = self.full_grid(rng) else { return Ok(None) };
        let (shape, solver) = (rules.shape(), &mut self.solver);
        let found = match &self.request.pattern {
            Some(pattern) => {
                pattern.search(Puzzle::empty(shape.clone()), &solution, rng, solver, monitor)
            }
            None => {
                let task = Task::unique().with_monitor(monitor);
                let is_unique = |killer: &Puzzle| {
                    monitor.poll(0).continue_value().ok_or(Halt::Cancelled)?;
                    is_only(
                        &solution,
                        &solver.solve_batch(slice::from_ref(killer), 0.., &task).outcomes[0],
                    )
                };
                cages::killer(shape, &solution, rng, is_unique).map(|it| it.zip(Some(solution)))
            }
        };
        match found.map_err(GenerateError::Solver)? {
            Some((puzzle, solution)) => self.graded(puzzle, solution, monitor),
            None => Ok(None),
        }
    }

    /// A random solution, with the rules that it obeys.
    fn full_grid(&self, rng: &mut SeededRng) -> Option<(Rc<UnitSets<WORDS>>, Grid)> {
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
        Some((rules, solution))
    }

    /// The candidate, unless the request names a class, a rating or a technique that it does not have.
    fn graded(
        &mut self,
        puzzle: Puzzle,
        solution: Grid,
        monitor: &dyn Monitor,
    ) -> Result<Option<Generated>, GenerateError> {
        if self.request.difficulty.is_some_and(|class| self.grader.grade(&puzzle) != class) {
            return Ok(None);
        }
        let made = Generated { puzzle, solution, ratings: None };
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
}
