//! A step on the classic grid as the rater finds it, and the reason for it.

use std::fmt;
use std::ops::Not;

use crate::chains::Form;
use crate::geometry::{Candidate, House};
use crate::marks::Marks;
use crate::patterns::{Deadly, Escape, LockedSet};
use crate::sets::Cells;
use crate::{Rating, Technique};

/// One use of a technique. It either places a digit or removes candidates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Deduction {
    /// The technique.
    pub(crate) technique: Technique,
    /// How hard the step is.
    pub(crate) rating: Rating,
    /// The digit placed, if any. It leaves its cell's peers without being listed in `removed`.
    pub(crate) placed: Vec<Candidate>,
    /// The candidates removed, in reading order.
    pub(crate) removed: Vec<Candidate>,
    /// The candidates that make up the pattern. Singles and chains have none.
    pub(crate) pattern: Vec<Candidate>,
    /// For a chain, what follows from each assumption. The assumption comes first.
    pub(crate) chains: Vec<Vec<Link>>,
    pub(crate) reason: Reason,
}

/// A node of a chain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Link {
    /// What is inferred.
    pub(crate) literal: Literal,
    /// The earlier nodes of the chain that it follows from, counted from 0.
    pub(crate) from: Vec<usize>,
    /// The pattern or inner chain by which it follows, where a single is not enough.
    pub(crate) by: Option<Box<Deduction>>,
}

/// The claim that a candidate is true (on) or false (off), shown as `r1c2=3` or `r1c2≠3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Literal {
    /// The candidate.
    pub(crate) candidate: Candidate,
    /// Whether it is true.
    pub(crate) on: bool,
}

/// What a step's sentence needs, beyond what the step does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    FullHouse(House),
    HiddenSingle(House),
    NakedSingle,
    Locked(LockedSet),
    /// A locked set that leaves a hidden single in a house.
    Direct(LockedSet, House),
    Wing {
        pivot: u8,
        pincers: Cells,
    },
    Uniqueness(Deadly, Escape),
    Exclusion {
        cells: Cells,
        excluders: Cells,
    },
    Chains(Form),
}

impl Deduction {
    pub(crate) fn placing(technique: Technique, placed: Candidate, reason: Reason) -> Self {
        Self { placed: vec![placed], ..Self::without_effect(technique, reason) }
    }

    /// A step that removes these candidates, if there are any.
    pub(crate) fn removing(
        technique: Technique,
        removed: impl IntoIterator<Item = Candidate>,
        reason: Reason,
    ) -> Option<Self> {
        let mut removed = Vec::from_iter(removed);
        removed.sort_unstable();
        removed.dedup();
        (!removed.is_empty()).then(|| Self { removed, ..Self::without_effect(technique, reason) })
    }

    fn without_effect(technique: Technique, reason: Reason) -> Self {
        let (placed, removed, pattern, chains) = Default::default();
        Self {
            technique,
            rating: technique.base_rating(),
            placed,
            removed,
            pattern,
            chains,
            reason,
        }
    }

    pub(crate) fn with_pattern(self, pattern: impl IntoIterator<Item = Candidate>) -> Self {
        Self { pattern: Vec::from_iter(pattern), ..self }
    }

    pub(crate) fn harder_by(self, tenths: usize) -> Self {
        Self { rating: self.rating.plus(tenths), ..self }
    }

    pub(crate) fn apply(&self, marks: &mut Marks) {
        self.placed.iter().for_each(|&candidate| marks.place(candidate));
        self.removed.iter().for_each(|&candidate| marks.remove(candidate));
    }
}

impl Literal {
    pub(crate) const COUNT: usize = 2 * 729;

    #[inline]
    pub(crate) const fn on(candidate: Candidate) -> Self {
        Self { candidate, on: true }
    }

    #[inline]
    pub(crate) const fn off(candidate: Candidate) -> Self {
        Self { candidate, on: false }
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        2 * self.candidate.index() + self.on as usize
    }
}

impl Not for Literal {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self { on: !self.on, ..self }
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.on { '=' } else { '≠' };
        write!(f, "{}{sign}{}", self.candidate.position(), self.candidate.digit())
    }
}
