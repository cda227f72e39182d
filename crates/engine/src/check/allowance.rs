//! How many steps a checker may spend on a record when the user has not said.
//!
//! An allowance depends only on the puzzle, its rank and the answerer's effort, so it is the same
//! however the records are cut into batches.

use sudex_board::{Budget, Outcome, Puzzle};

/// Enough for a real solver on any 9x9 puzzle, while a hopeless search of a large grid still ends.
const GENEROUS: Rate = Rate { base: 50_000, per_guess: 16 };

/// For the last checker that can confirm an answer. Two clause learners seldom differ by more than
/// five times, and where they do the checker may never finish. A step of theirs takes some tens of
/// microseconds, so that a puzzle which is answered at once is given up within seconds.
const LAST_RESORT: Rate = Rate { base: 100_000, per_guess: 8 };

/// For search on a puzzle that it either finishes soon or may never finish.
pub(super) const BRIEF: Budget = Budget::steps(1_000);

struct Rate {
    base: u64,
    per_guess: u64,
}

impl Rate {
    fn steps(&self, guesses: u64) -> u64 {
        guesses.saturating_mul(self.per_guess).saturating_add(self.base)
    }
}

/// The guesses behind an answer. A solver that counts by formula still needs one for each solution.
fn effort(answer: &Outcome) -> u64 {
    answer.guesses.max(answer.count.saturating_sub(1))
}

pub(super) fn generous(answer: &Outcome) -> Budget {
    Budget::steps(GENEROUS.steps(effort(answer)))
}

/// The same for a checker that may be the only one. Guesses among constraints are made sixteen at a
/// time, and checked far more slowly, so they count for less.
fn effort_on(puzzle: &Puzzle, answer: &Outcome) -> u64 {
    match puzzle.shape().has_constraints() {
        true => (answer.guesses / 8).max(answer.count),
        false => effort(answer),
    }
}

pub(super) fn last_resort(puzzle: &Puzzle, answer: &Outcome) -> Budget {
    Budget::steps(LAST_RESORT.steps(effort_on(puzzle, answer)))
}

/// For search that verifies. Its steps take a microsecond or less, and it may lack the deductions, or
/// the learning, that spared the answerer most of its own.
pub(super) fn verifying_by_search(puzzle: &Puzzle, answer: &Outcome) -> Budget {
    const RATE: Rate = Rate { base: 4_000_000, per_guess: 256 };
    Budget::steps(RATE.steps(effort_on(puzzle, answer)))
}

/// Puzzles that cost a naive checker about the same, and how many of them it is given.
struct Class {
    /// The most [upper candidates](super::rearrangement::Rearrangement::upper_candidates) of a puzzle in the class.
    candidates: u32,
    /// The most guesses that the answer may have taken.
    guesses: u64,
    /// One record in this many is tried.
    period: u64,
    steps: u64,
}

/// Spread evenly, a naive checker's steps would finish no hard puzzle. So it is given a sample,
/// sized to cost about half of what Dancing Links does on the standard corpora.
const CLASSES: [Class; 3] = [
    // Easy puzzles.
    Class { candidates: 86, guesses: u64::MAX, period: 1, steps: 4_000 },
    // Most minimal puzzles, and the hardest known.
    Class { candidates: 124, guesses: u64::MAX, period: 7, steps: 16_000 },
    // The few with 17 clues that are within reach. One that also needs guessing costs too much.
    Class { candidates: 135, guesses: 1, period: 3, steps: 250_000 },
];

/// What a sampled puzzle gets besides for each guess of the answerer.
const STEPS_PER_GUESS: u64 = 4_000;

/// The first of each this many records is always tried, with the most steps.
const LONG_PERIOD: u64 = 4_095;

/// No record has more, besides some for each solution, so that none keeps the other threads waiting.
const MOST_STEPS: u64 = 1_000_000;
const STEPS_PER_SOLUTION: u64 = 50;

/// The allowance of a naive checker, if the puzzle is in its sample.
pub(super) fn sampled(answer: &Outcome, upper_candidates: u32, rank: u64) -> Option<Budget> {
    let steps = if rank.is_multiple_of(LONG_PERIOD) {
        MOST_STEPS
    } else {
        let class = CLASSES.iter().find(|class| upper_candidates <= class.candidates);
        let class =
            class.filter(|it| answer.guesses <= it.guesses && rank.is_multiple_of(it.period))?;
        Rate { base: class.steps, per_guess: STEPS_PER_GUESS }.steps(answer.guesses).min(MOST_STEPS)
    };
    Some(Budget::steps(Rate { base: steps, per_guess: STEPS_PER_SOLUTION }.steps(answer.count)))
}

#[cfg(test)]
mod tests {
    use sudex_board::Ending;

    use super::*;

    #[test]
    fn a_sample_has_a_share_of_each_class_and_no_record_holds_up_a_run() {
        let answer = Outcome::new(0, None, u64::MAX, Ending::Exhausted);
        for (candidates, expected) in [(0, 8190), (100, 1170), (130, 2), (5000, 2)] {
            let budgets: Vec<_> =
                (0..8190).filter_map(|rank| sampled(&answer, candidates, rank)).collect();
            assert_eq!(budgets.len(), expected);
            assert_eq!(budgets.iter().max(), Some(&Budget::steps(MOST_STEPS)));
        }
        let deduced = Outcome::new(0, None, 0, Ending::Exhausted);
        assert_eq!((0..8190).filter_map(|rank| sampled(&deduced, 130, rank)).count(), 2730);
    }
}
