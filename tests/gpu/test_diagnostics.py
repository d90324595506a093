"""What the harness notices on a real GPU, beyond the time."""

import pytest

from helpers import BUILD, measure, needs_gpu, summaries

pytestmark = needs_gpu

MIB = 1 << 20


def diagnose(*arguments):
    result, states = measure(BUILD / "bin/diagnostics_fixture", *arguments)
    assert result.returncode == 0, result.stderr
    warnings = [line for line in result.stderr.splitlines() if line.startswith("Warn:")]
    return " ".join(warnings), [summaries(state) for state in states]


def test_faults_on_the_gpu_and_the_host_cost_only_their_own_states():
    faults = "illegal_access,none,segmentation_fault,none,host_loop,none,kernel_loop,none"
    result, states = measure(
        BUILD / "bin/crash_fixture", "-a", f"fault=[{faults}]", "--deadline", "2"
    )
    assert result.returncode == 1
    causes = ["cudaErrorIllegalAddress", "signal 11", "it hung", "it hung"]
    for state, cause in zip(states[::2], causes, strict=True):
        assert cause in state["skip_reason"]
    for state in states[1::2]:
        assert summaries(state)["nv/cold/time/gpu/mean"] == pytest.approx(105e-6, abs=6e-6)


def test_without_isolation_the_states_after_an_illegal_access_say_why_they_fail():
    faults = "fault=[illegal_access,none]"
    _, states = measure(BUILD / "bin/crash_fixture", "-a", faults, "--no-isolation")
    assert "left CUDA unusable" in states[1]["skip_reason"]


@pytest.mark.parametrize(
    ("how", "warning"), [("long_escape", "outlasts the timed one"), ("short_escape", "nothing ran")]
)
def test_work_that_escapes_is_warned_about(how, warning):
    assert warning in diagnose("-b", "streams", "-a", f"how={how}")[0]


def test_streams_that_are_joined_are_not():
    warnings, (figures,) = diagnose("-b", "streams", "-a", "how=joined")
    assert warnings == ""
    assert figures["nv/cold/time/gpu/mean"] > 250e-6


def test_a_rate_beyond_the_peak_is_warned_about():
    assert diagnose("-b", "sleeps", "-a", "seconds=[0,5e-6]")[0] == ""
    assert "beyond this GPU's peak" in diagnose("-b", "sleeps", "-a", "bytes=2^30")[0]


def test_late_loading_and_compiling_neither_deadlock_nor_count():
    warnings, (figures,) = diagnose("-b", "first_use")
    assert warnings == ""
    assert figures["nv/cold/time/gpu/max"] < 200e-6


def test_the_timers_for_tiny_kernels_have_lower_floors():
    found = {
        timer: diagnose("-b", "sleeps", "--timer", timer)[1][0]
        for timer in ("events", "cupti", "graph")
    }
    for timer, figures in found.items():
        floor = figures["photofinish/timer_floor"]
        assert 0 < floor <= found["events"]["photofinish/timer_floor"], timer
        assert figures["nv/cold/time/gpu/mean"] - floor == pytest.approx(5e-6, abs=1.5e-6), timer


def test_counters_tell_a_strided_load_from_a_dense_one():
    warnings, (dense, strided) = diagnose("-b", "counters")
    loads = "nv/cupti/smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.pct"
    assert warnings == ""
    assert (dense[loads], strided[loads]) == pytest.approx((1, 1 / 8))
    assert 0.2 < strided["nv/cupti/dram__throughput.avg.pct_of_peak_sustained_elapsed"] <= 1
    assert len([tag for tag in dense if tag.startswith("nv/cupti/")]) == 7


def test_counters_peak_memory_and_the_cupti_timer_work_together():
    warnings, states = diagnose("-b", "counters", "--peak-memory", "--timer", "cupti")
    assert warnings == ""
    assert [figures["photofinish/peak_memory"] for figures in states] == [576 * MIB] * 2


def test_peak_memory_includes_what_a_launch_gives_back():
    _, states = diagnose("-b", "allocates", "--peak-memory", "--target-samples", "10")
    assert [figures["photofinish/peak_memory"] for figures in states] == [96 * MIB] * 2


def test_a_machine_without_cupti_says_so_and_still_measures(tmp_path, monkeypatch):
    (empty,) = (BUILD / "fake-nvml").iterdir()
    for major in (12, 13):
        (tmp_path / f"libcupti.so.{major}").symlink_to(empty)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path), prepend=":")
    warnings, states = diagnose("-b", "counters", "--peak-memory", "--timer", "cupti")
    for lack in ("No hardware counters", "No peak memory", "Timing with events"):
        assert lack in warnings
    assert all("nv/cold/time/gpu/mean" in figures for figures in states)


def test_persisting_l2_settings_last_for_their_state_alone():
    _, (first, second) = diagnose("-b", "persists")
    assert second["set aside"] == first["set aside"]
    assert (second["window at start"], second["window in second exec"]) == (0, MIB)


def test_a_benchmark_may_reset_the_device():
    times = [figures["nv/cold/time/gpu/median"] for figures in diagnose("-b", "resets")[1]]
    assert times == pytest.approx([54e-6] * 3, abs=5e-6)


def test_the_cuda_timer_measures_a_kernel():
    _, (figures,) = diagnose("-b", "stopwatch")
    assert (figures["ready early"], figures["ready late"]) == (0, 1)
    assert figures["duration"] == pytest.approx(0.05, rel=0.02)
