//! Finding a solution of least cost, by branch and bound on every core.
//!
//! The subtrees that are left take a turn each, and then hear of the best solution that any found.
//! How the tree is split depends on the turns taken alone, so the threads change nothing.

use std::ops::ControlFlow;

use sudex_cover::SeededRng;
use sudex_optimise::{Matrix, Subtree};

use crate::turns::Turns;
use crate::{Finder, Found, SearchError};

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
        self.with_turns(|turns| self.branch_and_bound(turns))
    }

    fn branch_and_bound(&self, turns: &mut Turns<'_>) -> Result<Found, SearchError> {
        let matrix = Matrix::new(self.problem);
        let first = self.first_of(&matrix, turns)?;
        let Some(mut best) = first.solution.clone() else { return Ok(first) };
        let Some(whole) = Subtree::whole(&matrix, self.problem.total_cost(&best)) else {
            return Ok(first);
        };
        let mut trees = vec![whole.clone()];
        let mut size = SMALLEST_NEIGHBOURHOOD;
        let mut rng = SeededRng::new(self.seed, u64::MAX);
        let mut rounds = 0;
        while !trees.is_empty() && turns.halt.is_none() {
            rounds += 1;
            split(&mut trees, (1 + rounds / ROUNDS_PER_SUBTREE).min(matrix.most_searches()));
            let parts = trees.len();
            for _ in 0..(parts + rounds % SUBTREES_PER_NEIGHBOURHOOD) / SUBTREES_PER_NEIGHBOURHOOD {
                trees.push(whole.around(&best, size, &mut rng));
            }
            let cost = self.problem.total_cost(&best);
            let counted = turns.round(&mut trees, |tree, meter| {
                tree.must_beat(cost);
                tree.advance(meter).map(ControlFlow::Continue)
            });
            for solution in trees[..counted].iter_mut().filter_map(Subtree::take_best) {
                let solution = self.checked("branch and bound", solution)?;
                if self.problem.total_cost(&solution) < self.problem.total_cost(&best) {
                    best = solution;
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
        let halt = turns.halt.filter(|_| !trees.is_empty());
        Ok(Found { solution: Some(best), halt, steps: turns.steps() })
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
