//! Carrying out a cross-check on one thread.

use std::ops::ControlFlow;

use sudex_board::{Halt, Outcome, Puzzle, Solver, Task, Visitor};
use sudex_verify::Proof;

use super::judge::{compare, is_halted};
use super::role::Question;
use super::verifier::{Listing, VERIFIER, Verifier, is_proved};
use super::{Checked, Claim, CrossCheck, Dispute, Fault, Opinions, verify};
use sudex_roster::Opinion;

/// One thread's answerer and checkers, made by [`CrossCheck::solver`].
pub struct CheckedSolver<'a> {
    plan: &'a CrossCheck,
    answerer: Box<dyn Solver>,
    checkers: Vec<Box<dyn Solver>>,
    verifier: Option<Verifier>,
    checked: Checked,
    /// What other solvers, by name, said of the puzzle in hand.
    second_opinions: Vec<(&'a str, Outcome, Option<Fault>)>,
}

/// An answer under review, apart from its outcome.
struct Review<'a> {
    puzzle: &'a Puzzle,
    task: &'a Task<'a>,
    /// The puzzle's place in its batch, and in the whole run.
    position: usize,
    rank: u64,
    /// What is wrong with the answer on its own, if anything.
    fault: Option<Fault>,
    /// What its evidence proves, if it had any.
    proof: Option<Proof>,
    /// The solutions that it listed, if they are to be verified.
    listing: Option<Listing>,
}

impl<'a> CheckedSolver<'a> {
    pub(super) fn new(plan: &'a CrossCheck) -> Self {
        Self {
            plan,
            answerer: plan.answerer.solver(),
            checkers: plan.checkers.iter().map(|checker| checker.solver()).collect(),
            verifier: plan.verifies.then(|| Verifier::new(plan.checker_budget)),
            checked: Checked::default(),
            second_opinions: Vec::new(),
        }
    }

    /// Answers and checks a batch.
    ///
    /// `ranks` gives each puzzle's place in the whole run, from 0, which decides the sample that a
    /// naive checker is allowed to finish. For a batch on its own, pass `0..`.
    pub fn solve_batch(
        &mut self,
        puzzles: &[Puzzle],
        ranks: impl IntoIterator<Item = u64>,
        task: &Task<'_>,
    ) -> &Checked {
        self.reset();
        let outcomes = &mut self.checked.outcomes;
        match &mut self.verifier {
            Some(verifier) => verifier.watch(&mut *self.answerer, puzzles, task, outcomes),
            None => self.answerer.solve_batch(puzzles, task, outcomes),
        }
        let batch_fault = (outcomes.len() != puzzles.len()).then_some(Fault::WrongBatchLength);
        outcomes.resize(puzzles.len(), Outcome::halted(Halt::Disputed));

        let mut ranks = ranks.into_iter();
        for (position, puzzle) in puzzles.iter().enumerate() {
            let fault = batch_fault
                .or_else(|| verify(puzzle, task, &self.checked.outcomes[position]).err());
            if fault.is_some() || self.verifier.is_some() || !self.checkers.is_empty() {
                let rank = if self.checkers.is_empty() { 0 } else { ranks.next().unwrap_or(0) };
                let proof = self.verifier.as_ref().and_then(|verifier| verifier.proof(position));
                self.review(Review { puzzle, task, position, rank, fault, proof, listing: None });
            }
        }
        &self.checked
    }

    /// Answers and checks one puzzle, as a batch of one, and shows its solutions to `visit`.
    /// A wrong solution is never shown: it ends the search in a dispute.
    pub fn list(
        &mut self,
        puzzle: &Puzzle,
        rank: u64,
        task: &Task<'_>,
        visit: &mut Visitor<'_>,
    ) -> &Checked {
        self.reset();
        let mut wrong = None;
        let mut listing = self.plan.verifies.then(Listing::default);
        let mut outcome = self.answerer.list(puzzle, task, &mut |solution| {
            if let Err(violation) = puzzle.check(solution) {
                wrong = Some((solution.clone(), violation));
                return ControlFlow::Break(());
            }
            if let Some(listing) = &mut listing {
                listing.add(solution);
            }
            visit(solution)
        });
        let fault = match wrong {
            Some((solution, violation)) => {
                outcome.solution = Some(solution);
                Some(violation.into())
            }
            None => verify(puzzle, task, &outcome).err(),
        };
        self.checked.outcomes.push(outcome);
        self.review(Review { puzzle, task, position: 0, rank, fault, proof: None, listing });
        &self.checked
    }

