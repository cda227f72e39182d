"""Making, checking, dividing and augmenting datasets."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._columns import numbered
from ._options import Batch, GroupBy, Indices, Options, Rules, SolverOptions
from ._puzzles import Puzzles, column, records, rules_in, with_texts
from ._results import Audited, Rated

if TYPE_CHECKING:
    from typing_extensions import Unpack

Name = TypeVar("Name")


def generate(
    n: int = 1,
    *,
    seed: int | None = None,
    pattern: ArrayLike | None = None,
    clues: int | tuple[int, int] | range | None = None,
    min_clues: int | None = None,
    max_clues: int | None = None,
    difficulty: Literal["easy", "medium", "hard"] | None = None,
    rating: float | tuple[float, float] | None = None,
    technique: str | None = None,
    symmetry: str | None = None,
    size: int | None = None,
    attempts: int | None = None,
    solver: str = "auto",
    vector_level: str | None = None,
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Puzzles:
    """Generate puzzles that have one solution, with their solutions.

    Each call gives new puzzles. With a seed, the same arguments give the same puzzles as the
    command line, on any machine and in every release, and a larger `n` only adds to them.

    Args:
        seed: The seed of the random choices. Without one, the result has the one that was drawn.
        pattern: A puzzle, as a string or an array. The clues stand exactly where its own do.
        clues: Stop removing clues at this number, or at one drawn evenly from (first, last).
            Without it, puzzles are minimal.
        min_clues: Keep only minimal puzzles with at least this many clues.
        max_clues: Keep only minimal puzzles with at most this many.
        difficulty: Keep only those for which singles suffice, locked candidates do, or neither.
        rating: Keep only those with this rating, or one in (first, last); see `rate`.
        technique: Keep only those whose hardest step has this technique.
        symmetry: The symmetry of the clues, such as "rotate180".
        size: The rows and columns of the grid; 9, or as `box` says, unless given.
        attempts: Give up after turning down this many candidates in a row.
        rules: See `Options`. Each jigsaw gets regions of its own, and each killer its own cages.

    >>> made = generate(3, seed=1, clues=(31, 51))
    >>> made.puzzles.shape, solve(made).status.tolist()
    ((3, 81), ['unique', 'unique', 'unique'])
    """
    if isinstance(clues, range):
        if clues.step != 1 or not clues:
            raise ValueError(f"clues must be a range of consecutive numbers, not {clues}")
        clues = clues[0], clues[-1]
    if pattern is not None and not isinstance(pattern, str):
        blank = int(rules.get("plus_one", False))
        pattern = "".join("x" if cell > blank else "." for cell in np.ravel(pattern))
    keywords = dict(
        rules,
        pattern=pattern,
        n=n,
        seed=seed,
        clues=clues,
        min_clues=min_clues,
        max_clues=max_clues,
        difficulty=difficulty,
        rating=rating,
        technique=technique,
        symmetry=symmetry,
        size=size,
        attempts=attempts,
        solver=solver,
        vector_level=vector_level,
        threads=threads,
    )
    (puzzles, regions, texts), solutions, seed = _native.generate(keywords)
    return with_texts(Puzzles(puzzles, solutions, regions, rules=rules, seed=seed), texts)


def canon(puzzles: Batch, **options: Unpack[Options]) -> NDArray[Any]:
    """The canonical form of each puzzle. Two puzzles are equivalent if their forms are equal.

    An invalid record gets `INVALID` in every cell. A jigsaw's form is its givens and its regions,
    so for jigsaws the result has an axis of two after the first. If any puzzle has cages or other
    constraints, the forms are strings.

    >>> a, b = canon(["12..............", "...........4...3"])
    >>> bool((a == b).all())
    True
    """
    givens, regions, texts = _native.canon(records(puzzles, None, options), dict(options))
    forms = with_texts(Puzzles(givens, None, regions, rules=rules_in(options)), texts)
    if forms.texts is not None:
        return forms.texts
    return givens if regions is None else np.stack([givens, regions], axis=1)


def scramble(
    puzzles: Batch,
    solutions: Batch | None = None,
    *,
    copies: int = 1,
    seed: int | None = None,
    keep_original: bool = False,
    **options: Unpack[Options],
) -> Puzzles:
    """Turn puzzles into random equivalent ones, with their solutions changed to match.

    A record's copies follow one another, and depend only on the seed and its index.

    Args:
        copies: The puzzles to make of each record.
        seed: The seed of the random choices. Without one, each call gives new copies.
        keep_original: Make each record's first copy the record itself.
        options: See `Options`.

    >>> made = generate(2)
    >>> more = scramble(made.puzzles, made.solutions, copies=5, keep_original=True)
    >>> len(more), bool((more.puzzles[::5] == made.puzzles).all())
    (10, True)
    """
    given = records(puzzles, solutions, options)
    keywords = {"copies": copies, "seed": seed, "keep_original": keep_original, **options}
    (givens, regions, texts), moved, causes = _native.scramble(given, keywords)
    columns = puzzles.columns if isinstance(puzzles, Puzzles) else {}
    repeated = {name: np.repeat(values, copies, axis=0) for name, values in columns.items()}
    return with_texts(Puzzles(givens, moved, regions, repeated, causes, rules_in(options)), texts)


def audit(
    puzzles: Batch,
    solutions: Batch | None = None,
    *,
    against: Batch | None = None,
    group_by: GroupBy = "auto",
    rate: bool = False,
    max_rating: float | None = None,
    minimal: bool = False,
    max_findings: int = 10_000,
    **options: Unpack[SolverOptions],
) -> Audited:
    """Check a dataset for improper puzzles, wrong solutions, duplicates and leaks.

    Args:
        against: Puzzles that these should not overlap, such as a training set. If one of them
            cannot be read, the call raises ValueError.
        group_by: What to compare: puzzles, solutions, or grids as written. With "auto" it is
            puzzles, and with those of `against` solutions too.
        rate: Also rate the puzzles, as `rate` does within `max_rating` and `budget`.
        minimal: Also find the puzzles with a clue that they do not need.
        max_findings: The findings of each kind that the report lists. All are counted.
        options: See `SolverOptions`.

    >>> train = generate(3)
    >>> audit(scramble(train[1:]), against=train).overlaps.tolist()
    [1, 2]
    """
    regions = options.get("regions")
    given, reference = records(puzzles, solutions, options), None
    if isinstance(against, str):
        raise TypeError("against must be a batch of puzzles; for a file, pass sudex.read(path)")
    if against is not None:
        shared = {"regions": regions, "symbols": options.get("symbols"), **rules_in(options)}
        notation: dict[str, Any] = {} if isinstance(against, Puzzles) else shared
        reference = records(against, None, notation), notation
    if max_rating is not None and not rate:
        raise ValueError("max_rating needs rate=True")
    rating = {"rate": rate, "max_rating": max_rating} if rate else {}
    asked = {"group_by": group_by, "minimal": minimal, "max_findings": max_findings}
    keywords = {**asked, **rating, **options}
    annotations, ratings, report = _native.audit(given, reference, keywords)
    rated = None if ratings is None else Rated(**ratings, causes=annotations["causes"])
    return Audited(**annotations, rated=rated, report=json.loads(report))


@overload
def split(
    puzzles: Batch,
    parts: Mapping[Name, float],
    *,
    seed: int = 0,
    stratify: Batch | str | None = None,
    group_by: GroupBy = "auto",
    **options: Unpack[Options],
) -> dict[Name, Indices]: ...
@overload
def split(
    puzzles: Batch,
    parts: Sequence[float],
    *,
    seed: int = 0,
    stratify: Batch | str | None = None,
    group_by: GroupBy = "auto",
    **options: Unpack[Options],
) -> list[Indices]: ...
def split(
    puzzles: Batch,
    parts: Mapping[Name, float] | Sequence[float],
    *,
    seed: int = 0,
    stratify: Batch | str | None = None,
    group_by: GroupBy = "auto",
    **options: Unpack[Options],
) -> dict[Name, Indices] | list[Indices]:
    """Deal records into parts that share no puzzle and no solution.

    Returns the ascending indices of each part's records: in a list, or by name if `parts` is a
    mapping. Equivalent records stay together. If that leaves a part far from its share, or a record
    cannot be read, the call raises ValueError.

    Args:
        parts: The shares: fractions that add up to 1, or whole numbers such as 80 and 20.
        stratify: A label for each puzzle, or the name of one of their columns. The records with
            each label are divided as the whole is.
        group_by: What keeps records together: equivalent puzzles, equivalent solutions, the same
            grid as written, or with "auto" both puzzles and solutions.
        options: See `Options`.

    >>> train, test = split(generate(10), [0.8, 0.2])
    >>> len(train), len(test)
    (8, 2)
    """
    if not isinstance(parts, Iterable) or isinstance(parts, str):
        raise TypeError(f"parts must be shares, such as [0.8, 0.2], not {parts!r}")
    shares = list(parts.values() if isinstance(parts, Mapping) else parts)
    given = records(puzzles, None, options)
    labels = None if stratify is None else numbered(column(stratify, puzzles, "stratify"))[0]
    dealt = _native.split(given, shares, labels, {"seed": seed, "group_by": group_by, **options})
    indices = [np.flatnonzero(dealt == part) for part in range(len(shares))]
    return dict(zip(parts, indices, strict=True)) if isinstance(parts, Mapping) else indices
