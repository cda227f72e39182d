//! What a checker makes of another solver's answers.

use std::ops::AddAssign;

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
