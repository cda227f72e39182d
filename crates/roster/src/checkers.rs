//! What the checkers of a whole run confirmed, for Sudoku and exact cover alike.

use serde::{Serialize, Serializer};

use crate::Opinions;

/// Each checker's part in a run, in the order in which they were asked. It serialises as a map
/// from their names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Checkers(Vec<Checker>);

/// One checker's part in a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Checker {
    /// Its name.
    #[serde(skip)]
    pub name: String,
    /// The answers that it reached too.
    pub confirmed: u64,
    /// Those for which it ran out of budget, had no answer to check, or lacked support.
    pub abstained: u64,
    /// Those that it contradicted.
    pub disputed: u64,
    /// The abstentions that were for lack of support.
    pub unsupported: u64,
}

/// Why a checker neither confirmed nor disputed anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Abstention {
    /// It supports none of the input.
    #[error("it does not support this input")]
    Unsupported,
    /// It needs more steps.
    #[error("it ran out of budget")]
    OutOfBudget,
}

impl Checkers {
    /// The checkers that took part. One that supported nothing is kept only if it was `named` by
    /// the user, who is then owed an account of it.
    pub fn new<'a>(opinions: impl IntoIterator<Item = (&'a str, Opinions)>, named: bool) -> Self {
        let checkers = opinions.into_iter().map(|(name, opinions)| Checker::new(name, opinions));
        let took_part = |checker: &Checker| {
            let left_out = if named { 0 } else { checker.unsupported };
            checker.confirmed + checker.abstained + checker.disputed > left_out
        };
        Self(checkers.filter(took_part).collect())
    }

    /// Each checker.
    pub fn iter(&self) -> impl Iterator<Item = &Checker> {
        self.0.iter()
    }

    /// The checker with this name, if it took part.
    pub fn get(&self, name: &str) -> Option<&Checker> {
        self.iter().find(|checker| checker.name == name)
    }

    /// Whether no checker took part, as when the only one named is the solver that answered.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any checker confirmed anything. A cross-check that did not has checked nothing.
    pub fn confirmed_any(&self) -> bool {
        self.iter().any(|checker| checker.confirmed > 0)
    }
}

impl Serialize for Checkers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|checker| (&checker.name, checker)))
    }
}

impl Checker {
    /// The part of the checker with this name.
    pub fn new(name: &str, opinions: Opinions) -> Self {
        let Opinions { confirmed, abstained, disputed, unsupported } = opinions;
        Self {
            name: name.into(),
            confirmed,
            abstained: abstained + unsupported,
            disputed,
            unsupported,
        }
    }

    /// Why it abstained on everything, if it did.
    pub fn abstention(&self) -> Option<Abstention> {
        (self.confirmed + self.disputed == 0).then_some(match self.unsupported == self.abstained {
            true => Abstention::Unsupported,
            false => Abstention::OutOfBudget,
        })
    }
}

impl FromIterator<Checker> for Checkers {
    fn from_iter<I: IntoIterator<Item = Checker>>(checkers: I) -> Self {
        Self(checkers.into_iter().collect())
    }
}
