"""Solve, audit, split and score Sudoku datasets, and solve exact cover.

>>> import sudex
>>> made = sudex.generate(100, seed=1)
>>> solved = sudex.solve(made.puzzles, verify=True)
>>> bool((solved.solutions == made.solutions).all()), solved.status[0]
(True, 'unique')

Every call takes a batch of puzzles: an integer array of shape (N, cells) or (N, size, size) with 0
for a blank, a sequence of strings, a pandas or Arrow column of either, or a `Puzzles`. Grids come
back as uint8 arrays in the shape that they came in. `Options` and `SolverOptions` list the keywords
that calls share. `sudex.cover` solves general exact cover, and `sudex.tiling` tiles boards.
"""

# The names load on first use, so that the `sudex` command starts without NumPy, or even `typing`.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from ._api import *
else:

    def _load() -> None:
        from . import _api

        globals().update({name: getattr(_api, name) for name in ["__all__", *_api.__all__]})

    def __getattr__(name: str) -> object:
        if not name.startswith("_") or name in ("__all__", "__version__"):
            _load()
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        _load()
        return list(globals())
