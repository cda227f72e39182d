"""`solve`, `count` and `score`."""

import numpy as np
import pandas as pd
import pytest
import sudex
from support import DATA, array, command

SMALL, SOLUTION, WRONG = "..31...44....2..", "2431312443121243", "2431312443121234"


@pytest.mark.parametrize("threads", [1, 3])
def test_solve_agrees_with_the_command(lines, threads):
    odd = [(DATA / name).read_text().split()[0] for name in ["multiple.txt", "unsolvable.txt"]]
    batch = [*lines, *odd, "1" * 80]
    solved = sudex.solve(batch, verify=True, threads=threads)
    answers = np.where(solved.status == "unique", sudex.to_strings(solved.solutions), solved.status)
    assert answers.tolist() == command("solve", lines=batch)
    assert not solved.solutions[-3:].any()
    assert solved.summary["checkers"]["verify"]["confirmed"] == len(batch) - 1
    assert repr(solved) == "<Solved: 300 unique, 1 multiple, 1 none, 1 invalid>"


@pytest.mark.parametrize(
    "keywords", [{}, {"first": True}, {"verify": True}, {"budget": 2}], ids=str
)
def test_a_puzzle_alone_is_answered_as_in_a_batch(lines, keywords):
    batch = [lines[0], "." * 81, "11" + "." * 79, "1" * 80]
    together = sudex.solve(batch, **keywords)
    for index, puzzle in enumerate(batch):
        alone, twice = sudex.solve([puzzle], **keywords), sudex.solve([puzzle] * 2, **keywords)
        assert alone.status.tolist() == [together.status[index]]
        assert (alone.solutions[0] == together.solutions[index]).all()
        assert alone.causes.get(0) == together.causes.get(index)
        assert (alone.summary.keys(), alone.summary["records"]) == (twice.summary.keys(), 1)


def test_clashing_givens_are_named():
    assert sudex.solve(["11" + "." * 79]).causes == {0: "r1c1 and r1c2 both hold 1 in row 1"}


def test_first_takes_any_solution():
    solved = sudex.solve(["." * 81], first=True)
    assert solved.status.tolist() == ["solved"]
    assert sudex.score(["." * 81], solved.solutions).right.all()


def test_count():
    batch = ["." * 16, SMALL, "11" + "." * 14, "?"]
    assert sudex.count(batch).tolist() == sudex.count(batch, limit=None).tolist() == [288, 1, 0, -1]
    assert sudex.count(batch, limit=5).tolist() == [5, 1, 0, -1]
    with pytest.raises(ValueError, match="limit must be at least 1"):
        sudex.count(batch, limit=0)


def test_a_budget_gives_up(lines):
    assert sudex.solve(lines[:1], budget=0).status.tolist() == ["unknown"]
    assert sudex.count(lines[:1], budget=0).tolist() == [-1]


@pytest.mark.parametrize(
    "rules",
    [
        {"variant": "diagonal"},
        {"variant": "windoku"},
        {"variant": "jigsaw", "size": 7},
        {"box": (3, 2)},
        {"size": 12, "clues": 90},
        {"plus_one": True},
    ],
    ids=str,
)
def test_puzzles_carry_their_rules(rules):
    made = sudex.generate(3, **rules)
    for puzzles in [made, made[1:], sudex.scramble(made, copies=2)]:
        assert np.array_equal(sudex.solve(puzzles, verify=True).solutions, puzzles.solutions)
    assert np.array_equal(sudex.canon(sudex.scramble(made)), sudex.canon(made))


def test_regions_come_in_every_way():
    made = sudex.generate(2, seed=0, variant="jigsaw", size=6)
    whole = sudex.to_strings(made)
    assert whole == command("generate", "-n", 2, "--seed", 0, "--variant", "jigsaw", "--size", 6)
    givens, maps = [line[:36] for line in whole], [line[-36:] for line in whole]
    for puzzles, regions in [(whole, None), (givens, made.regions + 1), (made.puzzles, maps)]:
        solved = sudex.solve(puzzles, variant="jigsaw", regions=regions)
        assert np.array_equal(solved.solutions, made.solutions)
    shared = sudex.solve(givens[:1] * 3, variant="jigsaw", regions=maps[0])
    assert (shared.solutions == made.solutions[0]).all()


def test_a_cross_check_that_confirms_nothing_warns(lines):
    assert sudex.solve(lines[:2], cross_check=True).summary["checkers"]["dlx"]["confirmed"] == 2
    with pytest.warns(sudex.SudexWarning, match="confirmed nothing") as caught:
        sudex.solve(lines[:2], cross_check=["dlx"], cross_check_budget=0)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("check", [{"verify": True}, {"cross_check": "dlx"}])
