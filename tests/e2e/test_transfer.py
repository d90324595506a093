"""photofinish-transfer as real MPI jobs on this machine, with the CPU's codecs."""

import csv
import json
import os
import random
import re
import shlex
import time
from pathlib import Path
from subprocess import CompletedProcess
from xml.etree import ElementTree

import pytest

from benchmarks.transfer_jobs import ON_ONE_MACHINE, launcher, run_job
from helpers import BUILD, PHOTOFINISH, ROOT, ab, run, script, write
from transfers import TRANSFER, needs_transfer, transfer

pytestmark = needs_transfer

each_transport = pytest.mark.parametrize("transport", ["mpi", "ucx"])
SMALL = ["--synthetic", "integers,text", "--size", "1MiB", "--segment", "128KiB"]
ONCE = ["-r", 1, "-w", 0]
WHEELS = BUILD / "transfer-libraries"


@pytest.fixture(autouse=True)
def _on_the_cpu(monkeypatch: pytest.MonkeyPatch) -> None:
    for name, value in {**ON_ONE_MACHINE, "CUDA_VISIBLE_DEVICES": ""}.items():
        monkeypatch.setenv(name, value)


def with_fault(fault: str, *arguments: object, ranks: int = 2) -> CompletedProcess[str]:
    preload = [f"LD_PRELOAD={BUILD}/libtransfer_faults.so", f"FAULT={fault}"]
    return run_job(Path("env"), *preload, TRANSFER, *SMALL, *ONCE, *arguments, ranks=ranks)


@each_transport
@pytest.mark.parametrize("ranks", [1, 2, 3, 4])
def test_any_number_of_ranks_pass_on_files_of_any_size(transport: str, ranks: int) -> None:
    files = {"a.bin": b"text " * 300_001, "b.bin": b"", "c.bin": random.Random(1).randbytes(70_003)}
    for name, content in files.items():
        Path(name).write_bytes(content)
    flag = "ucxx" if ranks == 4 and transport == "ucx" else transport
    found = transfer("-F", "*.bin", "-C", flag, "-A", "lz4,zstd", "-p", 2, ranks=ranks)

    assert (found["device"], found["transport"]) == ("cpu", transport)
    assert any("ran on the CPU" in note for note in found["notes"])
    for rank, facts in enumerate(found["ranks"]):
        assert facts["source"] == list(files)[rank % 3]
        assert facts["raw_bytes"] == len(files[facts["source"]])
        assert facts["route"] == "host memory"
        assert ("UCX" in facts["library"]) == (transport == "ucx")
        least, most = [(100, 15_000), (0, 0), (70_003, 70_100)][rank % 3]
        assert all(least <= t["ranks"][rank]["wire_bytes"] <= most for t in found["trials"])


def test_a_buffer_of_over_2_gib() -> None:
    size = 2**31 + 4099
    found = transfer("--synthetic", "repeats:64", "--size", size, "--segment", "1GiB", ranks=1)
    assert (found["ranks"][0]["raw_bytes"], len(found["ranks"][0]["buffers"])) == (size, 1)
    assert 40 < found["trials"][0]["ratio"] < 64


def test_empty_and_incompressible_inputs_are_answered_in_words() -> None:
    Path("empty").touch()
    found = transfer("-F", "empty", "-D", "-A", "all", "--check-break-even", "--plot", "plot.svg")
    assert (found["verdict"], found["best"]) == ("nothing_sent", None)
    assert "The input is empty" in Path("plot.svg").read_text()

    found = transfer("--synthetic", "random", "--size", "1MB", "-A", "all", "-P", "column")
    assert found["verdict"] == "send_raw"
    assert found["trials"][-1]["ranks"][0]["codecs"] == [
        {"codec": "none", "chunk_size": None, "element_bytes": None}
    ]
    assert found["answer"][-1] == "zstd pays on no link: it does not shrink this data."


