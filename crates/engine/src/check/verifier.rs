//! Confirming every answer: by replaying its evidence, or else with an independent solver.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow;

use sudex_board::{Ending, Grid, Outcome, Puzzle, Solver, Task};
use sudex_verify::{Proof, Replay};

use super::{Fault, allowance};
use crate::Registry;
use crate::auto::MANY;

/// The name under which a verification makes its claim in a [`Dispute`](super::Dispute).
pub const VERIFIER: &str = "verify";

/// The solvers that learn clauses, the faster first. Only they finish hard, large grids.
pub(super) const LEARNERS: [&str; 2] = ["cdcl", "sat"];

/// One thread's means of verification.
pub(super) struct Verifier {
    replay: Replay,
    /// The place in the batch of each piece of evidence in the replay.
    positions: Vec<usize>,
    /// For each puzzle of the batch that came with evidence, what that proves.
    proofs: Vec<Option<Proof>>,
    /// The built-in solvers, by name.
    solvers: Vec<(String, Box<dyn Solver>)>,
}

impl Verifier {
    pub(super) fn new() -> Self {
        let registry = Registry::standard();
        let solvers = registry.engines().iter().map(|it| (it.name().into(), it.solver())).collect();
        Self { replay: Replay::new(), positions: Vec::new(), proofs: Vec::new(), solvers }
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
            // The rules check is all the proof that a single solution needs.
            let is_needed = task.limit() > 1 || evidence.solved_cases.is_none();
            if let Some(puzzle) = puzzles.get(position).filter(|_| is_needed) {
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

    /// Solves a puzzle again with a solver other than the one that answered. With `listing`, the
    /// solutions are added to it.
    pub(super) fn solve(
        &mut self,
        puzzle: &Puzzle,
        task: &Task<'_>,
        answer: &Outcome,
        answered_by: &str,
        listing: Option<&mut Listing>,
    ) -> Outcome {
        let place = preferences(puzzle, answer, answered_by)
            .filter(|&name| name != answered_by)
            .filter_map(|name| self.solvers.iter().position(|(known, _)| known == name))
            .find(|&place| self.solvers[place].1.supports(puzzle))
            .expect("two cover solvers support every puzzle");
        let solver = &mut self.solvers[place].1;
        let task = task.with_budget(allowance::verifying(task));
        match listing {
            None => solver.solve(puzzle, &task),
            Some(listing) => solver.list(puzzle, &task, &mut |solution| {
                listing.add(solution);
                ControlFlow::Continue(())
            }),
        }
    }
}

/// The solvers that could confirm an answer, the likeliest to finish soon first.
fn preferences(
    puzzle: &Puzzle,
    answer: &Outcome,
    answered_by: &str,
) -> impl Iterator<Item = &'static str> {
    let is_counting = answer.count > MANY && !LEARNERS.contains(&answered_by);
    let simd = (is_counting || puzzle.as_classic().is_some()).then_some("simd");
    let learners = LEARNERS.into_iter().filter(move |_| !is_counting);
    simd.into_iter().chain(learners).chain(["bitset", "cells"])
}

/// Whether an answer that has passed the rules check is proved, or `None` if nothing but another
/// search can tell.
#[inline]
pub(super) fn is_proved(answer: &Outcome, proof: Option<Proof>) -> Option<bool> {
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
