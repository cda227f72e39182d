"""The package's public names."""

from sudex import cover, tiling

from ._datasets import audit, canon, generate, scramble, split
from ._files import read, to_strings, write
from ._grid import Grid
from ._making import convert, reduce, sheet
from ._native import INVALID, DisputeError, OutOfBudgetError, SudexWarning
from ._native import VERSION as __version__
from ._options import Options, SolverOptions
from ._puzzles import Puzzles
from ._rating import Explanation, explain, rate
from ._results import Audited, Rated, Scored, Solved
from ._solving import count, score, solve

__all__ = [
    "INVALID",
    "Audited",
    "DisputeError",
    "Explanation",
    "Grid",
    "Options",
    "OutOfBudgetError",
    "Puzzles",
    "Rated",
    "Scored",
    "Solved",
    "SolverOptions",
    "SudexWarning",
    "__version__",
    "audit",
    "canon",
    "convert",
    "count",
    "cover",
    "explain",
    "generate",
    "rate",
    "read",
    "reduce",
    "score",
    "scramble",
    "sheet",
    "solve",
    "split",
    "tiling",
    "to_strings",
    "write",
]
