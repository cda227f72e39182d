//! Results as NumPy arrays.

use std::collections::BTreeMap;
use std::ptr;
use std::sync::{Mutex, MutexGuard, PoisonError};

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArrayDyn, PyReadwriteArrayDyn};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyString;
use serde::Serialize;
use sudex::board::{Grid, Puzzle, Variant};

use crate::column::Form;
use crate::error::value_error;

/// Fills a grid that could not be read. Zeros would pass for the empty puzzle in the next call.
pub(crate) const INVALID: u8 = u8::MAX;
/// The grids under one lock: few enough that two workers seldom meet.
const PAGE_GRIDS: usize = 64;

pub(crate) type Array<'py, T> = Bound<'py, PyArray1<T>>;
/// Givens, the regions of jigsaws, and the texts of puzzles that those do not state.
pub(crate) type Puzzles<'py> = (Bound<'py, PyAny>, Option<Bound<'py, PyAny>>, Texts);
/// Some puzzles as ISS text, by their indices.
pub(crate) type Texts = BTreeMap<u64, String>;
/// What is wrong with some records, by their indices.
pub(crate) type Causes = BTreeMap<u64, String>;

/// An array of grids, all zeros to begin with.
pub(crate) struct Grids<'py> {
    array: PyReadwriteArrayDyn<'py, u8>,
    cells: usize,
    plus_one: bool,
}

/// Lets all workers fill an array of grids at once.
pub(crate) struct GridWriter<'a> {
    pages: Vec<Mutex<&'a mut [u8]>>,
    cells: usize,
    offset: u8,
}

impl<'py> Grids<'py> {
    pub(crate) fn new(py: Python<'py>, len: usize, form: Form, plus_one: bool) -> PyResult<Self> {
        static ZEROS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let cells = form.size * form.size;
        let shape: &[_] = if form.is_square { &[len, form.size, form.size] } else { &[len, cells] };
        // NumPy's Python function is slower, but raises where a large allocation fails.
        let array = match len <= PAGE_GRIDS {
            true => PyArrayDyn::zeros(py, shape, false).readwrite(),
            false => ZEROS.import(py, "numpy", "zeros")?.call1((shape, "uint8"))?.extract()?,
        };
        Ok(Self { array, cells, plus_one })
    }

    pub(crate) fn writer(&mut self) -> GridWriter<'_> {
        let all = self.array.as_slice_mut().expect("a new array is contiguous");
        let pages = all.chunks_mut(PAGE_GRIDS * self.cells).map(Mutex::new).collect();
        GridWriter { pages, cells: self.cells, offset: self.plus_one.into() }
    }

    pub(crate) fn finish(self) -> Bound<'py, PyAny> {
        self.array.as_any().clone()
    }
}

impl<'a> GridWriter<'a> {
    pub(crate) fn cursor(&self) -> Cursor<'_, 'a> {
        Cursor { writer: self, page: None }
    }

    pub(crate) fn set(&self, index: u64, grid: &Grid) {
        self.cursor().set(index, grid);
    }

    pub(crate) fn set_invalid(&self, index: u64) {
        self.cursor().cells(index).fill(INVALID);
    }
}

/// Writes neighbouring grids, and keeps their page locked from one to the next.
pub(crate) struct Cursor<'w, 'a> {
    writer: &'w GridWriter<'a>,
    page: Option<(usize, MutexGuard<'w, &'a mut [u8]>)>,
}

impl Cursor<'_, '_> {
    #[inline(always)]
    pub(crate) fn set(&mut self, index: u64, grid: &Grid) {
        self.set_digits(index, grid.cells());
    }

    #[inline(always)]
    pub(crate) fn set_digits(&mut self, index: u64, digits: &[u8]) {
        let offset = self.writer.offset;
        let cells = &mut self.cells(index)[..digits.len()];
        match offset {
            0 => cells.copy_from_slice(digits),
            _ => cells.iter_mut().zip(digits).for_each(|(cell, digit)| *cell = digit + 1),
        }
    }

    #[inline(always)]
    fn cells(&mut self, index: u64) -> &mut [u8] {
        let GridWriter { pages, cells, .. } = self.writer;
        let (number, place) = (index as usize / PAGE_GRIDS, index as usize % PAGE_GRIDS);
        // One page is let go before the next is taken, so no two threads wait for each other.
        self.page.take_if(|(held, _)| *held != number);
        let (_, page) = self.page.get_or_insert_with(|| (number, lock(&pages[number])));
        &mut page[place * cells..][..*cells]
    }
}

/// The arrays of some puzzles: their givens, and for jigsaws their regions.
pub(crate) struct PuzzleArrays<'py> {
    givens: Grids<'py>,
    regions: Option<Grids<'py>>,
    variant: Variant,
    texts: Mutex<Texts>,
}