@pytest.mark.parametrize("call", [sudex.solve, sudex.count, sudex.audit])
def test_a_dispute_raises(lines, call, check):
    try:
        sudex.solve([], solver="faulty")
    except ValueError:
        pytest.skip("the package was built without its faulty solver")
    with pytest.raises(sudex.DisputeError, match="at index 1") as raised:
        call([None, *lines], solver="faulty", **check)
    assert lines[0] in str(raised.value)
    assert "faulty: none, count 0" in str(raised.value)


def test_every_kind_of_answer():
    puzzles = [SMALL] * 5 + ["11" + "." * 14, "?"]
    scored = sudex.score(puzzles, [SOLUTION, WRONG, SMALL, "I give up", None, SOLUTION, SOLUTION])
    assert " ".join(scored.status) == "right wrong wrong malformed missing unscored unscored"
    assert scored.right.tolist() == [True] + [False] * 6
    assert scored.cells.tolist() == [11] * 5 + [0, 0]
    assert scored.right_cells.tolist() == [11, 9, 0, 0, 0, 0, 0]
    assert scored.right_of_all_cells.tolist() == [16, 14, 5, 0, 0, 0, 0]
    assert (scored.accuracy, scored.blank_accuracy, scored.cell_accuracy) == (0.2, 20 / 55, 35 / 80)
    assert list(scored.causes) == [6]


def test_a_models_raw_text(lines, hard):
    rows = [" ".join(map(str, row)) for row in hard.solutions[0].reshape(9, 9)]
    solution = sudex.to_strings(hard.solutions[:1])[0]
    answers = [
        f"The puzzle is {lines[0]}. After 12 steps:\n<answer>{solution}</answer>",
        "Here you are:\n```\n" + "\n".join(rows) + "\n```\nHope that helps!",
        f"I could not solve {lines[0][:40]}",
    ]
    assert sudex.score(lines[:1] * 3, answers).status.tolist() == ["right", "right", "malformed"]


def test_any_solution_is_right_and_the_given_one_is_the_key():
    other = "1234341221434321"
    assert sudex.score(["." * 16] * 2, [SOLUTION, other]).right.all()
    assert sudex.score(["." * 16], [WRONG], solutions=[SOLUTION]).right_cells.tolist() == [14]


def test_answers_in_an_array_of_another_shape_or_out_of_range(hard):
    answers = hard.solutions[:2].reshape(2, 9, 9).astype(int)
    answers[1, 0, 0] = -100
    assert sudex.score(hard.puzzles[:2], answers).status.tolist() == ["right", "malformed"]


def test_scores_by_label():
    labels = pd.Series([2.0, None, 2.0, float("nan")])
    by = sudex.score([SMALL] * 4, [SOLUTION, WRONG, WRONG, WRONG], by=labels).by
    assert {label: score["accuracy"] for label, score in by.items()} == {2: 0.5, None: 0}


def test_answers_are_joined_by_id(hard):
    ids, order = [str(number) for number in range(10)], [7, 2, 9, 40]
    scored = sudex.score(hard[:10], hard.solutions[order], join=(ids, np.array(order)))
    assert np.flatnonzero(scored.right).tolist() == [2, 7, 9]
    assert (scored.summary["missing"], scored.summary["surplus"]) == (7, 1)


def test_ids_from_a_column_with_gaps_are_joined(hard):
    answer_ids = np.array([2, np.nan, 0, np.nan])
    scored = sudex.score(hard[:3], hard.solutions[[2, 1, 0, 1]], join=(range(3), answer_ids))
    assert scored.status.tolist() == ["right", "missing", "right"]
    assert scored.summary["surplus"] == 2


@pytest.mark.parametrize(
    ("answers", "keywords", "words"),
    [
        ([SOLUTION], {}, "expected 2 answers, not 1"),
        (array(["1" * 81] * 2), {}, "of 4x4 like the puzzles, not of 9x9"),
        ([SOLUTION] * 2, {"by": [1]}, "expected 2 labels, not 1"),
        ([SOLUTION] * 2, {"by": "source"}, "no such column"),
        ([SOLUTION] * 2, {"join": ([1], [1, 2])}, "expected 2 ids, not 1"),
        ([SOLUTION] * 2, {"join": ([1, 2], [1, 2, 3])}, "expected 3 answers, not 2"),
        ([SOLUTION] * 2, {"join": ([1, 2], [2, 2])}, 'the id "2" comes twice'),
        ([SOLUTION] * 2, {"join": ([1, 2], [3, 4])}, "no answer has the id"),
    ],
)
def test_answers_that_cannot_be_paired(answers, keywords, words):
    with pytest.raises(ValueError, match=words):
        sudex.score([SMALL] * 2, answers, **keywords)
