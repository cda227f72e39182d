"""Ratings on the Sudoku Explainer scale, and the steps behind them."""

from __future__ import annotations

import json
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any

from . import _native
from ._options import Batch, Options
from ._puzzles import records, rules_in
from ._results import Rated

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(eq=False, repr=False)
class Explanation:
    """One puzzle's part of the result of `explain`. In a notebook it shows each step on the grid.

    Attributes:
        status, er, ep, ed, technique: As in `Rated`. A puzzle that is not on the classic 9x9 grid
            has no ratings, and the status "explained".
        steps: Each has its "technique", "rating" and "text", and what it "placed" and "removed" as
            lists of [row, column, digit], from 1. A puzzle that met a limit keeps those it had.
        cause: Why the record is invalid, or where a position without a solution has gone wrong.
    """

    status: str
    er: float
    ep: float
    ed: float
    technique: str
    steps: list[dict[str, Any]]
    cause: str | None
    _puzzle: str | None
    _keywords: dict[str, Any]

    def __repr__(self) -> str:
        brief = f"{self.er}/{self.ep}/{self.ed}" if self.status == "rated" else self.status
        return f"<Explanation: {brief}, {len(self.steps)} steps>"

    def __str__(self) -> str:
        lines = (f"{it['rating']:4}  {it['technique']}: {it['text']}" for it in self.steps)
        return "\n".join(lines) or self.status

    def to_html(self) -> str:
        """A page that shows each step on the grid. The steps are worked out again for it."""
        return _native.explain_html(([[self._puzzle]], None, None), dict(self._keywords))

    def _repr_html_(self) -> str | None:
        if self._puzzle is None:
            return None
        page = escape(self.to_html())
        return f'<div><iframe srcdoc="{page}" width="100%" height="640"></iframe></div>'


def rate(
    puzzles: Batch,
    *,
    max_rating: float | None = None,
    budget: int | None = None,
    **options: Unpack[Options],
) -> Rated:
    """Rate classic 9x9 puzzles on the Sudoku Explainer scale.

    Args:
        max_rating: Give a puzzle up as soon as its rating is known to be above this.
        budget: Give it up after its chains have followed this many assumptions.
        options: See `Options`.

    >>> rated = rate(generate(1, rating=2.6))
    >>> rated.status.tolist(), rated.er.tolist()
    (['rated'], [2.6])
    """
    given = records(puzzles, None, options)
    columns, causes = _native.rate(given, {"max_rating": max_rating, "budget": budget, **options})
    return Rated(**columns, causes=causes)


def explain(
    puzzles: Batch,
    *,
    max_rating: float | None = None,
    budget: int | None = None,
    **options: Unpack[Options],
) -> list[Explanation]:
    """The steps by which a person would solve each puzzle. The arguments are those of `rate`.

    A puzzle may have any size, and may be a string that lists the candidates of each cell.

    >>> [explanation] = explain(generate(1, clues=80))
    >>> [len(step["placed"]) for step in explanation.steps]
    [1]
    """
    given = records(puzzles, None, options)
    limits = {"max_rating": max_rating, "budget": budget}
    # The page works from the puzzle's text, in which no digit is shifted.
    again = {**limits, **rules_in(options), "plus_one": False}
    columns, found, causes = _native.explain(given, {**limits, **options})

    def explanation(index: int, puzzle: str | None, data: str) -> Explanation:
        ratings = {name: column.item(index) for name, column in columns.items()}
        steps = json.loads(data)
        cause = causes.get(index)
        return Explanation(**ratings, steps=steps, cause=cause, _puzzle=puzzle, _keywords=again)

    return [explanation(index, *(it or (None, "[]"))) for index, it in enumerate(found)]
