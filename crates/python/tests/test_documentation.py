"""The code in docstrings and in the documentation runs."""

import doctest
import importlib
import inspect
import pkgutil
import re
import shlex
import subprocess

import numpy as np
import pytest
import sudex
from support import COMMAND, ROOT, script

MODULES = ["sudex", *(it.name for it in pkgutil.iter_modules(sudex.__path__, "sudex."))]


@pytest.mark.parametrize("name", MODULES)
def test_docstrings(name):
    public = {name: getattr(sudex, name) for name in sudex.__all__}
    module = importlib.import_module(name)
    assert doctest.testmod(module, globs=public | vars(module), verbose=False).failed == 0


def test_every_public_name_has_a_docstring():
    for module in [sudex, sudex.cover]:
        things = [getattr(module, name) for name in module.__all__]
        assert [it for it in things if callable(it) and not inspect.getdoc(it)] == []


def run_page(page, folder):
    """A page's Python blocks make one script. It prints the `text` blocks that follow them."""
    text = (ROOT / page).read_text()
    blocks = re.findall(r"```python\n(.*?)```(?:\n\n```text\n(.*?)```)?", text, re.DOTALL)
    (folder / "page.py").write_text("".join(code for code, _ in blocks))
    assert script(["page.py"], cwd=folder) == "".join(printed for _, printed in blocks)
    return text


@pytest.mark.parametrize("page", ["README.md", "crates/python/README.md", "docs/python.md"])
def test_pages(page, tmp_path):
    """The manual's code includes the Dask recipe, which runs on a local cluster."""
    (tmp_path / "data").symlink_to(ROOT / "data")
    run_page(page, tmp_path)


def test_the_walkthrough_in_python_and_in_the_shell(tmp_path):
    text = run_page("docs/walkthrough.md", tmp_path)
    from_python = [sudex.read(tmp_path / name) for name in ["train.parquet", "test.csv"]]

    [commands] = re.findall(r"```sh\n(.*?)```", text, re.DOTALL)
    runs = [
        subprocess.run([COMMAND, *words[1:]], cwd=tmp_path, capture_output=True, text=True)
        for words in (shlex.split(line, comments=True) for line in commands.splitlines())
    ]
    assert [run.returncode for run in runs] == [1, 0, 0, 0, 0], runs
    assert "newspaper" in runs[-1].stdout
    for data, name in zip(from_python, ["augmented.csv", "test.csv"], strict=True):
        assert np.array_equal(sudex.read(tmp_path / name).puzzles, data.puzzles)
