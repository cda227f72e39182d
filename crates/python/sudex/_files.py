"""Reading and writing files, and writing grids as strings."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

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
    keep: str | Iterable[str] | None = None,
    column: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    variant: Variant | None = None,
    box: tuple[int, int] | str | None = None,
    symbols: str | None = None,
    plus_one: bool = False,
    threads: int | None = None,
) -> Puzzles:
    """Read the puzzles, solutions and other columns of files or folders, as the command line does.

    Text, CSV, JSON, Parquet, Arrow and NumPy files, compressed or not, are recognised by their
    content. A record that cannot be read keeps its place, and the result has its file, line and
    cause. The other columns hold what they would in JSON: strings, numbers, lists and so on.

    Args:
        keep: Read only the other columns of these names, as strings. `()` reads none.
        column: The name of the column that holds the puzzles; recognised unless given.
        format: The format, such as "csv"; recognised unless given.
        encoding: The encoding of text, such as "gbk"; recognised unless given.
        plus_one: Whether the file's arrays hold each digit plus one. The result holds digits.
        variant, box, symbols, threads: See `Options`.
    """
    paths = list(path) if isinstance(path, Iterable) and not isinstance(path, str) else [path]
    names = None if keep is None else [keep] if isinstance(keep, str) else list(keep)
    notation = {"variant": variant, "box": box, "symbols": symbols, "plus_one": plus_one}
    keywords = {"column": column, "format": format, "encoding": encoding, "threads": threads}
    found = _native.read([os.fspath(path) for path in paths], names, keywords | notation)
    columns = {name: json.loads(values) for name, values in found["members"]}
    columns.update(zip(names or [], found["kept"], strict=True))

    def grids(name: str) -> Grids | None:
        cells: Grids = found[name]
        return cells.reshape(-1, found["size"] ** 2) if cells.size else None

    puzzles = Puzzles(
        found["puzzles"].reshape(-1, found["size"] ** 2),
        grids("solutions"),
        grids("regions"),
        {name: np.fromiter(values, object, len(values)) for name, values in columns.items()},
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

    A format with columns also gets the solutions, the rules, and the columns of a `Puzzles`.

    Args:
        path: Its name gives the format and compression, such as "train.parquet" or "x.csv.gz".
        to: The format, in place of that.
        write_plus_one: Have the file's arrays hold each digit plus one.
        options: See `Options`.
    """
    given = records(puzzles, solutions, options)
    columns = [
        (name, *_typed(as_list(values, name)))
        for name, values in (puzzles.columns if isinstance(puzzles, Puzzles) else {}).items()
    ]
    keywords = {"to": to, "write_plus_one": write_plus_one, **options}
    _native.write(os.fspath(path), given, columns, keywords)


def _typed(values: list[Any]) -> tuple[str, list[Any]]:
    """The type of a column, and its values as text. Unless they are strings, that is JSON."""
    values = [value.item() if isinstance(value, np.generic) else value for value in values]
    types = {type(value) for value in values if value is not None}
    if types.isdisjoint({bool, int, float, list, dict}):
        return "str", [[None if value is None else str(value) for value in values]]
    if types == {int, float}:
        types = {float}
    is_long = any(type(value) is int and not -(2**63) <= value < 2**63 for value in values)
    kind = types.pop().__name__ if len(types) == 1 and not is_long else "json"
    texts = [
        None if it is None else json.dumps(it, default=str, ensure_ascii=False) for it in values
    ]
    return kind, [texts]


def to_strings(grids: Batch, *, blank: str = ".", **options: Unpack[Options]) -> list[str | None]:
    """Each grid as a line of text, or None if it is invalid.

    >>> to_strings([[[1, 2, 0, 0]] * 4], blank="0")
    ['1200120012001200']
    """
    given = records(grids, None, options)
    return _native.to_strings(given, {"blank": blank, **options})
