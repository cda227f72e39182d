//! Keyword arguments, each of which means the same in every call.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use sudex::GroupBy;
use sudex::board::{BoxSize, Budget};
use sudex::corpus::ReadOptions;
use sudex::pipeline::Threads;
use sudex::solve::{Checking, Question, Solve};

use crate::error::value_error;

const MAX_THREADS: usize = 1024;

/// The keywords of a call that have not been taken yet. One whose value is `None` counts as absent.
pub(crate) struct Keywords<'py>(Bound<'py, PyDict>);

impl<'py> FromPyObject<'_, 'py> for Keywords<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self(object.cast::<PyDict>()?.to_owned()))
    }
}

impl<'py> Keywords<'py> {
    /// Takes a keyword, which should be what `expected` says.
    pub(crate) fn take<T: FromPyObjectOwned<'py>>(
        &self,
        name: &str,
        expected: &str,
    ) -> PyResult<Option<T>> {
        if self.0.is_empty() {
            return Ok(None);
        }
        let Some(value) = self.0.get_item(name)? else { return Ok(None) };
        self.0.del_item(name)?;
        value.extract::<Option<T>>().map_err(|error| {
            let message = format!("{name} must be {expected}, not {value:?}");
            match Into::<PyErr>::into(error).is_instance_of::<PyOverflowError>(value.py()) {
                true => value_error(message),
                false => PyTypeError::new_err(message),
            }
        })
    }

    pub(crate) fn flag(&self, name: &str) -> PyResult<bool> {
        Ok(self.take(name, "True or False")?.unwrap_or(false))
    }

    pub(crate) fn number<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        self.take(name, "an integer from 0 to 2**64 - 1")
    }

    pub(crate) fn positive(&self, name: &str) -> PyResult<Option<u64>> {
        match self.take(name, "an integer from 1 to 2**64 - 1")? {
            Some(0) => Err(value_error(format_args!("{name} must be at least 1"))),
            number => Ok(number),
        }
    }

    /// Takes a string, and reads it as the command line would.
    pub(crate) fn parsed<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Option<T>> {
        let parse = |text: String| {
            text.parse().map_err(|error| value_error(format_args!("{name}={text:?}: {error}")))
        };
        self.take(name, "a string")?.map(parse).transpose()
    }

    /// Takes one value, or a first and a last.
    pub(crate) fn range<T>(&self, name: &str) -> PyResult<Option<RangeInclusive<T>>>
    where
        T: FromPyObjectOwned<'py> + Copy + PartialOrd,
    {
        let is_pair = |value: Bound<'_, PyAny>| value.is_instance_of::<PyTuple>();
        let expected = "a number, or a tuple of the first and the last";
        let ends = match self.0.get_item(name)?.is_some_and(is_pair) {
            true => self.take(name, expected)?,
            false => self.take(name, expected)?.map(|only: T| [only, only]),
        };
        match ends {
            Some([first, last]) if first > last => {
                Err(value_error(format_args!("{name} must have its smaller number first")))
            }
            ends => Ok(ends.map(|[first, last]| first..=last)),
        }
    }

    pub(crate) fn group_by(&self) -> PyResult<GroupBy> {
        let expected = GroupBy::NAMES.join(" or ");
        let parse = |name: String| {
            let unknown = format!("group_by must be {expected}, not {name:?}");
            name.parse().map_err(|_| value_error(unknown))
        };
        self.take("group_by", &expected)?.map_or(Ok(GroupBy::default()), parse)
    }

    pub(crate) fn seed(&self) -> PyResult<u64> {
        Ok(self.number("seed")?.unwrap_or(0))
    }

    /// The number of threads, if one is asked for.
    pub(crate) fn threads(&self) -> PyResult<Option<Threads>> {
        match self.take("threads", "a positive integer, or None for one on each core")? {
            Some(count) if count > MAX_THREADS => {
                Err(value_error(format_args!("threads must be at most {MAX_THREADS}")))
            }
            count => Ok(count.map(Threads::new)),
        }
    }

    pub(crate) fn budget(&self, name: &str) -> PyResult<Option<Budget>> {
        Ok(self.number(name)?.map(Budget::steps))
    }

    pub(crate) fn boxes(&self) -> PyResult<Option<BoxSize>> {
        #[derive(FromPyObject)]
        enum Boxes {
            Text(String),
            Pair([usize; 2]),
        }

        let boxes = self.take("box", "(rows, columns), such as (2, 3)")?.map(|boxes| match boxes {
            Boxes::Text(text) => text.parse(),
            Boxes::Pair([rows, columns]) => BoxSize::new(rows, columns),
        });
        boxes.transpose().map_err(value_error)
    }

    pub(crate) fn cross_check(&self) -> PyResult<Checking> {
        #[derive(FromPyObject)]
        enum Checkers {
            Usual(bool),
            Listed(String),
            Named(Vec<String>),
        }

        Ok(match self.take("cross_check", "True, or the names of solvers")? {
            None | Some(Checkers::Usual(false)) => Checking::Off,
            Some(Checkers::Usual(true)) => Checking::Usual,
            Some(Checkers::Listed(names)) => {
                Checking::Named(names.split(',').map(String::from).collect())
            }
            Some(Checkers::Named(names)) => Checking::Named(names),
        })
    }

    /// The rules of the puzzles, and how they are written.
    pub(crate) fn notation(&self) -> PyResult<ReadOptions> {
        let mut options = ReadOptions::default();
        let variant = self.parsed("variant")?;
        (options.variant, options.variant_is_fixed) =
            (variant.unwrap_or_default(), variant.is_some());
        options.boxes = self.boxes()?;
        options.symbols = self.parsed("symbols")?;
        options.plus_one = self.flag("plus_one")?;
        options.ignores_prose = self.flag("ignore_prose")?;
        Ok(options)
    }

    /// Who answers a question, and who checks.
    pub(crate) fn solving(&self, question: Question) -> PyResult<Solve> {
        let mut solve = Solve::new(question);
        solve.solver = self.parsed("solver")?.unwrap_or(solve.solver);
        solve.level = self.parsed("vector_level")?.unwrap_or(solve.level);
        solve.budget = self.budget("budget")?.unwrap_or_default();
        solve.verify = self.flag("verify")?;
        solve.cross_check = self.cross_check()?;
        solve.cross_check_budget = self.budget("cross_check_budget")?;
        #[cfg(feature = "faulty-solver")]
        solve.own_engines.extend((solve.solver == "faulty").then(crate::faulty::engine));
        Ok(solve)
    }

    /// Refuses any keyword that was not taken.
    pub(crate) fn finish(self) -> PyResult<()> {
        self.0.iter().next().map_or(Ok(()), |(name, _)| {
            Err(PyTypeError::new_err(format!("unexpected keyword argument {name:?}")))
        })
    }
}
