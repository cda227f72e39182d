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

_CELL_PIXELS = 24
_GALLERY_GRIDS = 4
_FILLED_COLOUR = "#1f5fbf"


class Grid:
    """One puzzle, perhaps with a solution in its blanks. It draws itself in a notebook.

    Args:
        puzzle: A string, or integers of shape (cells,) or (size, size).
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
        givens, cells, self._regions, self._shaded, self._text = _native.picture(
            grid, {"symbols": symbols, **rules}
        )
        size = isqrt(len(givens))
        self.givens = np.frombuffer(givens, np.uint8).reshape(size, size)
        self.cells = np.frombuffer(cells, np.uint8).reshape(size, size)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self.cells, dtype)

    def __repr__(self) -> str:
        return self._text.rstrip()

    def to_svg(self) -> str:
        """The picture, with the givens in black and the solution's digits in blue."""
        size = len(self.cells)
        shading = "".join(f"M{cell % size} {cell // size}h1v1h-1z" for cell in self._shaded)
        lines = "".join(f"M0 {line}h{size}M{line} 0v{size}" for line in range(1, size))
        borders = "".join(_border(set(region), size) for region in self._regions)
        digits = "".join(
            f'<text x="{column + 0.5}" y="{row + 0.72}"'
            + ("" if self.givens[row, column] else f' fill="{_FILLED_COLOUR}"')
            + f">{digit}</text>"
            for (row, column), digit in np.ndenumerate(self.cells)
            if digit
        )
        pixels, side = size * _CELL_PIXELS, size + 0.2
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{pixels}" height="{pixels}"'
            f' viewBox="-0.1 -0.1 {side} {side}" role="img" aria-label="{size}x{size} Sudoku">'
            f'<path d="M0 0h{size}v{size}H0z" fill="white"/><path d="{shading}" fill="#e4e4e4"/>'
            f'<path d="{lines}" stroke="#aaa" stroke-width="0.03"/>'
            f'<path d="{borders}" stroke="black" stroke-width="0.08" stroke-linecap="square"/>'
            '<g fill="black" font-family="sans-serif" font-size="0.62" text-anchor="middle">'
            f"{digits}</g></svg>"
        )

    _repr_html_ = _repr_svg_ = to_svg


def _border(region: set[int], size: int) -> str:
    """The sides of a region's cells that face no other cell of it."""
    path = []
    for cell in sorted(region):
        row, column = divmod(cell, size)
        sides = [
            (cell - size in region, f"M{column} {row}h1"),
            (cell + size in region, f"M{column} {row + 1}h1"),
            (column > 0 and cell - 1 in region, f"M{column} {row}v1"),
            (column < size - 1 and cell + 1 in region, f"M{column + 1} {row}v1"),
        ]
        path += [side for is_inner, side in sides if not is_inner]
    return "".join(path)


def gallery(grids: Iterable[Grid], caption: str) -> str:
    """The first few grids side by side, as HTML."""
    pictures = " ".join(grid.to_svg() for grid in islice(grids, _GALLERY_GRIDS))
    return f"<div>{pictures}</div><code>{escape(caption)}</code>"
