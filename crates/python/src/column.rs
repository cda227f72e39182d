//! Reading a batch of grids where it lies: in integer arrays, Arrow's buffers or Python's strings.
//!
//! A [`Borrowed`] column keeps the Python objects alive, and stays with the GIL. The [`Column`]
//! that it lends can be read on any thread.

use numpy::ndarray::{ArrayView3, Axis};
use numpy::prelude::*;
use numpy::{Element, PyReadonlyArray1, PyReadonlyArrayDyn, PyUntypedArray};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBytes, PyFloat, PyList, PyString};
use sudex::board::{Grid, MAX_SIZE, Position};
use sudex::corpus::Damage;

use crate::error::value_error;
use crate::output::INVALID;

/// What a column holds for one record.
pub(crate) enum Field<'a> {
    Grid(Grid),
    Text(&'a [u8]),
    Missing,
    Damaged(Damage),
}

/// How an array lays out each grid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Form {
    pub size: usize,
    /// Whether a grid has two axes.
    pub is_square: bool,
}

/// The parts of a column, as `_columns.parts` makes them.
pub(crate) struct Borrowed<'py> {
    parts: Vec<Box<dyn Part + 'py>>,
    form: Option<Form>,
}

pub(crate) struct Column<'a> {
    /// The index after each part's last record, and its fields.
    parts: Vec<(usize, Box<dyn Fields + 'a>)>,
    /// The form of the grids, unless they are text.
    pub form: Option<Form>,
}

trait Part {
    /// The fields, if the arrays' values are each digit plus `offset`.
    fn fields(&self, offset: u8) -> PyResult<Box<dyn Fields + '_>>;
}

trait Fields: Sync {
    fn len(&self) -> usize;

    fn get(&self, index: usize) -> Field<'_>;

    /// Copies the cells of a 9x9 grid, which may be out of range, if there is a quick way to them.
    fn read_nine(&self, _index: usize, _cells: &mut [u8; 81]) -> bool {
        false
    }
}

impl<'py> FromPyObject<'_, 'py> for Borrowed<'py> {
    type Error = PyErr;

    fn extract(list: pyo3::Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let mut parts = Vec::<Box<dyn Part>>::new();
        let mut form = None;
        for part in list.cast::<PyList>()?.iter() {
            parts.push(if let Ok(array) = part.cast::<PyUntypedArray>() {
                let shape = array.shape();
                let size = shape.iter().skip(1).product::<usize>().isqrt();
                form = Some(Form { size, is_square: shape.len() == 3 });
                integers(array)?
            } else if let Ok(objects) = part.cast::<PyList>() {
                Box::new(objects.iter().map(Object::of).collect::<Vec<_>>())
            } else {
                Box::new(part.extract::<Packed<'py>>()?)
            });
        }
        Ok(Self { parts, form })
    }
}

impl Borrowed<'_> {
    pub(crate) fn column(&self, plus_one: bool) -> PyResult<Column<'_>> {
        let mut parts = Vec::new();
        let mut end = 0;
        for part in &self.parts {
            let fields = part.fields(plus_one.into())?;
            end += fields.len();
            parts.push((end, fields));
        }
        Ok(Column { parts, form: self.form })
    }
}

impl Column<'_> {
    pub(crate) fn len(&self) -> usize {
        self.parts.last().map_or(0, |&(end, _)| end)
    }

    pub(crate) fn get(&self, index: usize) -> Field<'_> {
        let (fields, index) = self.locate(index);
        fields.get(index)
    }

    /// The short cut for 9x9 digits that lie in order. Whatever it declines is for [`Self::get`].
    #[inline]
    pub(crate) fn read_nine(&self, index: usize, cells: &mut [u8; 81]) -> bool {
        let (fields, index) = self.locate(index);
        fields.read_nine(index, cells)
    }

    /// The part with a record, and the record's index in it.
    #[inline]
    fn locate(&self, index: usize) -> (&dyn Fields, usize) {
        let part = self.parts.partition_point(|&(end, _)| end <= index);
        let start = part.checked_sub(1).map_or(0, |previous| self.parts[previous].0);
        (&*self.parts[part].1, index - start)
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &[u8]> + Clone {
        (0..self.len()).filter_map(|index| match self.get(index) {
            Field::Text(text) => Some(text),
            _ => None,
        })
    }
}

trait Integer: Element + Copy + Into<i128> + TryInto<u8> + 'static {}

impl<T: Element + Copy + Into<i128> + TryInto<u8> + 'static> Integer for T {}

fn integers<'py>(array: &Bound<'py, PyUntypedArray>) -> PyResult<Box<dyn Part + 'py>> {
    fn of<'py, T: Integer>(array: &Bound<'py, PyAny>) -> PyResult<Box<dyn Part + 'py>> {
        Ok(Box::new(array.extract::<PyReadonlyArrayDyn<'py, T>>()?))
    }

    let dtype = array.dtype();
    match (dtype.kind(), dtype.itemsize()) {
        (b'u', 1) => of::<u8>(array),
        (b'u', 2) => of::<u16>(array),
        (b'u', 4) => of::<u32>(array),
        (b'u', 8) => of::<u64>(array),
        (b'i', 1) => of::<i8>(array),
        (b'i', 2) => of::<i16>(array),
        (b'i', 4) => of::<i32>(array),
        (b'i', 8) => of::<i64>(array),
        _ => Err(PyTypeError::new_err(format!("expected an array of integers, not of {dtype}"))),
    }
}