@pytest.mark.parametrize(
    ("transport", "message", "where"),
    [
        ("mpi", 3, "while sending raw, buffer 0 differs from what rank 1 sent"),
        ("ucx", 11, "while decompressing, a frame does not match its checksum"),
        ("mpi", 24, "while running the pipeline, a frame does not match its checksum"),
    ],
)
def test_a_flipped_bit_is_caught(transport: str, message: int, where: str) -> None:
    done = with_fault(f"1 {message} flip", "-C", transport, "-A", "lz4,zstd", "--json", "out.json")
    assert done.returncode == 1
    assert f"error: wrong bytes arrived: on rank 0, {where}" in done.stderr
    assert done.stdout.startswith("WRONG BYTES arrived for lz4")
    states = json.loads(Path("out.json").read_text())["states"]
    wrong = {state["axes"]["codec"] for state in states if state.get("wrong_output")}
    assert wrong == {"lz4"}


@each_transport
def test_a_killed_rank_ends_the_job(transport: str) -> None:
    start = time.monotonic()
    done = with_fault("1 2 kill", "-C", transport, "--timeout", 20, ranks=3)
    assert time.monotonic() - start < 20
    assert done.returncode != 0
    assert re.search("rank 1 .* exited on signal 9|error: rank [02]", done.stdout + done.stderr)


@each_transport
def test_a_frozen_rank_is_named_when_the_timeout_passes(transport: str) -> None:
    done = with_fault("1 2 freeze", "-C", transport, "--timeout", 2, "--log-steps")
    assert done.returncode == 3
    assert re.findall(r" s, process \d+] rank 1: (.*)", done.stderr)[-1] == "sending raw"
    assert "rank 0, while sending raw: timed out after 2 s waiting for rank 1" in done.stderr


def test_cuda_starts_before_mpi_does() -> None:
    preload = ["LD_DEBUG=libs", f"LD_PRELOAD={BUILD}/libtransfer_faults.so"]
    loaded = run_job(Path("env"), *preload, TRANSFER, *SMALL, "--list-states", ranks=1).stderr
    if "libnvcomp" not in loaded:
        pytest.skip("needs nvCOMP")
    assert loaded.index("find library=libcuda.so") < loaded.index("MPI_Init_thread is called")


def test_on_a_slow_link_a_sweep_finds_a_codec_for_each_column_and_plots_them() -> None:
    inputs = ["--synthetic", "text,random", "--size", "512KiB", "-P", "column"]
    sweep = ["--sweep", "--chunk-sizes", "1KiB,64KiB", "--segment", "64KiB", "--plot", "a/plot.svg"]
    found = transfer(*inputs, *sweep, "--link-rate", "80Mbit/s", "-K", "level=3", "-M", "a/trace")

    assert found["paced_link_rate"] == 1e7
    assert (found["codec_options"]["level"], found["segment_bytes"]) == (3, 65536)
    assert "on a link paced to 10.0 MB/s" in found["answer"][0]
    *swept, by_column = found["trials"]
    tried = [(trial["codec"], trial["chunk_size"]) for trial in swept]
    assert tried == [("lz4", 1024), ("lz4", 65536), ("zstd", 1024), ("zstd", 65536)]
    assert all(trial["median_seconds"]["raw"] >= 512 * 1024 / 1e7 for trial in swept)
    for rank in by_column["ranks"]:
        assert [choice["codec"] != "none" for choice in rank["codecs"]] == [True, False]

    labels = " ".join(ElementTree.parse("a/plot.svg").getroot().itertext())
    assert all(words in labels for words in ["lz4, ", "zstd, ", "per-column", "paced link"])
    with Path("a/trace1.csv").open() as file:
        held = [int(line["held_bytes"]) for line in csv.DictReader(file)]
    assert max(held) > 4 * 512 * 1024
    assert held[-1] == 0


@pytest.mark.alone
def test_the_pipeline_hides_the_codec_behind_a_link_and_pacing_finds_the_break_even() -> None:
    data = ["--synthetic", "text", "--size", "1MiB", "--segment", "64KiB", "-A", "zstd"]
    found = transfer(*data, "-K", "level=7", "-r", 5, "--check-break-even", ranks=1)
    trial = found["trials"][0]
    assert trial["serial"]["paced_break_even"] == pytest.approx(trial["serial"]["break_even"], 0.5)

    balanced = trial["ranks"][0]["wire_bytes"] / trial["median_seconds"]["compress"]
    found = transfer(*data, "-K", "level=7", "-r", 5, "--link-rate", f"{balanced}B/s", ranks=1)
    times = found["trials"][0]["median_seconds"]
    assert times["serial"] > 1.25 * times["pipelined"]


