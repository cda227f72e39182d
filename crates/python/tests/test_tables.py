"""A table means the same to other libraries after a command as before."""

import datetime
import json
import subprocess
import uuid
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet as pq
import pytest
from support import COMMAND, DATA, array, command

ROWS = 6
PUZZLES = (DATA / "easy.txt").read_text().split()[:ROWS]
MOMENT = datetime.datetime(2024, 3, 31, 2, 30, 5)


def column(values, kind=None):
    return pa.array(([*values, None] * ROWS)[:ROWS], kind)


def levels(values, order, ordered=True):
    keys = pa.array([None if it is None else order.index(it) for it in values], pa.int8())
    return pa.DictionaryArray.from_arrays(keys, pa.array(order), ordered=ordered)


COLUMNS = {
    "int8": column([-128, 127], pa.int8()),
    "uint64": column([2**64 - 1], pa.uint64()),
    "half": column([np.float16(1.5)], pa.float16()),
    "float": column([1.2, float("inf")], pa.float32()),
    "flag": column([True, False]),
    "nothing": pa.nulls(ROWS),
    "text": column(["", "é\n=1"]),
    "large": column(["x"], pa.large_string()),
    "view": column(["longer than twelve bytes"], pa.string_view()),
    "raw": column([b"ab"], pa.binary(2)),
    "decimal": column([Decimal("-12.30")], pa.decimal128(6, 2)),
    "day": column([MOMENT.date()], pa.date32()),
    "day64": column([MOMENT.date()], pa.date64()),
    "time": column([MOMENT.time()], pa.time32("s")),
    "local": column([MOMENT], pa.timestamp("ns")),
    "zoned": column([MOMENT], pa.timestamp("s", "Europe/Paris")),
    "span": column([5], pa.duration("ms")),
    "level": levels(["hard", None, "easy"] * 2, ["easy", "unused", "hard"]),
    "uuid": pa.ExtensionArray.from_storage(
        pa.uuid(), column([uuid.UUID(int=7).bytes], pa.binary(16))
    ),
    "list": column([[], [[70], None]]),
    "pair": pa.array([[0.5, 1.5]] * ROWS, pa.list_(pa.float32(), 2)),
    "struct": column([{"z": 1, "a": {"when": MOMENT}}]),
    "map": column([[("k", 1)]], pa.map_(pa.string(), pa.int32())),
}
COMMANDS = [
    ["solve"],
    ["count"],
    ["rate"],
    ["explain"],
    ["canon"],
    ["canon", "--dedup"],
    ["audit"],
    ["audit", "--clean"],
    ["scramble", "--seed", 1],
    ["solve", "--shard", "2/2"],
]


def save(table, path):
    if path.suffix == ".parquet":
        pq.write_table(table, path, row_group_size=4)
    elif path.suffix == ".feather":
        pa.feather.write_feather(table, path, chunksize=4)
    else:
        with pa.ipc.new_stream(path, table.schema) as writer:
            writer.write_table(table)
    return path


def load(path):
    if path.suffix == ".arrows":
        return pa.ipc.open_stream(path).read_all()
    return pq.read_table(path) if path.suffix == ".parquet" else pa.feather.read_table(path)


def refusal(*arguments):
    run = subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True)
    assert run.returncode == 2, run.stderr
    return run.stderr


def assert_same_columns(after, before):
    assert after.num_rows > 0
    for name in COLUMNS:
        assert after.schema.field(name).type == before.schema.field(name).type, name
        values = before[name].to_pylist()
        assert after[name].to_pylist() == [values[it] for it in after["id"].to_pylist()], name
    assert after["level"].chunk(0).dictionary.to_pylist() == ["easy", "unused", "hard"]


@pytest.fixture(scope="module")
def table():
    return pa.table({"id": range(ROWS), "puzzle": PUZZLES, **COLUMNS})


@pytest.mark.parametrize("suffix", [".parquet", ".feather", ".arrows"])
@pytest.mark.parametrize("words", COMMANDS, ids=str)
def test_each_command_carries_each_kind_of_column(table, tmp_path, words, suffix):
    source, out = save(table, tmp_path / f"in{suffix}"), tmp_path / f"out{suffix}"
    command(*words, source, "-o", out)
    assert_same_columns(load(out), load(source))


