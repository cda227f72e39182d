"""Exact cover, beside brute force and the command line."""

import itertools
import json
import random
from collections import Counter

import numpy as np
import pytest
import sudex
from sudex import cover
from support import DATA, command

QUEENS = DATA / "cover/queens-8.dlx"


def dominoes(rows, columns):
    cells = list(itertools.product(range(rows), range(columns)))
    pairs = (((r, c), other) for r, c in cells for other in [(r + 1, c), (r, c + 1)])
    return [pair for pair in pairs if pair[1] in cells]


def brute_force(options, bounds, colours):
    def is_solution(chosen):
        times = Counter(item for index in chosen for item in options[index])
        shades = [colours[index].get("s") for index in chosen if "s" in options[index]]
        fits = len(shades) < 2 or (len(set(shades)) == 1 and None not in shades)
        return fits and all(least <= times[item] <= most for item, (least, most) in bounds.items())

    usable = [index for index, option in enumerate(options) if set(option) - {"s"}]
    subsets = (it for size in range(len(usable) + 1) for it in itertools.combinations(usable, size))
    return sorted(map(list, filter(is_solution, subsets)))


@pytest.mark.parametrize("seed", range(40))
def test_random_problems(seed):
    draw = random.Random(seed)
    bounds = {item: draw.choice([(1, 1), (1, 1), (0, 1), (1, 2)]) for item in ["a b", (1, 2), None]}
    options = [draw.sample([*bounds, "s"], draw.randrange(4)) for _ in range(9)]
    colours = [
        {"s": draw.randrange(2)} if "s" in it and draw.random() < 0.7 else {} for it in options
    ]
    costs = [draw.randrange(9) for _ in options]
    items = {"bounds": bounds, "secondary": ["s"], "colours": colours}
    expected = brute_force(options, bounds, colours)

    assert sorted(cover.solutions(options, **items)) == expected
    assert cover.count(options, cross_check=True, **items) == len(expected)
    assert cover.first(options, **items) in (expected or [None])
    drawn = cover.sample(options, 3, **items)
    assert len(drawn) == (3 if expected else 0)
    assert all(solution in expected for solution in drawn)
    cheapest = cover.minimize(options, costs, cross_check=True, **items)
    totals = [sum(costs[index] for index in solution) for solution in expected]
    assert (cheapest and cheapest.cost) == min(totals, default=None)


@pytest.mark.parametrize("dtype", [bool, np.int8, np.float64])
def test_a_matrix(dtype):
    matrix = np.array([[1, 0, 0], [0, 1, 1], [1, 1, 0], [0, 0, 0], [0, 0, 1]], dtype)
    assert sorted(cover.solutions(matrix)) == [[0, 1], [2, 4]]
    assert sorted(cover.solutions(matrix, secondary=[2])) == [[0, 1], [2]]
    assert cover.count(np.pad(matrix, [(0, 0), (0, 1)])) == 0


def test_a_sparse_matrix():
    sparse = pytest.importorskip("scipy.sparse")
    assert list(cover.solutions(sparse.coo_array(np.eye(3)[[2, 0, 1]]))) == [[0, 1, 2]]


def test_a_file_gives_what_the_command_gives():
    def numbers(*flags):
        solutions = map(json.loads, command("cover", QUEENS, *flags, "--to", "jsonl"))
        return [[option["number"] - 1 for option in solution] for solution in solutions]

    assert cover.count(QUEENS) == 92
    assert list(cover.solutions(str(QUEENS))) == numbers("--list")
    assert cover.sample(QUEENS, 4, seed=2) == numbers("--sample", 4, "--seed", 2)
    assert [cover.first(QUEENS, seed=2)] == numbers("--first", "--seed", 2)


def test_a_count_past_64_bits():
    assert cover.count([[item] for item in range(70)] * 2) == 2**70


def test_limits_and_budgets():
    options = dominoes(6, 6)
    assert cover.count(options, limit=10) == len(list(cover.solutions(options, limit=10))) == 10
    assert cover.count(options, limit=10**6) == 6728
    for call in [
        cover.count,
        cover.first,
        cover.minimize,
        lambda *a, **k: [*cover.solutions(*a, **k)],
    ]:
        with pytest.raises(sudex.OutOfBudgetError):
            call(options, budget=1)


def test_solutions_come_before_the_search_ends():
    assert len(next(cover.solutions(dominoes(12, 12)))) == 72


@pytest.mark.parametrize(
    ("options", "keywords", "error", "words"),
    [
        ([[1, 0, 0]], {}, ValueError, "option 0: item 0 occurs twice.*NumPy array"),
        ([["a"], ["b", "b"]], {}, ValueError, "option 1: item 'b' occurs twice"),
        (["a b", "c"], {}, TypeError, "an option is the string 'a b'"),
        ([["a", "wine"]], {"secondary": "wine"}, TypeError, "secondary is the string 'wine'"),
        ([["a"]], {"primary": "a"}, TypeError, "primary is the string 'a'"),
        ([1, 2], {}, TypeError, "lists of hashable items"),
        ([[[1]]], {}, TypeError, "lists of hashable items"),
        ({"A": [1]}, {}, TypeError, "pass its values"),
        (np.array([[0, 2]]), {}, ValueError, "only 0 and 1"),
        ([["a", "b"]], {"primary": ["a"]}, ValueError, "'b' is neither primary nor secondary"),
        ([["a"]], {"primary": ["a"], "secondary": ["a"]}, ValueError, "both"),
        ([["a"]], {"bounds": {"a": (2, 1)}}, ValueError, "item 'a' has bounds"),
        ([["a"]], {"bounds": {"a": -1}}, ValueError, "bounds of 'a'"),
        ([["a"]], {"colours": [{"a": 1}]}, ValueError, "'a' is primary"),
        ([["a"]], {"colours": [{"b": 1}]}, ValueError, "does not hold it"),
        ([["a"]], {"colours": []}, ValueError, "each of the 1 options"),
        ([["a"]], {"costs": [1.5]}, ValueError, "a cost must be an integer"),
        ([["a"]], {"costs": [1, 2]}, ValueError, "expected 1 costs"),
        ([["a"]], {"limit": 1}, TypeError, "unexpected keyword"),
        (QUEENS, {"secondary": ["a"]}, ValueError, "its own items"),
        (DATA / "absent.dlx", {}, FileNotFoundError, "absent"),
    ],
)
def test_a_wrong_problem(options, keywords, error, words):
    with pytest.raises(error, match=words):
        cover.minimize(options, **keywords)


def test_a_file_of_another_kind_is_a_wrong_value(tmp_path):
    path = tmp_path / "picture"
    path.write_bytes(b"\x89PNG\r\n")
    with pytest.raises(ValueError, match="picture: the file is a PNG image"):
        cover.count(path)
