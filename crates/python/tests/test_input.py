"""Every kind of batch gives the same answers, and every wrong one a clear error."""

from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sudex


def unaligned(grids):
    packed = np.zeros(len(grids), [("pad", "u1"), ("grid", "i4", 81)])
    packed["grid"] = grids
    return packed["grid"]


ARRAYS = {
    **{code: lambda it, code=code: it.astype(code) for code in [*"bBhHiIlLqQ", ">i4", ">u8"]},
    "fortran": np.asfortranarray,
    "strided": lambda it: np.repeat(np.repeat(it, 2, 0), 3, 1)[::2, ::3],
    "reversed": lambda it: it[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned": unaligned,
    "read-only": lambda it: np.frombuffer(it.tobytes(), np.uint8).reshape(it.shape),
    "objects": lambda it: it.astype(object),
    "lists": lambda it: it.tolist(),
    "rows": lambda it: iter(it),
    "data frame": pd.DataFrame,
    "pandas column": lambda it: pd.Series(list(it)),
    "polars column": lambda it: pl.Series(it),
    "arrow lists": lambda it: pa.array([[0] * 81, *it.tolist()])[1:],
    "arrow chunks": lambda it: pa.chunked_array([it[:7].tolist(), [], it[7:].tolist()]),
    "arrow fixed": lambda it: pa.FixedSizeListArray.from_arrays(it.ravel(), 81),
}
STRINGS = {
    "list": list,
    "tuple": tuple,
    "zeros": lambda it: [line.replace(".", "0") for line in it],
    "padded": lambda it: [f" {line}\r\n" for line in it],
    "drawn": lambda it: [repr(sudex.Grid(line)) for line in it],
    "json": lambda it: [str(sudex.Grid(line).givens.tolist()) for line in it],
    "bytes": lambda it: [line.encode() for line in it],
    "numpy": np.array,
    "numpy bytes": lambda it: np.array(it, "S"),
    "pandas": pd.Series,
    "pandas objects": lambda it: pd.Series(it, dtype=object, index=range(5, 5 + len(it))),
    "pandas categories": lambda it: pd.Series(it, dtype="category"),
    "polars": pl.Series,
    "arrow": lambda it: pa.array(["sliced off", *it])[1:],
    "arrow chunks": lambda it: pa.chunked_array([it[:7], [], it[7:]], pa.large_string()),
}


@pytest.mark.parametrize("kind", ARRAYS)
def test_arrays(hard, kind):
    solutions = sudex.solve(ARRAYS[kind](hard.puzzles)).solutions
    assert solutions.dtype == np.uint8
    assert np.array_equal(solutions, hard.solutions)


@pytest.mark.parametrize("kind", STRINGS)
def test_strings(lines, hard, kind):
    assert np.array_equal(sudex.solve(STRINGS[kind](lines)).solutions, hard.solutions)


@pytest.mark.parametrize(
    "convert",
    [np.asarray, np.asfortranarray, np.ndarray.tolist, lambda it: pa.array(it.tolist())],
)
def test_square_grids_come_back_square(hard, convert):
    solutions = sudex.solve(convert(hard.puzzles.reshape(-1, 9, 9))).solutions
    assert np.array_equal(solutions, hard.solutions.reshape(-1, 9, 9))


def test_a_string_is_a_batch_of_one(lines, hard):
    assert np.array_equal(sudex.solve(lines[0]).solutions, hard.solutions[:1])


@pytest.mark.parametrize("empty", [[], np.zeros((0, 81), int), pa.array([], pa.string())])
def test_an_empty_batch(empty):
    assert sudex.solve(empty).solutions.shape == sudex.canon(empty).shape == (0, 81)
    assert len(sudex.count(empty)) == len(sudex.audit(empty)) == len(sudex.scramble(empty)) == 0
    assert len(sudex.score(empty, empty)) == len(sudex.rate(empty)) == 0


@pytest.mark.parametrize("value", [10, -1, 255, 257, -255, 2**40 + 1])
def test_a_cell_out_of_range_never_wraps(hard, value):
    puzzles = hard.puzzles[:3].astype(np.int64)
    puzzles[1, 10] = value
    solved = sudex.solve(puzzles)
    assert solved.status.tolist() == ["unique", "invalid", "unique"]
    assert solved.causes == {1: f"{value} at r2c2 is not from 0 to 9"}
    assert not solved.solutions[1].any()


@pytest.mark.parametrize("place", [0, 1])
@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("1" * 80, "expected 81 cells, found 80"),
        ("1..2............", "expected 81 cells, found 16"),
        ("", "missing"),
        (None, "missing"),
        (float("nan"), "missing"),
        (7, "expected a string, not 7"),
        ("\ud800" * 81, "not a puzzle|neither a blank|expected 81"),
    ],
    ids=ascii,
)
def test_a_bad_string_spoils_no_other(lines, place, bad, cause):
    batch = lines[:2]
    batch.insert(place, bad)
    solved = sudex.solve(batch)
    assert np.flatnonzero(solved.status != "unique").tolist() == [place]
    assert solved.status[place] == "invalid"
    assert any(words in solved.causes[place] for words in cause.split("|"))


