"""Solving, counting and scoring."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._columns import as_list, is_missing, numbered, parts
from ._options import Batch, SolverOptions
from ._puzzles import column, records, rules_in
from ._results import Scored, Solved

if TYPE_CHECKING:
    from typing_extensions import Unpack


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
    puzzles: Batch, *, limit: int | None = 1_000_000, **options: Unpack[SolverOptions]
) -> NDArray[np.int64]:
    """Count the solutions of each puzzle. One that is invalid or out of budget gets -1.

    Args:
        limit: Stop at this many solutions, so that a count equal to it means "at least".
        options: See `SolverOptions`.

    >>> count(["." * 16, "11" + "." * 14]).tolist()
    [288, 0]
    """
    given = records(puzzles, None, options)
    return _native.count(given, {"limit": limit, **options})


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
        answers: A grid for each puzzle, or a model's raw text with one in it.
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
    marks = _native.score(given, parts(answers, "answers"), ids, numbers, options)
    return Scored(*marks, labels)


def _ids(values: list[Any]) -> list[str]:
    return ["" if is_missing(value) else str(value) for value in values]
