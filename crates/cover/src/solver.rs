//! The exact-cover solver trait.

use std::ops::ControlFlow;

use crate::{BigUint, Ending, Halt, Meter, OptionId};

/// Receives the options of each solution, in no particular order; `Break` ends the search.
pub type Visitor<'a> = dyn FnMut(&[OptionId]) -> ControlFlow<()> + 'a;

/// The solutions that a search is to find: those with every forced option and no excluded one.
///
/// The lists may repeat or contradict themselves; a contradiction leaves no solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scope<'a> {
    /// Options that a solution must hold.
    pub forced: &'a [OptionId],
    /// Options that it must not.
    pub excluded: &'a [OptionId],
}

impl Scope<'_> {
    /// Every solution.
    pub const ALL: Self = Self { forced: &[], excluded: &[] };

    /// Whether a solution, with its options ascending, is in the scope.
    pub fn contains(&self, solution: &[OptionId]) -> bool {
        let holds = |option| solution.binary_search(option).is_ok();
        self.forced.iter().all(holds) && !self.excluded.iter().any(holds)
    }
}

/// Why a solver cannot be made for a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unsupported {
    /// The solver handles only primary items.
    #[error("secondary items are not supported")]
    SecondaryItems,
    /// The solver does not handle colours.
    #[error("colours are not supported")]
    Colours,
    /// The solver covers each primary item exactly once.
    #[error("multiplicities are not supported")]
    Multiplicities,
    /// The solver keeps a set of items in one number.
    #[error("at most {most} items are supported")]
    TooManyItems {
        /// The most that it takes.
        most: usize,
    },
    /// The solver keeps a set of an item's options in a few words.
    #[error("at most {most} options for an item are supported")]
    TooManyOptions {
        /// The most that it takes.
        most: usize,
    },
    /// The solver's tables would be too large.
    #[error("the problem needs {} MiB of tables, and the limit is {} MiB", .bytes.div_ceil(1 << 20), .limit >> 20)]
    TooLarge {
        /// The memory that they would take.
        bytes: u64,
        /// The most that the solver allows itself.
        limit: u64,
    },
}

/// A number of solutions, and whether it is all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tally {
    /// The solutions found.
    pub count: u64,
    /// How the search ended.
    pub ending: Ending,
}

impl Tally {
    /// The tally of a search that found `count` solutions, stopping at `limit`, and then returned
    /// `searched`.
    pub fn of(count: u64, limit: u64, searched: Result<(), Halt>) -> Self {
        let ending = match searched {
            Err(halt) => Ending::Halted(halt),
            Ok(()) if count >= limit => Ending::ReachedLimit,
            Ok(()) => Ending::Exhausted,
        };
        Self { count, ending }
    }
}

/// A [`Tally`] of any size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Total {
    /// The solutions found.
    pub count: BigUint,
    /// How the count ended.
    pub ending: Ending,
}

impl Total {
    /// What a count that stops at `limit` would have come to. A limit of 0 is taken as 1.
    pub fn up_to(&self, limit: u64) -> Tally {
        match u64::try_from(&self.count) {
            Ok(count) if count < limit.max(1) => Tally { count, ending: self.ending },
            _ => Tally { count: limit.max(1), ending: Ending::ReachedLimit },
        }
    }
}

impl From<Tally> for Total {
    fn from(Tally { count, ending }: Tally) -> Self {
        Self { count: count.into(), ending }
    }
}

/// A solver for the one problem that it was made for. Each worker thread owns one.
///
/// A *step* is a guess: an option tried while its item has another way left to be covered. What a
/// search finds, in what order and in how many steps must depend on the scope alone, not on
/// earlier calls. A scope that names an option that the problem lacks may cause a panic.
pub trait Solver: Send {
    /// Shows every solution in the scope to `visit` once, with its forced options, and asks
    /// `meter` before each guess. Being stopped by the visitor is `Ok`.
    fn search(
        &mut self,
        scope: Scope<'_>,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt>;

    /// Counts the solutions in the scope, stopping at `limit`; a limit of 0 is taken as 1.
    ///
    /// A solver may do this faster than it can visit them, but must come to the same tally in the
    /// same number of steps. Only with a limit of `u64::MAX` may it answer as [`total`](Self::total).
    fn count(&mut self, scope: Scope<'_>, limit: u64, meter: &mut Meter<'_>) -> Tally {
        let mut count = 0;
        let searched = self.search(scope, meter, &mut |_| {
            count += 1;
            if count < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        Tally::of(count, limit.max(1), searched)
    }

    /// Counts all the solutions in the scope, and takes steps only for the work that it does.
    ///
    /// A solver whose counts have 64 bits ends with [`Ending::ReachedLimit`] when they are full.
    fn total(&mut self, scope: Scope<'_>, meter: &mut Meter<'_>) -> Total {
        self.count(scope, u64::MAX, meter).into()
    }
}
