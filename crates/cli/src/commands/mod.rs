//! One module for each command.

mod audit;
mod bench;
mod canon;
mod completions;
mod count;
mod cover;
mod generate;
mod scramble;
mod solve;
mod solvers;

use anyhow::Result;

use crate::exit::Exit;

#[derive(clap::Subcommand)]
pub enum Command {
    Solve(solve::Solve),
    Count(count::Count),
    Cover(cover::Cover),
    Audit(audit::AuditCommand),
    Canon(canon::Canon),
    Scramble(scramble::Scramble),
    Generate(generate::Generate),
    Bench(bench::Bench),
    Solvers(solvers::Solvers),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Result<Exit> {
        match self {
            Self::Solve(command) => command.run(),
            Self::Count(command) => command.run(),
            Self::Cover(command) => command.run(),
            Self::Audit(command) => command.run(),
            Self::Canon(command) => command.run(),
            Self::Scramble(command) => command.run(),
            Self::Generate(command) => command.run(),
            Self::Bench(command) => command.run(),
            Self::Solvers(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
