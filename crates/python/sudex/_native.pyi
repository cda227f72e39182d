"""The native module. A function empties its `keywords`, and refuses those it does not know."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from ._columns import Part
from ._options import Grids, Words
from ._puzzles import Records
from ._statement import Statement

__all__ = [
    "INVALID",
    "VERSION",
    "DisputeError",
    "Drawn",
    "OutOfBudgetError",
    "SudexWarning",
    "Summary",
    "Tilings",
    "audit",
    "canon",
    "command",
    "convert",
    "count",
    "cover_count",
    "cover_first",
    "cover_minimize",
    "cover_sample",
    "cover_solutions",
    "explain",
    "explain_html",
    "generate",
    "picture",
    "rate",
    "read",
    "reduce",
    "score",
    "scramble",
    "sheet",
    "solve",
    "split",
    "to_strings",
    "write",
]

_Keywords: TypeAlias = Mapping[str, object]
_Causes: TypeAlias = dict[int, str]
_Counts: TypeAlias = NDArray[np.int32]
_Labels: TypeAlias = NDArray[np.uint32]
_Stated: TypeAlias = tuple[Grids, Grids | None, dict[int, str]]
_Problem: TypeAlias = Statement | str

INVALID: Final[int]
VERSION: Final[str]

class DisputeError(RuntimeError): ...
class OutOfBudgetError(RuntimeError): ...
class SudexWarning(RuntimeWarning): ...

@final
class Summary:
    def __reduce__(self) -> tuple[type[str], tuple[str]]: ...

@final
class Drawn:
    def text(self) -> str: ...
    def svg(self) -> str: ...
    def pieces(self) -> list[tuple[str, str, list[list[int]]]]: ...

@final
class Tilings:
    def __new__(
        cls,
        pieces: str | os.PathLike[str],
        board: str | os.PathLike[str] | None,
        leave: Sequence[str],
        keywords: _Keywords,
    ) -> Tilings: ...
    def counts(self, keywords: _Keywords) -> list[tuple[str, bytes]]: ...
    def first(self, keywords: _Keywords) -> Drawn | None: ...
    def solutions(self, keywords: _Keywords) -> list[Drawn]: ...

def command(interpreter: str, arguments: list[str]) -> int: ...
def solve(
    puzzles: Records, first: bool, keywords: _Keywords
) -> tuple[Grids, Words, _Causes, Summary]: ...
def count(puzzles: Records, keywords: _Keywords) -> NDArray[np.int64]: ...
def score(
    puzzles: Records,
    answers: list[Part],
    ids: tuple[list[str], list[str]] | None,
    labels: _Labels | None,
    keywords: _Keywords,
) -> tuple[NDArray[np.bool_], Words, _Counts, _Counts, _Counts, _Counts, Grids, _Causes, str]: ...
def audit(
    puzzles: Records, against: tuple[Records, _Keywords] | None, keywords: _Keywords
) -> tuple[dict[str, Any], dict[str, Any] | None, str]: ...
def rate(puzzles: Records, keywords: _Keywords) -> tuple[dict[str, Any], _Causes]: ...
def explain(
    puzzles: Records, keywords: _Keywords
) -> tuple[dict[str, Any], list[tuple[str, str] | None], _Causes]: ...
def explain_html(puzzle: Records, keywords: _Keywords) -> str: ...
def canon(puzzles: Records, keywords: _Keywords) -> _Stated: ...
def scramble(puzzles: Records, keywords: _Keywords) -> tuple[_Stated, Grids | None, _Causes]: ...
def split(
    puzzles: Records, shares: list[float], labels: _Labels | None, keywords: _Keywords
) -> NDArray[np.uint8]: ...
def generate(keywords: _Keywords) -> tuple[_Stated, Grids, int]: ...
def reduce(puzzles: Records, keywords: _Keywords) -> tuple[_Stated, Grids, _Causes]: ...
def convert(sources: list[str], path: str, keywords: _Keywords) -> int: ...
def sheet(puzzles: Records, keywords: _Keywords) -> str: ...
def read(paths: list[str], keep: list[str] | None, keywords: _Keywords) -> dict[str, Any]: ...
def write(
    path: str,
    puzzles: Records,
    columns: Sequence[tuple[str, str, Sequence[Part]]],
    keywords: _Keywords,
) -> None: ...
def to_strings(grids: Records, keywords: _Keywords) -> list[str | None]: ...
def picture(grid: Records, keywords: _Keywords) -> tuple[bytes, bytes, str, str]: ...
def cover_count(numbered: _Problem, keywords: _Keywords) -> bytes: ...
def cover_solutions(numbered: _Problem, keywords: _Keywords) -> Iterator[list[list[int]]]: ...
def cover_sample(numbered: _Problem, keywords: _Keywords) -> list[list[int]]: ...
def cover_first(numbered: _Problem, keywords: _Keywords) -> list[int] | None: ...
def cover_minimize(
    numbered: _Problem, keywords: _Keywords
) -> tuple[int, list[int], bool] | None: ...
