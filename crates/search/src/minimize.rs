//! Finding a solution of least cost, by branch and bound on every core.
//!
//! The subtrees that are left take a turn each, and then hear of the best solution that any found.
//! How the tree is split depends on the turns taken alone, so the threads change nothing.

use std::ops::ControlFlow;
use std::slice;

use sudex_cover::{Budget, Halt, Meter, SeededRng};
use sudex_optimise::{Matrix, Subtree};
use sudex_roster::{Checkers, Opinions};

use crate::turns::Turns;
use crate::{Finder, Found, SearchError, Solution, learning, recost, recount, reduce};

const NAME: &str = "branch and bound";
/// The steps that the tree has to find a first solution.
const DIVE_STEPS_PER_ITEM: u64 = 16;
/// There is one more subtree after each so many rounds, so a short search stays depth-first.
const ROUNDS_PER_SUBTREE: usize = 4;
/// For every so many subtrees, one more search looks for improvements near the best solution.
const SUBTREES_PER_NEIGHBOURHOOD: usize = 4;
/// The options of the best solution that such a search may replace, at the least.
const SMALLEST_NEIGHBOURHOOD: usize = 3;

impl Finder<'_> {
    /// Finds a solution of least [cost](sudex_cover::Problem::cost) and proves it so, or proves that
    /// there is none. If it is halted, it has the best solution so far.
    pub fn minimize(&self) -> Result<Found, SearchError> {
        let mut found = self.with_turns(|turns| self.minimize_apart(turns))?;
        if let Some(budget) = self.checker_budget(found.steps).filter(|_| found.halt.is_none()) {
            self.check(&mut found, budget)?;
        }
        Ok(found)
    }

    /// Each component gets a solution before any gets its best, so that a halt leaves a whole one.
    fn minimize_apart(&self, turns: &mut Turns<'_>) -> Result<Found, SearchError> {
        let components = reduce::components(self.problem);
        let matrices: Vec<_> = components.iter().map(|it| Matrix::new(&it.problem)).collect();
        let mut begun = Vec::new();
        for (component, matrix) in components.iter().zip(&matrices) {
            let finder = Finder { problem: &component.problem, ..*self };
            let Some((tree, solution)) = finder.begin(matrix, turns)? else {
                return Ok(Found::new(None, turns.halt, turns.steps()));
            };
            begun.push((finder, tree, solution));
        }
        let mut options = Vec::new();
        let mut is_proved = true;
        for (component, (finder, tree, mut best)) in components.iter().zip(begun) {
            is_proved &= finder.improve(tree, &mut best, turns)?;
            options.extend(best.iter().map(|option| component.options[option.index()]));
        }
        let solution = Some(learning::checked(self.problem, NAME, options)?);
        Ok(Found::new(solution, turns.halt.filter(|_| !is_proved), turns.steps()))
    }

    /// Has the dynamic program work out the least cost again.
    fn check(&self, found: &mut Found, budget: Budget) -> Result<(), SearchError> {
        let claimed = found.solution.as_ref().map(|solution| self.problem.total_cost(solution));
        let meter = &mut Meter::new(budget).with_monitor(self.monitor);
        let mut opinions = Opinions::default();
        match recost::least_cost(self.problem, claimed, meter) {
            Ok(least) if least == claimed => opinions.confirmed = 1,
            Ok(least) => return Err(SearchError::CostDispute { claimed, least }),
            Err(halt) => {
                opinions.abstained = 1;
                found.halt = Some(halt).filter(|&halt| halt == Halt::Cancelled);
            }
        }
        found.checkers = Some(Checkers::new([(recount::NAME, opinions)], true));
        Ok(())
    }

    /// The tree and a first solution; `None` if there is none, or the search is halted.
    ///
    /// Following the linear programme as a rule leads straight to a good solution. If it does not, solutions
    /// are rare, and the searches for any one are better at that. So they are where all cost the same.
    fn begin<'m>(
        &self,
        matrix: &'m Matrix,
        turns: &mut Turns<'_>,
    ) -> Result<Option<(Subtree<'m>, Solution)>, SearchError> {
        let Some(mut tree) = Subtree::whole(matrix, u64::MAX) else { return Ok(None) };
        let is_guide = matrix.has_programme() && !matrix.has_flat_costs();
        let items = if is_guide { self.problem.items().len() } else { 0 };
        let end = turns.steps() + DIVE_STEPS_PER_ITEM * items as u64;
        while !tree.is_done() && turns.halt.is_none() && turns.steps() < end {
            let counted = turns.round(slice::from_mut(&mut tree), |tree, meter| {
                tree.advance(meter).map(ControlFlow::Continue)
            });
            if let Some(solution) = tree.take_best().filter(|_| counted == 1) {
                return Ok(Some((tree, learning::checked(self.problem, NAME, solution)?)));
            }
        }
        if turns.halt.is_some() {
            return Ok(None);
        }
        Ok(self.first_of(matrix, turns)?.solution.map(|solution| (tree, solution)))
    }

    /// Replaces a solution by better ones, and says whether the last is proved to be the best.
    fn improve(
        &self,
        tree: Subtree<'_>,
        best: &mut Solution,
        turns: &mut Turns<'_>,
    ) -> Result<bool, SearchError> {
        let matrix = tree.matrix();
        let whole = (!tree.is_done()).then(|| Subtree::whole(matrix, u64::MAX));
        let Some(whole) = whole.flatten() else { return Ok(true) };
        let mut trees = vec![tree];
        let mut size = SMALLEST_NEIGHBOURHOOD;
        let mut rng = SeededRng::new(self.seed, u64::MAX);
        let mut rounds = 0;
        while !trees.is_empty() && turns.halt.is_none() {
            rounds += 1;
            split(&mut trees, (1 + rounds / ROUNDS_PER_SUBTREE).min(matrix.most_subtrees()));
            let parts = trees.len();
            for _ in 0..(parts + rounds % SUBTREES_PER_NEIGHBOURHOOD) / SUBTREES_PER_NEIGHBOURHOOD {
                trees.push(whole.around(best, size, &mut rng));
            }
            let cost = self.problem.total_cost(best);
            let counted = turns.round(&mut trees, |tree, meter| {
                tree.must_beat(cost);
                tree.advance(meter).map(ControlFlow::Continue)
            });
            for solution in trees[..counted].iter_mut().filter_map(Subtree::take_best) {
                let solution = learning::checked(self.problem, NAME, solution)?;
                if self.problem.total_cost(&solution) < self.problem.total_cost(best) {
                    *best = solution;
                }
            }
            if counted < parts {
                break;
            }
            // A neighbourhood should be about as large as one turn can search.
            for neighbourhood in trees.drain(parts..) {
                size = if neighbourhood.is_done() { size + 1 } else { size - 1 };
                size = size.min(best.len()).max(SMALLEST_NEIGHBOURHOOD);
            }
            trees.retain(|tree| !tree.is_done());
        }
        Ok(trees.is_empty())
    }
}

/// Splits the subtrees nearest the root, until there are as many as `wanted` or none can be split.
fn split(trees: &mut Vec<Subtree<'_>>, wanted: usize) {
    while trees.len() < wanted {
        trees.sort_by_key(Subtree::depth);
        let Some(part) = trees.iter_mut().find_map(Subtree::split) else { return };
        trees.push(part);
    }
}
