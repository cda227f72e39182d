"""The code in docstrings and in the documentation runs."""

import doctest
import importlib
import inspect
import pkgutil
import re

import pytest
import sudex
from support import ROOT, script

MODULES = ["sudex", *(it.name for it in pkgutil.iter_modules(sudex.__path__, "sudex."))]


@pytest.mark.parametrize("name", MODULES)
def test_docstrings(name):
    public = {name: getattr(sudex, name) for name in sudex.__all__}
    module = importlib.import_module(name)
    assert doctest.testmod(module, globs=public | vars(module), verbose=False).failed == 0


def test_every_public_name_has_a_docstring():
    for module in [sudex, sudex.cover, sudex.tiling]:
        things = [getattr(module, name) for name in module.__all__]
        assert [it for it in things if callable(it) and not inspect.getdoc(it)] == []


def examples(page):
    """A page's Python blocks, each with the `text` block that follows it."""
    text = (ROOT / page).read_text()
    return re.findall(r"```python\n(.*?)```(?:\n\n```text\n(.*?)```)?", text, re.DOTALL)


def run(blocks, folder):
    (folder / "page.py").write_text("".join(code for code, _ in blocks))
    assert script(["page.py"], cwd=folder) == "".join(printed for _, printed in blocks) != ""


@pytest.mark.parametrize(
    "page", ["README.md", "crates/python/README.md", "docs/python.md", "docs/tilings.md"]
)
def test_pages(page, tmp_path):
    (tmp_path / "data").symlink_to(ROOT / "data")
    run([block for block in examples(page) if "dask" not in block[0]], tmp_path)


def test_the_dask_recipe_on_a_local_cluster(tmp_path):
    run([block for block in examples("docs/python.md") if "dask" in block[0]], tmp_path)
