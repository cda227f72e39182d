//! One module for each command.

mod completions;
mod count;
mod solve;

use anyhow::Result;

use crate::exit::Exit;

#[derive(clap::Subcommand)]
pub enum Command {
    Solve(solve::Solve),
    Count(count::Count),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Result<Exit> {
        match self {
            Self::Solve(command) => command.run(),
            Self::Count(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