@pytest.mark.parametrize("column", [list, pa.array, pd.Series])
@pytest.mark.parametrize("bad", [None, [1] * 80, [None] * 81])
def test_a_bad_list_spoils_no_other(hard, column, bad):
    solved = sudex.solve(column([bad, *hard.puzzles[:2].tolist()]))
    assert solved.status.tolist() == ["invalid", "unique", "unique"]
    assert np.array_equal(solved.solutions[1:], hard.solutions[:2])


@pytest.mark.parametrize("column", [pa.array, pd.Series, pl.Series])
def test_a_null_in_a_column_of_strings(lines, column):
    assert sudex.solve(column([None, lines[0]])).status.tolist() == ["invalid", "unique"]


@pytest.mark.parametrize(
    ("puzzles", "error", "words"),
    [
        (np.zeros((2, 80), int), ValueError, r"\(N, cells\).*not \(2, 80\)"),
        (np.zeros((2, 9, 8), int), ValueError, r"not \(2, 9, 8\)"),
        (np.zeros((2, 26, 26), int), ValueError, "from 4 to 25"),
        (np.zeros((2, 1, 9, 9), int), ValueError, "shape"),
        (np.zeros(81, int), ValueError, "a single grid in a list"),
        ([[0] * 9] * 9, ValueError, "a single grid in a list"),
        (np.zeros((2, 49), int), ValueError, "box"),
        (np.zeros((2, 81)), TypeError, "integer array.*float64"),
        (np.zeros((2, 81), bool), TypeError, "integer array"),
        ([[0.5] * 81], TypeError, "integer array"),
        (np.ma.masked_equal(np.zeros((1, 81), int), 0), TypeError, "masked"),
        (pd.DataFrame({"puzzle": ["." * 81]}), TypeError, "sequence of strings"),
        (Path("puzzles.txt"), TypeError, r"sudex\.read"),
        ({"." * 81}, TypeError, "not set"),
        (None, TypeError, "not NoneType"),
        (7, TypeError, "not int"),
    ],
)
def test_a_wrong_batch_says_what_was_expected(puzzles, error, words):
    with pytest.raises(error, match=words) as raised:
        sudex.solve(puzzles)
    assert "--" not in str(raised.value)


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"thread": 2}, TypeError, "unexpected keyword argument 'thread'"),
        ({"threads": "2"}, TypeError, "threads must be"),
        ({"threads": -1}, ValueError, "threads must be"),
        ({"threads": 10**6}, ValueError, "at most"),
        ({"budget": -1}, ValueError, "budget must be"),
        ({"verify": "yes"}, TypeError, "True or False"),
        ({"solver": "magic"}, ValueError, "choose from auto"),
        ({"cross_check": ["magic"]}, ValueError, "choose from auto"),
        ({"variant": "magic"}, ValueError, "diagonal"),
        ({"variant": "jigsaw"}, ValueError, "regions"),
        ({"regions": "1" * 81}, ValueError, "jigsaw"),
        ({"box": (2, 2)}, ValueError, "9x9"),
        ({"box": 3}, TypeError, "rows, columns"),
        ({"solver": "simd", "variant": "windoku"}, ValueError, 'solver="auto"'),
    ],
)
def test_a_wrong_keyword_is_named(hard, keywords, error, words):
    with pytest.raises(error, match=words) as raised:
        sudex.solve(hard.puzzles[:1], **keywords)
    assert "--" not in str(raised.value)


def test_tokens_plus_one_go_in_and_come_out(hard):
    tokens = hard.puzzles[:3] + 1
    tokens[1], tokens[2, 0] = 0, 0
    solved = sudex.solve(tokens, plus_one=True)
    assert np.array_equal(solved.solutions[0], hard.solutions[0] + 1)
    assert solved.causes == {1: "the puzzle is missing", 2: "0 at r1c1 is not from 1 to 10"}


def test_symbols_are_recognised_or_given():
    made = sudex.generate(3, size=16, clues=200)
    for symbols in ["1-9A-G", "0-F", "A-P", "numbers"]:
        strings = sudex.to_strings(made, symbols=symbols)
        assert np.array_equal(sudex.solve(["?", *strings]).solutions[1:], made.solutions), symbols
        assert np.array_equal(sudex.solve(strings, symbols=symbols).solutions, made.solutions)
