"""Reading, writing and drawing."""

import json
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import sudex
from support import DATA, array


def test_a_file_of_lines(lines):
    data = sudex.read(DATA / "hard.txt")
    assert np.array_equal(data.puzzles[: len(lines)], array(lines))
    assert (data.solutions, data.regions, data.causes) == (None, None, {})


def test_a_table_keeps_its_damage_in_place(lines, hard, tmp_path):
    path, solution = tmp_path / "raw.csv", sudex.to_strings(hard.solutions[2:3])[0]
    path.write_text(
        f"id,quiz,answer\n7,{lines[0]},\n8,{lines[1][:70]},\n9,{lines[2]},{solution}\n"
        f"10,{lines[3]},lost\n11,{lines[4]},\n"
    )
    data = sudex.read(path, keep="id")
    assert data.columns["id"].tolist() == ["7", "8", "9", "10", "11"]
    assert data.causes == {1: f"{path}:3: expected 81 cells, found 70"}
    audited = sudex.audit(data)
    assert audited.status.tolist() == ["unique", "invalid", "unique", "unique", "unique"]
    assert audited.stored_answer.tolist() == ["", "", "right", "malformed", ""]
    assert data[audited.clean].columns["id"].tolist() == ["7", "9", "11"]


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        *[(name, {}) for name in ["x.csv", "x.tsv.gz", "x.jsonl.zst", "x.parquet", "x.npz"]],
        *[(name, {"variant": "jigsaw", "size": 6}) for name in ["x.csv", "x.parquet"]],
    ],
)
def test_what_is_written_is_read(tmp_path, name, rules):
    made = sudex.generate(4, **rules)
    sudex.write(tmp_path / name, made)
    data = sudex.read(tmp_path / name, variant=rules.get("variant"))
    for part in ["puzzles", "solutions", "regions"]:
        assert np.array_equal(getattr(data, part), getattr(made, part))


@pytest.mark.parametrize("name", ["x.jsonl", "x.parquet", "x.feather"])
def test_other_columns_survive_reading_and_writing(lines, tmp_path, name):
    others = {"id": [-1, None], "rating": [7.5, 2.0], "note": [" a ", None], "ok": [True, False]}
    rows = [{name: values[row] for name, values in others.items()} for row in range(2)]
    text = "".join(json.dumps({"puzzle": lines[0], **row}) + "\n" for row in rows)
    (tmp_path / "in.jsonl").write_text(text)
    sudex.write(tmp_path / name, sudex.read(tmp_path / "in.jsonl"))
    columns = sudex.read(tmp_path / name).columns
    assert {name: values.tolist() for name, values in columns.items()} == others
    assert sudex.read(tmp_path / name, keep=()).columns == {}


@pytest.mark.parametrize("name", ["x.csv", "x.npz"])
@pytest.mark.parametrize("rules", [{"variant": "diagonal"}, {"box": (3, 2)}])
def test_rules_are_written_down(tmp_path, name, rules):
    sudex.write(tmp_path / name, sudex.generate(3, **rules).puzzles, **rules)
    data = sudex.read(tmp_path / name)
    assert rules.items() <= data.rules.items() and not data.columns


def test_other_libraries_read_what_is_written(hard, tmp_path):
    sudex.write(tmp_path / "x.npy", hard.puzzles, write_plus_one=True)
    assert np.array_equal(np.load(tmp_path / "x.npy"), hard.puzzles + 1)
    assert np.array_equal(sudex.read(tmp_path / "x.npy", plus_one=True).puzzles, hard.puzzles)
    sudex.write(tmp_path / "x.parquet", hard.puzzles, hard.solutions)
    frame = pd.read_parquet(tmp_path / "x.parquet")
    assert sudex.score(frame.puzzle, frame.solution).accuracy == 1


def test_several_files_and_folders(hard, tmp_path):
    sudex.write(tmp_path / "a.txt", hard[:2])
    sudex.write(tmp_path / "b.csv", hard[2:5])
    for paths in [tmp_path, [str(tmp_path / "a.txt"), tmp_path / "b.csv"]]:
        data = sudex.read(paths)
        assert np.array_equal(data.puzzles, hard.puzzles[:5])
        assert np.array_equal(data.solutions[2:], hard.solutions[2:5])
        assert not data.solutions[:2].any()
    sudex.write(tmp_path / "c.txt", sudex.generate(2, size=4))
    with pytest.raises(ValueError, match="different sizes"):
        sudex.read(tmp_path)


def test_files_that_cannot_be_used(hard, tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.txt"):
        sudex.read(tmp_path / "absent.txt")
    with pytest.raises(FileNotFoundError, match=r"x\.txt"):
        sudex.write(tmp_path / "absent/x.txt", hard)
    with pytest.raises(ValueError, match="xlsx"):
        sudex.write(tmp_path / "x.xlsx", hard)
    with pytest.raises(ValueError, match=r"no column.*source"):
        sudex.read(DATA / "hard.txt", keep=["source"])
    assert not list(tmp_path.iterdir())


def test_a_hint_names_a_keyword(tmp_path):
    sudex.write(tmp_path / "x.txt", sudex.generate(3, variant="jigsaw", size=7))
    assert sudex.read(tmp_path / "x.txt").rules["variant"] == "jigsaw"
    (tmp_path / "x.txt").write_text("1234567" + "." * 42)
    with pytest.raises(ValueError, match='variant="jigsaw"'):
        sudex.read(tmp_path / "x.txt")
    tall = sudex.generate(3, box=(3, 2), clues=30)
    assert "box=(3, 2)" in sudex.solve(tall.puzzles).causes[0]


@pytest.mark.parametrize("rules", [{}, {"variant": "windoku"}, {"variant": "jigsaw", "size": 5}])
def test_a_grid_draws_itself(rules):
    made = sudex.generate(5, **rules)
    regions = None if made.regions is None else made.regions[0]
    grid = sudex.Grid(made.puzzles[0], made.solutions[0], regions=regions, **made.rules)
    texts = ElementTree.fromstring(grid._repr_svg_()).findall(".//{*}text")
    digits = [text for text in texts if text.text.isdigit()]
    assert [int(digit.text) for digit in digits] == made.solutions[0].tolist()
    assert ["fill" in digit.attrib for digit in digits] == (made.puzzles[0] == 0).tolist()
    assert made._repr_html_().count("<svg") == 4
    assert made[0].to_svg() in made._repr_html_()


def test_a_grid_that_cannot_be_drawn():
    with pytest.raises(ValueError, match="expected 81 cells"):
        sudex.Grid("1" * 80)
    assert sudex.solve(["?", "..31...44....2.."])._repr_html_().count("<svg") == 1
