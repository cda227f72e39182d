//! Other people's programs as contenders: a file of puzzles in, a line for each puzzle out.

mod process;
mod reply;

use std::ffi::OsString;
use std::fs;
use std::str::FromStr;

use sudex_board::Puzzle;

use self::reply::Reply;
use super::player::{Claim, Entrant, Player, Stop, Terms, Turn};
use super::saved::Mode;
use super::sudoku::write_line;

/// A program to race, which reads a file with a puzzle on each line and prints a line for each.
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
    executable: OsString,
    arguments: Vec<String>,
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

    pub(super) fn entrant(&self) -> Entrant<Puzzle> {
        let program = self.clone();
        let make = move || External { program: program.clone(), tells_several: false };
        Entrant::new(&self.name, Mode::WholeProcess, make)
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

struct External {
    program: Program,
    /// Whether it has ever reported a second solution. Only then does a lone grid mean "unique".
    tells_several: bool,
}

impl Player<Puzzle> for External {
    fn supports(&self, _: &Puzzle) -> bool {
        true
    }

    fn play(&mut self, puzzles: &[Puzzle], terms: &Terms<'_>) -> Result<Turn, Stop> {
        let mut lines = String::new();
        for puzzle in puzzles {
            write_line(puzzle, &mut lines);
            lines.push('\n');
        }
        let cannot_write = |error| Stop::Failed(format!("could not be given its puzzles: {error}"));
        let folder = tempfile::Builder::new().prefix("sudex-").tempdir().map_err(cannot_write)?;
        let input = folder.path().join("puzzles.txt");
        fs::write(&input, &lines).map_err(cannot_write)?;

        let most_output = (1 << 20) + 8 * lines.len() as u64;
        let (output, time) = process::run(&self.program, &input, most_output, terms)?;
        let replies = reply::read_all(&String::from_utf8_lossy(&output), puzzles, terms.limit)?;
        self.tells_several |= replies.iter().any(Reply::is_several);
        let claims = replies.iter().map(|reply| self.claim(*reply, terms.limit)).collect();
        Ok(Turn { time, claims, effort: None })
    }
}

impl External {
    fn claim(&self, reply: Reply, limit: u64) -> Claim {
        match reply {
            Reply::Exactly(count) => Claim::exactly(count, limit),
            Reply::AtLeast(count) => Claim::at_least(count, limit),
            Reply::Solved if self.tells_several => Claim::exactly(1, limit),
            Reply::Solved => Claim::at_least(1, limit),
        }
    }
}
