//! The `sudex` command: flags, progress, reports and exit codes around the `sudex` library.
//!
//! This is a library only so that the Python package can hold the same command.

mod advice;
mod commands;
mod console;
mod destination;
mod dispute;
mod exit;
mod flags;
mod help;
mod inputs;
mod interrupt;
mod listener;
mod run;
mod summary;
mod target;

use std::ffi::OsString;
use std::sync::OnceLock;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::exit::Exit;

const AFTER_HELP: &str = "\
Examples:
  sudex solve puzzles.txt --verify
  sudex solve ..31...44....2..
  sudex audit test.csv --against train.csv
  sudex audit test.csv --answers predictions.txt
  sudex help solve

Exit codes:
  0    every record was answered, or every one until the reader closed the pipe
  1    some record was invalid or unknown, a check confirmed too little, or an audit has findings
  2    could not run: usage, an unreadable file or a failed write
  3    solvers disagree, or one gave a wrong solution
  130  interrupted";

/// Fast Sudoku and exact-cover solvers that check each other.
#[derive(Parser)]
#[command(name = "sudex", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// The program and first arguments that start this command, unless that is this executable alone.
static LAUNCHER: OnceLock<(OsString, Vec<String>)> = OnceLock::new();

/// Runs a command line, whose first word is the command's name, and returns its exit code. It takes
/// over the process: it handles signals, and may exit.
pub fn run(command_line: impl IntoIterator<Item = OsString>) -> u8 {
    let matches = help::with_groups(Cli::command()).get_matches_from(command_line);
    let command = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command;
    interrupt::listen();
    command.run().unwrap_or_else(|error| Exit::reporting(&error)) as u8
}

/// Says how to start the command again, where it runs inside another program.
pub fn set_launcher(program: OsString, arguments: Vec<String>) {
    LAUNCHER.get_or_init(|| (program, arguments));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_are_consistent_and_every_command_has_examples() {
        Cli::command().debug_assert();
        let listed = Cli::command();
        let mut built = Cli::command();
        built.build();
        for (listed, command) in listed.get_subcommands().zip(built.get_subcommands()) {
            assert_eq!(listed.get_about(), command.get_about());
            let help =
                command.get_after_help().or(command.get_after_long_help()).map(ToString::to_string);
            let example = format!("sudex {}", command.get_name());
            assert!(help.is_some_and(|help| help.contains(&example)), "no example of {example}");
        }
    }
}