def test_parts_have_their_input_s_schema_in_any_format(table, tmp_path):
    parts = [tmp_path / "a.parquet", tmp_path / "b.parquet"]
    command("split", save(table, tmp_path / "in.feather"), *(f"--part={it}=1" for it in parts))
    for part in parts:
        assert_same_columns(load(part), load(save(table, tmp_path / "by pyarrow.parquet")))


def test_spark_s_last_day_stays_in_the_future(tmp_path):
    table = pa.table({"puzzle": PUZZLES[:1], "until": [datetime.datetime(9999, 12, 31)]})
    source = tmp_path / "in.parquet"
    pq.write_table(table, source, use_deprecated_int96_timestamps=True, store_schema=False)
    command("solve", source, "-o", out := tmp_path / "out.parquet")
    assert load(out)["until"].equals(table["until"])


def test_types_from_json_do_not_depend_on_the_rows_that_are_written(tmp_path):
    values = [{"n": 1, "gap": None}, {"n": 2.5, "gap": 7}]
    lines = [json.dumps({"puzzle": p, **it}) for p, it in zip(PUZZLES, values, strict=False)]
    for shard in ["1/2", "2/2"]:
        command("solve", "--shard", shard, "-o", out := tmp_path / "out.parquet", lines=lines)
        schema = load(out).schema
        assert (schema.field("n").type, schema.field("gap").type) == (pa.float64(), pa.int64())


def pair_of_files(folder, first, second):
    tables = [pa.table({"puzzle": PUZZLES[:1], "x": values}) for values in (first, second)]
    return [save(it, folder / f"{number}.parquet") for number, it in enumerate(tables)]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (pa.array([1], pa.int8()), pa.array([1000])),
        (pa.array([1], pa.uint8()), pa.array([-0.5], pa.float32())),
        (pa.array([1], pa.duration("s")), pa.array([1000], pa.duration("ns"))),
        (pa.array([Decimal("1.5")]), pa.array([Decimal("100.25")])),
        (pa.nulls(1), pa.array([[1]])),
        (pa.array([{"a": 1}], pa.struct({"a": pa.int8()})), pa.array([{"a": 300}])),
        (levels(["b"], ["a", "b"], False), levels(["c"], ["c", "a"], False)),
        (pa.array(["a"]), levels(["c"], ["c"], False)),
    ],
)
def test_merged_files_get_a_type_that_holds_both(tmp_path, first, second):
    command("solve", *pair_of_files(tmp_path, first, second), "-o", out := tmp_path / "out.parquet")
    assert load(out)["x"].to_pylist() == first.to_pylist() + second.to_pylist()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (pa.array([1]), pa.array(["1"])),
        (pa.array([0.5]), pa.array([2**53 + 1])),
        (pa.array([-1]), pa.array([2**63], pa.uint64())),
        (pa.array([MOMENT], pa.timestamp("us")), pa.array([MOMENT], pa.timestamp("us", "UTC"))),
        (levels(["a"], ["a", "b"]), levels(["a"], ["b", "a"])),
    ],
)
def test_files_that_no_type_holds_are_refused_by_column(tmp_path, first, second):
    out = tmp_path / "out.parquet"
    assert 'column "x"' in refusal("solve", *pair_of_files(tmp_path, first, second), "-o", out)
    assert not out.exists()


def test_numbers_with_other_labels_are_not_merged(tmp_path):
    for number, names in enumerate([["easy", "hard"], ["hard", "easy"]]):
        info = {"info": {"features": {"x": {"names": names, "_type": "ClassLabel"}}}}
        table = pa.table(
            {"puzzle": PUZZLES[:1], "x": [1]}, metadata={"huggingface": json.dumps(info)}
        )
        save(table, tmp_path / f"{number}.parquet")
    assert "other labels" in refusal("solve", tmp_path, "--to", "parquet")


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(101, 101 + ROWS, name="id"),
        pd.RangeIndex(50, 50 - 2 * ROWS, -2),
        pd.Index(list("abcdef"), name="key"),
        pd.MultiIndex.from_product([[1, 2], list("abc")]),
    ],
)
def test_pandas_finds_each_row_under_its_index(tmp_path, index):
    pd.DataFrame({0: PUZZLES}, index).to_parquet(source := tmp_path / "in.parquet")
    command("solve", source, "--shard", "2/2", "-o", out := tmp_path / "out.parquet")
    frame = pd.read_parquet(out)
    assert frame.index.names == index.names
    assert frame["0"].to_dict() == dict(list(zip(index, PUZZLES, strict=True))[1::2])


