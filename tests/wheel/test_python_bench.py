"""Scripts that use photofinish.bench, run by the Python that has the wheel."""

import json
import re
import signal
import statistics
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from photofinish.bench.results import BenchmarkResult

from helpers import ROOT, run

QUICKLY = ["--min-samples", "3", "--timeout", "0.02"]


def script(body):
    path = Path("bench.py").resolve()
    head = f"#!{sys.executable}\nimport sys, time\nimport photofinish.bench as bench\n"
    path.write_text(f"{head}{textwrap.dedent(body)}\nbench.run_all_benchmarks(sys.argv)\n")
    path.chmod(0o755)
    return path


def run_script(body):
    done = run(script(body), "--jsonbin", "out.json", *QUICKLY)
    return done, BenchmarkResult.from_json("out.json")


def test_decorators_give_axes_in_order_and_the_results_read_back():
    done, results = run_script("""
        @bench.register()
        @bench.axis.power_of_two("N", [3, 4])
        @bench.axis.string("Kind", ["a"])
        @bench.axis.float64("Pause", [0.002])
        @bench.option.is_cpu_only()
        @bench.option.name("pausing")
        def pause(state):
            expected = {"N": state.get_int64("N"), "Kind": "a", "Pause": 0.002}
            assert state.get_axis_values() == expected
            assert state.get_int64_or_default("Other", 7) == 7
            assert (state.get_device(), state.get_benchmark().get_name()) == (None, "pausing")
            state.add_summary("Twice", 2 * state.get_int64("N"))
            state.add_summary("Half", 0.5)
            state.exec(lambda launch: time.sleep(state.get_float64("Pause")))
        """)
    assert done.returncode == 0, done.stderr
    assert [state.summaries["nv/python/Twice"].value for state in results["pausing"]] == [16, 32]
    assert results["pausing"][0].summaries["nv/python/Half"].value == 0.5
    medians = results.centers(statistics.median)["pausing"]
    assert list(medians) == ["N[pow2]=3 Kind=a Pause=0.002", "N[pow2]=4 Kind=a Pause=0.002"]
    assert min(medians.values()) >= 0.002


def test_a_manual_timer_leaves_the_rest_out():
    _, results = run_script("""
        def timed(state):
            def launcher(launch, timer):
                time.sleep(0.2)
                timer.start()
                timer.stop()
            state.exec(launcher, timer=True)
        bench.register(timed).set_is_cpu_only(True)
        """)
    assert results["timed"][0].center(min) < 0.1


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero"),
        ("state.exec(lambda launch: {}['key'])", "KeyError: 'key'"),
        ("state.get_int64('Absent')", "Absent"),
        ("state.exec(print, timer=True, batched=True)", "ValueError"),
        ("state.exec(lambda launch, timer: None, timer=True)", "timer"),
        ("state.set_stream(3)", "__cuda_stream__"),
        ("kept[0].get_int64('N')", "valid only during the call"),
        ("bench.register(print)", "NVBenchRuntimeError"),
    ],
)
def test_a_fault_fails_its_state_alone(fault, reason):
    done, results = run_script(f"""
        kept = []
        def some(state):
            kept.append(state)
            if state.get_int64("N") == 2:
                {fault}
            state.exec(lambda launch: None)
        bench.register(some).set_is_cpu_only(True).add_int64_axis("N", [1, 2, 3])
        """)
    assert done.returncode == 1
    assert [state.is_skipped for state in results["some"]] == [False, True, False]
    assert reason in results["some"][1].skip_reason


def test_a_state_that_the_harness_skips_is_no_failure():
    done, results = run_script("""
        def quick(state):
            state.exec(lambda launch: None)
            print("went on")
        bench.register(quick).set_is_cpu_only(True).set_skip_time(10)
        """)
    assert (done.returncode, "went on" in done.stdout) == (0, False)
    assert "skip time" in results["quick"][0].skip_reason


def test_ctrl_c_keeps_the_finished_states():
    program = script("""
        def some(state):
            if state.get_int64("N") == 2:
                print("waiting", flush=True)
                state.exec(lambda launch: time.sleep(60))
            state.exec(lambda launch: None)
        for _ in range(2):
            bench.register(some).set_is_cpu_only(True).add_int64_axis("N", [1, 2, 3])
        """)
    words = [program, "--json", "out.json", *QUICKLY]
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as child:
        assert "waiting\n" in iter(child.stdout.readline, "")
        child.send_signal(signal.SIGINT)
        assert "# Benchmark Results" in child.stdout.read()
    assert child.returncode == -signal.SIGINT
    saved = json.loads(Path("out.json").read_text())["benchmarks"]
    assert [not state["is_skipped"] for one in saved for state in one["states"]] == [True] + [
        False
    ] * 5


def test_the_manuals_script_runs_as_it_stands():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    Path("shown.py").write_text(blocks[0])
    assert run(sys.executable, "shown.py", "--json", "out.json", *QUICKLY).returncode == 0
    assert len(BenchmarkResult.from_json("out.json")["sorting"]) == 2
