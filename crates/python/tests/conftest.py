import pytest
import sudex
from support import DATA


@pytest.fixture(scope="session")
def lines():
    return (DATA / "hard.txt").read_text().split()[:300]


@pytest.fixture(scope="session")
def hard(lines):
    """Puzzles with their solutions, enough for a call to use several threads."""
    puzzles = sudex.read(DATA / "hard.txt").puzzles[: len(lines)]
    return sudex.Puzzles(puzzles, sudex.solve(puzzles).solutions)


@pytest.fixture(autouse=True)
def nothing_is_printed(capfd):
    yield
    assert capfd.readouterr() == ("", "")
