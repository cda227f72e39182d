"""Signals, threads, worker processes and the command."""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import sudex
from support import COMMAND, DATA, script

BLANK = "." * 81
# Sixty pigeons do not fit 59 holes, which no search finds out in a lifetime.
PIGEONS = [[pigeon, ("hole", hole)] for pigeon in range(60) for hole in range(59)]
HOLES = {"secondary": [("hole", hole) for hole in range(59)]}
ENDLESS = {
    "count": lambda **it: sudex.count([BLANK], limit=None, **it),
    "the last of a batch": lambda **it: sudex.count(["?"] * 40 + [BLANK], limit=None, **it),
    "a large batch": lambda **it: sudex.solve(np.broadcast_to(np.uint8(0), (10**7, 81)), **it),
    "generate": lambda **it: sudex.generate(max_clues=17, attempts=10**18, **it),
    "rate": lambda **it: sudex.rate((DATA / "hard.txt").read_text().split() * 1000, **it),
    "cover.count": lambda **it: sudex.cover.count(PIGEONS, solver="dlx", **HOLES, **it),
    "cover.solutions": lambda **it: next(sudex.cover.solutions(PIGEONS, **HOLES, **it)),
    "cover.first": lambda **it: sudex.cover.first(PIGEONS, **HOLES, **it),
}


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("call", ENDLESS)
def test_ctrl_c_ends_a_call(call, threads):
    """The timer runs Python code, so this also shows that the call has released the GIL."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT])
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            ENDLESS[call](threads=threads)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, handler)
    assert sudex.count(["." * 16]).tolist() == [288]


def test_threads_share_an_array(hard):
    with ThreadPoolExecutor(4) as pool:
        for solved in pool.map(sudex.solve, [hard.puzzles] * 8):
            assert np.array_equal(solved.solutions, hard.solutions)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_workers_after_the_parent_has_solved(hard, method):
    sudex.solve(hard, threads=4)
    with multiprocessing.get_context(method).Pool(2) as pool:
        for solved in pool.map_async(sudex.solve, [hard] * 2).get(120):
            assert np.array_equal(solved.solutions, hard.solutions)


def test_results_pickle(hard):
    few = hard[:2]
    easy = sudex.generate(clues=70)
    results = [few, sudex.solve(few), sudex.score(few, few.puzzles, by=["a", "b"])]
    results += [sudex.audit(few), sudex.rate(easy), *sudex.explain(easy), few[0]]

    def fields(result):
        return {name: str(it) if name == "_summary" else it for name, it in vars(result).items()}

    for result in results:
        np.testing.assert_equal(fields(pickle.loads(pickle.dumps(result))), fields(result))
    assert pickle.loads(pickle.dumps(sudex.solve(few))).summary["unique"] == 2
    for kind in [sudex.DisputeError, sudex.OutOfBudgetError, sudex.SudexWarning]:
        assert type(pickle.loads(pickle.dumps(kind("text")))) is kind


@pytest.mark.parametrize(
    ("arguments", "text", "code", "printed"),
    [
        ("--version", "", 0, f"sudex {sudex.__version__}\n"),
        ("solve", "..31...44....2..\n", 0, "2431312443121243\n"),
        ("solve", f"{BLANK}\n{'1' * 80}\n", 1, "multiple\ninvalid\n"),
        ("solve absent.txt", "", 2, ""),
        ("solve --absent", "", 2, ""),
    ],
)
@pytest.mark.parametrize("start", [[COMMAND], [sys.executable, "-m", "sudex"]])
def test_the_commands_output_and_exit_code(start, arguments, text, code, printed):
    run = subprocess.run([*start, *arguments.split()], input=text, capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (code, printed)
    assert "Traceback" not in run.stderr


def test_the_command_does_not_load_numpy():
    assert script(["-c", "import sys, sudex.__main__; print('numpy' in sys.modules)"]) == "False\n"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_command_cleans_up_and_dies_of_a_signal(tmp_path, number):
    with subprocess.Popen(
        [COMMAND, "solve", "-o", tmp_path / "out.txt"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(f"{BLANK}\n{'1' * 80}\n".encode())
        process.stdin.flush()
        assert b"expected 81 cells" in process.stderr.readline()
        process.send_signal(number)
        assert process.wait(60) == -number
        assert process.stderr.read() == b""
    assert not list(tmp_path.iterdir())


def test_the_command_ends_quietly_at_a_closed_pipe():
    arguments = [COMMAND, "generate", "-n", "100000000", "-q"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (0, b"")


def test_the_command_races_itself(lines, tmp_path):
    (tmp_path / "few.txt").write_text("\n".join(lines[:3]))
    flags = ["--solvers", "simd", "--rounds", "1", "--time", "0.05", "--json", "run.json", "-q"]
    external = f"other={COMMAND} solve -q {{}}"
    script(["-m", "sudex", "bench", "few.txt", "--external", external, *flags], cwd=tmp_path)
    assert '"startup_nanos"' in (tmp_path / "run.json").read_text()
