"""What solving, scoring and auditing return."""

import json
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._grid import Grid, gallery
from ._native import Summary
from ._options import Grids, Indices, Rules, Words

_DEFECTS = [
    "multiple",
    "none",
    "unknown",
    "invalid",
    "wrong_answers",
    "duplicates",
    "equivalents",
    "overlap",
]


def tally(words: Words) -> str:
    counts = Counter(words.tolist()).most_common()
    return ", ".join(f"{count} {word}" for word, count in counts) or "no puzzles"


@dataclass(eq=False, repr=False)
class Solved:
    """The result of `solve`.

    Attributes:
        solutions: Each puzzle's solution, or zeros unless its status is "unique" or "solved".
        status: For each puzzle "unique", "multiple", "none", "unknown" (out of budget) or
            "invalid" (unreadable). With `first`, "solved" stands for the first two.
        causes: By index, why a record is invalid or which of its givens clash.
    """

    solutions: Grids
    status: Words
    causes: dict[int, str]
    _summary: Summary | str
    _rules: Rules

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The totals, and what each check confirmed, as the command line's JSON summary."""
        return dict(json.loads(str(self._summary)))

    def __len__(self) -> int:
        return len(self.status)

    def __repr__(self) -> str:
        return f"<Solved: {tally(self.status)}>"

    def _repr_html_(self) -> str | None:
        if self._rules.get("variant") == "jigsaw":
            return None
        grids = (Grid(solution, **self._rules) for solution in self.solutions if solution.any())
        return gallery(grids, repr(self))


@dataclass(eq=False, repr=False)
class Scored:
    """The result of `score`. Each array has a value for each puzzle.

    Attributes:
        right: Whether the answer solves the puzzle. Any solution is right.
        status: "right", "wrong", "malformed" (no grid of the puzzle's size), "missing", or
            "unscored" for a puzzle that is invalid or has no solution. That one counts no cells.
        cells: The blanks of the puzzle.
        right_cells: Those that the answer has right.
        all_cells: The cells of the grid.
        right_of_all_cells: Those that the answer has right, givens included.
        grids: The grid that was found in the answer, or zeros. Where sizes are mixed, a smaller
            grid fills the start of its row.
        causes: Why each invalid puzzle is so, by its index.
    """

    right: NDArray[np.bool_]
    status: Words
    cells: NDArray[np.int32]
    right_cells: NDArray[np.int32]
    all_cells: NDArray[np.int32]
    right_of_all_cells: NDArray[np.int32]
    grids: Grids
    causes: dict[int, str]
    _scores: str
    _labels: list[Hashable]

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The totals, as in the `answers` of an audit's JSON, and the three accuracies."""
        scores = json.loads(self._scores)
        return _with_accuracies({name: scores[name] for name in scores if name != "by"})

    @cached_property
    def by(self) -> dict[Hashable, dict[str, Any]]:
        """The same for each label, in the order in which they first occur."""
        scores = map(_with_accuracies, json.loads(self._scores).get("by", {}).values())
        return dict(zip(self._labels, scores, strict=True))

    @property
    def accuracy(self) -> float:
        """The share of the scored puzzles that are right."""
        return float(self.summary["accuracy"])

    @property
    def blank_accuracy(self) -> float:
        """The share of their blanks that are right."""
        return float(self.summary["blank_accuracy"])

    @property
    def cell_accuracy(self) -> float:
        """The share of all their cells that are right."""
        return float(self.summary["cell_accuracy"])

    def __len__(self) -> int:
        return len(self.status)

    def __repr__(self) -> str:
        return f"<Scored: {tally(self.status)}; {self.blank_accuracy:.1%} of the blanks right>"


def _with_accuracies(score: dict[str, Any]) -> dict[str, Any]:
    def share(part: str, whole: str) -> float:
        return float(score[part] / score[whole] if score[whole] else "nan")

    return score | {
        "accuracy": share("right", "puzzles"),
        "blank_accuracy": share("right_cells", "cells"),
        "cell_accuracy": share("right_of_all_cells", "all_cells"),
    }


@dataclass(eq=False, repr=False)
class Rated:
    """The result of `rate`. Each array has a value for each puzzle: NaN or "" unless it is rated.

    Attributes:
        status: "rated", "above" (the maximum), "unknown" (out of budget), "multiple", "none" or
            "invalid".
        er: The rating of the hardest step, which is the puzzle's.
        ep: The highest rating up to and including the first placement.
        ed: The rating of the first step.
        technique: That of the hardest step.
        causes: Why each invalid record is so, by its index.
    """

    status: Words
    er: NDArray[np.float64]
    ep: NDArray[np.float64]
    ed: NDArray[np.float64]
    technique: Words
    causes: dict[int, str]

    def __len__(self) -> int:
        return len(self.status)

    def __repr__(self) -> str:
        return f"<Rated: {tally(self.status)}>"


@dataclass(eq=False, repr=False)
class Audited:
    """The result of `audit`. Each array has a value for each record: "" or -1 where none applies.

    Attributes:
        status: As `solve` gives it.
        clean: Whether nothing was found amiss. Of equivalent sound records, the first is clean.
        clues: The number of givens.
        guesses: The solver's search steps.
        difficulty: "easy", "medium" or "hard", for a puzzle with one solution.
        stored_answer: Whether the solution given is "right", "wrong" or "malformed".
        duplicate_of: The index of the first record with the same puzzle.
        equivalent_to: If it is no duplicate, that of the first with an equivalent puzzle.
        overlaps: The index in `against` of the first record that gives it away.
        not_minimal: Whether the puzzle was found to have a clue that it does not need.
        causes: Why each invalid record is so, by its index.
        rated: What `rate` gives, if that was asked for.
        report: The totals and findings, as the command line's JSON. It numbers records from 1.
    """

    status: Words
    clean: NDArray[np.bool_]
    clues: NDArray[np.int32]
    guesses: NDArray[np.int64]
    difficulty: Words
    stored_answer: Words
    duplicate_of: Indices
    equivalent_to: Indices
    overlaps: Indices
    not_minimal: NDArray[np.bool_]
    causes: dict[int, str]
    rated: Rated | None
    report: dict[str, Any]

    def __len__(self) -> int:
        return len(self.status)

    def __repr__(self) -> str:
        counts = ((kind, self.report.get(kind)) for kind in _DEFECTS)
        found = "".join(f", {kind}={count}" for kind, count in counts if count)
        return f"<Audited: {self.report['clean']} of {len(self)} clean{found}>"
