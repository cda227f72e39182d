"""Tilings, beside the command line."""

import json
import pickle
from xml.etree import ElementTree

import pytest
import sudex
from sudex.tiling import Puzzle
from support import DATA, command


def test_a_puzzle_gives_what_the_command_gives():
    def cells(*flags):
        lines = command(
            "tile", "--pieces", "pentominoes", "--board", "3x20", *flags, "--to", "jsonl"
        )
        return [[list(map(tuple, piece["cells"])) for piece in json.loads(it)] for it in lines]

    def of(solutions):
        return [[piece.cells for piece in solution.pieces] for solution in solutions]

    puzzle = Puzzle("pentominoes", "3x20")
    assert of(puzzle.solutions()) == cells("--list")
    assert of(puzzle.sample(3, seed=2)) == cells("--sample", 3, "--seed", 2)
    assert of([puzzle.first(seed=2)]) == cells("--first", "--seed", 2)
    distinct = Puzzle("pentominoes", "3x20", distinct=True)
    assert of(distinct.solutions()) == cells("--list", "--distinct")


def test_files_pictures_and_knuths_notation():
    assert Puzzle("pentominoes", DATA / "tilings/ring.txt", distinct=True).count() == 65
    assert Puzzle("##", "14x14", reuse=True).count() == 112202208776036178000000
    assert Puzzle("[01][01][01]\n4*D 000 001").count(cross_check=True) == 9
    calendar = [DATA / f"tilings/calendar-{name}.txt" for name in ["pieces", "board"]]
    assert dict(Puzzle(*calendar, leave=["m10", "d"]).counts())["m10 d6"] == 7


def test_a_solution_draws_itself():
    solution = Puzzle("soma", "3x3x3").first()
    letters = ElementTree.fromstring(solution._repr_svg_()).findall(".//{*}text")
    assert {letter.text for letter in letters} == set("VLTZABP")
    assert pickle.loads(pickle.dumps(solution)) == solution


def test_what_is_wrong_is_said():
    with pytest.warns(sudex.SudexWarning, match="area of 60"):
        assert Puzzle("pentominoes", "8x8").count() == 0
    with pytest.raises(ValueError, match="no set of pieces is called"):
        Puzzle("pentomino", "6x10")
    with pytest.raises(ValueError, match="counts"):
        Puzzle("dominoes", "aaa", leave=["a"]).first()
    with pytest.raises(sudex.OutOfBudgetError):
        Puzzle("pentominoes", "6x10").count(budget=5)
