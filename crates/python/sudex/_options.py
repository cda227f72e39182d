"""The types of the arguments that calls share."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray


class SupportsArray(Protocol):
    def __array__(self) -> NDArray[Any]: ...


Batch: TypeAlias = SupportsArray | Iterable[Any]
Grids: TypeAlias = NDArray[np.uint8]
Words: TypeAlias = NDArray[np.object_]
Indices: TypeAlias = NDArray[np.int64]
Variant: TypeAlias = Literal["classic", "diagonal", "windoku", "jigsaw", "killer"]
GroupBy: TypeAlias = Literal["auto", "puzzle", "solution", "grid"]


class Rules(TypedDict, total=False):
    """What a batch of grids does not say of itself. See `Options`."""

    variant: Variant
    box: tuple[int, int] | str | None
    plus_one: bool


class Options(Rules, total=False):
    """The keywords of every call that takes puzzles.

    variant: the rules; "classic" unless given.
    box: the rows and columns of a box; as square as possible, and no taller than wide, unless
        given.
    regions: for jigsaws, a batch of region maps: one for each puzzle, or one for all. A string may
        also have its map after its givens.
    symbols: how strings write digits, such as "1-9A-G" or "0-F"; recognised unless given.
    plus_one: whether arrays, those returned included, hold each digit plus one and 1 for a blank.
    ignore_prose: whether to leave out rules that a record states only in prose or drawings.
    threads: how many threads may work; one on each core unless given. No result depends on it.
    """

    regions: Batch | None
    symbols: str | None
    ignore_prose: bool
    threads: int | None


class SolverOptions(Options, total=False):
    """The keywords of every call that solves puzzles, besides those of `Options`.

    verify: have every answer confirmed by code that shares nothing with its solver.
    cross_check: have other solvers answer too: True for those that suit the puzzles, or their
        names. If any disagrees, the call raises `DisputeError`.
    cross_check_budget: the search steps of each of those on each puzzle; by difficulty unless
        given.
    budget: give a puzzle up, as "unknown", after this many search steps.
    solver: the solver that answers; "auto" unless given.
    vector_level: the vector instructions to use; the best of this CPU unless given.
    """

    verify: bool
    cross_check: bool | Sequence[str]
    cross_check_budget: int | None
    budget: int | None
    solver: str
    vector_level: str | None
