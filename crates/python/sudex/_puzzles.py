"""Puzzles together with what belongs to them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias, cast, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._columns import Part, as_list, parts
from ._grid import Grid, gallery
from ._native import INVALID
from ._options import Batch, Grids, Rules

# The parts of some puzzles, of their solutions and of their region maps.
Records: TypeAlias = tuple[list[Part], list[Part] | None, list[Part] | None]


@dataclass(eq=False, repr=False)
class Puzzles:
    """A batch of puzzles with their solutions, rules and other columns.

    Any call takes one in place of an array, and then needs no keywords for those. An integer index
    gives a `Grid`; a slice, a mask or an array of indices gives those records.

    Attributes:
        puzzles: The givens. A record that could not be read has `INVALID` in every cell, so that
            it stays invalid in the next call.
        solutions: None if there are none at all, and otherwise zeros where there is none.
        regions: The region of each cell of each jigsaw, from 0.
        columns: Other values of the records, by the column's name.
        causes: Why each invalid record is so, by its index.
        rules: The keywords `variant`, `box` and `plus_one`.
        texts: If any puzzle has cages or other constraints, which no array holds: every puzzle as
            a string. Calls then read these, and not `puzzles`.
        seed: For the result of `generate`, the seed that gives it again.
    """

    puzzles: Grids
    solutions: Grids | None = None
    regions: Grids | None = None
    columns: dict[str, NDArray[Any]] = field(default_factory=dict)
    causes: dict[int, str] = field(default_factory=dict)
    rules: Rules = field(default_factory=Rules)
    texts: NDArray[np.object_] | None = None
    seed: int | None = None

    def __len__(self) -> int:
        return len(self.puzzles)

    def __iter__(self) -> Iterator[Grid]:
        return (self[index] for index in range(len(self)))

    @overload
    def __getitem__(self, key: int | np.integer[Any]) -> Grid: ...
    @overload
    def __getitem__(self, key: slice | NDArray[Any] | list[int] | list[bool]) -> Puzzles: ...
    def __getitem__(self, key: Any) -> Grid | Puzzles:
        def take(grids: Grids | None) -> Grids | None:
            return None if grids is None else grids[key]

        if isinstance(key, (int, np.integer)):
            if self.texts is not None:
                return Grid(self.texts[key], **self.rules)
            return Grid(self.puzzles[key], regions=take(self.regions), **self.rules)
        indices = np.arange(len(self))[key]
        places = np.flatnonzero(np.isin(indices, list(self.causes))).tolist()
        return Puzzles(
            self.puzzles[key],
            take(self.solutions),
            take(self.regions),
            {name: column[key] for name, column in self.columns.items()},
            {place: self.causes[indices[place]] for place in places},
            self.rules,
            None if self.texts is None else self.texts[key],
        )

    def __repr__(self) -> str:
        optional = ("solutions", "regions", "texts")
        held = [name for name in optional if getattr(self, name) is not None]
        extras = "".join(f", {name}" for name in [*held, *map(repr, self.columns)])
        invalid = f", {len(self.causes)} invalid" if self.causes else ""
        return f"<Puzzles of shape {self.puzzles.shape}{extras}{invalid}>"

    def _repr_html_(self) -> str:
        valid = (self[index] for index in range(len(self)) if index not in self.causes)
        return gallery(valid, repr(self))


def records(puzzles: Batch, solutions: Batch | None, options: Any) -> Records:
    """A call's puzzles. Their regions are taken out of `options`, and their rules put in."""
    regions = options.pop("regions", None)
    if isinstance(puzzles, Puzzles):
        options.update(puzzles.rules | options)
        puzzles = _shifted(puzzles, bool(options.get("plus_one")))
        solutions = puzzles.solutions if solutions is None else solutions
        if puzzles.texts is None:
            regions = puzzles.regions if regions is None else regions
        puzzles = puzzles.puzzles if puzzles.texts is None else puzzles.texts
    return (
        parts(puzzles, "puzzles"),
        None if solutions is None else parts(solutions, "solutions"),
        None if regions is None else parts(regions, "regions"),
    )


def with_texts(puzzles: Puzzles, texts: dict[int, str]) -> Puzzles:
    """The same puzzles, of which those at some indices are stated by these texts."""
    if texts:
        puzzles.rules = puzzles.rules.copy()
        if puzzles.rules.get("variant") == "killer":
            del puzzles.rules["variant"]
        options: dict[str, Any] = {}
        plain = _native.to_strings(records(puzzles, None, options), options)
        puzzles.texts = np.array([texts.get(index, it) for index, it in enumerate(plain)], object)
    return puzzles


def _shifted(given: Puzzles, plus_one: bool) -> Puzzles:
    """The same puzzles, in arrays that do or do not hold each digit plus one."""
    if given.rules.get("plus_one", False) == plus_one:
        return given

    def shift(grids: Grids, stays: NDArray[np.bool_]) -> Grids:
        return np.where(stays, grids, grids + 1 if plus_one else grids - 1).astype(np.uint8)

    puzzles = shift(given.puzzles, given.puzzles == INVALID)
    solutions = given.solutions
    if solutions is not None:
        solutions = shift(solutions, (solutions == 0) | (solutions == INVALID))
    return replace(given, puzzles=puzzles, solutions=solutions)


def rules_in(options: Any) -> Rules:
    """The rules among a call's keywords."""
    return cast(Rules, {name: options[name] for name in Rules.__annotations__ if name in options})


def column(values: Batch | str, puzzles: Batch, name: str) -> list[Any]:
    """The values that a keyword gives, or those of the puzzles' column that it names."""
    if isinstance(values, str):
        if not isinstance(puzzles, Puzzles) or values not in puzzles.columns:
            raise ValueError(
                f"{name}={values!r}: the puzzles have no such column; give a value for each "
                f"puzzle, or read them with keep=[{values!r}]"
            )
        values = puzzles.columns[values]
    return as_list(values, name)
