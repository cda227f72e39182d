//! The search: decisions, restarts and forgetting.

use sudex_board::{Halt, Meter};
use sudex_clauses::{Analysis, Conflict, Literal};

use crate::constraints::Formula;
use crate::target::Target;

/// How much more each conflict counts than the one before.
const BUMP_GROWTH: f32 = 1.03;
/// The conflicts that a candidate is credited with at the start, for each unit of tightness.
/// Deciding tight candidates first takes a third of the work on hard 16x16 grids.
const HEAD_START: f32 = 100.0;
/// Activities are scaled down before they can overflow, but never to zero.
const LARGEST_BUMP: f32 = 1e30;
/// The conflicts of the shortest run between restarts.
const RESTART_UNIT: u64 = 100;

/// The conflicts from one forgetting of clauses to the next, after this many in all.
fn forgetting_interval(conflicts: u64) -> u64 {
    500 + 5 * conflicts.isqrt()
}

#[derive(Debug, Default)]
pub(crate) struct Learner {
    pub(crate) formula: Formula,
    analysis: Analysis,
    target: Target,
    /// How much each variable has had to do with conflicts, the recent ones above all.
    activities: Vec<f32>,
    /// What the next conflict adds to an activity.
    bump: f32,
    conflicts: u64,
    restarts: u64,
    /// The numbers of conflicts at which to restart, and to forget clauses.
    next_restart: u64,
    next_forgetting: u64,
}

impl Learner {
    /// Starts on a new formula, of which the first `candidates` variables place a digit.
    pub(crate) fn start(&mut self, candidates: usize) {
        (self.bump, self.conflicts, self.restarts) = (1.0, 0, 0);
        (self.next_restart, self.next_forgetting) = (RESTART_UNIT, forgetting_interval(0));
        let formula = &mut self.formula;
        formula.is_refuted = formula.is_refuted || formula.propagate().is_err();

        let tightness = |variable| formula.constraints.tightness(Literal::positive(variable));
        self.activities.clear();
        self.activities.extend((0..candidates).map(|it| HEAD_START * tightness(it)));
        self.activities.resize(formula.trail.variables(), 0.0);
        self.activities.iter_mut().for_each(|activity| *activity += f32::MIN_POSITIVE);
        self.target.reset(formula.trail.variables());
    }

    /// Searches on, and says whether there is another model.
    pub(crate) fn find_model(&mut self, meter: &mut Meter<'_>) -> Result<bool, Halt> {
        while !self.formula.is_refuted {
            if let Err(conflict) = self.formula.propagate() {
                self.learn_from(conflict);
            } else if self.conflicts >= self.next_restart {
                self.restart();
            } else if let Some(variable) = self.next_variable() {
                meter.step()?;
                // Placing a digit tells far more than ruling one out.
                self.formula.trail.decide(Literal::positive(variable));
            } else {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Rules out the model just found and no other, since its decisions imply the rest of it.
    pub(crate) fn forbid_model(&mut self) {
        let clause: Vec<_> = self.formula.trail.decisions().rev().map(|it| !it).collect();
        // Without glue, it is never forgotten.
        self.formula.add_clause(&clause, 0);
    }

    fn learn_from(&mut self, conflict: Conflict) {
        let Self { formula, analysis, target, activities, bump, .. } = self;
        if formula.trail.level() == 0 {
            formula.is_refuted = true;
            return;
        }
        target.consider(formula.trail.earlier_literals());
        let (clause, glue) = analysis.learn(conflict, formula, |it| activities[it] += *bump);
        formula.add_clause(clause, glue);

        self.conflicts += 1;
        *bump *= BUMP_GROWTH;
        if *bump > LARGEST_BUMP {
            activities
                .iter_mut()
                .for_each(|activity| *activity = (*activity / *bump).max(f32::MIN_POSITIVE));
            *bump = 1.0;
        }
    }

    fn restart(&mut self) {
        self.formula.backtrack(0);
        self.restarts += 1;
        self.next_restart = self.conflicts + RESTART_UNIT * luby(self.restarts + 1);
        if self.conflicts >= self.next_forgetting {
            self.formula.forget();
            self.next_forgetting = self.conflicts + forgetting_interval(self.conflicts);
        }
    }

    /// The most active open variable that is true in the target, or else the most active of all. A
    /// decision sets so many others that looking at them all costs less than keeping a heap.
    fn next_variable(&self) -> Option<usize> {
        // Positive floats are in the order of their bits, and a maximum of integers is vector code.
        let score = |((activity, &is_in_target), is_open): ((&f32, &bool), bool)| {
            (i32::from(is_in_target) << 30 | activity.to_bits() as i32 >> 1) & -i32::from(is_open)
        };
        let scores = || {
            let variables = self.activities.iter().zip(self.target.values());
            variables.zip(self.formula.trail.open_variables()).map(score)
        };
        let best = scores().max().filter(|&best| best > 0)?;
        scores().position(|score| score == best)
    }
}

/// Term `n`, from 1, of the sequence 1 1 2 1 1 2 4 1 1 2 ...
fn luby(n: u64) -> u64 {
    if (n + 1).is_power_of_two() { n.div_ceil(2) } else { luby(n + 1 - (1 << n.ilog2())) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn restarts_follow_the_luby_sequence() {
        let terms: Vec<_> = (1..16).map(super::luby).collect();
        assert_eq!(terms, [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
    }
}
