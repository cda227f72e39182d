import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[3]
DATA = ROOT / "data"
COMMAND = Path(sysconfig.get_path("scripts")) / "sudex"


def command(*arguments, lines=()):
    """The lines that the installed command prints."""
    run = subprocess.run(
        [COMMAND, *map(str, arguments), "-q"],
        input="".join(f"{line}\n" for line in lines),
        capture_output=True,
        text=True,
    )
    assert run.returncode in (0, 1), run.stderr
    return run.stdout.splitlines()


def array(lines):
    return np.array([[0 if cell == "." else int(cell, 36) for cell in line] for line in lines])


def script(code, **keywords):
    """Runs code in a Python of its own, which must succeed, and gives what it printed."""
    run = subprocess.run(
        [sys.executable, *code], capture_output=True, text=True, timeout=300, **keywords
    )
    assert run.returncode == 0, run.stderr
    return run.stdout
