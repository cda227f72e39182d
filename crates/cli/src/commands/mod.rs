//! One module for each command.

mod audit;
mod bench;
mod canon;
mod completions;
mod convert;
mod count;
mod cover;
mod explain;
mod generate;
mod rate;
mod reduce;
mod scramble;
mod solve;
mod solvers;
mod split;
mod tile;

use anyhow::Result;

use crate::exit::Exit;

// Building only the chosen command's flags shortens a run on one puzzle. The list of commands
// then needs their summaries here.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Solve puzzles, and prove each solution unique
    Solve(solve::Solve),
    /// Count or list the solutions of puzzles
    Count(count::Count),
    /// Count, list, sample or optimise the solutions of an exact-cover problem
    Cover(cover::Cover),
    /// Count or draw the ways to tile a board with pieces
    Tile(tile::Tile),
    /// Check a dataset for faults, duplicates and leaks; score answers with --answers
    Audit(audit::AuditCommand),
    /// Rate puzzles on the Sudoku Explainer scale
    Rate(rate::Rate),
    /// Show how puzzles are solved, step by step
    Explain(explain::Explain),
    /// Print canonical forms, or drop equivalent puzzles
    Canon(canon::Canon),
    /// Turn puzzles into random equivalent ones
    Scramble(scramble::Scramble),
    /// Deal records into parts that share no puzzle and no solution
    Split(split::Split),
    /// Generate minimal puzzles that have one solution
    Generate(generate::Generate),
    /// Remove clues until each puzzle is minimal
    Reduce(reduce::Reduce),
    /// Change the format of records, select some, or draw a sheet to print
    Convert(convert::Convert),
    /// Race solvers, or other programs, and check every answer
    Bench(bench::Bench),
    /// List the solvers, what each supports, and the vector level in use
    Solvers(solvers::Solvers),
    /// Print a completion script for a shell
    Completions(completions::Completions),
}

impl Command {
    pub(crate) fn run(self) -> Result<Exit> {
        match self {
            Self::Solve(command) => command.run(),
            Self::Count(command) => command.run(),
            Self::Cover(command) => command.run(),
            Self::Tile(command) => command.run(),
            Self::Audit(command) => command.run(),
            Self::Rate(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Canon(command) => command.run(),
            Self::Scramble(command) => command.run(),
            Self::Split(command) => command.run(),
            Self::Generate(command) => command.run(),
            Self::Reduce(command) => command.run(),
            Self::Convert(command) => command.run(),
            Self::Bench(command) => command.run(),
            Self::Solvers(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
