"""photofinish-transfer and its library on a real GPU, over whatever MPI and UCX are installed."""

import csv
from pathlib import Path
from typing import Any

import pytest

from helpers import BUILD, needs_gpu, run
from transfers import needs_transfer, transfer

pytestmark = [needs_gpu, needs_transfer]

LIBRARY_TESTS = BUILD / "bin/transfer_tests"
CODECS = ["lz4", "snappy", "zstd", "cascaded", "ans"]
SIZE = 4_000_003
COLUMNS = ["--synthetic", "integers,timestamps,text,random", "--size", SIZE, "-P", "column"]
STAGED, DIRECT = "through pinned memory", "GPU memory directly"

needs_cuda_mpi = pytest.mark.skipif(
    not (BUILD / "lib/openmpi/mca_accelerator_cuda.so").exists(), reason="needs the bundle's MPI"
)


def job(*arguments: object, ranks: int = 2, cap: float = 20) -> dict[str, Any]:
    """A job that is stuck times out and names the message. One that is slow reaches its cap."""
    watched = ["--device", "gpu", "--timeout", cap / 2, "--log-steps"]
    return transfer(*watched, *arguments, ranks=ranks, cap=cap)


def routes(found: dict[str, Any]) -> set[str]:
    return {rank["route"] for rank in found["ranks"]}


def test_the_codecs_and_the_pipeline_agree_with_the_host() -> None:
    done = run("timeout", 90, LIBRARY_TESTS, "--gtest_filter=*gpu")
    assert done.returncode == 0, done.stdout
    assert "SKIPPED" not in done.stdout


@pytest.mark.sanitizer
def test_they_are_clean_under_compute_sanitizer() -> None:
    ours = ["--kernel-name", "kns=photofinish", "--error-exitcode", 1]
    tests = "--gtest_filter=*Codec.AnyData*gpu:*Exchange.WaitingZstd*gpu"
    done = run("compute-sanitizer", *ours, LIBRARY_TESTS, tests)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(("transport", "allocator"), [("ucx", "cuda"), ("mpi", "pool")])
def test_every_codec_round_trips(transport: str, allocator: str) -> None:
    found = job(*COLUMNS, "-A", "all", "-C", transport, "-m", allocator, "--segment", "512KiB")
    assert found["allocator"] == allocator
    assert [trial["codec"] for trial in found["trials"]] == [*CODECS, "per-column"]
    assert all(trial["ratio"] > 1.1 for trial in found["trials"][:-1])


@needs_cuda_mpi
@pytest.mark.parametrize("layer", ["ob1", "ucx"])
def test_cuda_aware_mpi_takes_gpu_memory_whole(layer: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("OMPI_MCA_opal_cuda_support", "1")
    monkeypatch.setenv("OMPI_MCA_pml", layer)
    # By default Open MPI takes UCX only where it finds InfiniBand.
    monkeypatch.setenv("OMPI_MCA_pml_ucx_tls", "any")
    monkeypatch.setenv("OMPI_MCA_pml_ucx_devices", "any")
    found = job("--synthetic", "integers", "--size", "64MiB", "-w", 1, "-r", 3)
    assert routes(found) == {DIRECT}
    assert not any("in small pieces" in note for note in found["notes"])


@pytest.mark.parametrize("route", [["-C", "ucx"], ["--staged"]], ids=["ucx", "staged"])
@pytest.mark.parametrize("allocator", ["async", "managed"])
def test_memory_that_processes_cannot_share_arrives(allocator: str, route: list[str]) -> None:
    assert job(*COLUMNS, "-A", "lz4", "-m", allocator, *route)["allocator"] == allocator


def test_three_ranks_go_through_pinned_memory() -> None:
    found = job(*COLUMNS, "-C", "ucx", "--staged", "--segment", "128KiB", ranks=3)
    assert (found["trials"][0]["codec"], routes(found)) == ("cascaded", {STAGED})


def test_the_trace_has_what_cupti_saw() -> None:
    job(*COLUMNS, "-C", "ucx", "-M", "trace")
    with Path("trace1.csv").open() as file:
        peak = max(csv.DictReader(file), key=lambda line: int(line["held_bytes"]))
    held, seen, used = (int(peak[f"{key}_bytes"]) for key in ("held", "cupti_peak", "gpu_used"))
    assert 5 * SIZE < held <= seen <= used


@pytest.mark.parametrize("size", [0, 9 << 29])
def test_the_least_and_a_great_size(size: int) -> None:
    # To itself, a CUDA-aware Open MPI would send 16 KiB at a time.
    data = ["--synthetic", "repeats:8", "--size", size, "--staged"]
    assert job(*data, "-A", "lz4,ans", ranks=1, cap=40)["ranks"][0]["raw_bytes"] == size
