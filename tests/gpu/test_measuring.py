"""The harness on a real GPU, with kernels whose time is known."""

import json
import shutil
from pathlib import Path

import pytest

from helpers import BUILD, needs_gpu, run, states_of, summaries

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
    assert result.stderr.count("Warn:") == 1, result.stderr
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


def test_the_default_rule_is_precise_and_records_clocks_and_the_floor():
    run(FIXTURE, "-b", "timed", "-a", "how=[none,sync]", "--jsonbin", "r.json")
    report = Path("r.json").read_text()
    clock = json.loads(report)["devices"][0]["sm_default_clock_rate"]
    for number, state in enumerate(states_of(report)):
        figures = summaries(state)
        (samples,) = state["raw_samples"]
        assert figures["photofinish/precision"] < 0.01
        assert 0.5e-6 < figures["photofinish/timer_floor"] < 10e-6
        assert 0.5 * clock < figures["nv/cold/sm_clock_rate/mean"] < 1.3 * clock
        assert len(samples["sm_clock_rate"]) == len(samples["gpu_time"])
        assert Path(f"r.json-freqs-bin/{number}.bin").stat().st_size == 4 * len(samples["gpu_time"])


def test_a_clock_that_stays_under_the_threshold_still_gives_a_row():
    flags = ["--throttle-threshold", "300", "--throttle-recovery-delay", "0.001"]
    result, report = measure("-b", "timed", "-a", "how=[no_batch,sync]", *flags)
    assert result.stderr.count("Dropping the sample") == 5
    assert result.stderr.count("Giving up on retries") == 1
    for state in report["benchmarks"][0]["states"]:
        assert summaries(state)["nv/cold/sample_size"] == 20


def test_profile_takes_one_sample_and_no_more():
    _, report = measure("-b", "timed", "-a", "how=none", "--profile")
    figures = summaries(report["benchmarks"][0]["states"][0])
    assert figures["nv/cold/sample_size"] == 1
    assert not [tag for tag in figures if "batch" in tag or "clock" in tag]


@pytest.mark.parametrize("timer", ["cupti", "graph"])
def test_another_timer_takes_every_kind_of_launcher_or_says_why_not(timer):
    result, report = measure("-b", "timed", "--timer", timer)
    assert result.returncode == 0, result.stderr
    fallbacks = 0
    for state in report["benchmarks"][0]["states"]:
        how = state["axis_values"][0]["value"]
        used = state["raw_samples"][0]["timer"]
        assert (used == timer) == (timer == "cupti" or how in {"none", "no_batch", "slow_host"}), (
            how
        )
        slack = 4e-6 if used == timer else 30e-6
        assert 199e-6 < summaries(state)["nv/cold/time/gpu/median"] < 200e-6 + slack, how
        fallbacks += used != timer
    assert result.stderr.count("Timing with events instead") == fallbacks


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
