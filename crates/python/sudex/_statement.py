"""An exact-cover problem with its items numbered, as the native module takes it."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain
from numbers import Integral
from typing import Any, NamedTuple, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

from ._options import Indices, SupportsArray

CoverOptions: TypeAlias = Iterable[Iterable[Hashable]] | SupportsArray | str | os.PathLike[str]

_MOST_TIMES = 2**32 - 1


class Items(TypedDict, total=False):
    """What a problem says besides its options.

    primary: the items that a solution must cover, in the order in which to try them. Unless given,
        they are all those in the options, or all columns, that are not secondary.
    secondary: the items that a solution covers at most once, or in one colour only.
    colours: for each option, a mapping from some of its secondary items to their colours.
    bounds: how often a solution covers a primary item, unless once: a number, or (least, most).
    """

    primary: Iterable[Hashable] | None
    secondary: Iterable[Hashable] | None
    colours: Sequence[Mapping[Any, Hashable] | None] | None
    bounds: Mapping[Any, int | tuple[int, int]] | None


class Statement(NamedTuple):
    items: list[Hashable]
    # None for a secondary item.
    bounds: list[tuple[int, int] | None]
    # The items of all options, one option after another, and where each option ends.
    entries: Indices
    ends: Indices
    # The colour of each entry, or -1.
    colours: Indices | None
    costs: list[int] | None


def state(options: Any, keywords: Any, costs: Iterable[int] | None = None) -> Statement | str:
    """The problem, or the path of its file. The keywords of `Items` are taken out."""
    primary, secondary, colours, bounds = (keywords.pop(it, None) for it in Items.__annotations__)
    if isinstance(options, (str, os.PathLike)):
        if any(given is not None for given in (primary, secondary, colours, bounds, costs)):
            raise ValueError("a file states its own items, colours, bounds and costs")
        return os.fsdecode(options)

    _refuse_text(primary, "primary")
    _refuse_text(secondary, "secondary")
    entries, lengths, used = _entries(options)
    secondary = dict.fromkeys(() if secondary is None else secondary)
    if primary is None:
        primary = [item for item in chain(used, bounds or ()) if item not in secondary]
    times = dict.fromkeys(primary, (1, 1))
    for item, given in (bounds or {}).items():
        if item not in times:
            raise ValueError(f"item {item!r} has bounds, but is not primary")
        times[item] = _bounds(item, given)
    if both := times.keys() & secondary:
        raise ValueError(f"item {both.pop()!r} is both primary and secondary")

    items = [*times, *secondary]
    numbers = dict(zip(items, range(len(items)), strict=True))
    try:
        numbered = np.fromiter(map(numbers.__getitem__, entries), np.int64, len(entries))
    except KeyError as unknown:
        raise ValueError(f"item {unknown} is neither primary nor secondary") from None
    ends = np.cumsum(lengths, dtype=np.int64)
    return Statement(
        items,
        [*times.values(), *secondary.values()],
        numbered,
        ends,
        None if colours is None else _colours(colours, entries, ends),
        None if costs is None else _costs(costs, len(ends)),
    )


def _entries(options: Any) -> tuple[list[Any], Any, Iterable[Hashable]]:
    """The items of all options, the length of each option, and the items that there are."""
    if hasattr(options, "tocoo"):
        sparse = options.tocsr(copy=True)
        sparse.sum_duplicates()
        sparse.eliminate_zeros()
        _check_bits(sparse.data)
        return sparse.indices.tolist(), np.diff(sparse.indptr), range(sparse.shape[1])
    if getattr(options, "ndim", None) == 2:
        matrix = np.asarray(options)
        rows, columns = matrix.nonzero()
        _check_bits(matrix[rows, columns])
        return columns.tolist(), np.bincount(rows, minlength=len(matrix)), range(matrix.shape[1])
    expected = "options must be a sequence of lists of hashable items, or a 0/1 array"
    if isinstance(options, Mapping):
        raise TypeError(f"{expected}; for a mapping, pass its values")
    try:
        lists = [tuple(_refuse_text(option, "an option")) for option in options]
        entries = list(chain.from_iterable(lists))
        return entries, list(map(len, lists)), dict.fromkeys(entries)
    except TypeError as error:
        raise TypeError(f"{expected}: {error}") from None


def _refuse_text(items: Any, what: str) -> Any:
    """A string could be one item, or words, or a letter for each item."""
    if isinstance(items, (str, bytes)):
        raise TypeError(
            f"{what} is the string {items!r}, not a list of items: "
            "write [text] for one item, text.split() for its words or list(text) for its letters"
        )
    return items


def _check_bits(nonzero: NDArray[Any]) -> None:
    if (nonzero != 1).any():
        raise ValueError("an array of options must hold only 0 and 1; give items in lists")


def _bounds(item: Hashable, given: Any) -> tuple[int, int]:
    ends = tuple(given) if isinstance(given, Iterable) else (given, given)
    if len(ends) != 2 or not all(_is_within(end, _MOST_TIMES) for end in ends):
        raise ValueError(f"the bounds of {item!r} must be a count or (least, most), not {given!r}")
    return ends[0], ends[1]


def _colours(colours: Any, entries: list[Hashable], ends: Indices) -> Indices:
    if not isinstance(colours, Sequence) or len(colours) != len(ends):
        raise ValueError(f"colours must be a mapping, or None, for each of the {len(ends)} options")
    numbers: dict[Hashable, int] = {}
    of_entries, start = np.full(len(entries), -1, np.int64), 0
    for index, (of_items, end) in enumerate(zip(colours, ends.tolist(), strict=True)):
        own = entries[start:end]
        for item, colour in dict(of_items or {}).items():
            if item not in own:
                raise ValueError(f"option {index} gives a colour to {item!r}, but does not hold it")
            of_entries[start + own.index(item)] = numbers.setdefault(colour, len(numbers))
        start = end
    return of_entries


def _costs(costs: Iterable[int], options: int) -> list[int]:
    listed = list(costs)
    if len(listed) != options:
        raise ValueError(f"expected {options} costs, one for each option, not {len(listed)}")
    for cost in listed:
        if not _is_within(cost, 2**64 - 1):
            raise ValueError(f"a cost must be an integer from 0 to 2**64 - 1, not {cost!r}")
    return listed


def _is_within(number: object, most: int) -> bool:
    return isinstance(number, Integral) and 0 <= int(number) <= most
