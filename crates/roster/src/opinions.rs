//! What a checker makes of another solver's answers.

use std::ops::AddAssign;

use sudex_meter::Ending;

/// What a checker makes of one answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opinion {
    /// It reached the same answer.
    Confirms,
    /// It ran out of budget, or there was no answer to check.
    Abstains,
    /// It reached another answer, or one of the two was wrong on its own.
    Disputes,
}

impl Opinion {
    /// What two counts of one problem's solutions make of each other, each with how it ended.
    ///
    /// A count that ended early is a lower bound. It confirms nothing, but it disputes a complete
    /// count that is below it.
    pub fn between<Count: Ord>(answer: (Count, Ending), second: (Count, Ending)) -> Self {
        let refutes = |found: &(Count, Ending), claim: &(Count, Ending)| {
            claim.1 == Ending::Exhausted && found.0 > claim.0
        };
        let is_halted = [answer.1, second.1].iter().any(|it| matches!(it, Ending::Halted(_)));
        if refutes(&answer, &second) || refutes(&second, &answer) {
            Self::Disputes
        } else if is_halted || answer.0 != second.0 {
            Self::Abstains
        } else {
            Self::Confirms
        }
    }
}

/// How often one checker had each [`Opinion`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Opinions {
    /// The answers that it reached too.
    pub confirmed: u64,
    /// Those for which it ran out of budget, or had no answer to check.
    pub abstained: u64,
    /// Those that it contradicted.
    pub disputed: u64,
    /// Those whose problem it does not support.
    pub unsupported: u64,
}

impl Opinions {
    /// Counts an opinion, and returns whether it is a dispute.
    #[inline]
    pub fn count(&mut self, opinion: Opinion) -> bool {
        match opinion {
            Opinion::Confirms => self.confirmed += 1,
            Opinion::Abstains => self.abstained += 1,
            Opinion::Disputes => self.disputed += 1,
        }
        opinion == Opinion::Disputes
    }
}

impl AddAssign for Opinions {
    fn add_assign(&mut self, other: Self) {
        self.confirmed += other.confirmed;
        self.abstained += other.abstained;
        self.disputed += other.disputed;
        self.unsupported += other.unsupported;
    }
}