def test_a_files_name_stays_text_in_every_view() -> None:
    name = os.fsdecode(b"[a] <b>&|*\x1b[31m\xff.bin")
    Path(name).write_bytes(b"abc" * 1000)
    done = run_job(TRANSFER, "-F", name, "--format", "markdown", "--plot", "plot.svg", "-r", 2)
    assert done.returncode == 0, done.stderr
    assert "<b>" not in done.stdout
    assert "\x1b" not in done.stdout
    assert len(re.findall(r"^\| +(warm-up|1|2|median|spread) ", done.stdout, re.MULTILINE)) == 10
    assert "[a] <b>&|*" in "".join(ElementTree.parse("plot.svg").getroot().itertext())


@pytest.mark.parametrize("pattern", ["set", "set/*", "set/{day=1,day=2}"])
def test_a_data_sets_parts_are_read_and_not_its_bookkeeping(pattern: str) -> None:
    parts = ["set/day=1/part-0", "set/day=2/part-0", "set/day=2/part-1"]
    others = ["set/_SUCCESS", "set/_delta_log/0.json", "set/day=1/.part-0.crc"]
    write(dict.fromkeys(parts + others, "PAR1,PAR2"))
    found = transfer("-F", pattern)
    assert [rank["source"] for rank in found["ranks"]] == parts[:2]
    assert "A rank reads one file, so 1 of the 3 that match went unread." in found["notes"]


WRITE_PARQUET = """
import pyarrow as pa, pyarrow.parquet as pq
rows = range(4000)
table = pa.table({
    "id": pa.array(rows, pa.int64()),
    "name": [None if row % 4 == 0 else "abcd" for row in rows],
    "points": pa.array([[{"x": 1}, {"x": None}]] * 4000, pa.list_(pa.struct([("x", pa.int16())]))),
    "kind": pa.array(["even", "odd"] * 2000).dictionary_encode(),
})
pq.write_table(table, "table.pq", compression="zstd")
pq.write_table(table.slice(0, 0), "void.pq")
"""


@pytest.mark.skipif(not (WHEELS / "pyarrow").exists(), reason="needs Arrow's wheel")
def test_every_buffer_of_a_parquet_table_is_counted() -> None:
    written = run("python3", "-c", WRITE_PARQUET, env=os.environ | {"PYTHONPATH": str(WHEELS)})
    assert written.returncode == 0, written.stderr
    facts = {
        mode: transfer("-F", "*.pq", *mode.split())["ranks"]
        for mode in ("-P table", "-P column", "-D -P column")
    }
    table, columns, leaves = (ranks[0] for ranks in facts.values())
    assert (table["rows"], table["columns"], table["nulls"]) == (4000, 4, 1000 + 4000)
    assert leaves["bytes_by_role"] == {
        "values": 4000 * 8 + 8000 * 2 + 4000 * 4,
        "validity": (4000 + 8000 + 4000) // 8,  # Arrow's reader gives `id` one too
        "offsets": 2 * 4001 * 4 + 3 * 4,
        "string_bytes": 3000 * 4 + len("evenodd"),
        "metadata": 0,
    }
    assert leaves["raw_bytes"] == sum(leaves["bytes_by_role"].values()) < table["raw_bytes"]
    assert table["bytes_by_role"]["metadata"] > 0
    assert (table["buffers"], columns["buffers"]) == (["table"], ["id", "name", "points", "kind"])
    assert leaves["buffers"][2:5] == ["name validity", "name offsets", "name string_bytes"]
    assert facts["-P table"][1]["rows"] == 0

    Path("cut").write_bytes(Path("table.pq").read_bytes()[:-20])
    done = run_job(TRANSFER, "-F", "table.pq", "-F", "cut")
    assert done.returncode == 2
    assert done.stderr.count("error: rank 1: cut cannot be read as Parquet") == 1


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("", "give one input"),
        ("-F *.none", "-F '*.none': no file matches"),
        ("-F a b", "b is the value of no flag"),
        ("-F . -r 1", "-F .: no file matches"),
        ("-F a --swee", "Did you mean '--sweep'?"),
        ("-F a --seed 2", "only for --synthetic"),
        ("-F a -K level=9", "-K level is only for -A zstd"),
        ("-F a --sweep -K rle=2", "-K rle is only for -A cascaded"),
        ("-F a --json -", "use --format json"),
        ("-F a -M /dev/null/trace", "/dev/null/trace0.csv cannot be written"),
        ("-F a -Z", "-Z is not understood"),
        ("-F a -r", "-r needs a value"),
        ("-F a -K chunksize=1MiB", "Did you mean 'chunk_size'?"),
        ("-F a -K chunk_size=32MiB", "from 512 B to 16 MiB"),
        ("-F a -A snappy", "snappy needs nvCOMP and an NVIDIA GPU"),
        ("-F a --json /dev/null/out.json", "cannot be written"),
    ],
)
def test_bad_input_is_named(flags: str, words: str) -> None:
    done = run_job(TRANSFER, *flags.split(), ranks=1)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


