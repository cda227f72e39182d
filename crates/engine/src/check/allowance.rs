//! How many steps a checker may spend on a record when the user has not said.
//!
//! An allowance depends only on the record's rank and on the answerer's effort, so it is the same
//! however the records are cut into batches.

use sudex_board::{Budget, Outcome, Task};

/// The lengths of the nested blocks of records over which a naive checker's allowance is pooled.
///
/// Spread evenly, the allowance would finish no hard puzzle. So every record pays one share into
/// each block that it lies in, and the first record of a block spends the whole pool.
const BLOCKS: [u64; 3] = [1, 32, 1024];

/// A share is sized so that all of them together cost about ten times what Dancing Links does.
const SHARE: Rate = Rate { base: 500, per_guess: 200 };

/// Enough for a real solver on any 9x9 puzzle, while a hopeless search of a large grid still ends.
const GENEROUS: Rate = Rate { base: 50_000, per_guess: 16 };

/// For the last checker that can confirm an answer. Two clause learners can differ a hundredfold.
const LAST_RESORT: Rate = Rate { base: 1_000_000, per_guess: 64 };

/// For search on a puzzle that it either finishes soon or may never finish.
pub(super) const BRIEF: Budget = Budget::steps(1_000);

struct Rate {
    base: u64,
    per_guess: u64,
}

impl Rate {
    fn steps(&self, answer: &Outcome) -> u64 {
        self.steps_for(answer.guesses.max(answer.count.saturating_sub(1)))
    }

    fn steps_for(&self, guesses: u64) -> u64 {
        guesses.saturating_mul(self.per_guess).saturating_add(self.base)
    }
}

pub(super) fn generous(answer: &Outcome) -> Budget {
    Budget::steps(GENEROUS.steps(answer))
}

pub(super) fn last_resort(answer: &Outcome) -> Budget {
    Budget::steps(LAST_RESORT.steps(answer))
}

/// Verification has a limit only if the task has one.
pub(super) fn verifying(task: &Task<'_>) -> Budget {
    Budget::steps(LAST_RESORT.steps_for(task.budget().get()))
}

pub(super) fn pooled(answer: &Outcome, rank: u64) -> Budget {
    let shares = BLOCKS.into_iter().filter(|&length| rank.is_multiple_of(length)).sum();
    Budget::steps(SHARE.steps(answer).saturating_mul(shares))
}

#[cfg(test)]
mod tests {
    use sudex_board::Ending;

    use super::*;

    #[test]
    fn pooling_moves_the_allowance_without_adding_to_it() {
        let answer = Outcome::new(1, None, 50, Ending::Exhausted);
        let share = SHARE.steps(&answer);
        let budgets: Vec<_> = (0..2048).map(|rank| pooled(&answer, rank).get()).collect();
        assert_eq!(budgets.iter().sum::<u64>(), 2048 * 3 * share);
        assert_eq!([budgets[1], budgets[32], budgets[1024]], [share, 33 * share, 1057 * share]);
    }
}
