"""Tilings: the ways to fill a board with polyominoes, polycubes, polyiamonds or polyhexes.

>>> puzzle = Puzzle("pentominoes", "3x20")
>>> puzzle.count(), Puzzle("pentominoes", "3x20", distinct=True).count()
(8, 2)
>>> len(puzzle.first().pieces)
12
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple, TypedDict

from . import _native

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["PlacedPiece", "Puzzle", "Search", "Solution"]


class Search(TypedDict, total=False):
    """The keywords of a count, a list or a sample, which `sudex.cover.Search` explains."""

    budget: int | None
    cross_check: bool | Sequence[str]
    cross_check_budget: int | None
    solver: str
    threads: int | None


class PlacedPiece(NamedTuple):
    """A piece's name, its letter in the picture, and the coordinates of its cells."""

    piece: str
    letter: str
    cells: list[tuple[int, ...]]


@dataclass(frozen=True)
class Solution:
    """One tiling. It prints as letters, and draws itself in a notebook."""

    pieces: list[PlacedPiece]
    text: str
    svg: str = field(repr=False)

    def __str__(self) -> str:
        return self.text.rstrip("\n")

    def _repr_svg_(self) -> str:
        return self.svg


class Puzzle:
    r"""Some pieces and a board. A string is a name, a size or a picture, and a `Path` is a file.

    Args:
        pieces: A set such as "pentominoes" or "soma", or pictures parted by empty lines. Without a
            board, the whole puzzle in Knuth's notation.
        board: A size such as "6x10" or "3x4x5", or the picture of one board or several.
        leave: Marks of the board, of each of which one cell stays empty. That makes a board for
            each choice, unless a number picks the cell, as in "d14".
        grid: What the cells of a picture are, where it does not show that.
        one_sided: Flat pieces may not be turned over. A named set then has both hands of each.
        reuse: Any piece may be used any number of times.
        spare: Pieces may be left over.
        distinct: Take as one the tilings that are rotations or reflections of each other.

    >>> print(Puzzle("LL\nL.\n\nI", "I#\n##").first())
    IL
    LL
    """

    def __init__(
        self,
        pieces: str | os.PathLike[str],
        board: str | os.PathLike[str] | None = None,
        *,
        leave: Sequence[str] = (),
        grid: Literal["squares", "cubes", "triangles", "hexagons"] = "squares",
        one_sided: bool = False,
        reuse: bool = False,
        spare: bool = False,
        distinct: bool = False,
    ) -> None:
        rules = {"one_sided": one_sided, "reuse": reuse, "spare": spare, "distinct": distinct}
        self._native = _native.Tilings(pieces, board, leave, {"grid": grid, **rules})

    def count(self, *, limit: int | None = None, **keywords: Unpack[Search]) -> int:
        """The number of tilings, however large, or `limit` if there are at least that many."""
        counts = self.counts(limit=limit, **keywords)
        if len(counts) > 1:
            raise ValueError(f"there are {len(counts)} boards: call counts()")
        return counts[0][1]

    def counts(
        self, *, limit: int | None = None, **keywords: Unpack[Search]
    ) -> list[tuple[str, int]]:
        """The name of each board, and its count.

        >>> Puzzle("dominoes", "aaa", leave=["a"]).counts()
        [('a1', 1), ('a2', 0), ('a3', 1)]
        """
        counts = self._native.counts({"limit": limit, **keywords})
        return [(name, int.from_bytes(count, "little")) for name, count in counts]

    def first(
        self, *, seed: int = 0, budget: int | None = None, threads: int | None = None
    ) -> Solution | None:
        """One tiling, by whichever search finds one soonest, or None if there is none."""
        drawn = self._native.first({"seed": seed, "budget": budget, "threads": threads})
        return None if drawn is None else _solution(drawn)

    def solutions(self, *, limit: int | None = None, **keywords: Unpack[Search]) -> list[Solution]:
        """Every tiling, or the first `limit`."""
        return list(map(_solution, self._native.solutions({"limit": limit, **keywords})))

    def sample(self, n: int = 1, *, seed: int = 0, **keywords: Unpack[Search]) -> list[Solution]:
        """`n` tilings, each drawn uniformly and independently; none if there is no tiling."""
        return list(map(_solution, self._native.solutions({"n": n, "seed": seed, **keywords})))


def _solution(drawn: _native.Drawn) -> Solution:
    pieces = [
        PlacedPiece(piece, letter, list(map(tuple, cells)))
        for piece, letter, cells in drawn.pieces()
    ]
    return Solution(pieces, drawn.text(), drawn.svg())
