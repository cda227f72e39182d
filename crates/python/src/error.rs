//! The library's errors as Python's exceptions, with the keywords that would mend them.

use std::ffi::CString;
use std::fmt::Display;
use std::io;
use std::path::Path;

use pyo3::create_exception;
use pyo3::exceptions::{PyRuntimeError, PyRuntimeWarning, PyValueError};
use pyo3::prelude::*;
use sudex::audit::AuditError;
use sudex::board::Halt;
use sudex::corpus::{Damage, Hint, ReadError, WriteError};
use sudex::cover::SearchError;
use sudex::generate::{GenerateError, RunError};
use sudex::job;
use sudex::rate::RateError;
use sudex::score::ScoreError;
use sudex::split::SplitError;

create_exception!(
    sudex,
    DisputeError,
    PyRuntimeError,
    "Solvers disagree, or one gave a wrong solution. This is a fault in sudex."
);
create_exception!(
    sudex,
    OutOfBudgetError,
    PyRuntimeError,
    "The budget of search steps ran out before an exact-cover search had its answer."
);
create_exception!(
    sudex,
    SudexWarning,
    PyRuntimeWarning,
    "A call did less than was asked, such as a cross-check that confirmed nothing."
);

/// The line that a warning points at is that of the package's caller.
const CALLER: i32 = 2;

pub(crate) fn value_error(message: impl Display) -> PyErr {
    PyValueError::new_err(message.to_string())
}

pub(crate) fn warn(py: Python<'_>, message: impl Display) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<SudexWarning>(), &CString::new(message.to_string())?, CALLER)
}

/// The `OSError` of this kind, or a `ValueError` if a file's content is at fault.
pub(crate) fn file_error(kind: Option<io::ErrorKind>, message: impl Display) -> PyErr {
    match kind {
        Some(kind) => io::Error::new(kind, message.to_string()).into(),
        None => value_error(message),
    }
}

/// The same for a file that is opened as plain text.
pub(crate) fn text_error(path: &Path, error: &io::Error) -> PyErr {
    let error = ReadError::io(&path.display().to_string(), error);
    file_error(error.io_kind(), error)
}

/// Why a record is invalid.
pub(crate) fn cause(damage: &Damage) -> String {
    advised(damage, damage.hint())
}

/// A message of the reader's, and then the keyword that its hint stands for.
pub(crate) fn advised(message: impl Display, hint: Option<&Hint>) -> String {
    let advice = match hint {
        Some(Hint::Variant(variant)) => format!("variant=\"{variant}\""),
        Some(Hint::Boxes(boxes)) => format!("box=({}, {})", boxes.rows(), boxes.columns()),
        Some(Hint::JigsawOrLatin(size)) => {
            format!("variant=\"jigsaw\", or box=(1, {size}) for a Latin square")
        }
        Some(Hint::IgnoreProse) => "ignore_prose=True to solve it without them".into(),
        Some(Hint::Symbols) => "`symbols`".into(),
        Some(Hint::GridOrLine) => "format=\"grid\" or format=\"line\"".into(),
        Some(Hint::Column) => "`column`".into(),
        Some(Hint::PlusOne) => "plus_one=True".into(),
        _ => return message.to_string(),
    };
    format!("{message}; pass {advice}")
}

/// An error of the library.
pub(crate) trait Raise {
    fn raise(self) -> PyErr;
}

impl Raise for ReadError {
    fn raise(self) -> PyErr {
        file_error(self.io_kind(), advised(&self, self.hint()))
    }
}

impl Raise for WriteError {
    fn raise(self) -> PyErr {
        file_error(self.io_kind(), self)
    }
}

impl Raise for job::Error {
    fn raise(self) -> PyErr {
        match self {
            Self::Read(error) => error.raise(),
            Self::Write(error) => error.raise(),
            Self::Unsupported { .. } => value_error(format_args!("{self}; try solver=\"auto\"")),
            _ => value_error(self),
        }
    }
}

impl Raise for AuditError {
    fn raise(self) -> PyErr {
        match self {
            Self::Job(error) => error.raise(),
            _ => value_error(self),
        }
    }
}

impl Raise for ScoreError {
    fn raise(self) -> PyErr {
        match self {
            Self::Job(error) => error.raise(),
            _ => value_error(self),
        }
    }
}

impl Raise for RateError {
    fn raise(self) -> PyErr {
        match self {
            Self::Job(error) => error.raise(),
            _ => value_error(self),
        }
    }
}

impl Raise for SplitError {
    fn raise(self) -> PyErr {
        match self {
            Self::SharesUnmet { .. } => {
                value_error(format_args!("{self}; change the shares, or `group_by`"))
            }
            Self::Job(error) => error.raise(),
            _ => value_error(self),
        }
    }
}

impl Raise for RunError {
    fn raise(self) -> PyErr {
        let (cause, found) = match self {
            Self::Request { cause, found, .. } => (cause, found),
            Self::Job(error) => return error.raise(),
            _ => return value_error(self),
        };
        match cause {
            GenerateError::Solver(Halt::Disputed) => {
                DisputeError::new_err("the solver gave a wrong answer")
            }
            GenerateError::GaveUp(_) => value_error(format_args!(
                "{cause}, with {found} found; ask for less, or raise `attempts`"
            )),
            GenerateError::TooLarge { fewest, .. } => {
                value_error(format_args!("{cause}; try clues={fewest}"))
            }
            _ => value_error(cause),
        }
    }
}

impl Raise for SearchError {
    fn raise(self) -> PyErr {
        match self {
            Self::WrongSolution { .. } | Self::Disagreement(_) | Self::CostDispute { .. } => {
                DisputeError::new_err(self.to_string())
            }
            _ => value_error(self),
        }
    }
}

impl Raise for PyErr {
    fn raise(self) -> PyErr {
        self
    }
}
