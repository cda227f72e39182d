//! The constraints and the learnt clauses together, with the values of their variables.

use std::slice;

use crate::clauses::Clauses;
use crate::constraints::Constraints;
use crate::trail::{Conflict, Literal, Reason, Trail};

#[derive(Debug, Default)]
pub(crate) struct Formula {
    pub(crate) trail: Trail,
    pub(crate) clauses: Clauses,
    pub(crate) constraints: Constraints,
    /// Whether it is known to have no model.
    pub(crate) is_refuted: bool,
}

impl Formula {
    pub(crate) fn clear(&mut self) {
        self.trail.clear();
        self.clauses.clear();
        self.constraints.clear();
        self.is_refuted = false;
    }

    pub(crate) fn add_variable(&mut self) -> Literal {
        let literal = self.trail.add_variable();
        self.clauses.add_variable(literal.variable());
        self.constraints.add_variable();
        literal
    }

    /// Adds a constraint, before anything has been propagated.
    pub(crate) fn add_exactly_one(&mut self, literals: &[Literal]) {
        match *literals {
            [] => self.is_refuted = true,
            [only] => self.is_refuted |= self.trail.imply(only, Reason::None).is_err(),
            _ => self.constraints.add(literals),
        }
    }

    /// Adds a clause of false literals, the latest first, and goes back to the level at which it
    /// implies the first.
    pub(crate) fn add_clause(&mut self, clause: &[Literal], glue: u32) {
        debug_assert!(clause.iter().all(|&literal| self.trail.is_false(literal)));
        match *clause {
            [] => self.is_refuted = true,
            [only] => {
                self.backtrack(0);
                self.trail.assign(only, Reason::None);
            }
            [first, second, ..] => {
                self.backtrack(self.trail.level_of(second));
                self.trail.assign(first, Reason::Clause(self.clauses.add(clause, glue)));
            }
        }
    }

    /// Extends the trail with all that follows from it.
    pub(crate) fn propagate(&mut self) -> Result<(), Conflict> {
        while let Some(literal) = self.trail.next_to_propagate() {
            self.constraints.propagate(literal, &mut self.trail)?;
            self.clauses.propagate(literal, &mut self.trail)?;
        }
        Ok(())
    }

    /// Takes back every literal above a level.
    pub(crate) fn backtrack(&mut self, level: u32) {
        self.trail.backtrack(level, |literal| self.constraints.undo(literal));
    }

    /// The false literals that make up a reason, perhaps with the literal that they imply.
    pub(crate) fn literals_of<'a>(&'a self, reason: &'a Reason) -> &'a [Literal] {
        match reason {
            Reason::None => &[],
            Reason::Pair(literal) => slice::from_ref(literal),
            Reason::Constraint(id) => self.constraints.literals(*id),
            Reason::Clause(id) => self.clauses.literals(*id),
        }
    }
}
