"""photofinish-transfer and its library on a real GPU, over whatever MPI and UCX are installed."""

import csv
from pathlib import Path

import pytest

from helpers import BUILD, needs_gpu, run
from transfers import needs_transfer, transfer

pytestmark = [needs_gpu, needs_transfer]

LIBRARY_TESTS = BUILD / "bin/transfer_tests"
CODECS = ["lz4", "snappy", "zstd", "cascaded", "ans"]
COLUMNS = ["--synthetic", "integers,timestamps,text,random", "--size", 40_000_003, "-P", "column"]


def test_the_codecs_and_the_pipeline_agree_with_the_host() -> None:
    done = run(LIBRARY_TESTS, "--gtest_filter=*gpu", "--gtest_brief=1")
    assert done.returncode == 0, done.stdout
    assert "SKIPPED" not in done.stdout


@pytest.mark.sanitizer
def test_they_are_clean_under_compute_sanitizer() -> None:
    ours = ["--kernel-name", "kns=photofinish", "--error-exitcode", 1]
    done = run("compute-sanitizer", *ours, LIBRARY_TESTS, "--gtest_filter=*Codec.AnyData*gpu")
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("transport", "allocator"),
    [("mpi", "pool"), ("mpi", "async"), ("ucx", "cuda"), ("ucx", "async"), ("ucx", "managed")],
)
def test_every_codec_round_trips(transport: str, allocator: str) -> None:
    found = transfer(*COLUMNS, "-A", "all", "-C", transport, "-m", allocator, "--segment", "4MiB")
    assert (found["device"], found["allocator"]) == ("gpu", allocator)
    assert [trial["codec"] for trial in found["trials"]] == [*CODECS, "per-column"]
    assert all(trial["ratio"] > 1.1 for trial in found["trials"][:-1])


def test_three_ranks_go_through_pinned_memory_and_trace_their_allocations() -> None:
    found = transfer(*COLUMNS, "--staged", "--segment", "1MiB", "-M", "trace", ranks=3)
    assert found["trials"][0]["codec"] == "cascaded"
    assert {rank["route"] for rank in found["ranks"]} == {"through pinned memory"}
    with Path("trace2.csv").open() as file:
        peak = max(csv.DictReader(file), key=lambda line: int(line["held_bytes"]))
    held, seen, used = (int(peak[f"{key}_bytes"]) for key in ("held", "cupti_peak", "gpu_used"))
    assert 5 * 40_000_000 < held <= seen <= used


@pytest.mark.parametrize("size", ["0", "4.5GiB"])
def test_the_least_and_a_great_size(size: str) -> None:
    found = transfer("--synthetic", "repeats:8", "--size", size, "-A", "lz4,ans", ranks=1)
    assert found["ranks"][0]["raw_bytes"] == (0 if size == "0" else 9 << 29)