    fn reset(&mut self) {
        self.checked.outcomes.clear();
        self.checked.disputes.clear();
        self.checked.tallies.clear();
        self.checked.tallies.resize(self.checkers.len(), Opinions::default());
        self.checked.verified = Opinions::default();
    }

    /// Puts an answer through every check of the plan, and withdraws it if anything is amiss.
    fn review(&mut self, mut review: Review<'_>) {
        self.second_opinions.clear();
        let is_disputed = self.ask_verifier(&mut review) | self.ask_checkers(&review);
        if is_disputed || review.fault.is_some() {
            self.withdraw(&review);
        }
    }

    /// Returns whether verification disputes the answer.
    #[inline]
    fn ask_verifier(&mut self, review: &mut Review<'_>) -> bool {
        let Some(verifier) = &mut self.verifier else { return false };
        let answer = &self.checked.outcomes[review.position];
        let tally = &mut self.checked.verified;
        if review.fault.is_none() {
            if is_halted(answer) {
                return tally.count(Opinion::Abstains);
            }
            match is_proved(answer, review.proof) {
                Some(true) => return tally.count(Opinion::Confirms),
                Some(false) => review.fault = Some(Fault::Unproved),
                None => {}
            }
        }
        let mut listing = review.listing.map(|_| Listing::default());
        let answered_by = self.plan.answerer.answered_by(answer);
        let second =
            verifier.solve(review.puzzle, review.task, answer, answered_by, listing.as_mut());
        let (mut opinion, second_fault) = review.judge(answer, &second);
        if let (Opinion::Confirms, Some(listed), Some(expected)) =
            (opinion, review.listing, listing)
            && let Err(fault) = listed.compare(answer, expected)
        {
            (opinion, review.fault) = (Opinion::Disputes, Some(fault));
        }
        self.second_opinions.push((VERIFIER, second, second_fault));
        tally.count(opinion)
    }

    /// Returns whether any checker disputes the answer.
    fn ask_checkers(&mut self, review: &Review<'_>) -> bool {
        let &Review { puzzle, task, rank, .. } = review;
        let answer = &self.checked.outcomes[review.position];
        let answered_by = self.plan.answerer.answered_by(answer);
        let mut is_disputed = false;
        let mut is_decided = false;
        for (place, checker) in self.checkers.iter_mut().enumerate() {
            let engine = &self.plan.checkers[place];
            let role = self.plan.roles[place];
            let tally = &mut self.checked.tallies[place];
            if engine.name() == answered_by || !role.is_asked(puzzle, answer, is_decided) {
                continue;
            } else if !checker.supports(puzzle) {
                tally.unsupported += 1;
                continue;
            } else if is_halted(answer) && review.fault.is_none() {
                tally.abstained += 1;
                continue;
            }
            let question = Question { puzzle, task, rank };
            let second = role.ask(&mut **checker, question, answer, self.plan.checker_budget);
            if second.answered_by == Some(answered_by) {
                continue;
            }
            let (opinion, second_fault) = review.judge(answer, &second);
            is_disputed |= tally.count(opinion);
            is_decided |= opinion != Opinion::Abstains;
            self.second_opinions.push((engine.name(), second, second_fault));
        }
        is_disputed
    }

    #[cold]
    fn withdraw(&mut self, &Review { position, fault, .. }: &Review<'_>) {
        let withdrawn = Outcome::halted(Halt::Disputed);
        let answer = std::mem::replace(&mut self.checked.outcomes[position], withdrawn);
        let first = (self.plan.answerer.answered_by(&answer), answer, fault);
        let claims = ([first].into_iter().chain(self.second_opinions.drain(..)))
            .map(|(solver, outcome, fault)| Claim { solver: solver.into(), outcome, fault })
            .collect();
        self.checked.disputes.push(Dispute { position, claims });
    }
}

impl Review<'_> {
    /// What a second outcome makes of the answer, and what is wrong with it on its own.
    fn judge(&self, answer: &Outcome, second: &Outcome) -> (Opinion, Option<Fault>) {
        let second_fault = verify(self.puzzle, self.task, second).err();
        let is_faulty = self.fault.or(second_fault).is_some();
        (if is_faulty { Opinion::Disputes } else { compare(answer, second) }, second_fault)
    }
}
