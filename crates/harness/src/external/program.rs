//! The command line of a program.

use std::ffi::OsString;
use std::str::FromStr;

/// A program to race. One for Sudoku reads a file with a puzzle on each line and prints a line for
/// each. One for exact cover reads an instance in Knuth's format and prints its count, or
/// the options of a solution.
///
/// In its arguments `{}` stands for the file; without one, the file is its standard input. As text
/// it is `NAME=COMMAND`, with words quoted as in a POSIX shell, though no shell is run.
///
/// ```
/// let program: sudex_harness::Program = "mine='./my solver' --unique {}".parse()?;
/// assert_eq!(program.name(), "mine");
/// # Ok::<(), sudex_harness::ProgramError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    name: String,
    pub(super) executable: OsString,
    pub(super) arguments: Vec<String>,
}

/// Why some text is not a [`Program`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProgramError {
    /// The name or the command is missing.
    #[error("write a name and a command, as in 'mine=./solver {{}}'")]
    Incomplete,
    /// A quote is never closed.
    #[error("the command has a quote that is never closed")]
    OpenQuote,
}

impl Program {
    /// A program with this name in the reports.
    pub fn new<A: Into<String>>(
        name: &str,
        executable: impl Into<OsString>,
        arguments: impl IntoIterator<Item = A>,
    ) -> Self {
        let arguments = arguments.into_iter().map(Into::into).collect();
        Self { name: name.into(), executable: executable.into(), arguments }
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl FromStr for Program {
    type Err = ProgramError;

    fn from_str(text: &str) -> Result<Self, ProgramError> {
        let (name, command) = text.split_once('=').ok_or(ProgramError::Incomplete)?;
        let words = shlex::split(command).ok_or(ProgramError::OpenQuote)?;
        match (name.trim(), words.split_first()) {
            ("", _) | (_, None) => Err(ProgramError::Incomplete),
            (name, Some((executable, arguments))) => Ok(Self::new(name, executable, arguments)),
        }
    }
}
