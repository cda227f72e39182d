//! The question, and who answers and checks it.

use std::borrow::Cow;
use std::sync::LazyLock;

use sudex_board::{Budget, Task};
use sudex_simd::Level;

use crate::check::CrossCheck;
use crate::{Engine, Registry};
use sudex_roster::UnknownSolver;

/// The operation behind `solve` and `count`: a question for each puzzle, a solver to answer it,
/// and the checks. Every solution passes the rules check, whatever else is asked for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solve {
    /// What is asked of each puzzle.
    pub question: Question,
    /// The name of the solver that answers; `auto` to begin with.
    pub solver: String,
    /// The vector instructions to use; the best of this CPU to begin with.
    pub level: Level,
    /// The steps after which a puzzle is given up.
    pub budget: Budget,
    /// Whether every answer is confirmed by code that shares nothing with its solver.
    pub verify: bool,
    /// Which solvers answer each puzzle again.
    pub cross_check: Checking,
    /// The steps of each of those on each puzzle, in place of an allowance by its difficulty.
    pub cross_check_budget: Option<Budget>,
    /// Solvers that can be named besides the built-in ones.
    pub own_engines: Vec<Engine>,
}

/// What is asked of a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question {
    /// Any solution.
    First,
    /// The solution, if there is exactly one.
    Unique,
    /// The number of solutions, up to this limit.
    Count(u64),
    /// The same, and a sink gets the solutions themselves.
    List(u64),
}

/// The solvers of a cross-check.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Checking {
    /// There is no cross-check.
    #[default]
    Off,
    /// Those that suit each puzzle.
    Usual,
    /// Those with these names.
    Named(Vec<String>),
}

impl Solve {
    /// Has `auto` answer a question, with no budget and no check but that of the rules.
    pub fn new(question: Question) -> Self {
        Self {
            question,
            solver: "auto".into(),
            level: Level::best(),
            budget: Budget::UNLIMITED,
            verify: false,
            cross_check: Checking::Off,
            cross_check_budget: None,
            own_engines: Vec::new(),
        }
    }

    /// Finds each puzzle's solution, and settles whether it is the only one.
    pub fn unique() -> Self {
        Self::new(Question::Unique)
    }

    /// Turns [`verify`](Self::verify) on.
    #[must_use]
    pub fn with_verification(self) -> Self {
        Self { verify: true, ..self }
    }

    /// Sets the solvers of the cross-check.
    #[must_use]
    pub fn with_cross_check(self, cross_check: Checking) -> Self {
        Self { cross_check, ..self }
    }

    /// The solvers that the names stand for. Running does this too; call it to fail sooner.
    pub fn plan(&self) -> Result<CrossCheck, UnknownSolver> {
        // Building a registry takes as long as solving several easy puzzles.
        static STANDARD: LazyLock<Registry> = LazyLock::new(Registry::standard);
        let mut registry = match self.level.name() == Level::best().name() {
            true => Cow::Borrowed(&*STANDARD),
            false => Cow::Owned(Registry::with_level(self.level)),
        };
        self.own_engines.iter().for_each(|engine| registry.to_mut().add(engine.clone()));
        let mut plan = CrossCheck::new(registry.get(&self.solver)?.clone());
        plan = match &self.cross_check {
            Checking::Off => plan,
            Checking::Usual => plan.with_usual_checkers(&registry),
            Checking::Named(names) => {
                let checkers = names.iter().map(|name| registry.get(name).cloned());
                plan.with_checkers(checkers.collect::<Result<Vec<_>, _>>()?)
            }
        };
        if let Some(budget) = self.cross_check_budget {
            plan = plan.with_checker_budget(budget);
        }
        Ok(if self.verify { plan.with_verification() } else { plan })
    }

    pub(super) fn task(&self) -> Task<'static> {
        let task = match self.question {
            Question::First => Task::first(),
            Question::Unique => Task::unique(),
            Question::Count(limit) | Question::List(limit) => Task::count(limit),
        };
        task.with_budget(self.budget)
    }
}
