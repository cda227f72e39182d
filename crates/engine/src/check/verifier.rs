//! Confirming every answer: by replaying its evidence, or else with an independent solver.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow;

use sudex_board::{Budget, Ending, Evidence, Grid, Halt, Outcome, Puzzle, Solver, Task};
use sudex_verify::{Proof, Replay};

use super::judge::is_halted;
use super::{Fault, allowance};
use crate::Registry;
use crate::auto::MANY;

/// The name under which a verification makes its claim in a [`Dispute`](super::Dispute).
pub const VERIFIER: &str = "verify";

/// The solvers that learn clauses, the faster first. Only they finish hard, large grids.
pub(super) const LEARNERS: [&str; 2] = ["cdcl", "sat"];

/// A learner forbids each solution that it finds, and slows down with every one.
const MOST_TO_FORBID: u64 = 10_000;

/// One thread's means of verification.
pub(super) struct Verifier {
    replay: Replay,
    /// The place in the batch of each piece of evidence in the replay.
    positions: Vec<usize>,
    /// For each puzzle of the batch that came with evidence, what that proves.
    proofs: Vec<Option<Proof>>,
    /// The built-in solvers, by name.
    solvers: Vec<(String, Box<dyn Solver>)>,
    /// The steps that each may take, if that is more than its allowance.
    least_budget: Budget,
}

impl Verifier {
    pub(super) fn new(budget: Option<Budget>) -> Self {
        let registry = Registry::standard();
        let solvers = registry.engines().iter().map(|it| (it.name().into(), it.solver())).collect();
        Self {
            replay: Replay::new(),
            positions: Vec::new(),
            proofs: Vec::new(),
            solvers,
            least_budget: budget.unwrap_or(Budget::steps(0)),
        }
    }

    /// Has `answerer` solve a batch, and replays whatever evidence it gives.
    pub(super) fn watch(
        &mut self,
        answerer: &mut dyn Solver,
        puzzles: &[Puzzle],
        task: &Task<'_>,
        outcomes: &mut Vec<Outcome>,
    ) {
        answerer.solve_batch_with_evidence(puzzles, task, outcomes, &mut |position, evidence| {
            if let Some(puzzle) = puzzles.get(position).filter(|_| needs_replay(task, evidence)) {
                self.replay.add(puzzle, evidence);
                self.positions.push(position);
            }
        });
        self.proofs.clear();
        self.proofs.resize(puzzles.len(), None);
        for (position, proof) in self.positions.drain(..).zip(self.replay.finish()) {
            self.proofs[position] = Some(proof);
        }
    }

    /// What the evidence for a puzzle of the last batch proves, if there was any.
    pub(super) fn proof(&self, position: usize) -> Option<Proof> {
        self.proofs[position]
    }

    /// Solves a puzzle again with solvers other than the one that answered, until one finishes within
    /// its allowance. With `listing`, that one's solutions are put in it.
    pub(super) fn solve(
        &mut self,
        puzzle: &Puzzle,
        task: &Task<'_>,
        answer: &Outcome,
        answered_by: &str,
        mut listing: Option<&mut Listing>,
    ) -> Outcome {
        let mut second = Outcome::halted(Halt::Unsupported);
        for names in kinds_of_solver(puzzle, answer, answered_by) {
            let place = (names.iter().filter(|&&name| name != answered_by))
                .filter_map(|name| self.solvers.iter().position(|(known, _)| known == name))
                .find(|&place| self.solvers[place].1.supports(puzzle));
            let Some((name, solver)) = place.map(|place| &mut self.solvers[place]) else {
                continue;
            };
            let allowance = match LEARNERS.contains(&name.as_str()) {
                true => allowance::last_resort(puzzle, answer),
                false => allowance::verifying_by_search(puzzle, answer),
            };
            let task = task.with_budget(allowance.max(self.least_budget));
            second = match listing.as_deref_mut() {
                None => solver.solve(puzzle, &task),
                Some(listing) => {
                    *listing = Listing::default();
                    solver.list(puzzle, &task, &mut |solution| {
                        listing.add(solution);
                        ControlFlow::Continue(())
                    })
                }
            };
            let has_found_more = second.count > answer.count;
            if !is_halted(&second)
                || has_found_more
                || second.ending == Ending::Halted(Halt::Cancelled)
            {
                break;
            }
        }
        second
    }
}

/// The kinds of solver that could confirm an answer, the likeliest to finish soon first. Of each kind,
/// only the first that can take the puzzle is asked.
fn kinds_of_solver(
    puzzle: &Puzzle,
    answer: &Outcome,
    answered_by: &str,
) -> impl Iterator<Item = &'static [&'static str]> {
    let has_constraints = puzzle.shape().has_constraints();
    let is_counting = answer.count > MANY && !LEARNERS.contains(&answered_by);
    let kinds: [(&[&str], bool); 6] = [
        (&["simd"], is_counting || puzzle.as_classic().is_some()),
        (&["constraints"], has_constraints),
        (&LEARNERS, !is_counting),
        (&["bitset", "cells"], true),
        (&LEARNERS, is_counting && answer.count <= MOST_TO_FORBID),
        (&["backtrack"], has_constraints),
    ];
    kinds.into_iter().filter_map(|(names, suits)| suits.then_some(names))
}

/// The rules check is all the proof that a single solution needs.
#[inline]
pub(crate) fn needs_replay(task: &Task<'_>, evidence: Evidence<'_>) -> bool {
    task.limit() > 1 || evidence.solved_cases.is_none()
}

/// Whether an answer that has passed the rules check is proved, or `None` if nothing but another
/// search can tell.
#[inline]
pub(crate) fn is_proved(answer: &Outcome, proof: Option<Proof>) -> Option<bool> {
    Some(match answer.ending {
        Ending::ReachedLimit => answer.count == 1 || proof?.solutions >= answer.count,
        _ => proof?.is_exhaustive && proof?.solutions == answer.count,
    })
}

/// Some solutions, in constant space and whatever their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Listing {
    count: u64,
    sum_of_hashes: u64,
}

impl Listing {
    pub(super) fn add(&mut self, solution: &Grid) {
        let mut hasher = DefaultHasher::new();
        solution.hash(&mut hasher);
        self.count += 1;
        self.sum_of_hashes = self.sum_of_hashes.wrapping_add(hasher.finish());
    }

    /// Tests what was listed for an answer against the listing of a solver that agrees with its
    /// count. Lists that stop at the limit may rightly differ.
    pub(super) fn compare(self, answer: &Outcome, second: Self) -> Result<(), Fault> {
        let is_right = match answer.ending {
            Ending::Exhausted => self == second,
            _ => self.count == second.count,
        };
        if is_right { Ok(()) } else { Err(Fault::WrongList) }
    }
}
