"""The dataset jobs give what the command line gives."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sudex
from support import array, command


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({}, ""),
        ({"clues": 40, "difficulty": "easy"}, "--clues 40 --difficulty easy"),
        ({"clues": (31, 51)}, "--clues 31..51"),
        ({"clues": range(31, 52), "threads": 1}, "--clues 31..51"),
        ({"max_clues": 26, "symmetry": "rotate180"}, "--max-clues 26 --symmetry rotate180"),
        ({"box": (2, 3)}, "--box 2x3"),
        ({"rating": (2.0, 3.0)}, "--rating 2.0..3.0"),
    ],
    ids=str,
)
def test_generate(keywords, flags):
    made = sudex.generate(5, seed=3, **keywords)
    assert sudex.to_strings(made) == command("generate", "-n", 5, "--seed", 3, *flags.split())
    assert sudex.score(made, made.solutions).right.all()


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"n": -1}, "n must be"),
        ({"clues": 10}, "from 17 to 81"),
        ({"clues": (51, 31)}, "smaller number first"),
        ({"clues": 30, "max_clues": 40}, "neither"),
        ({"max_clues": 17, "attempts": 5}, "raise `attempts`"),
        ({"size": 25}, "try clues=313"),
        ({"rating": 7.25}, "at most one decimal"),
        ({"technique": "magic"}, "magic"),
    ],
    ids=str,
)
def test_what_cannot_be_generated(keywords, words):
    with pytest.raises(ValueError, match=words):
        sudex.generate(**keywords)


def test_a_result_too_large_for_memory_raises(hard):
    with pytest.raises((MemoryError, ValueError)):
        sudex.generate(10**16)
    with pytest.raises((MemoryError, ValueError)):
        sudex.scramble(hard, copies=2**63)


def test_scramble(lines, hard):
    copies = sudex.scramble(hard.puzzles, hard.solutions, copies=3, seed=5, keep_original=True)
    flags = ["--copies", 3, "--seed", 5, "--keep-original"]
    assert np.array_equal(copies.puzzles, array(command("scramble", *flags, lines=lines)))
    assert np.array_equal(sudex.solve(copies).solutions, copies.solutions)
    assert sudex.scramble(lines[:1]).solutions is None


def test_canon(lines):
    assert np.array_equal(sudex.canon(lines), array(command("canon", lines=lines)))


def test_an_invalid_record_stays_invalid(lines):
    batch = [lines[0], "?", lines[1]]
    copies = sudex.scramble(batch, copies=2)
    assert list(copies.causes) == [2, 3]
    assert list(copies[::-1][:3].causes) == [2]
    assert (sudex.solve(copies).status == "invalid").tolist() == [0, 0, 1, 1, 0, 0]
    assert (sudex.canon(batch)[1] == sudex.INVALID).all()


def test_scramble_stops_at_a_solution_that_it_cannot_move(lines):
    with pytest.raises(ValueError, match="cannot be changed to match"):
        sudex.scramble(lines[:1], ["?"])


def test_scramble_gives_new_copies_unless_it_has_a_seed(lines):
    def copies(**seed):
        return {sudex.scramble(lines[:1], **seed).puzzles.tobytes() for _ in range(3)}

    assert (len(copies()), len(copies(seed=0))) == (3, 1)


def test_plus_one_converts_puzzles_that_were_read_without_it(hard):
    plain = sudex.scramble(hard[:3], seed=1)
    shifted = sudex.scramble(hard[:3], seed=1, plus_one=True)
    assert np.array_equal(shifted.puzzles, plain.puzzles + 1)
    assert np.array_equal(shifted.solutions, plain.solutions + 1)


def test_what_cannot_be_read_is_not_taken_for_clean(hard):
    with pytest.raises(TypeError, match=r"sudex\.read"):
        sudex.audit(hard, against="train.csv")
    with pytest.raises(ValueError, match="might hide a leak"):
        sudex.audit(hard.puzzles, against=hard.puzzles + 1)
    with pytest.raises(ValueError, match="cannot be kept apart"):
        sudex.split(hard.puzzles + 1, [0.8, 0.2])


def test_one_score_takes_mixed_sizes_and_chat_completions(lines, hard):
    small, solution = "..31...44....2..", "2431312443121243"
    message = {"role": "assistant", "content": f"<answer>{solution}</answer>"}
    puzzles = [lines[0], small, small, small, small]
    right = sudex.to_strings(hard.solutions[:1])[0]
    answers = [right, [message], {"choices": [{"message": message}]}, "1" * 16, pd.NA]
    scored = sudex.score(puzzles, answers)
    assert scored.status.tolist() == ["right", "right", "right", "wrong", "missing"]
    assert "".join(map(str, scored.grids[1, :16])) == solution


def test_the_default_limit_is_never_returned_as_a_count():
    with pytest.raises(OverflowError, match="limit"):
        sudex.count(["." * 81])
    assert sudex.count(["." * 81], limit=5).tolist() == [5]


def test_columns_of_objects_categories_and_nested_lists(lines, hard):
    nested = pa.array(hard.puzzles[:2].reshape(2, 9, 9).tolist()).to_pandas()
    for column in [nested, *(pl.Series(lines[:2], dtype=it) for it in (pl.Object, pl.Categorical))]:
        assert sudex.solve(column).status.tolist() == ["unique"] * 2


def test_pencilmarks_are_solved_but_never_cut_down_to_givens(hard):
    def marks(digit):
        return "".join(str(it) if it in (digit, digit % 9 + 1) else "." for it in range(1, 10))

    puzzle = "".join(map(marks, hard.solutions[0]))
    assert sudex.count([puzzle]).tolist() == [2]
    for call in (sudex.canon, sudex.scramble):
        with pytest.raises(ValueError, match="pencilmarks"):
            call([puzzle])


def test_audit(lines, hard, tmp_path):
    equivalent = sudex.to_strings(sudex.scramble(lines[1:2]))[0]
    puzzles = [*lines[:3], lines[0], equivalent, "." * 81, "?"]
    solutions = sudex.to_strings(hard.solutions[[0, 1, 1, 0]]) + [None] * 3
    audited = sudex.audit(puzzles, solutions, against=hard[[9, 2]])
    assert audited.clean.tolist() == [True, True] + [False] * 5
    assert audited.stored_answer.tolist() == ["right", "right", "wrong", "right", "", "", ""]
    assert audited.duplicate_of.tolist() == [-1, -1, -1, 0, -1, -1, -1]
    assert audited.equivalent_to.tolist() == [-1, -1, -1, -1, 1, -1, -1]
    assert audited.overlaps.tolist() == [-1, -1, 1, -1, -1, -1, -1]
    assert audited.status[-2:].tolist() == ["multiple", "invalid"]

    test, train = tmp_path / "test.csv", tmp_path / "train.txt"
    pd.DataFrame({"puzzle": puzzles, "solution": solutions}).to_csv(test, index=False)
    sudex.write(train, hard[[9, 2]])
    report = json.loads("".join(command("audit", test, "--against", train, "--json")))
    kinds = [
        [(it["kind"], it["record"]) for it in r.pop("findings")] for r in (report, audited.report)
    ]
    assert kinds[0] == kinds[1]
    assert audited.report == report


def test_a_puzzle_with_a_clue_added_leaks_by_its_solution(hard):
    easier, blank = hard.puzzles[:1].copy(), hard.puzzles[0].argmin()
    easier[0, blank] = hard.solutions[0, blank]
    assert sudex.audit(easier, against=hard.puzzles[:5]).overlaps.tolist() == [0]
    assert sudex.audit(easier, against=hard[:5], group_by="puzzle").overlaps.tolist() == [-1]
    with pytest.raises(ValueError, match="puzzle or solution"):
        sudex.audit(easier, group_by="colour")


def test_an_audit_against_other_tokens(hard):
    tokens = sudex.Puzzles(hard.puzzles[:2] + 1, rules={"plus_one": True})
    assert sudex.audit(tokens, against=hard[1:3]).overlaps.tolist() == [-1, 0]
    assert sudex.audit(hard[1:3], against=tokens).overlaps.tolist() == [1, -1]


@pytest.mark.parametrize("group_by", ["puzzle", "solution"])
def test_split(hard, tmp_path, group_by):
    data = sudex.scramble(hard[:60], copies=2)
    data.columns = {"id": np.arange(120), "source": np.repeat(["b", "a", "c"], 40)}
    sudex.write(tmp_path / "all.csv", data)
    parts = sudex.split(data, {"x": 3, "y": 1}, seed=2, stratify="source", group_by=group_by)

    flags = [f"--part={tmp_path}/x.csv=3", f"--part={tmp_path}/y.csv=1", "--stratify=source"]
    command("split", tmp_path / "all.csv", *flags, "--seed", 2, "--group-by", group_by)
    for name, indices in parts.items():
        assert indices.tolist() == pd.read_csv(tmp_path / f"{name}.csv").id.tolist()
    assert sudex.audit(data[parts["y"]], against=data[parts["x"]]).report["overlap"] == 0


def test_a_split_that_cannot_be_made(hard):
    with pytest.raises(ValueError, match="add up to 1"):
        sudex.split(hard, [0.5, 0.2])
    with pytest.raises(TypeError, match=r"such as \[0.8, 0.2\]"):
        sudex.split(hard, 0.2)
    with pytest.raises(ValueError, match="shares cannot be met"):
        sudex.split(hard[:1], [1, 1])


def test_rate_and_explain():
    batch = [*sudex.to_strings(sudex.generate(8, seed=4)), "." * 81, "1" * 80]
    rated, explained = sudex.rate(batch), sudex.explain(batch)
    brief = [f"{er}/{ep}/{ed}" for er, ep, ed in zip(rated.er, rated.ep, rated.ed, strict=True)]
    assert [*brief[:8], *rated.status[8:]] == command("rate", lines=batch)
    assert np.array_equal([it.er for it in explained], rated.er, equal_nan=True)

    np.testing.assert_equal(vars(sudex.audit(batch, rate=True).rated), vars(rated))

    rows = map(json.loads, command("explain", "--to", "jsonl", lines=batch))
    for row, explanation in zip(rows, explained, strict=True):
        assert (explanation.status, explanation.steps) == (row["status"], row["steps"])
    assert explained[-1].cause == rated.causes[9]
    assert "<svg" in explained[0].to_html()


def test_explain_takes_other_sizes_and_finds_mistakes():
    sound, spoilt = sudex.explain(["..31...44....2..", "..312..44....2.."])
    assert (sound.status, len(sound.steps)) == ("explained", 11)
    assert "<svg" in sound.to_html()
    assert spoilt.status == "none" and "r2c1 (which would be 3)" in spoilt.cause


def test_the_limits_of_rating(lines):
    assert sudex.rate(lines[:1], max_rating=3).status.tolist() == ["above"]
    assert "unknown" in [it.status for it in sudex.explain(lines[:10], budget=0)]
    with pytest.raises(ValueError, match="only classic 9x9"):
        sudex.rate(["." * 16])
