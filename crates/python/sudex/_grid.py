"""One grid, drawn as text or as a picture."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from itertools import islice
from math import isqrt
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._columns import parts
from ._options import Rules

if TYPE_CHECKING:
    from typing_extensions import Unpack

_GALLERY_GRIDS = 4


class Grid:
    """One puzzle, perhaps with a solution in its blanks. It draws itself in a notebook.

    Args:
        puzzle: A string in any notation, or integers of shape (cells,) or (size, size).
        solution: The same. It is shown as it is, right or wrong.
        regions: A jigsaw's region map.

    Attributes:
        givens: The puzzle's digits, of shape (size, size), with 0 for a blank.
        cells: The same, with the blanks filled from the solution.

    >>> print(Grid("..31...44....2.."))
    +-----+-----+
    | . . | 3 1 |
    | . . | . 4 |
    +-----+-----+
    | 4 . | . . |
    | . 2 | . . |
    +-----+-----+
    """

    def __init__(
        self,
        puzzle: ArrayLike,
        solution: ArrayLike | None = None,
        *,
        regions: ArrayLike | None = None,
        symbols: str | None = None,
        **rules: Unpack[Rules],
    ) -> None:
        grid = (
            parts([puzzle], "the puzzle"),
            None if solution is None else parts([solution], "the solution"),
            None if regions is None else parts([regions], "the regions"),
        )
        givens, cells, self._svg, self._text = _native.picture(grid, {"symbols": symbols, **rules})
        size = isqrt(len(givens))
        self.givens = np.frombuffer(givens, np.uint8).reshape(size, size)
        self.cells = np.frombuffer(cells, np.uint8).reshape(size, size)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self.cells, dtype)

    def __repr__(self) -> str:
        return self._text.rstrip()

    def to_svg(self) -> str:
        """The picture, with the givens in black and the solution's digits in blue."""
        return self._svg

    _repr_html_ = _repr_svg_ = to_svg


def gallery(grids: Iterable[Grid], caption: str) -> str:
    """The first few grids side by side, as HTML."""
    pictures = " ".join(grid.to_svg() for grid in islice(grids, _GALLERY_GRIDS))
    return f"<div>{pictures}</div><code>{escape(caption)}</code>"
