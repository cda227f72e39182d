//! Literals, and the values that they have so far.

use std::ops::Not;

use crate::clauses::ClauseId;

/// Twice a variable's number, plus one if it is negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Literal(u32);

impl Literal {
    /// The literal that says that a variable is true.
    #[inline]
    pub fn positive(variable: usize) -> Self {
        Self(2 * variable as u32)
    }

    /// The number of its variable.
    #[inline]
    pub fn variable(self) -> usize {
        self.index() / 2
    }

    /// Whether it says that its variable is true.
    #[inline]
    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// The literal's place in a table that has both of each variable.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Why a literal is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It was decided, or holds in every model that is left.
    None,
    /// Every other literal of this clause is false.
    Clause(ClauseId),
    /// The constraint with this number [explains](crate::Constraints::explanation) it.
    Constraint(u32),
    /// This literal is false: the two make a clause.
    Pair(Literal),
}

/// A literal that is false, and a reason why it should be true.
pub type Conflict = (Literal, Reason);

/// The literals that are true, in the order in which they became so.
#[derive(Debug, Default)]
pub struct Trail {
    literals: Vec<Literal>,
    /// Where each decision is in `literals`. A literal's *level* is the number up to it.
    decisions: Vec<usize>,
    /// How many of `literals` have had their consequences drawn.
    propagated: usize,
    /// By literal.
    is_true: Vec<bool>,
    /// The level and the reason of each variable that has a value.
    origins: Vec<(u32, Reason)>,
}

impl Trail {
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.literals.clear();
        self.decisions.clear();
        self.propagated = 0;
        self.is_true.clear();
        self.origins.clear();
    }

    #[inline]
    pub(crate) fn add_variable(&mut self) -> Literal {
        self.is_true.extend([false; 2]);
        self.origins.push((0, Reason::None));
        Literal::positive(self.origins.len() - 1)
    }

    /// How many variables there are.
    #[inline]
    pub fn variables(&self) -> usize {
        self.origins.len()
    }

    /// Whether a literal has been made true.
    #[inline]
    pub fn is_true(&self, literal: Literal) -> bool {
        self.is_true[literal.index()]
    }

    /// Whether its negation has.
    #[inline]
    pub fn is_false(&self, literal: Literal) -> bool {
        self.is_true(!literal)
    }

    /// Whether each variable, in order, is without a value.
    #[inline]
    pub fn open_variables(&self) -> impl Iterator<Item = bool> {
        self.is_true.as_chunks().0.iter().map(|&values| values == [false; 2])
    }

    /// The true literals, the earliest first.
    #[inline]
    pub fn literals(&self) -> &[Literal] {
        &self.literals
    }

    /// The literals that going back to a level would take back.
    #[inline]
    pub fn literals_above(&self, level: u32) -> &[Literal] {
        self.decisions.get(level as usize).map_or(&[], |&kept| &self.literals[kept..])
    }

    /// The literals from before the latest decision.
    #[inline]
    pub fn earlier_literals(&self) -> &[Literal] {
        &self.literals[..self.decisions.last().copied().unwrap_or(0)]
    }

    /// The literals that were decided, the earliest first.
    #[inline]
    pub fn decisions(&self) -> impl DoubleEndedIterator<Item = Literal> {
        self.decisions.iter().map(|&place| self.literals[place])
    }

    /// The number of decisions.
    #[inline]
    pub fn level(&self) -> u32 {
        self.decisions.len() as u32
    }

    /// The level at which a literal's variable got its value.
    #[inline]
    pub fn level_of(&self, literal: Literal) -> u32 {
        self.origins[literal.variable()].0
    }

    /// Why a literal's variable has its value.
    #[inline]
    pub fn reason_of(&self, literal: Literal) -> &Reason {
        &self.origins[literal.variable()].1
    }

    /// Makes an open literal true, on a new level.
    #[inline]
    pub fn decide(&mut self, literal: Literal) {
        self.decisions.push(self.literals.len());
        self.assign(literal, Reason::None);
    }

    #[inline]
    pub(crate) fn assign(&mut self, literal: Literal, reason: Reason) {
        debug_assert!(!self.is_true(literal) && !self.is_false(literal));
        self.is_true[literal.index()] = true;
        self.origins[literal.variable()] = (self.level(), reason);
        self.literals.push(literal);
    }

    /// Makes a literal true, unless it has a value.
    #[inline]
    pub fn imply(&mut self, literal: Literal, reason: Reason) -> Result<(), Conflict> {
        if self.is_false(literal) {
            return Err((literal, reason));
        }
        if !self.is_true(literal) {
            self.assign(literal, reason);
        }
        Ok(())
    }

    /// The next true literal whose consequences are to be drawn.
    #[inline]
    pub(crate) fn next_to_propagate(&mut self) -> Option<Literal> {
        self.literals.get(self.propagated).copied().inspect(|_| self.propagated += 1)
    }

    /// Takes back every literal above a level, and shows each to `undone`, the latest first.
    #[inline]
    pub(crate) fn backtrack(&mut self, level: u32, mut undone: impl FnMut(Literal)) {
        let Some(&kept) = self.decisions.get(level as usize) else { return };
        for literal in self.literals.drain(kept..).rev() {
            self.is_true[literal.index()] = false;
            undone(literal);
        }
        self.decisions.truncate(level as usize);
        self.propagated = kept;
    }
}
