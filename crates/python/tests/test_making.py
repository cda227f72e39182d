"""Killers, minimal puzzles, patterns, conversion and sheets."""

from xml.etree import ElementTree

import numpy as np
import pytest
import sudex
from support import command


def test_each_call_gives_new_puzzles_unless_it_has_a_seed():
    assert sudex.to_strings(sudex.generate(2)) != sudex.to_strings(sudex.generate(2))
    made = sudex.generate(2)
    assert sudex.to_strings(sudex.generate(2, seed=made.seed)) == sudex.to_strings(made)


def test_killers_keep_their_cages_through_every_call(tmp_path):
    made = sudex.generate(4, seed=1, variant="killer", size=6)
    flags = ["-n", 4, "--seed", 1, "--variant", "killer", "--size", 6]
    assert sudex.to_strings(made) == command("generate", *flags)
    assert not made.puzzles.any()
    assert (sudex.solve(made, verify=True).solutions == made.solutions).all()

    sudex.write(tmp_path / "killers.csv", made[1:])
    back = sudex.read(tmp_path / "killers.csv")
    assert sudex.to_strings(back) == sudex.to_strings(made)[1:]
    copies = sudex.scramble(back, copies=2)
    assert sudex.score(copies, copies.solutions).right.all()
    assert sudex.solve(copies).status.tolist() == ["unique"] * 6
    assert sudex.canon(copies)[::2].tolist() == sudex.canon(back).tolist()
    totals = [int(it.text) for it in ElementTree.fromstring(made[0].to_svg()).findall(".//{*}text")]
    assert sum(totals) == 6 * 21


def test_reduce_agrees_with_the_command(tmp_path):
    made = sudex.generate(5, seed=1, clues=45)
    sudex.write(tmp_path / "full.txt", made)
    reduced = sudex.reduce(made, seed=2)
    assert sudex.to_strings(reduced) == command("reduce", "--seed", 2, tmp_path / "full.txt")
    assert (reduced.solutions == made.solutions).all()
    assert (np.count_nonzero(reduced.puzzles, axis=1) < 32).all()


def test_a_pattern_is_text_or_an_array():
    model = sudex.generate(seed=1, clues=30)
    made = sudex.generate(2, seed=1, pattern=model.puzzles[0])
    assert ((made.puzzles > 0) == (model.puzzles > 0)).all()
    again = sudex.generate(2, seed=1, pattern=sudex.to_strings(model)[0])
    assert (again.puzzles == made.puzzles).all()


def test_convert_selects_and_draws(tmp_path):
    made = sudex.generate(20, seed=1, clues=(30, 33))
    source = tmp_path / "all.csv"
    sudex.write(source, made)
    wanted = made[np.count_nonzero(made.puzzles, axis=1) <= 31]
    assert sudex.convert(source, tmp_path / "few.jsonl", clues=(17, 31)) == len(wanted)
    assert (sudex.read(tmp_path / "few.jsonl").solutions == wanted.solutions).all()
    sudex.convert(source, tmp_path / "all.html")
    assert (tmp_path / "all.html").read_text() == sudex.sheet(made)
    with pytest.raises(ValueError, match="replace an input"):
        sudex.convert(source, source, to="line")
