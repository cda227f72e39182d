//! A conclusion of chains, with just enough about them to find them again.

use crate::deduction::Literal;
use crate::geometry::{Candidate, Constraint};
use crate::marks::Marks;
use crate::{Rating, Technique};

#[derive(Clone, Copy, Debug)]
pub(super) struct Proof {
    pub(super) technique: Technique,
    pub(super) form: Form,
    /// A cycle has none, and keeps the node that it starts from here.
    pub(super) conclusion: Literal,
    /// The nodes of all branches, and of the inner chains that they use.
    pub(super) complexity: u32,
}

/// The shape of an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// The start leads to `last`, which turns off `closing`, which turns the start on again.
    Cycle { last: Candidate, closing: Candidate },
    /// The opposite of the conclusion leads to the conclusion.
    Reversal,
    /// The opposite of the conclusion turns this candidate both on and off.
    Contradiction(Candidate),
    /// The opposite of the conclusion turns off every option of this constraint.
    Emptied(Constraint),
    /// The conclusion follows whether this candidate is on or off.
    Double(Candidate),
    /// The conclusion follows from each option of this constraint.
    Cases(Constraint),
}

impl Form {
    /// The literals that an argument assumes, a branch for each.
    pub(super) fn assumptions(
        self,
        marks: &Marks,
        conclusion: Literal,
    ) -> impl Iterator<Item = Literal> + use<> {
        let (first, second, cases) = match self {
            Self::Cycle { .. } => (Some(conclusion), None, None),
            Self::Reversal | Self::Contradiction(_) | Self::Emptied(_) => {
                (Some(!conclusion), None, None)
            }
            Self::Double(of) => (Some(Literal::on(of)), Some(Literal::off(of)), None),
            Self::Cases(constraint) => (None, None, Some(marks.options(constraint))),
        };
        first.into_iter().chain(second).chain(cases.into_iter().flatten().map(Literal::on))
    }
}

impl Proof {
    pub(super) fn rating(self) -> Rating {
        self.technique.base_rating().plus(length_tenths(self.complexity))
    }
}

/// The greatest complexity that adds no more than these tenths to a rating. Less two for the ends
/// of the chain, it runs 4, 6, 8, 12, 16, 24 and so on.
const fn max_complexity(tenths: usize) -> u32 {
    let step: u32 = if tenths.is_multiple_of(2) { 4 } else { 6 };
    if tenths < 56 { (step << (tenths / 2)) + 2 } else { u32::MAX }
}

/// What a complexity adds to a rating.
pub(super) fn length_tenths(complexity: u32) -> usize {
    (0..).take_while(|&tenths| complexity > max_complexity(tenths)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tenth_is_added_past_each_threshold() {
        let complexities = [4, 6, 7, 8, 9, 10, 11, 14, 15, 1026, 1027];
        assert_eq!(complexities.map(length_tenths), [0, 0, 1, 1, 2, 2, 3, 3, 4, 16, 17]);
    }
}
