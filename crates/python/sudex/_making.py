"""Making puzzles minimal, changing the format of files, and drawing sheets to print."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from . import _native
from ._files import Path
from ._options import Batch, Options, Variant
from ._puzzles import Puzzles, records, rules_in, with_texts

if TYPE_CHECKING:
    from typing_extensions import Unpack


def reduce(
    puzzles: Batch, *, seed: int = 0, budget: int | None = None, **options: Unpack[Options]
) -> Puzzles:
    """Remove clues until each puzzle is minimal: it has one solution, and needs every clue left.

    A record that is not a puzzle with one solution comes back invalid, and its cause says why.

    Args:
        seed: The seed of the order in which clues are tried.
        budget: Give a puzzle up, as "unknown", when one proof takes this many search steps.
        options: See `Options`.

    >>> reduced = reduce(["1234341221434321", "." * 16])
    >>> solve(reduced[:1]).status.tolist(), reduced.causes
    (['unique'], {1: 'multiple'})
    """
    given = records(puzzles, None, options)
    keywords = {"seed": seed, "budget": budget, **options}
    (givens, regions, texts), solutions, causes = _native.reduce(given, keywords)
    reduced = Puzzles(givens, solutions, regions, causes=causes, rules=rules_in(options))
    return with_texts(reduced, texts)


def convert(
    source: Path | Iterable[Path],
    path: Path,
    *,
    to: str | None = None,
    clues: int | tuple[int, int] | None = None,
    rating: float | tuple[float, float] | None = None,
    variant: Variant | None = None,
    box: tuple[int, int] | str | None = None,
    symbols: str | None = None,
    plus_one: bool = False,
    threads: int | None = None,
) -> int:
    """Write the records of files in another format, and return how many puzzles were written.

    Args:
        path: Its name gives the format. One that ends in ".html" or ".svg" is a sheet to print.
        to: The format of the records, in place of that.
        clues: Keep only puzzles with this many givens, or with a number in (first, last).
        rating: Keep only those with this rating, or one in (first, last); see `rate`.
        variant, box, symbols, plus_one, threads: See `read`.
    """
    paths = [source] if isinstance(source, (str, os.PathLike)) else source
    notation = {"variant": variant, "box": box, "symbols": symbols, "plus_one": plus_one}
    keywords = {"to": to, "clues": clues, "rating": rating, "threads": threads, **notation}
    return _native.convert([os.fspath(it) for it in paths], os.fspath(path), keywords)


def sheet(
    puzzles: Batch, *, to: Literal["html", "svg"] = "html", **options: Unpack[Options]
) -> str:
    """The puzzles as pages to print, with their solutions after them, or as one SVG picture.

    >>> sheet(generate(3)).count("<svg")
    6
    """
    given = records(puzzles, None, options)
    return _native.sheet(given, {"to": to, **options})
