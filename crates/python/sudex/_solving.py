"""Solving, counting and scoring."""

from __future__ import annotations

import json
from collections.abc import Mapping
from types import EllipsisType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._columns import Part, as_list, is_missing, numbered, parts
from ._options import Batch, SolverOptions
from ._puzzles import column, records, rules_in
from ._results import Scored, Solved

if TYPE_CHECKING:
    from typing_extensions import Unpack

_DEFAULT_LIMIT = 1_000_000


def solve(puzzles: Batch, *, first: bool = False, **options: Unpack[SolverOptions]) -> Solved:
    """Solve puzzles, and prove each solution unique. Every solution passes the rules check.

    Args:
        first: Take any solution, and skip the proof.
        options: See `SolverOptions`, such as `verify=True`.

    >>> solved = solve(["..31...44....2..", "1" + "." * 15, "nonsense"])
    >>> solved.status.tolist(), solved.solutions[0, :4].tolist()
    (['unique', 'multiple', 'invalid'], [2, 4, 3, 1])
    """
    given = records(puzzles, None, options)
    rules = rules_in(options) if options else {}
    solutions, status, causes, summary = _native.solve(given, first, options)
    return Solved(solutions, status, causes, summary, rules)


def count(
    puzzles: Batch, *, limit: int | EllipsisType | None = ..., **options: Unpack[SolverOptions]
) -> NDArray[np.int64]:
    """Count the solutions of each puzzle. One that is invalid or out of budget gets -1.

    Args:
        limit: Stop at this many solutions, so that a count equal to it means "at least". None is
            no limit. If it is left out, a puzzle with a million solutions raises OverflowError.
        options: See `SolverOptions`.

    >>> count(["." * 16, "11" + "." * 14]).tolist()
    [288, 0]
    """
    given = records(puzzles, None, options)
    counts = _native.count(given, {"limit": _DEFAULT_LIMIT if limit is ... else limit, **options})
    if limit is ... and _DEFAULT_LIMIT in counts:
        raise OverflowError(
            f"the puzzle at index {counts.argmax()} has {_DEFAULT_LIMIT:,} solutions or more; "
            "pass a limit to stop at, or limit=None to count them all"
        )
    return counts


def score(
    puzzles: Batch,
    answers: Batch,
    *,
    solutions: Batch | None = None,
    by: Batch | str | None = None,
    join: tuple[Batch | str, Batch] | None = None,
    **options: Unpack[SolverOptions],
) -> Scored:
    """Score answers to puzzles, by whole grids and by cells.

    Args:
        answers: A grid for each puzzle, or a model's reply: its text, its list of messages, or a
            chat completion.
        solutions: What a wrong answer's cells are compared with, where a puzzle has several
            solutions. Otherwise they are not needed.
        by: A label for each puzzle, or the name of one of their columns, to break the score down.
        join: The ids of the puzzles and the ids of the answers, if those are in another order or
            incomplete. Ids are compared as text, with 7.0 the same as 7.
        options: See `SolverOptions`.

    >>> scored = score(["..31...44....2.."] * 2, ["2431312443121243", "2431312443121234"])
    >>> scored.right.tolist(), scored.right_cells.tolist(), scored.accuracy
    ([True, False], [11, 9], 0.5)
    """
    given = records(puzzles, solutions, options)
    numbers, labels = (None, []) if by is None else numbered(column(by, puzzles, "by"))
    ids = None
    if join is not None:
        if not isinstance(join, (tuple, list)) or len(join) != 2:
            raise TypeError("join must be a pair: the ids of the puzzles, and those of the answers")
        ids = _ids(column(join[0], puzzles, "join")), _ids(as_list(join[1], "join"))
    marks = _native.score(given, _answers(answers), ids, numbers, options)
    return Scored(*marks, labels)


def _answers(answers: Batch) -> list[Part]:
    """The library reads messages and completions as JSON."""
    is_of_objects = isinstance(answers, (list, tuple)) or (
        str(getattr(answers, "dtype", "")).startswith(("object", "List(Struct"))
        or str(getattr(answers, "type", "")).startswith(
            ("list<item: struct", "list<element: struct")
        )
    )
    replies = as_list(answers, "answers") if is_of_objects else []
    if not any(map(_is_chat, replies)):
        return parts(answers, "answers")
    return [[json.dumps(it, default=_plain) if _is_chat(it) else it for it in replies]]


def _is_chat(reply: Any) -> bool:
    is_list = isinstance(reply, (list, tuple)) or str(getattr(reply, "dtype", "")) == "object"
    message = reply[0] if is_list and len(reply) else reply
    return isinstance(message, Mapping) or hasattr(message, "model_dump")


def _plain(value: Any) -> object:
    """What stands in JSON for a pydantic model, an array, or anything else."""
    if hasattr(value, "model_dump"):
        return value.model_dump()
    return value.tolist() if isinstance(value, np.ndarray) else str(value)


def _ids(values: list[Any]) -> list[str]:
    return ["" if is_missing(value) else str(value) for value in values]
