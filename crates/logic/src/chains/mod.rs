//! Chains: assume that a candidate is on or off, and see what follows.

mod branching;
mod cycle_starts;
mod describe;
mod lemmas;
mod linear;
mod proof;
mod prover;
mod screen;
mod trail;

pub(crate) use proof::Form;
use proof::Proof;
use prover::{Pool, Prover};
use screen::Screening;
use sudex_board::{Halt, Meter};

use crate::deduction::Deduction;
use crate::marks::Marks;
use crate::{Rating, Technique};

/// Which of its conclusions a search is to return.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    /// Those that take the fewest nodes.
    Simplest,
    All,
}

/// Finds the chain steps of one puzzle at a time.
#[derive(Default)]
pub(crate) struct Chains {
    pool: Pool,
    /// Nested proofs that the last search found beside its best, the simplest last.
    spare: Vec<Proof>,
    /// Whether steps are to list their nodes.
    detailed: bool,
}

impl Chains {
    pub(crate) fn start_puzzle(&mut self, detailed: bool) {
        self.spare.clear();
        self.detailed = detailed;
    }

    /// The best cycle or forcing chain.
    pub(crate) fn linear(
        &mut self,
        marks: &Marks,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Deduction>, Halt> {
        let proof = linear::best(marks, self.pool.trail(0), meter)?;
        let step = |proof: Proof| match proof.form {
            // Only its nodes say what a cycle removes.
            Form::Cycle { .. } => describe::step(marks, proof, &mut self.pool),
            _ => self.step(marks, proof),
        };
        proof.map(step).transpose()
    }

    /// The best step of a technique with branches. `reached` is the puzzle's rating so far.
    pub(crate) fn branching(
        &mut self,
        marks: &Marks,
        technique: Technique,
        reached: Rating,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Deduction>, Halt> {
        let is_nested = technique >= Technique::NestedChains;
        let mut failing = None;
        if technique <= Technique::DynamicChains {
            // Dynamic chains have a use for every trail, so one failure is all that they ask about.
            let slack = if technique == Technique::DynamicChains { 0 } else { u32::MAX };
            let failures = Screening::of(marks).failures(technique, slack, meter)?;
            if failures.is_empty() {
                return Ok(None);
            }
            failing = (slack > 0).then(|| Vec::from_iter(failures.iter().map(|it| it.candidate)));
        }
        let mut prover = Prover::new(marks, technique, &mut self.pool, meter);
        let wanted = if is_nested { Wanted::All } else { Wanted::Simplest };
        let mut proofs = branching::proofs(&mut prover, wanted, failing.as_deref())?;
        proofs.reverse();
        let Some(best) = proofs.pop() else { return Ok(None) };
        if is_nested {
            proofs.retain(|proof| proof.rating() <= reached.max(best.rating()));
            self.spare = proofs;
        }
        self.step(marks, best).map(Some)
    }

    /// A step from the last nested search that still holds, and does not raise the rating.
    ///
    /// The scale would search afresh for the simplest. But it too takes all of these before a harder
    /// step, so their order has little effect on the rating, and a search costs hundreds of trails.
    pub(crate) fn spare(
        &mut self,
        marks: &Marks,
        reached: Rating,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Deduction>, Halt> {
        while let Some(old) = self.spare.pop() {
            let renewed = Prover::new(marks, old.technique, &mut self.pool, meter).renew(old)?;
            if let Some(proof) = renewed.filter(|proof| proof.rating() <= reached) {
                return self.step(marks, proof).map(Some);
            }
        }
        Ok(None)
    }

    fn step(&mut self, marks: &Marks, proof: Proof) -> Result<Deduction, Halt> {
        if self.detailed {
            describe::step(marks, proof, &mut self.pool)
        } else {
            Ok(describe::outline(proof))
        }
    }
}
