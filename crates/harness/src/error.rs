//! Why a benchmark could not be run.

/// Why a benchmark could not be run. A contender's faults are results, not errors.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The corpus with this name is empty.
    #[error("{0}: there is no puzzle to race on")]
    EmptyCorpus(String),
    /// Two contenders have this name.
    #[error("two contenders are called {0:?}")]
    SameName(String),
    /// The [interrupt](crate::Bench::with_interrupt) fired.
    #[error("the benchmark was interrupted")]
    Interrupted,
    /// A count is too large to be checked. With a [limit](crate::Bench::with_limit) the problem
    /// can still be raced.
    #[error("{problem}: {contender} counts 2^64 - 1 or more solutions, which a race cannot check")]
    #[non_exhaustive]
    CountTooLarge {
        /// The problem's name.
        problem: String,
        /// A contender that gave such a count.
        contender: String,
    },
}
