"""Bringing the columns of other libraries into the forms that the native module reads."""

import math
import os
import sys
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from collections.abc import Set as AbstractSet
from itertools import groupby
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# Consecutive records: an integer array of grids, Arrow's offsets and bytes, or a list of strings.
# In a list, None is a missing record and a ValueError is one that cannot be read.
Part: TypeAlias = NDArray[Any] | tuple[NDArray[np.int64], NDArray[np.uint8]] | list[Any]

_BYTES = np.dtype(np.uint8)
_SIZES = range(4, 26)
_SHAPES = {shape for size in _SIZES for shape in [(size * size,), (size, size)]}
# The types of polars whose Arrow memory holds something other than the values.
_POLARS_OF_OBJECTS = ("Object", "Categorical", "Enum")
_EXPECTED = "an integer array of shape (N, cells) or (N, size, size), or a sequence of strings"


def parts(values: object, name: str) -> list[Part]:
    """A batch of grids, without a copy where its memory can be read as it is."""
    if type(values) is np.ndarray:
        if values.dtype is _BYTES and values.shape[1:] in _SHAPES:
            return [values]
        if values.dtype.kind in "OSTU" and values.ndim > 0:
            return _list_parts(values.tolist(), name)
        return [_checked(values, name)]
    if isinstance(values, list):
        return _list_parts(values, name)
    if isinstance(values, (str, bytes)):
        return [[values]]
    if isinstance(values, os.PathLike):
        raise TypeError(f"{name} must be {_EXPECTED}; for a file, pass sudex.read(path)")
    if np.ma.is_masked(values):
        raise TypeError(f"{name} must not be masked; fill the blanks with 0")
    if str(getattr(values, "dtype", "")).startswith(_POLARS_OF_OBJECTS):
        return _list_parts(as_list(values, name), name)
    if (found := _arrow_parts(values, name)) is not None:
        return found
    if hasattr(values, "__array__"):
        return parts(np.asarray(values), name)
    if isinstance(values, Iterable) and not isinstance(values, (Mapping, AbstractSet)):
        return _list_parts(list(values), name)
    raise TypeError(f"{name} must be {_EXPECTED}, not {type(values).__name__}")


def _checked(array: NDArray[Any], name: str) -> NDArray[Any]:
    if array.dtype.kind not in "iu":
        raise TypeError(f"{name} must be {_EXPECTED}, not an array of {array.dtype}")
    if array.shape[1:] not in _SHAPES:
        advice = "; put a single grid in a list" if array.shape in _SHAPES else ""
        raise ValueError(
            f"{name} must have the shape (N, cells) or (N, size, size), such as (N, 81), "
            f"with a size from {_SIZES[0]} to {_SIZES[-1]}, not {array.shape}{advice}"
        )
    if array.itemsize == 1 or (array.dtype.isnative and array.flags.aligned):
        return array
    return array.astype(array.dtype.newbyteorder("="))


def _list_parts(rows: list[Any], name: str) -> list[Part]:
    first = next((row for row in rows if hasattr(row, "__len__")), None)
    if isinstance(first, (str, bytes)) or all(map(is_missing, rows)):
        return [rows]
    array = _integers(rows)
    if array is not None:
        return [_checked(array, name)]

    grids = [_integers(row) for row in rows]
    shapes = Counter(grid.shape for grid in grids if grid is not None)
    if not shapes:
        raise TypeError(f"{name} must be {_EXPECTED}, not a sequence of {rows[0]!r:.60}")
    [(shape, _)] = shapes.most_common(1)

    def read(row: object, grid: NDArray[Any] | None) -> object:
        if grid is None:
            return None if is_missing(row) else ValueError("the record is not a grid of integers")
        if grid.shape != shape:
            return ValueError(f"expected a grid of shape {shape}, found {grid.shape}")
        return grid

    runs = groupby(map(read, rows, grids), key=lambda it: isinstance(it, np.ndarray))
    return [_checked(np.array([*run]), name) if is_sound else [*run] for is_sound, run in runs]


def _integers(values: object) -> NDArray[Any] | None:
    try:
        array = np.asarray(values)
        # pandas keeps a nested list as an array of arrays.
        if array.dtype.kind == "O" and array.size and isinstance(array.flat[0], (np.ndarray, list)):
            array = np.asarray([_integers(row) for row in array])
    except ValueError:
        return None
    return array if array.dtype.kind in "iu" else None


def is_missing(value: object) -> bool:
    """Whether a value is None, NaN or pandas' NA."""
    is_nan = isinstance(value, float) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ == "NAType"


def _arrow_parts(values: Any, name: str) -> list[Part] | None:
    """The parts of a column that offers Arrow's memory, if the program uses pyarrow anyway."""
    pyarrow = sys.modules.get("pyarrow")
    is_of_objects = isinstance(getattr(values, "dtype", None), np.dtype)
    if pyarrow is None or is_of_objects or hasattr(values, "columns"):
        return None
    if hasattr(values, "__arrow_c_array__"):
        column = pyarrow.chunked_array([pyarrow.array(values)])
    elif hasattr(values, "__arrow_c_stream__"):
        column = pyarrow.chunked_array(values)
    else:
        return None

    chunks = [chunk for chunk in column.chunks if len(chunk)]
    if str(column.type).removeprefix("large_").removesuffix("_view") in ("string", "binary"):
        return [_arrow_strings(chunk.cast(pyarrow.large_binary())) for chunk in chunks]
    arrays = [array for array in map(_arrow_grids, chunks) if array is not None]
    if len(arrays) == len(chunks) and len({array.shape[1:] for array in arrays}) == 1:
        return [_checked(array, name) for array in arrays]
    return _list_parts(column.to_pylist(), name)


def _arrow_strings(chunk: Any) -> Part:
    if chunk.null_count:
        return list(chunk.to_pylist())
    _, offsets, data = chunk.buffers()
    starts = np.frombuffer(offsets, np.int64, len(chunk) + 1, 8 * chunk.offset)
    return np.require(starts, requirements="A"), np.frombuffer(data or b"", np.uint8)


def _arrow_grids(chunk: Any) -> NDArray[Any] | None:
    """Lists of integers as one array, unless any is missing or of another length."""
    shape = [len(chunk)]
    while hasattr(chunk, "value_lengths") and not chunk.null_count:
        lengths = chunk.value_lengths().unique().to_pylist()
        if len(lengths) != 1:
            return None
        shape += lengths
        chunk = chunk.flatten()
    array = None if chunk.null_count else _integers(chunk)
    return None if array is None else array.reshape(shape)


def as_list(values: Any, name: str) -> list[Any]:
    """A column of labels or ids, as Python's own values."""
    for method in ("tolist", "to_list"):
        if hasattr(values, method) and getattr(values, "ndim", 1) == 1:
            return list(getattr(values, method)())
    if hasattr(values, "to_pylist"):
        return list(values.to_pylist())
    if isinstance(values, (str, bytes, Mapping, AbstractSet)) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a sequence with a value for each record")
    return list(values)


def numbered(labels: list[Hashable]) -> tuple[NDArray[np.uint32], list[Hashable]]:
    """The number of each label, and the label of each number. NaN counts as None."""
    distinct: dict[Hashable, int] = {}
    numbers = {
        label: distinct.setdefault(None if is_missing(label) else label, len(distinct))
        for label in dict.fromkeys(labels)
    }
    return np.fromiter(map(numbers.__getitem__, labels), np.uint32, len(labels)), list(distinct)