impl<T: Integer> Part for PyReadonlyArrayDyn<'_, T> {
    fn fields(&self, offset: u8) -> PyResult<Box<dyn Fields + '_>> {
        let mut grids = self.as_array();
        if grids.ndim() == 2 {
            grids.insert_axis_inplace(Axis(1));
        }
        let grids: ArrayView3<'_, T> = grids.into_dimensionality().map_err(value_error)?;
        let nines = grids.to_slice().filter(|_| grids.dim().1 * grids.dim().2 == 81);
        Ok(Box::new(Integers { grids, nines: nines.map(|all| all.as_chunks().0), offset }))
    }
}

struct Integers<'a, T> {
    grids: ArrayView3<'a, T>,
    /// The same, if they are 9x9 and lie in order.
    nines: Option<&'a [[T; 81]]>,
    offset: u8,
}

impl<T: Integer> Fields for Integers<'_, T> {
    fn len(&self) -> usize {
        self.grids.len_of(Axis(0))
    }

    fn get(&self, index: usize) -> Field<'_> {
        let mut nine = [0; 81];
        let grid = match self.read_nine(index, &mut nine) {
            true => Grid::from_9x9(nine),
            false => {
                let values = self.grids.index_axis(Axis(0), index);
                let mut cells = [0; MAX_SIZE * MAX_SIZE];
                let mut filled = 0;
                for row in values.rows() {
                    let cells = cells.iter_mut().skip(filled);
                    cells
                        .zip(0..row.len())
                        .for_each(|(cell, column)| *cell = self.digit(row[column]));
                    filled += row.len();
                }
                Grid::new(cells.get(..filled).unwrap_or_default())
            }
        };
        grid.map_or_else(|_| self.explain(index), Field::Grid)
    }

    fn read_nine(&self, index: usize, cells: &mut [u8; 81]) -> bool {
        let Some(nines) = self.nines else { return false };
        cells.iter_mut().zip(&nines[index]).for_each(|(cell, &value)| *cell = self.digit(value));
        true
    }
}

impl<T: Integer> Integers<'_, T> {
    /// Whatever is out of range becomes too large a digit.
    #[inline(always)]
    fn digit(&self, value: T) -> u8 {
        value.try_into().unwrap_or(u8::MAX).wrapping_sub(self.offset)
    }

    #[cold]
    fn explain(&self, index: usize) -> Field<'static> {
        let values = self.grids.index_axis(Axis(0), index).map(|&value| value.into());
        let size = values.len().isqrt();
        let least = i128::from(self.offset);
        let most = least + size as i128;
        match values.iter().enumerate().find(|&(_, value)| !(least..=most).contains(value)) {
            Some((cell, value))
                if values.iter().any(|&it| it != 0 && it != i128::from(INVALID)) =>
            {
                let position = Position::of(cell, size);
                let cause = format_args!("{value} at {position} is not from {least} to {most}");
                Field::Damaged(Damage::new(cause))
            }
            Some((_, 0)) => Field::Missing,
            _ => Field::Damaged(Damage::new("the record is marked as invalid")),
        }
    }
}

/// Strings as Arrow keeps them: where each starts, then where the last ends, and their bytes.
#[derive(FromPyObject)]
struct Packed<'py>(PyReadonlyArray1<'py, i64>, PyReadonlyArray1<'py, u8>);

impl Part for Packed<'_> {
    fn fields(&self, _: u8) -> PyResult<Box<dyn Fields + '_>> {
        Ok(Box::new(Strings { offsets: self.0.as_slice()?, bytes: self.1.as_slice()? }))
    }
}

struct Strings<'a> {
    offsets: &'a [i64],
    bytes: &'a [u8],
}

impl Fields for Strings<'_> {
    fn len(&self) -> usize {
        self.offsets.len().saturating_sub(1)
    }

    fn get(&self, index: usize) -> Field<'_> {
        let span = self.offsets[index] as usize..self.offsets[index + 1] as usize;
        self.bytes.get(span).map_or(Field::Missing, Field::Text)
    }
}

/// An element of a list. A `ValueError` stands for a record that it explains.
enum Object {
    String(PyBackedStr),
    Bytes(Box<[u8]>),
    Missing,
    Damaged(Damage),
}

impl Object {
    fn of(object: Bound<'_, PyAny>) -> Self {
        if let Ok(text) = object.extract() {
            Self::String(text)
        } else if let Ok(bytes) = object.cast::<PyBytes>() {
            Self::Bytes(bytes.as_bytes().into())
        } else if let Ok(text) = object.cast::<PyString>() {
            Self::Bytes(text.to_string_lossy().as_bytes().into())
        } else if is_missing(&object) {
            Self::Missing
        } else if object.is_instance_of::<PyValueError>() {
            Self::Damaged(Damage::new(object))
        } else {
            Self::Damaged(Damage::new(format_args!("expected a string, not {object:?}")))
        }
    }
}

/// Whether an object is `None`, NaN or pandas' NA.
fn is_missing(object: &Bound<'_, PyAny>) -> bool {
    object.is_none()
        || object.cast::<PyFloat>().is_ok_and(|it| it.value().is_nan())
        || object.get_type().name().is_ok_and(|name| name == "NAType")
}

impl Part for Vec<Object> {
    fn fields(&self, _: u8) -> PyResult<Box<dyn Fields + '_>> {
        Ok(Box::new(&self[..]))
    }
}

impl Fields for &[Object] {
    fn len(&self) -> usize {
        <[Object]>::len(self)
    }

    fn get(&self, index: usize) -> Field<'_> {
        match &self[index] {
            Object::String(text) => Field::Text(text.as_bytes()),
            Object::Bytes(bytes) => Field::Text(bytes),
            Object::Missing => Field::Missing,
            Object::Damaged(damage) => Field::Damaged(damage.clone()),
        }
    }
}
