//! What `solve`, `count` and `audit` share: choosing the solvers, and accounting for their answers.

mod dispute;
mod ledger;
mod row;
mod run;

use anyhow::Result;
use clap::Args;
pub use ledger::{Entries, Ledger};
pub use row::Row;
pub use run::Answering;
use sudex::board::{Budget, Task};
use sudex::check::CrossCheck;
use sudex::simd::Level;

use crate::flags::{self, LevelFlag};

const DEFAULT_CHECKERS: [&str; 3] = ["simd", "dlx", "backtrack"];

/// Who answers, who checks, and at what cost.
#[derive(Args)]
#[command(next_help_heading = "Solving")]
pub struct SolverFlags {
    /// The solver that answers; `sudex solvers` lists them
    #[arg(long, value_name = "NAME", default_value = "auto")]
    pub solver: String,

    /// Give up on a puzzle, as `unknown`, after this many search steps
    #[arg(long, value_name = "N", default_value = "unlimited", value_parser = flags::budget)]
    pub budget: Budget,

    /// Have other solvers check every answer: the usual ones, or those listed
    #[arg(long, value_name = "LIST", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    pub cross_check: Option<Vec<String>>,

    /// Steps that each checker may take on each puzzle, or `unlimited` [default: by difficulty]
    #[arg(long, value_name = "N", requires = "cross_check", value_parser = flags::budget)]
    pub cross_check_budget: Option<Budget>,
}

/// Everything that decides the answers of a run.
pub struct Plan {
    pub check: CrossCheck,
    pub task: Task<'static>,
    level: Level,
    checking: Checking,
    /// The command and flags that ask the same question, such as `count --limit 5`.
    question: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Checking {
    Off,
    /// Those of the usual checkers that apply.
    Usual,
    /// The checkers that the user named, each of which is accounted for.
    Listed,
}

impl Plan {
    pub fn new(
        flags: &SolverFlags,
        level: &LevelFlag,
        task: Task<'static>,
        question: String,
    ) -> Result<Self> {
        let (checking, names) = match flags.cross_check.as_deref() {
            None => (Checking::Off, Vec::new()),
            Some([]) => (Checking::Usual, DEFAULT_CHECKERS.to_vec()),
            Some(names) => (Checking::Listed, names.iter().map(String::as_str).collect()),
        };
        let registry = level.registry();
        let checkers = names
            .into_iter()
            .map(|name| registry.get(name).cloned())
            .collect::<Result<Vec<_>, _>>()?;
        let mut check =
            CrossCheck::new(registry.get(&flags.solver)?.clone()).with_checkers(checkers);
        if let Some(budget) = flags.cross_check_budget {
            check = check.with_checker_budget(budget);
        }
        Ok(Self {
            check,
            task: task.with_budget(flags.budget),
            level: level.level(),
            checking,
            question,
        })
    }
}
