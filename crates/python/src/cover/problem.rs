//! An exact-cover problem from a file, or from numbered items and options.

use std::path::PathBuf;

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use sudex::corpus::open_text;
use sudex::cover::{BuildError, Entry, Instance, ItemId, LoadError, OptionId, Problem, ReadError};

use crate::error::{text_error, value_error};

/// A problem, with the index that each of its options has for the caller.
#[derive(Clone)]
pub(crate) struct Numbered {
    pub problem: Problem,
    indices: Vec<usize>,
}

/// As `_statement.Statement` has it.
#[derive(FromPyObject)]
struct Statement<'py> {
    /// The caller's own items, for messages.
    items: Bound<'py, PyAny>,
    /// `None` for a secondary item.
    bounds: Vec<Option<(u32, u32)>>,
    /// The items of all options, one option after another, and where each option ends.
    entries: PyReadonlyArray1<'py, i64>,
    ends: PyReadonlyArray1<'py, i64>,
    /// The colour of each entry, or -1.
    colours: Option<PyReadonlyArray1<'py, i64>>,
    costs: Option<Vec<u64>>,
}

impl<'py> FromPyObject<'_, 'py> for Numbered {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if object.is_instance_of::<pyo3::types::PyString>() {
            Self::load(object.extract()?)
        } else {
            object.extract::<Statement<'py>>()?.build()
        }
    }
}

impl Numbered {
    fn load(path: PathBuf) -> PyResult<Self> {
        let name = path.display();
        let loaded = open_text(&path, None).map_err(LoadError::from);
        let instance = loaded.and_then(|file| Instance::load(file, None));
        let instance = instance.map_err(|error| match error {
            LoadError::Io(error) => text_error(&path, &error),
            LoadError::Read(ReadError { line, fault, .. }) => {
                value_error(format_args!("{name}:{line}: {fault}"))
            }
            error => value_error(format_args!("{name}: {error}")),
        })?;
        let indices = instance.problem().options().map(|option| instance.number(option) - 1);
        Ok(Self { indices: indices.collect(), problem: instance.problem().clone() })
    }

    pub(crate) fn index(&self, option: OptionId) -> usize {
        self.indices[option.index()]
    }

    pub(crate) fn indices(&self, solution: &[OptionId]) -> Vec<usize> {
        solution.iter().map(|&option| self.index(option)).collect()
    }
}

impl Statement<'_> {
    /// An option without a primary item is left out, as it is in a file.
    fn build(&self) -> PyResult<Numbered> {
        let mut builder = Problem::builder();
        let declare = |(name, bounds): (usize, &Option<_>)| match *bounds {
            Some((lower, upper)) => builder.primary_within(name.to_string(), lower..=upper),
            None => builder.secondary(name.to_string()),
        };
        let items: Result<Vec<ItemId>, _> = self.bounds.iter().enumerate().map(declare).collect();
        let items = items.map_err(|error| value_error(self.explain(error)))?;

        let colours =
            self.colours.as_ref().map(|it| it.as_slice()).transpose()?.unwrap_or_default();
        let names = (0..=*colours.iter().max().unwrap_or(&-1)).map(|name| name.to_string());
        let palette: Result<Vec<_>, _> = names.map(|name| builder.colour(name)).collect();
        let palette = palette.map_err(value_error)?;
        let entries = self.entries.as_slice()?;
        let entry = |place: usize| Entry {
            item: items[entries[place] as usize],
            colour: colours.get(place).and_then(|&colour| palette.get(colour as usize).copied()),
        };

        let mut indices = Vec::new();
        let mut start = 0;
        for (index, &end) in self.ends.as_slice()?.iter().enumerate() {
            let places = std::mem::replace(&mut start, end as usize)..end as usize;
            let added = builder.option_of(places.map(entry)).and_then(|option| match &self.costs {
                Some(costs) => builder.set_cost(option, costs[index]),
                None => Ok(()),
            });
            match added {
                Ok(()) => indices.push(index),
                Err(BuildError::NoPrimaryItem) => {}
                Err(error) => {
                    return Err(value_error(format_args!(
                        "option {index}: {}",
                        self.explain(error)
                    )));
                }
            }
        }
        Ok(Numbered { problem: builder.build(), indices })
    }

    /// The builder knows an item only by its number.
    fn explain(&self, error: BuildError) -> String {
        let (name, advice) = match &error {
            BuildError::BadBounds { item, .. } => (item, ""),
            BuildError::ColouredPrimary(item) => (item, "; list it in `secondary`"),
            BuildError::RepeatedItem(item) => (item, "; a 0/1 matrix must be a NumPy array"),
            _ => return error.to_string(),
        };
        let item = name.parse::<usize>().ok().and_then(|number| self.items.get_item(number).ok());
        let item = item.map_or_else(|| name.clone(), |item| format!("{item:?}"));
        error.to_string().replacen(&format!("{name:?}"), &item, 1) + advice
    }
}
