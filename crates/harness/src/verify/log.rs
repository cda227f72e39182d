//! Every claim of a race, and which of them are false.

use std::time::Instant;

use super::verifier::{CaseClaims, Deadline, LoggedClaim, Resolution, Verifier};
use crate::contender::{Claim, Contender, RunLimits};
use crate::run::saved::Unresolved;
use crate::workload::{CaseId, Problem, Workload};

/// A claim that has been shown to be false.
pub(crate) struct Refuted {
    pub contender: usize,
    pub case: CaseId,
    pub reason: String,
}

pub(crate) struct ClaimLog<P> {
    /// By the index of the case: all its scrambles have the same count.
    cases: Vec<CaseClaims>,
    contenders: usize,
    verifier: Verifier<P>,
}

impl<P: Problem> ClaimLog<P> {
    pub(crate) fn new(
        contenders: &[Contender<P>],
        referees: &[Contender<P>],
        minimize: bool,
    ) -> Self {
        let verifier = Verifier::new(contenders, referees, minimize);
        Self { cases: Vec::new(), contenders: contenders.len(), verifier }
    }

    pub(crate) fn minimize(&self) -> bool {
        self.verifier.minimize
    }

    pub(crate) fn insert(&mut self, contender: usize, case: CaseId, claim: Claim) {
        if self.cases.len() <= case.index {
            self.cases.resize_with(case.index + 1, CaseClaims::default);
        }
        let claims = &mut self.cases[case.index].claims;
        if !claims.iter().any(|logged| (logged.contender, logged.claim) == (contender, claim)) {
            claims.push(LoggedClaim { contender, claim, case });
        }
    }

    /// A contender with an unrefuted claim of at least `count` solutions.
    pub(crate) fn claimant_of(&self, count: u64) -> Option<usize> {
        let mut claims = self.cases.iter().flat_map(|case| &case.claims);
        claims.find(|logged| logged.claim.least >= count).map(|logged| logged.contender)
    }

    pub(crate) fn unresolved(&self, workload: &Workload<P>) -> Unresolved {
        let lines = |resolution| {
            let cases = self.cases.iter().filter(move |case| case.resolution == resolution);
            cases.filter_map(|case| Some(workload.line(case.claims.first()?.case)))
        };
        let disputed_lines = lines(Resolution::Disputed).collect();
        Unresolved { unconfirmed: lines(Resolution::Unconfirmed).count(), disputed_lines }
    }

    /// Verifies the claims made since the last call, within `limits.timeout` of real time, and
    /// removes the false ones. They are returned in the order of the workload.
    pub(crate) fn verify(&mut self, workload: &Workload<P>, limits: RunLimits<'_>) -> Vec<Refuted> {
        let start = Instant::now();
        let clock = move || start.elapsed();
        let deadline = Deadline(RunLimits { clock: &clock, ..limits });

        let mut open: Vec<_> =
            self.cases.iter_mut().filter(|case| case.verified < case.claims.len()).collect();
        // Time may run out, so the cases likeliest to expose a fault go first.
        open.sort_by_cached_key(|case| (!workload.is_probe(case.claims[0].case), !case.conflict()));

        let mut refuted: Vec<Refuted> = Vec::new();
        let mut is_wrong = vec![false; self.contenders];
        for case in open {
            let is_probe = workload.is_probe(case.claims[0].case);
            // One wrong record is enough: a solver that errs on all would use up the time.
            case.claims.retain(|logged| !is_wrong[logged.contender]);
            case.verified = case.claims.len();
            let holds = matches!(case.resolution, Resolution::Count(count) if case.allow(count));
            if holds || case.claims.is_empty() {
                continue;
            }
            case.resolution = self.verifier.resolve(case, workload, &deadline);
            let Resolution::Count(count) = case.resolution else { continue };
            for wrong in case.claims.extract_if(.., |logged| !logged.claim.allows(count)) {
                is_wrong[wrong.contender] = !is_probe;
                let reason = match self.verifier.minimize {
                    true => explain_cost(wrong.claim, count),
                    false => explain(wrong.claim, count, limits.count),
                };
                refuted.push(Refuted { contender: wrong.contender, case: wrong.case, reason });
            }
            case.verified = case.claims.len();
        }
        refuted.sort_by_key(|refuted| refuted.case);
        refuted
    }
}

fn explain_cost(claim: Claim, best: u64) -> String {
    let in_words = |merit| {
        Claim::cost(merit).map_or("no solution".into(), |cost| format!("a solution of cost {cost}"))
    };
    format!("it gives {}, but there is {}", in_words(claim.least), in_words(best))
}

fn explain(claim: Claim, count: u64, limit: u64) -> String {
    let in_words = |count, or_more| match (count, or_more) {
        (0, _) => "no solution".into(),
        (1, true) => "a solution".into(),
        (1, false) => "exactly one solution".into(),
        (_, true) => format!("{count} or more solutions"),
        (_, false) => format!("{count} solutions"),
    };
    let claimed = in_words(claim.least, claim.most == limit);
    format!("it claims {claimed}, but the puzzle has {}", in_words(count, count == limit))
}
