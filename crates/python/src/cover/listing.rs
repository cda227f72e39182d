//! Solutions one at a time, from a search that runs a little ahead on threads of its own.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::{process, thread};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use sudex::cover::{OptionId, Report, SearchError};

use super::Settings;
use super::problem::Numbered;
use crate::interrupt;
use crate::keywords::Keywords;

/// Ends each solution in a page.
const END: u32 = u32::MAX;

/// The options of some solutions as native `u32`s, or the search's last word.
enum Message {
    Page(Vec<u8>),
    Ended(Result<Report, SearchError>),
}

/// An iterator over pages of solutions. Dropping it ends the search.
#[pyclass(frozen)]
pub struct CoverPages {
    settings: Settings,
    receiver: Mutex<Receiver<Message>>,
    /// The search goes on while this is held.
    _wanted: Arc<()>,
    /// A fork leaves the search's threads behind.
    process: u32,
}

#[pyfunction]
pub(crate) fn cover_solutions(numbered: Numbered, keywords: Keywords<'_>) -> PyResult<CoverPages> {
    let settings = Settings::take(keywords.positive("limit")?, keywords)?;

    let (sender, receiver) = mpsc::sync_channel(1);
    let wanted = Arc::new(());
    let is_wanted = Arc::downgrade(&wanted);
    let own_settings = settings.clone();
    thread::Builder::new().spawn(move || {
        let go_on =
            |goes_on| if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        let encode = |solution: &[OptionId], page: &mut Vec<u8>| {
            let indices = solution.iter().map(|&option| numbered.index(option) as u32);
            page.extend(indices.chain([END]).flat_map(u32::to_ne_bytes));
        };
        let send = |page: &[u8]| go_on(sender.send(Message::Page(page.into())).is_ok());
        let monitor = |_| go_on(is_wanted.strong_count() > 0);
        let ended = own_settings.search(&numbered.problem, &monitor).list_encoded(encode, send);
        let _ = sender.send(Message::Ended(ended));
    })?;
    Ok(CoverPages { settings, receiver: receiver.into(), _wanted: wanted, process: process::id() })
}

#[pymethods]
impl CoverPages {
    fn __iter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Vec<Bound<'py, PyList>>>> {
        let receiver = self.receiver.try_lock().ok().filter(|_| self.process == process::id());
        let mut receiver = receiver.ok_or_else(|| {
            PyRuntimeError::new_err("another thread or process is reading these solutions")
        })?;
        let page = match interrupt::receive(py, &mut receiver)? {
            Some(Message::Page(page)) => page,
            Some(Message::Ended(result)) => {
                return self.settings.conclude(py, result).map(|_| None);
            }
            None => return Ok(None),
        };
        let indices: Vec<_> = page.as_chunks().0.iter().map(|&it| u32::from_ne_bytes(it)).collect();
        let solutions = indices.split_inclusive(|&index| index == END);
        solutions.map(|it| PyList::new(py, &it[..it.len() - 1])).collect::<PyResult<_>>().map(Some)
    }
}