@pytest.mark.parametrize("suffix", [".parquet", ".feather"])
def test_polars_finds_its_own_types(tmp_path, suffix):
    words = ["b", None, "a"] * 2
    frame = pl.DataFrame({"puzzle": PUZZLES, "kind": words, "level": words})
    frame = frame.cast({"kind": pl.Categorical, "level": pl.Enum(["c", "b", "a"])})
    source, out = tmp_path / f"in{suffix}", tmp_path / f"out{suffix}"
    is_parquet = suffix == ".parquet"
    (frame.write_parquet if is_parquet else frame.write_ipc)(source)
    command("canon", "--dedup", source, "-o", out)
    after = (pl.read_parquet if is_parquet else pl.read_ipc)(out)
    assert after.schema == frame.schema and after.equals(frame)


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_partitions_are_columns(tmp_path, suffix):
    for puzzle, folder in zip(PUZZLES, ["split=a%2Fb/n=1", "split=c/n=20"], strict=False):
        (tmp_path / folder).mkdir(parents=True)
        frame = pd.DataFrame({"puzzle": [puzzle]})
        getattr(frame, f"to_{suffix}")(tmp_path / folder / f"metadata.{suffix}", index=False)
    rows = [json.loads(line) for line in command("solve", tmp_path, "--to", "jsonl")]
    assert [(row["split"], row["n"]) for row in rows] == [("a/b", 1), ("c", 20)]


def test_an_archive_keeps_its_arrays(tmp_path):
    grids = array(PUZZLES).astype(">i2").reshape(-1, 9, 9)
    solutions = array(command("solve", lines=PUZZLES)).reshape(-1, 9, 9)
    arrays = {
        "pairs": np.stack([grids, solutions], 1).astype(">i2"),
        "day": np.array(["2024-02-29", "NaT"] * 3, "M8[D]"),
        "minute": np.array(["2024-02-29T10:30"] * ROWS, "M8[m]"),
        "span": np.arange(ROWS).astype("m8[us]"),
        "name": np.array(["é", "longer"] * 3),
        "code": np.array([b"\xff", b"ab"] * 3),
        "score": np.linspace(0, 1, ROWS, dtype=np.float16).reshape(-1, 1),
        "wave": np.arange(ROWS) * 1j,
        "flag": np.arange(ROWS) % 2 == 0,
    }
    np.savez_compressed(source := tmp_path / "in.npz", **arrays)
    command("canon", "--dedup", source, "-o", out := tmp_path / "out.npz")
    with np.load(out) as after:
        assert list(after) == list(arrays)
        for name, before in arrays.items():
            np.testing.assert_array_equal(after[name], before, strict=name != "minute")
    command("solve", source, "-o", out := tmp_path / "out.parquet")
    assert load(out)["day"].to_pylist()[:2] == [datetime.date(2024, 2, 29), None]


def test_a_stack_keeps_its_solutions_when_it_is_scrambled(tmp_path):
    pairs = np.stack([array(PUZZLES), array(command("solve", lines=PUZZLES))], 1)
    np.save(source := tmp_path / "in.npy", pairs)
    command("scramble", source, "--seed", 1, "-o", out := tmp_path / "out.npy")
    after = np.load(out)
    assert not np.array_equal(after, pairs)
    assert np.array_equal(array(command("solve", out)), after[:, 1])


def test_columns_of_a_table_become_arrays(table, tmp_path):
    command("solve", save(table, tmp_path / "in.parquet"), "-o", out := tmp_path / "out.npz")
    with np.load(out) as after:
        np.testing.assert_array_equal(after["int8"][:3], [-128, 127, np.nan])
        assert after["uint64"][:2].tolist() == [str(2**64 - 1), ""]
        assert after["day"][:2].tolist() == [MOMENT.date(), None]
        assert after["level"][:3].tolist() == ["hard", "", "easy"]
        assert after["pair"].shape == (ROWS, 2)
        assert json.loads(after["list"][1]) == [[70], None]
