//! Carrying out a cross-check on one thread.

use std::ops::ControlFlow;

use sudex_board::{Halt, Outcome, Puzzle, Solver, Task, Visitor};

use super::judge::{Opinion, compare, is_halted};
use super::{Checked, Claim, CrossCheck, Dispute, Fault, Tally, allowance, verify};

/// One thread's answerer and checkers, made by [`CrossCheck::solver`].
pub struct CheckedSolver<'a> {
    plan: &'a CrossCheck,
    answerer: Box<dyn Solver>,
    checkers: Vec<Box<dyn Solver>>,
    checked: Checked,
    /// What the checkers, by their place in the plan, said of the puzzle in hand.
    second_opinions: Vec<(usize, Outcome, Option<Fault>)>,
}

impl<'a> CheckedSolver<'a> {
    pub(super) fn new(plan: &'a CrossCheck) -> Self {
        Self {
            plan,
            answerer: plan.answerer.solver(),
            checkers: plan.checkers.iter().map(|checker| checker.solver()).collect(),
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
        self.answerer.solve_batch(puzzles, task, &mut self.checked.outcomes);
        let batch_fault =
            (self.checked.outcomes.len() != puzzles.len()).then_some(Fault::WrongBatchLength);
        self.checked.outcomes.resize(puzzles.len(), Outcome::halted(Halt::Disputed));

        let mut ranks = ranks.into_iter();
        for (position, puzzle) in puzzles.iter().enumerate() {
            let fault = batch_fault
                .or_else(|| verify(puzzle, task, &self.checked.outcomes[position]).err());
            if fault.is_some() || !self.checkers.is_empty() {
                let rank = if self.checkers.is_empty() { 0 } else { ranks.next().unwrap_or(0) };
                self.review(puzzle, position, rank, task, fault);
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
        let mut outcome =
            self.answerer.list(puzzle, task, &mut |solution| match puzzle.check(solution) {
                Ok(()) => visit(solution),
                Err(violation) => {
                    wrong = Some((solution.clone(), violation));
                    ControlFlow::Break(())
                }
            });
        let fault = match wrong {
            Some((solution, violation)) => {
                outcome.solution = Some(solution);
                Some(violation.into())
            }
            None => verify(puzzle, task, &outcome).err(),
        };
        self.checked.outcomes.push(outcome);
        self.review(puzzle, 0, rank, task, fault);
        &self.checked
    }

    fn reset(&mut self) {
        self.checked.outcomes.clear();
        self.checked.disputes.clear();
        self.checked.tallies.clear();
        self.checked.tallies.resize(self.checkers.len(), Tally::default());
    }

    /// Hears every checker on one answer, and withdraws the answer if anything is amiss.
    fn review(
        &mut self,
        puzzle: &Puzzle,
        position: usize,
        rank: u64,
        task: &Task<'_>,
        fault: Option<Fault>,
    ) {
        let answer = &self.checked.outcomes[position];
        let answered_by = self.plan.answerer.answered_by(puzzle, answer);
        let mut disputed = fault.is_some();
        self.second_opinions.clear();

        for (place, (engine, checker)) in
            self.plan.checkers.iter().zip(&mut self.checkers).enumerate()
        {
            let tally = &mut self.checked.tallies[place];
            if engine.name() == answered_by {
                continue;
            } else if !checker.supports(puzzle) {
                tally.unsupported += 1;
                continue;
            } else if is_halted(answer) && fault.is_none() {
                tally.abstained += 1;
                continue;
            }
            let budget = self.plan.checker_budget.unwrap_or_else(|| {
                if engine.is_naive() {
                    allowance::pooled(answer, rank)
                } else {
                    allowance::generous(answer)
                }
            });
            let second = checker.solve(puzzle, &task.with_budget(budget));
            let second_fault = verify(puzzle, task, &second).err();
            let opinion = if fault.or(second_fault).is_some() {
                Opinion::Disputes
            } else {
                compare(answer, &second)
            };
            match opinion {
                Opinion::Confirms => tally.confirmed += 1,
                Opinion::Abstains => tally.abstained += 1,
                Opinion::Disputes => tally.disputed += 1,
            }
            disputed |= opinion == Opinion::Disputes;
            self.second_opinions.push((place, second, second_fault));
        }

        if disputed {
            let outcome = std::mem::replace(
                &mut self.checked.outcomes[position],
                Outcome::halted(Halt::Disputed),
            );
            let mut claims = vec![Claim { solver: answered_by.into(), outcome, fault }];
            claims.extend(self.second_opinions.drain(..).map(|(place, outcome, fault)| Claim {
                solver: self.plan.checkers[place].name().into(),
                outcome,
                fault,
            }));
            self.checked.disputes.push(Dispute { position, claims });
        }
    }
}
