//! Finding the true count of one case, with the help of the referees.

use std::slice;
use std::time::Duration;

use sudex_roster::Opinion;

use crate::contender::{Claim, Contender, RunLimits, Runner, Solutions};
use crate::run::saved::Mode;
use crate::workload::{CaseId, Problem, Workload};

/// Nobody can tell which solver suits a problem, so all get a short try before any gets a long
/// one. A try is the whole time divided by one of these.
const DIVISORS: [u32; 3] = [256, 16, 2];
/// More solutions than this cannot be listed and held in memory.
const MOST_LISTABLE: u64 = 1 << 30;

#[derive(Clone, Copy)]
pub(super) struct LoggedClaim {
    pub contender: usize,
    pub claim: Claim,
    pub case: CaseId,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Resolution {
    /// Nothing contradicts the claims, but no second solver got to them.
    #[default]
    Unconfirmed,
    /// Solvers disagree, and there was no time to list the solutions.
    Disputed,
    Count(u64),
}

/// The claims about one case.
#[derive(Default)]
pub(super) struct CaseClaims {
    /// No contender has the same claim here twice.
    pub claims: Vec<LoggedClaim>,
    pub resolution: Resolution,
    /// How many of the claims the resolution takes into account.
    pub verified: usize,
}

impl CaseClaims {
    pub(crate) fn allow(&self, count: u64) -> bool {
        self.claims.iter().all(|logged| logged.claim.allows(count))
    }

    pub(crate) fn conflict(&self) -> bool {
        let counts = || self.claims.iter().map(|logged| logged.claim.as_count());
        counts().any(|one| counts().any(|other| Opinion::between(one, other) == Opinion::Disputes))
    }
}

/// The time for verification. Its clock started at zero with it.
pub(super) struct Deadline<'a>(pub RunLimits<'a>);

impl<'a> Deadline<'a> {
    /// Limits for one try, or `None` once the deadline has passed.
    fn limits(&self, divisor: u32) -> Option<RunLimits<'a>> {
        let left = self.0.timeout.saturating_sub((self.0.clock)());
        let timeout = left.min(self.0.timeout / divisor);
        (timeout > Duration::ZERO && !(self.0.interrupted)())
            .then_some(RunLimits { timeout, ..self.0 })
    }
}

pub(super) struct Verifier<P> {
    contenders: Vec<Contender<P>>,
    /// In the order in which they are asked.
    referees: Vec<(String, Box<dyn Runner<P>>)>,
    /// Whether the claims are of least costs.
    pub minimize: bool,
}

impl<P: Problem> Verifier<P> {
    pub(crate) fn new(
        contenders: &[Contender<P>],
        referees: &[Contender<P>],
        minimize: bool,
    ) -> Self {
        let referees = referees.iter().map(|it| (it.name.clone(), it.runner())).collect();
        Self { contenders: contenders.to_vec(), referees, minimize }
    }

    pub(crate) fn resolve(
        &mut self,
        case: &CaseClaims,
        workload: &Workload<P>,
        deadline: &Deadline,
    ) -> Resolution {
        let problem = || workload.problem(case.claims[0].case);
        let by_listing = |verifier: &mut Self| {
            let count = verifier.count_by_listing(case, &problem(), deadline);
            count.map_or(Resolution::Disputed, Resolution::Count)
        };
        if self.minimize {
            return self.resolve_cost(case, &problem(), deadline);
        }
        // A solution that came with a claim has been checked.
        let is_shown = |it: &LoggedClaim| it.claim.least > 0 && !it.claim.is_unshown;
        if deadline.0.count == 1 && case.claims.iter().any(is_shown) {
            return Resolution::Count(1);
        } else if case.conflict() {
            return by_listing(self);
        }
        let exact = || case.claims.iter().filter(|logged| logged.claim.is_exact());
        let mut count = exact().next().map(|logged| logged.claim.least);
        // A program may share its name with a referee, and must not pass for it.
        let (programs, solvers): (Vec<_>, Vec<_>) = exact()
            .map(|logged| &self.contenders[logged.contender])
            .filter(|contender| is_independent(&contender.name))
            .partition(|contender| contender.mode == Mode::WholeProcess);
        let programs = programs.len();
        let mut agreeing: Vec<_> = solvers.iter().map(|solver| solver.name.clone()).collect();
        while programs + agreeing.len() < 2
            || !self.referees.iter().any(|(name, _)| agreeing.contains(name))
        {
            let Some(opinion) = self.ask(&problem(), &mut agreeing, deadline) else {
                return Resolution::Unconfirmed;
            };
            if !case.allow(opinion) || *count.get_or_insert(opinion) != opinion {
                return by_listing(self);
            }
        }
        count.map_or(Resolution::Unconfirmed, Resolution::Count)
    }

