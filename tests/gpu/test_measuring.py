"""The harness on a real GPU, with kernels whose time is known."""

import json
import shutil

import pytest

from helpers import BUILD, needs_gpu, run, summaries

pytestmark = needs_gpu

FIXTURE = BUILD / "bin/gpu_fixture"
QUICK = ["--stopping-criterion", "sample-count", "--target-samples", "20"]
QUICK += ["--batch-target-time", "0.02"]
BATCHED = {"none", "default_stream", "default_stream_view"}


def measure(*arguments):
    result = run(FIXTURE, *QUICK, *arguments, "--json", "stdout", "--md", "stderr")
    return result, json.loads(result.stdout)


def test_every_kind_of_launcher_times_just_its_kernel():
    result, report = measure("-b", "timed", "-d", "0")
    assert result.returncode == 0, result.stderr
    assert result.stderr.count("Warn: The launcher waits for the GPU") == 1
    states = report["benchmarks"][0]["states"]
    assert len(states) == 8
    for state in states:
        how = state["axis_values"][0]["value"]
        figures = summaries(state)
        slack = 30e-6 if "sync" in how else 10e-6
        assert 199e-6 < figures["nv/cold/time/gpu/median"] < 200e-6 + slack, how
        assert figures["nv/cold/time/cpu/mean"] > figures["nv/cold/time/gpu/mean"], how
        assert ("nv/batch/time/gpu/mean" in figures) == (how in BATCHED), how
        assert figures.get("nv/batch/time/gpu/mean", 200e-6) == pytest.approx(200e-6, rel=0.05)


def test_throughput_follows_from_the_gpu_time():
    _, report = measure("-b", "timed", "-a", "how=no_batch")
    figures = summaries(report["benchmarks"][0]["states"][0])
    rate = 4000 / figures["nv/cold/time/gpu/mean"]
    peak = report["devices"][0]["global_memory_bus_bandwidth"]
    assert figures["nv/cold/bw/item_rate"] == pytest.approx(rate / 4)
    assert figures["nv/cold/bw/global/utilization"] == pytest.approx(rate / peak)


def test_cold_samples_miss_the_cache_that_a_batch_hits():
    figures = summaries(measure("-b", "latency")[1]["benchmarks"][0]["states"][0])
    assert figures["nv/cold/time/gpu/median"] > 1.3 * figures["nv/batch/time/gpu/mean"]


def test_a_kernel_that_cannot_launch_is_not_timed(monkeypatch):
    monkeypatch.setenv("FAULT", "bad_launch")
    result, report = measure("-b", "faulty", "-b", "latency")
    faulty, latency = (benchmark["states"][0] for benchmark in report["benchmarks"])
    assert result.returncode == 1
    assert "cudaErrorInvalid" in faulty["skip_reason"]
    assert not latency["is_skipped"]


def test_the_listing_describes_the_device():
    name = run("nvidia-smi", "--query-gpu=name", "--format=csv,noheader").stdout.splitlines()[0]
    assert f"## [0] `{name}`\n* SM Version: " in run(FIXTURE, "--list").stdout


@pytest.mark.sanitizer
@pytest.mark.parametrize("tool", ["memcheck", "initcheck"])
def test_the_harness_is_clean_under_compute_sanitizer(tool):
    sanitizer = shutil.which("compute-sanitizer") or "/usr/local/cuda/bin/compute-sanitizer"
    leaks = ["--leak-check", "full"] if tool == "memcheck" else []
    result = run(sanitizer, "--tool", tool, *leaks, "--error-exitcode", "9", FIXTURE, *QUICK)
    assert result.returncode == 0, result.stdout[-3000:]
    assert "ERROR SUMMARY: 0 errors" in result.stdout
