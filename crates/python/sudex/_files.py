"""Reading and writing files, and writing grids as strings."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from . import _native
from ._columns import as_list
from ._options import Batch, Grids, Options, Rules, Variant
from ._puzzles import Puzzles, records, with_texts

if TYPE_CHECKING:
    from typing_extensions import Unpack

Path: TypeAlias = str | os.PathLike[str]


def read(
    path: Path | Iterable[Path],
    *,
    keep: str | Iterable[str] = (),
    column: str | None = None,
    format: str | None = None,
    variant: Variant | None = None,
    box: tuple[int, int] | str | None = None,
    symbols: str | None = None,
    plus_one: bool = False,
    threads: int | None = None,
) -> Puzzles:
    """Read the puzzles, and any solutions, of files or folders, as the command line does.

    Text, CSV, JSON, Parquet and NumPy files, compressed or not, are recognised by their content. A
    record that cannot be read keeps its place, and the result has its file, line and cause.

    Args:
        keep: The names of other columns to read, as strings.
        column: The name of the column that holds the puzzles; recognised unless given.
        format: The format, such as "csv"; recognised unless given.
        plus_one: Whether the file's arrays hold each digit plus one. The result holds digits.
        variant, box, symbols, threads: See `Options`.
    """
    paths = list(path) if isinstance(path, Iterable) and not isinstance(path, str) else [path]
    names = [keep] if isinstance(keep, str) else list(keep)
    notation = {"variant": variant, "box": box, "symbols": symbols, "plus_one": plus_one}
    keywords = {"column": column, "format": format, "threads": threads, **notation}
    found = _native.read([os.fspath(path) for path in paths], names, keywords)

    def grids(name: str) -> Grids | None:
        cells: Grids = found[name]
        return cells.reshape(-1, found["size"] ** 2) if cells.size else None

    puzzles = Puzzles(
        found["puzzles"].reshape(-1, found["size"] ** 2),
        grids("solutions"),
        grids("regions"),
        {name: np.array(kept, object) for name, kept in zip(names, found["kept"], strict=True)},
        found["causes"],
        Rules(variant=found["variant"], box=found["boxes"]),
    )
    return with_texts(puzzles, found["texts"])


def write(
    path: Path,
    puzzles: Batch,
    solutions: Batch | None = None,
    *,
    to: str | None = None,
    write_plus_one: bool = False,
    **options: Unpack[Options],
) -> None:
    """Write puzzles to a file, whole or not at all.

    A format with columns also gets the solutions, and the columns of a `Puzzles` as text.

    Args:
        path: Its name gives the format and compression, such as "train.parquet" or "x.csv.gz".
        to: The format, in place of that.
        write_plus_one: Have the file's arrays hold each digit plus one.
        options: See `Options`.
    """
    given = records(puzzles, solutions, options)
    columns = [
        (name, [list(map(str, as_list(values, name)))])
        for name, values in (puzzles.columns if isinstance(puzzles, Puzzles) else {}).items()
    ]
    keywords = {"to": to, "write_plus_one": write_plus_one, **options}
    _native.write(os.fspath(path), given, columns, keywords)


def to_strings(grids: Batch, *, blank: str = ".", **options: Unpack[Options]) -> list[str | None]:
    """Each grid as a line of text, or None if it is invalid.

    >>> to_strings([[[1, 2, 0, 0]] * 4], blank="0")
    ['1200120012001200']
    """
    given = records(grids, None, options)
    return _native.to_strings(given, {"blank": blank, **options})
