"""A benchmark program whose states crash, hang or are interrupted."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from helpers import (
    BUILD,
    ab,
    is_running,
    measure,
    needs_harness,
    run,
    states_of,
    summaries,
    wait_until,
)

pytestmark = needs_harness

ENDINGS = [BUILD / "bin/api_fixture", "--target-samples", "10", "-b", "endings"]
OWN_MAIN = BUILD / "bin/main_fixture"


def failures(states):
    return [state.get("is_failed", False) for state in states]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("segv", "signal 11"),
        ("crash in launcher", "signal 11"),
        ("thread abort", "signal 6"),
        ("kill", "signal 9"),
        ("terminate", "signal 15"),
        ("exit", "exited with status 0"),
        ("quick exit", "exited with status 7"),
        ("hang", "no progress in 1 s"),
        ("crash in clean-up", "the first cause; then its process crashed"),
    ],
)
def test_a_fault_fails_its_own_state_and_no_other(fault, cause):
    how = f"how=[{fault},fine,{fault},{fault},fine,{fault}]"
    result = run(*ENDINGS, "-a", how, "--deadline", "1", "--json", "r.json")
    states = states_of(Path("r.json").read_text())
    assert result.returncode == 1
    assert f"4 states failed:\n  endings [how={fault}]: Unexpected" in result.stderr
    assert failures(states) == [True, False, True, True, False, True]
    assert cause in states[2]["skip_reason"]
    assert summaries(states[1])["nv/cpu_only/sample_size"] == 10


def test_outputs_read_as_if_one_process_had_written_them():
    files = ["--md", "r.md", "--csv", "r.csv", "--jsonbin", "r.json"]
    result = run(*ENDINGS, "-a", "how=[fine,segv,skip,fine]", *files)
    assert result.stdout == Path("r.md").read_text(errors="replace")
    assert result.stdout.count("# Log") == 1
    assert "Run:  [2/4] endings [how=segv]\nFail: Unexpected error: its process" in result.stdout
    assert len(Path("r.csv").read_text().splitlines()) == 5
    assert sorted(path.name for path in Path("r.json-bin").iterdir()) == ["0.bin", "1.bin"]
    assert "is_partial" not in json.loads(Path("r.json").read_text())["meta"]


def test_a_state_is_the_same_after_a_crash_as_before_it():
    command = [*ENDINGS, "-a", "how=[odd,hang]", "--json", "r.json", "-q"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as program:
        worker = int(program.stdout.readline().split()[1])
        (before,) = states_of(Path("r.json").read_text())
        os.kill(worker, signal.SIGKILL)
    assert before["min_samples"] == 25
    assert states_of(Path("r.json").read_text())[0] == before


def test_a_stopped_benchmark_stays_stopped_after_a_crash():
    later = ["-b", "endings", "-a", "how=segv"]
    _, states = measure(*ENDINGS, "-a", "how=[stop,segv]", *later)
    assert failures(states) == [False, False, True]


@pytest.mark.alone
def test_the_deadline_is_for_silence_not_for_length():
    long_run = ["--min-samples", "1e9", "--timeout", "1.5", "--deadline", "0.5"]
    result = run(
        *ENDINGS,
        "-a",
        "how=fine",
        *long_run,
        "-b",
        "endings",
        "-a",
        "how=slow set-up",
        "--deadline",
        "0.5",
    )
    assert result.returncode == 0, result.stdout


@pytest.fixture
def hanging():
    """A program that has measured one state and hangs in the next, and the pid that runs it."""
    command = [*ENDINGS, "-a", "how=[fine,hang,fine]", "--json", "r.json", "--deadline", "3"]
    options = {"stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(command, **options) as program:
        yield program, next(int(line[8:]) for line in program.stdout if line.startswith("hanging"))
        program.kill()


def test_killing_the_program_keeps_what_had_ended_and_leaves_no_process(hanging):
    program, worker = hanging
    program.kill()
    status = Path(f"/proc/{worker}/status")
    wait_until(lambda: not is_running(worker) or "zombie" in run("cat", status).stdout)
    assert failures(states_of(Path("r.json").read_text())) == [False]
    assert json.loads(Path("r.json").read_text())["meta"]["is_partial"]


@pytest.mark.parametrize(
    ("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)]
)
def test_an_interrupt_prints_the_results_so_far(hanging, send, number):
    program, _ = hanging
    send(program.pid, number)
    rest = program.stdout.read()
    assert program.wait() == -number
    assert "after 1 of 3 states" in rest
    assert "| fine |" in rest
    assert failures(states_of(Path("r.json").read_text())) == [False]


def test_an_interrupt_that_also_closes_the_pipe_still_saves(hanging):
    program, _ = hanging
    Path("r.json").unlink()
    program.stdout.close()
    program.send_signal(signal.SIGINT)
    assert program.wait() == -signal.SIGINT
    assert failures(states_of(Path("r.json").read_text())) == [False]


def test_time_spent_suspended_is_no_hang(hanging):
    program, worker = hanging
    os.killpg(program.pid, signal.SIGSTOP)
    time.sleep(3.2)
    os.killpg(program.pid, signal.SIGCONT)
    time.sleep(0.3)
    assert is_running(worker)


def test_a_closed_pipe_ends_the_run():
    result = run(
        "bash",
        "-c",
        '"$@" | true; exit ${PIPESTATUS[0]}',
        "-",
        *ENDINGS,
        "-a",
        "how=[slow set-up,fine]",
    )
    assert result.returncode == 128 + signal.SIGPIPE


def test_without_isolation_a_crash_still_leaves_the_earlier_states():
    result = run(*ENDINGS, "-a", "how=[fine,segv,fine]", "--json", "r.json", "--no-isolation")
    assert result.returncode == -signal.SIGSEGV
    assert failures(states_of(Path("r.json").read_text())) == [False]


def test_hooks_run_once_each_in_their_order():
    result = run(OWN_MAIN, "--own", "--deadline", "15", "--json", "stdout")
    assert result.stderr.splitlines() == [
        *("outer", "inner", "argv", "args", "parsing", "parsed"),
        *("finalizing", "end of inner", "finalized", "end of outer"),
    ]
    assert "--own" not in json.loads(result.stdout)["meta"]["argv"]
    assert summaries(states_of(result.stdout)[0])["nv/cpu_only/sample_size"] == 15
    assert run(OWN_MAIN, "--throw").returncode == 42


def test_a_main_with_its_own_loop_survives_a_crash():
    result, states = measure(OWN_MAIN, "-b", "step", "-b", "step", "-a", "N=[0,1]")
    assert (result.returncode, failures(states)) == (1, [False, True, False])
    assert result.stderr.count("parsed") == 2
    assert result.stderr.count("Run: ") == 3


def test_a_main_with_its_own_loop_is_raced_state_by_state():
    race = ab("--executables", OWN_MAIN, OWN_MAIN, "-a", "N=[1,2]")
    assert [state["axes"] for state in race.report["states"]] == [{"N": "1"}, {"N": "2"}]