pub(crate) struct PuzzleWriter<'a> {
    givens: GridWriter<'a>,
    regions: Option<GridWriter<'a>>,
    variant: Variant,
    texts: &'a Mutex<Texts>,
}

impl<'py> PuzzleArrays<'py> {
    pub(crate) fn new(
        py: Python<'py>,
        len: usize,
        form: Form,
        plus_one: bool,
        variant: Variant,
    ) -> PyResult<Self> {
        let regions =
            (variant == Variant::Jigsaw).then(|| Grids::new(py, len, form, false)).transpose()?;
        Ok(Self {
            givens: Grids::new(py, len, form, plus_one)?,
            regions,
            variant,
            texts: Mutex::default(),
        })
    }

    pub(crate) fn writer(&mut self) -> PuzzleWriter<'_> {
        let regions = self.regions.as_mut().map(Grids::writer);
        PuzzleWriter {
            givens: self.givens.writer(),
            regions,
            variant: self.variant,
            texts: &self.texts,
        }
    }

    pub(crate) fn finish(self) -> Puzzles<'py> {
        let texts = std::mem::take(&mut *lock(&self.texts));
        (self.givens.finish(), self.regions.map(Grids::finish), texts)
    }
}

impl PuzzleWriter<'_> {
    pub(crate) fn set(&self, index: u64, puzzle: &Puzzle) -> PyResult<()> {
        let shape = puzzle.shape();
        let has_own_rules = shape.has_constraints() || shape.variant() != self.variant;
        if let Some(text) = has_own_rules.then(|| sudex::variants::to_iss(puzzle)).flatten() {
            lock(self.texts).insert(index, text);
            self.givens.set(index, puzzle.givens());
            return Ok(());
        }
        self.givens.set(index, givens(puzzle)?);
        if let Some((writer, regions)) = self.regions.as_ref().zip(puzzle.shape().regions()) {
            writer.cursor().cells(index).copy_from_slice(regions);
        }
        Ok(())
    }

    pub(crate) fn set_invalid(&self, index: u64) {
        self.givens.set_invalid(index);
    }
}

/// A puzzle's givens, unless they are not all that it says of its cells.
pub(crate) fn givens(puzzle: &Puzzle) -> PyResult<&Grid> {
    match puzzle.pencilmarks() {
        None => Ok(puzzle.givens()),
        Some(_) => Err(value_error(
            "pencilmarks do not fit an array of givens; as strings, such puzzles can be solved, \
             counted, audited, split and scored",
        )),
    }
}

/// One of a few words for each record. It becomes an array of shared strings.
#[derive(Default)]
pub(crate) struct Words {
    known: Vec<&'static str>,
    codes: Vec<u8>,
}

impl Words {
    #[inline]
    pub(crate) fn push(&mut self, word: &'static str) {
        let code = self.code(word);
        self.codes.push(code);
    }

    pub(crate) fn append(&mut self, more: Self) {
        if self.codes.is_empty() {
            return *self = more;
        }
        let own: Vec<_> = more.known.iter().map(|word| self.code(word)).collect();
        self.codes.extend(more.codes.iter().map(|&code| own[usize::from(code)]));
    }

    #[inline]
    fn code(&mut self, word: &'static str) -> u8 {
        let is_same = |&known: &&str| ptr::eq(known, word) || known == word;
        self.known.iter().position(is_same).unwrap_or_else(|| {
            self.known.push(word);
            self.known.len() - 1
        }) as u8
    }
}

impl<'py> IntoPyObject<'py> for Words {
    type Target = PyArray1<Py<PyAny>>;
    type Output = Array<'py, Py<PyAny>>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let known: Vec<_> = self.known.iter().map(|word| PyString::intern(py, word)).collect();
        let word = |&code: &u8| known[usize::from(code)].clone().into_any().unbind();
        Ok(PyArray1::from_iter(py, self.codes.iter().map(word)))
    }
}

/// A value for each record. It becomes an array without being copied.
#[derive(Default)]
pub(crate) struct Values<T>(Vec<T>);

impl<T> Values<T> {
    pub(crate) fn push(&mut self, value: T) {
        self.0.push(value);
    }
}

impl<'py, T: Element> IntoPyObject<'py> for Values<T> {
    type Target = PyArray1<T>;
    type Output = Array<'py, T>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(self.0.into_pyarray(py))
    }
}

/// A summary, as the command line writes it.
pub(crate) fn json(summary: &impl Serialize) -> String {
    serde_json::to_string(summary).expect("every summary serialises")
}

/// A panic reaches the caller anyway, so poisoning has nothing to add.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
