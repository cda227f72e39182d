//! What checkers may spend on a part, and what their counts say of its answer.

use sudex_cover::{Budget, Total};

use crate::split::Part;
use crate::{Claim, Disagreement, Engine, SearchError};
use sudex_roster::{Opinion, Opinions};

/// What came of asking one checker.
pub(crate) enum Recounted {
    /// It cannot take the problem.
    Unsupported,
    /// There was no answer to check.
    NotAsked,
    To(Total),
}

/// The tally that each checker earns on a part, unless one of them disputes the answer.
pub(crate) fn judge(
    part: &Part,
    (answerer, answer): (&Engine, Total),
    checkers: &[Engine],
    recounts: Vec<Recounted>,
) -> Result<Vec<Opinions>, SearchError> {
    let mut checks = Vec::new();
    let mut claims = Vec::new();
    for (checker, recount) in checkers.iter().zip(recounts) {
        let mut check = Opinions::default();
        match recount {
            Recounted::Unsupported => check.unsupported = 1,
            Recounted::NotAsked => check.abstained = 1,
            Recounted::To(total) => {
                check.count(Opinion::between(
                    (&answer.count, answer.ending),
                    (&total.count, total.ending),
                ));
                claims.push((checker, total));
            }
        }
        checks.push(check);
    }
    if checks.iter().all(|check| check.disputed == 0) {
        return Ok(checks);
    }
    claims.insert(0, (answerer, answer));
    Err(SearchError::Disagreement(Box::new(Disagreement {
        forced: part.forced.clone(),
        excluded: part.excluded.clone(),
        claims: claims.into_iter().map(|(solver, total)| Claim::new(solver, total)).collect(),
    })))
}

/// The steps that a checker may take on one of many parts, which took the answerer `steps`.
///
/// A naive checker gets ten times as many in all. Spread evenly they might finish no part, so
/// half of them are pooled for every sixteenth.
pub(crate) fn budget_for_part(checker: &Engine, steps: u64, rank: u64) -> Budget {
    const POOL: u64 = 16;
    match (checker.is_naive(), rank.is_multiple_of(POOL)) {
        (false, _) => in_proportion(steps, 20_000, 64),
        (true, false) => in_proportion(steps, 1000, 5),
        (true, true) => in_proportion(steps, 1000, 5 + 5 * POOL),
    }
}

/// The same for a coarse part. A checker that visits each solution seldom finishes one, so it
/// should give up sooner.
pub(crate) fn budget_for_coarse_part(steps: u64) -> Budget {
    in_proportion(steps, 20_000, 16)
}

/// The same for the check of a least cost, whose steps are far cheaper than those of the search.
pub(crate) fn budget_for_least_cost(steps: u64) -> Budget {
    in_proportion(steps, 100_000, 16)
}

fn in_proportion(steps: u64, base: u64, times: u64) -> Budget {
    Budget::steps(steps.saturating_add(base).saturating_mul(times))
}
