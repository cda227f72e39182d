"""General exact cover: choose options so that every primary item is covered exactly once.

`options` is a sequence of lists of hashable items; a 0/1 array, dense or SciPy's sparse, whose rows
are options and whose columns are the items 0, 1 and so on; or the path of a file that the command
line reads. A solution is the ascending list of its options' indices. An option without a primary
item is never chosen. `Items` and `Search` list the keywords that calls share.

>>> options = [["a"], ["b", "c"], ["a", "b"], ["c"]]
>>> count(options), sorted(solutions(options))
(2, [[0, 1], [2, 3]])
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from . import _native
from ._statement import CoverOptions, Items, state

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "Cheapest",
    "Items",
    "Search",
    "count",
    "first",
    "minimize",
    "sample",
    "solutions",
]


class Search(Items, total=False):
    """The keywords of `count`, `solutions` and `sample`, besides those of `Items`.

    budget: raise `OutOfBudgetError` after this many search steps.
    cross_check: have other solvers count too: True for the usual ones, or their names. If any
        disagrees, the call raises `DisputeError`.
    cross_check_budget: the steps of each of those on each part of the search.
    solver: the solver that answers; "auto" unless given.
    threads: how many threads may work; one on each core unless given. No result depends on it.
    """

    budget: int | None
    cross_check: bool | Sequence[str]
    cross_check_budget: int | None
    solver: str
    threads: int | None


class Cheapest(NamedTuple):
    """The result of `minimize`."""

    cost: int
    solution: list[int]
    proved: bool
    """Whether no solution costs less. That is open only if the budget ran out."""


def count(options: CoverOptions, *, limit: int | None = None, **keywords: Unpack[Search]) -> int:
    """The number of solutions, however large, or `limit` if there are at least that many.

    >>> count([["crew", "day"], ["crew", "night"], ["crew"]], bounds={"crew": (2, 3)})
    2
    """
    problem = state(options, keywords)
    return int.from_bytes(_native.cover_count(problem, {"limit": limit, **keywords}), "little")


def solutions(
    options: CoverOptions, *, limit: int | None = None, **keywords: Unpack[Search]
) -> Iterator[list[int]]:
    """Every solution, or the first `limit`, each of them checked.

    The search runs a little ahead of the iterator, and ends when that is dropped.

    >>> meals = [["soup", "wine"], ["main", "wine"], ["main", "wine"]]
    >>> wines = [{"wine": "white"}, {"wine": "red"}, {"wine": "white"}]
    >>> list(solutions(meals, secondary=["wine"], colours=wines))
    [[0, 2]]
    """
    problem = state(options, keywords)
    return chain.from_iterable(_native.cover_solutions(problem, {"limit": limit, **keywords}))


def sample(
    options: CoverOptions, n: int = 1, *, seed: int = 0, **keywords: Unpack[Search]
) -> list[list[int]]:
    """`n` solutions, each drawn uniformly and independently; none if there is no solution.

    >>> sample([["a"], ["b"], ["a", "c"]], 2)
    [[1, 2], [1, 2]]
    """
    problem = state(options, keywords)
    return _native.cover_sample(problem, {"n": n, "seed": seed, **keywords})


def first(
    options: CoverOptions,
    *,
    seed: int = 0,
    budget: int | None = None,
    threads: int | None = None,
    **items: Unpack[Items],
) -> list[int] | None:
    """One solution, by whichever search finds one soonest, or None if there is none.

    Args:
        seed: Varies the solution.
        budget, threads: See `Search`.

    >>> first([["a"], ["b"], ["a", "c"]]), first([["a", "b"], ["b", "c"]])
    ([1, 2], None)
    """
    problem = state(options, items)
    keywords = {"seed": seed, "budget": budget, "threads": threads, **items}
    return _native.cover_first(problem, keywords)


def minimize(
    options: CoverOptions,
    costs: Iterable[int] | None = None,
    *,
    seed: int = 0,
    budget: int | None = None,
    cross_check: bool = False,
    cross_check_budget: int | None = None,
    threads: int | None = None,
    **items: Unpack[Items],
) -> Cheapest | None:
    """A solution of the least total cost, or None if there is no solution.

    Args:
        costs: A whole number, 0 or more, for each option. Without them, each option costs 1.
        budget: After this many steps, return the best so far, or raise `OutOfBudgetError`.
        cross_check: Have an independent method confirm the least cost. It warns if it cannot.
        cross_check_budget, threads: See `Search`.

    >>> minimize([["a"], ["b"], ["a", "b"]], [2, 3, 7])
    Cheapest(cost=5, solution=[0, 1], proved=True)
    """
    problem = state(options, items, costs)
    keywords = {"seed": seed, "budget": budget, "threads": threads, **items}
    checking = {"cross_check": cross_check, "cross_check_budget": cross_check_budget}
    found = _native.cover_minimize(problem, {**keywords, **checking})
    return None if found is None else Cheapest(*found)
