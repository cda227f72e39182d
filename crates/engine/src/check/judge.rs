//! Judging one outcome against the rules, and two against each other.

use sudex_board::{Ending, Outcome, Puzzle, Task, Violation};
use sudex_roster::Opinion;

/// What is wrong with an outcome, judged without any other solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// A solution breaks a rule or a given.
    #[error("its solution is wrong: {0}")]
    WrongSolution(#[from] Violation),
    /// It counts solutions but shows none, or shows one and counts none.
    #[error("its count and its solution contradict each other")]
    CountAgainstSolution,
    /// It counts past the limit, or claims to have reached a limit that it has not.
    #[error("its count does not fit the limit")]
    CountAgainstLimit,
    /// A batch came back with too many or too few outcomes.
    #[error("it did not return one outcome for each puzzle")]
    WrongBatchLength,
    /// The evidence that came with it does not prove it.
    #[error("its evidence does not prove its answer")]
    Unproved,
    /// The solutions that it listed are not those that it counted, each once.
    #[error("it did not list each solution once")]
    WrongList,
}

/// Tests that an outcome is a coherent answer to a task, and that its solution solves the puzzle.
#[inline]
pub fn verify(puzzle: &Puzzle, task: &Task<'_>, outcome: &Outcome) -> Result<(), Fault> {
    match (&outcome.solution, outcome.count) {
        (Some(solution), 1..) => puzzle.check(solution)?,
        (None, 0) => {}
        _ => return Err(Fault::CountAgainstSolution),
    }
    if fits_limit(task, outcome) { Ok(()) } else { Err(Fault::CountAgainstLimit) }
}

#[inline]
pub(crate) fn fits_limit(task: &Task<'_>, outcome: &Outcome) -> bool {
    match outcome.ending {
        Ending::ReachedLimit => outcome.count == task.limit(),
        Ending::Exhausted | Ending::Halted(_) => outcome.count <= task.limit(),
    }
}

/// Compares two verified outcomes: their counts, and the solution if either says that it is the only one.
pub(super) fn compare(answer: &Outcome, second: &Outcome) -> Opinion {
    let has_two = answer.count == 1 && second.count == 1 && answer.solution != second.solution;
    if has_two && [answer.ending, second.ending].contains(&Ending::Exhausted) {
        return Opinion::Disputes;
    }
    Opinion::between((answer.count, answer.ending), (second.count, second.ending))
}

pub(super) fn is_halted(outcome: &Outcome) -> bool {
    matches!(outcome.ending, Ending::Halted(_))
}