def test_the_help_comes_once_with_an_example() -> None:
    assert run_job(TRANSFER, "--help").stdout.count("Examples:\n  mpirun") == 1


def test_a_build_without_the_optional_libraries_works_and_names_what_to_install() -> None:
    program = BUILD / "bin/transfer_with_neither"
    assert not re.search("nvcomp|arrow", run("ldd", program).stdout)
    assert "libzstd on the CPU" in run_job(program, *SMALL, *ONCE, "-A", "zstd").stdout
    Path("a.parquet").touch()
    assert "nvidia-libnvcomp-cu13" in run_job(program, *SMALL, "-A", "ans", ranks=1).stderr
    assert "conda-forge's libparquet" in run_job(program, "-F", "a.parquet", ranks=1).stderr


def test_show_and_compare_read_its_json() -> None:
    for name, rate in [("base.json", "100MB/s"), ("target.json", "10MB/s")]:
        flags = ["--size", "256KiB", "--link-rate", rate, "--format", "json"]
        Path(name).write_text(run_job(TRANSFER, *SMALL, *flags, ranks=1).stdout)
    shown = json.loads(run(PHOTOFINISH, "show", "target.json", "--format", "json").stdout)
    states = {state["benchmark"]: state for state in shown["states"]}
    assert states["pipelined"]["axes"] == {"codec": "lz4", "chunk_size": "65536"}
    assert states["raw"]["mean"] >= 256 * 1024 / 1e7

    done = run(PHOTOFINISH, "compare", "base.json", "target.json", "--format", "json")
    deltas = {state["benchmark"]: state["delta"] for state in json.loads(done.stdout)["states"]}
    assert deltas.keys() == states.keys()
    assert deltas["raw"] > 0


def test_ab_races_it_under_mpirun() -> None:
    for side, rate in [("base", "1GB/s"), ("target", "1MB/s")]:
        words = [*launcher(1), TRANSFER, *SMALL, *ONCE, "--size", "32KiB", "--link-rate", rate]
        script(side, f'exec {shlex.join(map(str, words))} -A lz4,zstd "$@"')
    race = ab("--executables", "./base", "./target", "-a", "codec=zstd", "-b", "send", "-b", "raw")
    assert (race.code, race.statuses) == (1, {"raw": "slower", "send": "slower"}), race.errors
    assert race.states["send"]["axes"] == {"codec": "zstd", "chunk_size": "65536"}


def test_a_project_adopts_the_installed_library() -> None:
    options = ["-G", "Ninja", f"-DCMAKE_PREFIX_PATH={BUILD}/prefix", "-DMPI_CXX_SKIP_MPICXX=ON"]
    for step in (["-S", ROOT / "transfer/example", "-B", "ring", *options], ["--build", "ring"]):
        done = run("cmake", *step)
        assert done.returncode == 0, done.stdout + done.stderr
    lines = run_job(Path("ring/ring"), ranks=3).stdout.splitlines()
    assert sorted(lines) == [f"rank {rank} received {100 + (rank + 2) % 3}" for rank in range(3)]
