//! From a conflict to a clause that prevents it: resolution up to the first unique implication
//! point, and then the removal of literals that the others imply.

use crate::formula::{Constraints, Formula};
use crate::trail::{Conflict, Literal, Reason};

/// What is known of a variable while a conflict is analysed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    None,
    /// Its value follows from the clause's literals being false.
    Implied,
    NotImplied,
}

/// A longer chain of reasons is not followed, so that the stack stays small.
const MOST_DEPTH: u32 = 100;

/// The memory that the analysis of one conflict after another uses.
#[derive(Debug, Default)]
pub struct Analysis {
    clause: Vec<Literal>,
    marks: Vec<Mark>,
    /// The variables that have a mark.
    marked: Vec<usize>,
    /// Whether the clause has a literal of each level.
    has_level: Vec<bool>,
}

impl Analysis {
    /// A clause of false literals that the formula implies, and the number of their levels. The
    /// first is the only one of the latest level, and the second is of the next latest.
    ///
    /// Each variable that had a part in the conflict is shown to `involved`.
    pub fn learn(
        &mut self,
        conflict: Conflict,
        formula: &mut Formula<impl Constraints>,
        involved: impl FnMut(usize),
    ) -> (&[Literal], u32) {
        self.marks.resize(formula.trail.variables(), Mark::None);
        self.resolve(conflict, formula, involved);

        let trail = &formula.trail;
        self.has_level.clear();
        self.has_level.resize(trail.level() as usize + 1, false);
        self.clause.iter().for_each(|&it| self.has_level[trail.level_of(it) as usize] = true);
        let mut clause = std::mem::take(&mut self.clause);
        let asserted = clause[0];
        clause.retain(|&it| it == asserted || !self.has_implied_reason(it, formula, 0));
        self.clause = clause;
        self.marked.drain(..).for_each(|variable| self.marks[variable] = Mark::None);

        if let Some(next) = (1..self.clause.len()).max_by_key(|&i| trail.level_of(self.clause[i])) {
            self.clause.swap(1, next);
        }
        (&self.clause, self.has_level.iter().filter(|&&has| has).count() as u32)
    }

    /// Replaces literals of the latest level by their reasons, last first, until one is left.
    fn resolve(
        &mut self,
        (mut literal, mut reason): Conflict,
        formula: &mut Formula<impl Constraints>,
        mut involved: impl FnMut(usize),
    ) {
        self.clause.clear();
        self.clause.push(literal);
        let trail = &formula.trail;
        let mut latest_first = trail.literals().iter().rev();
        let mut unresolved = 0;
        loop {
            if let Reason::Clause(id) = reason {
                formula.clauses.mark_used(id);
            }
            for &cause in formula.literals_of(&reason).iter().chain([&literal]) {
                let level = trail.level_of(cause);
                if level > 0 && self.marks[cause.variable()] == Mark::None {
                    self.mark(cause, Mark::Implied);
                    involved(cause.variable());
                    if level == trail.level() { unresolved += 1 } else { self.clause.push(cause) }
                }
            }
            literal = *latest_first
                .find(|literal| self.marks[literal.variable()] == Mark::Implied)
                .expect("a conflict has a literal of the latest level");
            unresolved -= 1;
            if unresolved == 0 {
                return self.clause[0] = !literal;
            }
            reason = *trail.reason_of(literal);
        }
    }

    /// Whether a literal has a reason, all of which follows from the clause's other literals.
    fn has_implied_reason(
        &mut self,
        literal: Literal,
        formula: &Formula<impl Constraints>,
        depth: u32,
    ) -> bool {
        let trail = &formula.trail;
        let reason = trail.reason_of(literal);
        let mut causes = formula.literals_of(reason).iter().filter(|&&cause| cause != !literal);
        *reason != Reason::None
            && causes.all(|&cause| match (self.marks[cause.variable()], trail.level_of(cause)) {
                (Mark::Implied, _) | (_, 0) => true,
                (Mark::NotImplied, _) => false,
                (Mark::None, level) => {
                    let is_implied = self.has_level[level as usize]
                        && depth < MOST_DEPTH
                        && self.has_implied_reason(cause, formula, depth + 1);
                    self.mark(cause, if is_implied { Mark::Implied } else { Mark::NotImplied });
                    is_implied
                }
            })
    }

    #[inline]
    fn mark(&mut self, literal: Literal, mark: Mark) {
        self.marks[literal.variable()] = mark;
        self.marked.push(literal.variable());
    }
}
