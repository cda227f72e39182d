//! The constraints and the learnt clauses together, with the values of their variables.

use std::slice;

use crate::clauses::Clauses;
use crate::trail::{Conflict, Literal, Reason, Trail};

/// The rules of a problem that are kept whole, and not as clauses.
pub trait Constraints {
    /// Removes every constraint and variable.
    fn clear(&mut self);

    /// Makes room for one more variable.
    fn add_variable(&mut self);

    /// Draws the consequences of a literal that has become true.
    fn propagate(&mut self, literal: Literal, trail: &mut Trail) -> Result<(), Conflict>;

    /// Hears that a literal is no longer true. It may never have been propagated.
    fn undo(&mut self, literal: Literal);

    /// The false literals behind a [`Reason::Constraint`], perhaps with the one that they imply.
    fn explanation(&self, constraint: u32) -> &[Literal];
}

/// Constraints and clauses over some variables.
#[derive(Debug, Default)]
pub struct Formula<C> {
    /// The values so far.
    pub trail: Trail,
    pub(crate) clauses: Clauses,
    /// The constraints.
    pub constraints: C,
    /// Whether it is known to have no model.
    pub is_refuted: bool,
}

impl<C: Constraints> Formula<C> {
    /// Empties the formula, and keeps its memory.
    pub fn clear(&mut self) {
        self.trail.clear();
        self.clauses.clear();
        self.constraints.clear();
        self.is_refuted = false;
    }

    /// The positive literal of a new variable.
    pub fn add_variable(&mut self) -> Literal {
        let literal = self.trail.add_variable();
        self.clauses.add_variable(literal.variable());
        self.constraints.add_variable();
        literal
    }

    /// Adds a clause of distinct variables that is never forgotten. Nothing may be decided.
    pub fn require(&mut self, clause: impl IntoIterator<Item = Literal>) {
        debug_assert_eq!(self.trail.level(), 0);
        let open: Vec<_> = clause.into_iter().filter(|&it| !self.trail.is_false(it)).collect();
        match open[..] {
            _ if open.iter().any(|&literal| self.trail.is_true(literal)) => {}
            [] => self.is_refuted = true,
            [only] => self.trail.assign(only, Reason::None),
            _ => _ = self.clauses.add(&open, 0),
        }
    }

    /// Forgets the less useful half of the learnt clauses. Nothing may be decided.
    pub fn forget(&mut self) {
        debug_assert_eq!(self.trail.level(), 0);
        self.clauses.forget();
    }

    /// Adds a clause of false literals, the latest first, and goes back to the level at which it
    /// implies the first.
    pub fn add_clause(&mut self, clause: &[Literal], glue: u32) {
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
    pub fn propagate(&mut self) -> Result<(), Conflict> {
        while let Some(literal) = self.trail.next_to_propagate() {
            self.constraints.propagate(literal, &mut self.trail)?;
            self.clauses.propagate(literal, &mut self.trail)?;
        }
        Ok(())
    }

    /// Takes back every literal above a level.
    pub fn backtrack(&mut self, level: u32) {
        self.trail.backtrack(level, |literal| self.constraints.undo(literal));
    }

    /// The false literals that make up a reason, perhaps with the literal that they imply.
    pub(crate) fn literals_of<'a>(&'a self, reason: &'a Reason) -> &'a [Literal] {
        match reason {
            Reason::None => &[],
            Reason::Pair(literal) => slice::from_ref(literal),
            Reason::Constraint(id) => self.constraints.explanation(*id),
            Reason::Clause(id) => self.clauses.literals(*id),
        }
    }
}
