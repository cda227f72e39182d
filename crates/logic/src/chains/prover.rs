//! The trails of one technique on one grid, each followed once, when it is first wanted.

use sudex_board::{Halt, Meter};

use super::proof::{Form, Proof};
use super::trail::{Inferences, Trail};
use super::{lemmas, linear};
use crate::Technique;
use crate::deduction::Literal;
use crate::marks::Marks;

/// Room for trails, kept from one search to the next. It holds at most one for each literal.
#[derive(Default)]
pub(super) struct Pool {
    trails: Vec<Trail>,
    /// The room of inner chains.
    inner: Option<Box<Pool>>,
}

impl Pool {
    /// A trail for a search that needs only one at a time.
    pub(super) fn trail(&mut self, index: usize) -> &mut Trail {
        if index == self.trails.len() {
            self.trails.push(Trail::new());
        }
        &mut self.trails[index]
    }
}

pub(super) struct Prover<'a, 'm> {
    pub(super) marks: &'a Marks,
    pub(super) technique: Technique,
    pub(super) meter: &'a mut Meter<'m>,
    pool: &'a mut Pool,
    /// For each literal, 1 more than the index of its trail, or 0.
    numbers: [u16; Literal::COUNT],
    followed: u16,
}

impl<'a, 'm> Prover<'a, 'm> {
    pub(super) fn new(
        marks: &'a Marks,
        technique: Technique,
        pool: &'a mut Pool,
        meter: &'a mut Meter<'m>,
    ) -> Self {
        Self { marks, technique, meter, pool, numbers: [0; Literal::COUNT], followed: 0 }
    }

    /// The trail of an assumption. Following it is a step of the budget.
    pub(super) fn follow(&mut self, assumed: Literal) -> Result<&Trail, Halt> {
        if self.numbers[assumed.index()] == 0 {
            self.meter.step()?;
            let index = usize::from(self.followed);
            self.pool.trail(index).follow(self.marks, Inferences::of(self.technique), assumed);
            if self.technique >= Technique::DynamicChainsPlus {
                let trail = &mut self.pool.trails[index];
                let inner = self.pool.inner.get_or_insert_default();
                lemmas::extend(trail, self.marks, self.technique, inner, self.meter)?;
            }
            self.followed += 1;
            self.numbers[assumed.index()] = self.followed;
        }
        Ok(self.trail(assumed))
    }

    /// The trail of an assumption that has been followed.
    #[inline]
    pub(super) fn trail(&self, assumed: Literal) -> &Trail {
        &self.pool.trails[usize::from(self.numbers[assumed.index()]) - 1]
    }

    /// The nodes at which the branches of a proof end, each with its trail.
    pub(super) fn ends(&self, proof: Proof) -> impl Iterator<Item = (&Trail, Vec<Literal>)> {
        proof.form.assumptions(self.marks, proof.conclusion).map(move |assumed| {
            let trail = self.trail(assumed);
            let ends = match proof.form {
                Form::Cycle { last, .. } => vec![Literal::on(last)],
                Form::Reversal | Form::Contradiction(_) => trail
                    .clash
                    .into_iter()
                    .flat_map(|at| [Literal::on(at), Literal::off(at)])
                    .collect(),
                Form::Emptied(constraint) => {
                    self.marks.options(constraint).map(Literal::off).collect()
                }
                Form::Double(_) | Form::Cases(_) => vec![proof.conclusion],
            };
            (trail, ends)
        })
    }

    /// The proof by contradiction that an assumption is false, if its trail has clashed.
    pub(super) fn contradiction(&self, assumed: Literal) -> Option<Proof> {
        let trail = self.trail(assumed);
        let technique = self.technique;
        if technique == Technique::ForcingChain {
            return linear::reversal(trail, technique);
        }
        let clash = trail.clash?;
        let complexity = trail.complexity(self.marks, [Literal::on(clash), Literal::off(clash)]);
        Some(Proof {
            technique,
            form: Form::Contradiction(clash),
            conclusion: !assumed,
            complexity,
        })
    }

    /// Proves the same in the same way on this grid, if the chains still get there.
    pub(super) fn renew(&mut self, proof: Proof) -> Result<Option<Proof>, Halt> {
        let Proof { form, conclusion, .. } = proof;
        let mut assumptions = form.assumptions(self.marks, conclusion).peekable();
        if assumptions.peek().is_none() || !self.marks.has(conclusion.candidate) {
            return Ok(None);
        }
        let mut complexity = 0;
        for assumed in assumptions {
            if !self.marks.has(assumed.candidate) {
                return Ok(None);
            }
            self.follow(assumed)?;
            if let Form::Contradiction(_) = form {
                return Ok(self.contradiction(assumed));
            } else if !self.trail(assumed).implies(conclusion) {
                return Ok(None);
            }
            complexity += self.trail(assumed).complexity(self.marks, [conclusion]);
        }
        Ok(Some(Proof { complexity, ..proof }))
    }
}
