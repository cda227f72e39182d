//! `sudex completions`.

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::destination::Destination;
use crate::exit::Exit;

const EXAMPLES: &str = "\
Examples:
  source <(sudex completions bash)
  sudex completions fish > ~/.config/fish/completions/sudex.fish";

/// Print a completion script for a shell
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Completions {
    /// The shell to complete for
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "sudex", &mut script);
        Destination::open(None)?.commit_bytes(&script)?;
        Ok(Exit::Success)
    }
}
