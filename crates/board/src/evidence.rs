//! What a solver can hand over so that its answer is confirmed without another search.

/// The guesses of one search. Like an [`Outcome`](crate::Outcome), it is only a claim.
///
/// Guesses split a puzzle into numbered *cases*. The whole puzzle is case 0, and each guess splits
/// one case in two: where the cell has the digit keeps its number, and where it has not takes the
/// next.
///
/// ```text
/// guess            case 0            case 1            case 2
/// (0, r1c1, 5)     r1c1 = 5          r1c1 ≠ 5
/// (1, r2c7, 3)     r1c1 = 5          r1c1 ≠ 5          r1c1 ≠ 5
///                                    r2c7 = 3          r2c7 ≠ 3
/// ```
///
/// Whatever the guesses are, then, each solution lies in exactly one case. The claim is that naked
/// singles, hidden singles and locked candidates settle every case, or those that are named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evidence<'a> {
    /// The guesses, in the order in which they were made.
    pub guesses: &'a [Guess],
    /// For a search that stopped at its limit: the cases that hold its solutions, ascending.
    pub solved_cases: Option<&'a [u16]>,
}

impl<'a> Evidence<'a> {
    /// The evidence of a search that settled every case.
    pub const fn exhaustive(guesses: &'a [Guess]) -> Self {
        Self { guesses, solved_cases: None }
    }

    /// The evidence of a search that stopped once it had solved these cases.
    pub const fn partial(guesses: &'a [Guess], solved_cases: &'a [u16]) -> Self {
        Self { guesses, solved_cases: Some(solved_cases) }
    }
}

/// The splitting of a case by whether a cell has a digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guess {
    /// The case that is split.
    pub case: u16,
    /// The cell, from 0 in reading order.
    pub cell: u16,
    /// The digit, from 1.
    pub digit: u8,
}

/// Receives the evidence for the puzzle at this place in a batch.
pub type EvidenceSink<'a> = dyn FnMut(usize, Evidence<'_>) + 'a;