    /// Each cost came with a solution that has been checked, so the lowest refutes the others. That
    /// none is lower needs the word of a referee, or of both sudex and another program.
    fn resolve_cost(&mut self, case: &CaseClaims, problem: &P, deadline: &Deadline) -> Resolution {
        let best = case.claims.iter().map(|logged| logged.claim.least).max().unwrap_or(0);
        let agreeing =
            || case.claims.iter().filter(|it| it.claim.is_exact() && it.claim.least == best);
        let has = |wanted| {
            agreeing().any(|it| is_independent(&self.contenders[it.contender].name) == wanted)
        };
        if has(true) && has(false) {
            return Resolution::Count(best);
        }
        match self.ask(problem, &mut Vec::new(), deadline) {
            Some(opinion) => Resolution::Count(best.max(opinion)),
            None if case.conflict() => Resolution::Count(best),
            None => Resolution::Unconfirmed,
        }
    }

    /// The count of a referee that is not among the `asked`, to which it is added.
    fn ask(&mut self, problem: &P, asked: &mut Vec<String>, deadline: &Deadline) -> Option<u64> {
        for divisor in DIVISORS {
            for index in 0..self.referees.len() {
                let (name, runner) = &mut self.referees[index];
                if asked.contains(name) || !runner.supports(problem) {
                    continue;
                }
                let limits = deadline.limits(divisor)?;
                if let Ok(answers) = runner.run(slice::from_ref(problem), &limits) {
                    asked.push(name.clone());
                    self.promote(index, asked);
                    return Some(answers.claims[0].least);
                }
            }
        }
        None
    }

    /// Moves a referee ahead of those that have just failed where it succeeded.
    fn promote(&mut self, index: usize, asked: &[String]) {
        let failed = self.referees[..index].iter().position(|(name, _)| !asked.contains(name));
        if let Some(first) = failed {
            self.referees[first..=index].rotate_right(1);
        }
    }

    /// The most solutions that any solver can list, once that is enough to decide every claim.
    fn count_by_listing(
        &mut self,
        case: &CaseClaims,
        problem: &P,
        deadline: &Deadline,
    ) -> Option<u64> {
        let claimant = |logged: &LoggedClaim| &self.contenders[logged.contender];
        // A program cannot be asked to list.
        let listable = || case.claims.iter().filter(|it| claimant(it).mode == Mode::InProcess);
        let mut claimants: Vec<_> =
            listable().map(claimant).map(|it| (it.name.clone(), it.runner())).collect();
        let mut lists = Lists::default();
        // If every claim is that large, listing helps only if all are far off, which shows at once.
        let is_hopeless = case.claims.iter().all(|logged| logged.claim.least > MOST_LISTABLE);
        for divisor in DIVISORS.into_iter().take(if is_hopeless { 1 } else { DIVISORS.len() }) {
            for (name, runner) in claimants.iter_mut().chain(&mut self.referees) {
                if runner.supports(problem) && !lists.has_finished(name) {
                    lists.add(name, &runner.list_solutions(problem, &deadline.limits(divisor)?));
                }
                if lists.longest >= deadline.0.count {
                    return Some(deadline.0.count);
                }
            }
            // Listed solutions refute a lower claim. Only the lack of them refutes a higher one,
            // so its maker must have had the time to list them.
            let is_higher = |logged: &LoggedClaim| logged.claim.least > lists.longest;
            let needed = if case.claims.iter().any(is_higher) { 2 } else { 1 };
            let is_pending =
                |it: &LoggedClaim| is_higher(it) && !lists.has_finished(&claimant(it).name);
            if lists.confirmations() >= needed && !listable().any(is_pending) {
                return Some(lists.longest);
            }
        }
        None
    }
}

/// The lengths of the lists of one problem's solutions so far.
#[derive(Default)]
struct Lists {
    longest: u64,
    /// Each solver that searched to the end, with the length of its list.
    finished: Vec<(String, u64)>,
}

impl Lists {
    fn add(&mut self, solver: &str, solutions: &Solutions) {
        self.longest = self.longest.max(solutions.count());
        if solutions.complete {
            self.finished.push((solver.into(), solutions.count()));
        }
    }

    fn has_finished(&self, solver: &str) -> bool {
        self.finished.iter().any(|(name, _)| name == solver)
    }

    /// The independent searches that ended with a longest list.
    fn confirmations(&self) -> usize {
        let agrees =
            |(name, count): &&(String, u64)| *count == self.longest && is_independent(name);
        self.finished.iter().filter(agrees).count()
    }
}

/// These two only pass on the answer of a built-in solver, so they cannot confirm one.
fn is_independent(name: &str) -> bool {
    !matches!(name, "auto" | "sudex")
}
