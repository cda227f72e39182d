//! The best partial solution so far, to which the search keeps returning.
//!
//! A large grid with many solutions can be filled almost to the end in countless ways. Mending the
//! fullest of them takes under half the conflicts of starting afresh each time. A proof that there
//! is no solution takes a fifth more.

use sudex_clauses::Literal;

/// An assignment replaces the target unless it is shorter than the longest by this part of the
/// variables. Without that slack, the search stays too long with one that cannot be mended.
const SLACK_DIVISOR: usize = 24;

#[derive(Debug, Default)]
pub(crate) struct Target {
    /// By variable.
    is_true: Vec<bool>,
    longest: usize,
}

impl Target {
    pub(crate) fn reset(&mut self, variables: usize) {
        self.is_true.clear();
        self.is_true.resize(variables, false);
        self.longest = 0;
    }

    /// Takes on the values of some literals that led to no conflict, if there are enough of them.
    /// The other variables keep theirs.
    pub(crate) fn consider(&mut self, literals: &[Literal]) {
        self.longest = self.longest.max(literals.len());
        if self.longest - literals.len() <= self.is_true.len() / SLACK_DIVISOR {
            for literal in literals {
                self.is_true[literal.variable()] = literal.is_positive();
            }
        }
    }

    /// Whether each variable, in order, is true in the target.
    pub(crate) fn values(&self) -> &[bool] {
        &self.is_true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_assignment_nearly_as_long_as_the_longest_is_taken() {
        let negative = |count| (0..count).map(|it| !Literal::positive(it)).collect::<Vec<_>>();
        let trues = |target: &Target| target.values().iter().filter(|&&it| it).count();
        let mut target = Target::default();
        target.reset(2 * SLACK_DIVISOR);
        target.consider(&(0..10).map(Literal::positive).collect::<Vec<_>>());
        target.consider(&negative(7));
        assert_eq!(trues(&target), 10);
        target.consider(&negative(8));
        assert_eq!(trues(&target), 2);
    }
}
