//! The search: decisions, restarts and forgetting.

use std::cmp::Reverse;

use sudex_clauses::{Analysis, Conflict, Formula, Literal, Reason};
use sudex_cover::{Halt, Meter, OptionId, Problem, Scope};

use crate::activity::Activity;
use crate::encoding::{chosen, encode, restrict};
use crate::limits::Limits;

/// The conflicts from one restart to the next. From 100 to 1,000 it makes little difference.
const RESTART_INTERVAL: u64 = 200;
/// Analysing a conflict takes about as long as propagating this many literals.
const WORK_PER_CONFLICT: u64 = 100;

/// What a [`Learner`] has come to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// It has done the work that it was allowed.
    Paused,
    /// A solution that it has not found before, with its options ascending.
    Solution(Vec<OptionId>),
    /// There is no other solution.
    Exhausted,
}

/// A search that finds the solutions of a problem one by one, and can pause. A step is a decision.
#[derive(Debug)]
pub struct Learner {
    problem: Problem,
    formula: Formula<Limits>,
    analysis: Analysis,
    activity: Activity,
    /// Scratch: the clause being learnt.
    clause: Vec<Literal>,
    conflicts: u64,
    /// The glue of all clauses learnt, together.
    glue: u64,
    /// The numbers of conflicts at which to restart, and to forget clauses.
    next_restart: u64,
    next_forgetting: u64,
}

impl Learner {
    /// A search for all solutions.
    pub fn new(problem: &Problem) -> Self {
        let formula = encode(problem);
        let variables = formula.trail.variables();
        Self {
            problem: problem.clone(),
            formula,
            analysis: Analysis::default(),
            activity: Activity::new(variables),
            clause: Vec::new(),
            conflicts: 0,
            glue: 0,
            next_restart: 0,
            next_forgetting: 0,
        }
    }

    /// From now on it finds only solutions that lie in one of these scopes. What it has learnt
    /// still holds.
    pub fn restrict(&mut self, scopes: &[Scope<'_>]) {
        self.restart();
        restrict(&mut self.formula, scopes);
        self.activity.grow_to(self.formula.trail.variables());
    }

    /// The work done so far, in literals propagated: a clock that is the same on every machine.
    pub fn work(&self) -> u64 {
        self.formula.constraints.propagations + WORK_PER_CONFLICT * self.conflicts
    }

    /// How many decisions the clauses that it has learnt depend on, on average. The fewer, the more
    /// of the search each clause spares.
    pub fn mean_glue(&self) -> f64 {
        self.glue as f64 / self.conflicts.max(1) as f64
    }

    /// Searches on to the next solution, or until its [work](Self::work) has reached `until`.
    pub fn advance(&mut self, until: u64, meter: &mut Meter<'_>) -> Result<Finding, Halt> {
        while !self.formula.is_refuted {
            if let Err(conflict) = self.formula.propagate() {
                self.learn_from(conflict);
            } else if self.conflicts >= self.next_restart {
                self.restart();
            } else if self.work() >= until {
                return Ok(Finding::Paused);
            } else if let Some(decision) = self.next_decision() {
                meter.step().inspect_err(|_| self.activity.insert(decision.variable()))?;
                self.formula.trail.decide(decision);
            } else {
                return Ok(Finding::Solution(self.take_solution()));
            }
        }
        Ok(Finding::Exhausted)
    }

    /// Choosing an option tells far more than ruling one out. Giving a variable the value that it
    /// last had, as SAT solvers do, doubles the glue and the time on colourings.
    fn next_decision(&mut self) -> Option<Literal> {
        let trail = &self.formula.trail;
        let is_open = |&literal: &Literal| !trail.is_true(literal) && !trail.is_false(literal);
        std::iter::from_fn(|| self.activity.pop()).map(Literal::positive).find(is_open)
    }

    fn learn_from(&mut self, conflict: Conflict) {
        let Self { formula, analysis, activity, clause, .. } = self;
        if formula.trail.level() == 0 {
            formula.is_refuted = true;
            return;
        }
        let (learnt, glue) = analysis.learn(conflict, formula, |variable| activity.bump(variable));
        learnt.clone_into(clause);
        self.blame_colours();
        let level = self.clause.get(1).map_or(0, |&second| self.formula.trail.level_of(second));
        self.reopen_above(level);
        self.formula.add_clause(&self.clause, glue);
        self.activity.decay();
        self.conflicts += 1;
        self.glue += u64::from(glue);
    }

    /// Puts in the place of each option that a colour has ruled out that colour itself. One colour
    /// rules out many options, so the clause gets shorter, and proofs take a third of the time.
    fn blame_colours(&mut self) {
        let trail = &self.formula.trail;
        let is_option = |literal: Literal| literal.variable() < self.problem.options().len();
        for literal in &mut self.clause[1..] {
            if let Reason::Pair(cause) = *trail.reason_of(*literal)
                && is_option(*literal)
                && !is_option(cause)
            {
                *literal = cause;
                self.activity.bump(cause.variable());
            }
        }
        self.clause[1..].sort_unstable_by_key(|&it| (Reverse(trail.level_of(it)), it.index()));
        self.clause.dedup();
    }

    /// Makes the variables above a level candidates for a decision again.
    fn reopen_above(&mut self, level: u32) {
        let literals = self.formula.trail.literals_above(level);
        literals.iter().for_each(|literal| self.activity.insert(literal.variable()));
    }

    fn restart(&mut self) {
        self.reopen_above(0);
        self.formula.backtrack(0);
        self.next_restart = self.conflicts + RESTART_INTERVAL;
        if self.conflicts >= self.next_forgetting {
            self.formula.forget();
            self.next_forgetting = self.conflicts + 500 + 3 * self.conflicts.isqrt();
        }
    }

    /// Reads off the solution, and forbids it: any other lacks one of its options, or has one more.
    fn take_solution(&mut self) -> Vec<OptionId> {
        let problem = &self.problem;
        let (solution, others): (Vec<_>, Vec<_>) =
            problem.options().partition(|&option| self.formula.trail.is_true(chosen(option)));
        let could_join = |option: &OptionId| {
            let mut bounds =
                problem.entries(*option).iter().filter_map(|it| problem.bounds(it.item));
            bounds.all(|bounds| bounds.lower < bounds.upper)
        };
        let mut clause: Vec<_> = solution.iter().map(|&option| !chosen(option)).collect();
        clause.extend(others.into_iter().filter(could_join).map(chosen));
        self.restart();
        self.formula.require(clause);
        solution
    }
}
