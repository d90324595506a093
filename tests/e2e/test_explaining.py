"""`ab --explain` without a GPU: the protocol, the failures and the views."""

import json
import shlex
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from browser import CHROMIUM, chromium
from helpers import (
    PHOTOFINISH,
    RACE_FIXTURE,
    ROOT,
    ab,
    fixture_sides,
    needs_harness,
    run,
    script,
    wait_until,
)

HOSTILE = "</script><img>|*@all*\x1b[2J"


def kernel(name="void lib::scale<float>(float*)", **more):
    return {
        "kind": "kernel",
        "name": name,
        "launches": 1,
        "seconds": 1e-3,
        "grid": [1024, 1, 1],
        "block": [256, 1, 1],
        "registers": 128,
        "static_shared_bytes": 0,
        "dynamic_shared_bytes": 512,
        "local_bytes": 0,
    } | more


MEMSET = {"kind": "memset", "name": "memset", "launches": 1, "seconds": 2e-6, "bytes": 4096}
USUAL = [MEMSET, kernel()]


def side(name, benchmarks):
    Path(f"{name}.json").write_text(json.dumps(benchmarks))
    program = [sys.executable, "-SI", str(ROOT / "tests/fixtures/tracing_side.py"), f"{name}.json"]
    return script(f"{name}.sh", f"exec {shlex.join(program)}")


def sides(**target):
    """Each benchmark is given as (its time on the target over base's, its trace there)."""
    before = {name: {"seconds": 1e-3, "traced": USUAL} for name in target}
    after = {name: {"seconds": 1e-3 * by, "traced": how} for name, (by, how) in target.items()}
    return ["--executables", side("base", before), side("target", after)]


def summaries(report):
    explained = [state for state in report["states"] if "explanation" in state]
    return {state["benchmark"]: state["explanation"]["summary"] for state in explained}


def show(race, *flags):
    result = run(PHOTOFINISH, "show", race.report["folder"], *flags)
    assert result.returncode == 0, result.stderr
    return result.stdout


def planted():
    return sides(
        launch=(2, [MEMSET, kernel(launches=2, seconds=2e-3)]),
        grid=(4, [MEMSET, kernel(grid=[128, 1, 1], seconds=4e-3)]),
        spills=(3, [MEMSET, kernel(registers=32, local_bytes=96, seconds=3e-3)]),
        quicker=(0.5, [MEMSET, kernel(seconds=5e-4)]),
        strange=(1.5, [*USUAL, kernel("*@all*|\x1b[2J")]),
        steady=(1, "crash"),
    )


def test_each_changed_state_says_what_differs_in_every_view():
    race = ab(*planted(), "--explain")
    found = summaries(race.report)
    assert "@all" in found.pop("strange")
    assert found == {
        "launch": "launches scale once more",
        "grid": "scale: grid 1024 to 128 blocks",
        "spills": "scale: spills: local memory 0 to 96 B a thread, registers 128 to 32",
        "quicker": "nothing but time differs; scale moved most, 1.000 ms to 500.0 µs",
    }
    assert (race.code, race.notes.count("Cannot explain")) == (1, 0)
    assert "--explain" in race.report["command"]
    assert race.states["launch"]["explanation"]["work"] == [
        {"label": "scale", "base": [kernel()], "target": [kernel(launches=2, seconds=2e-3)]},
        {"label": "memset", "base": [MEMSET], "target": [MEMSET]},
    ]
    assert json.loads(show(race, "--format", "json"))["states"] == race.report["states"]

    text = show(race)
    markdown = (Path(race.report["folder"]) / "COMPARISON.md").read_text()
    for view in (text, markdown):
        words = " ".join(view.replace("|", " ").replace("\\", "").split())
        assert all(summary in words for summary in found.values())
        assert "target 1 3.000 ms 1024 256 32 0+512 96" in words
        assert "\x1b" not in view
    assert max(len(line) for line in text.splitlines()) <= 80
    assert "*@all*" in text
    assert "*@all*" not in markdown


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_page_shows_names_as_text():
    race = ab(*sides(odd=(2, [kernel(HOSTILE, grid=[8, 4, 1])])), "--explain")
    with chromium(Path("profile").resolve()) as browser:
        browser.open((Path(race.report["folder"]) / "report.html").resolve())
        assert browser.texts("#explanations .cause") == [summaries(race.report)["odd"]]
        assert HOSTILE in browser.evaluate("document.querySelector('#explanations').textContent")
        assert "8×4" in browser.texts("#explanations td strong")  # noqa: RUF001
        assert browser.texts("img") == []
        assert browser.errors == []


def test_merged_shards_keep_their_explanations():
    race = [*sides(one=(2, [kernel()]), two=(2, [MEMSET])), "--explain"]
    parts = [ab(*race, "--shard", f"{index}/2").report["folder"] for index in (1, 2)]
    assert summaries(json.loads(run(PHOTOFINISH, "merge", *parts, "--format", "json").stdout)) == {
        "one": "no longer launches memset",
        "two": "no longer launches scale",
    }


def test_nothing_is_traced_unless_asked():
    race = ab(*sides(slow=(2, "crash")))
    assert (race.statuses, summaries(race.report)) == ({"slow": "slower"}, {})
    assert "explain" not in race.notes


def test_a_failure_costs_only_that_explanation():
    arguments = sides(
        crashes=(9, "crash"),
        hangs=(8, "hang"),
        throws=(7, "throw"),
        garbles=(6, [{"kind": "kernel"}]),
        lacks=(5, "libcupti.so.13 was not found"),
        older=(4, None),
        fine=(2, [kernel()]),
    )
    race = ab(*arguments, "--explain", "--timeout", "2")
    assert (race.code, race.report["unfinished"]) == (1, None)
    assert set(race.statuses.values()) == {"slower"}
    assert summaries(race.report) == {"fine": "no longer launches memset"}
    for name, reason in {
        "crashes": "crashed with signal 11",
        "hangs": "hung while tracing",
        "throws": "planted failure",
        "garbles": "broke the protocol",
        "lacks": "libcupti.so.13 was not found",
        "older": "a release before --explain",
    }.items():
        (note,) = [note for note in race.report["notes"] if f"explain {name}: on target" in note]
        assert reason in note


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_the_verdict_is_saved_before_tracing_begins(blow):
    command = [PHOTOFINISH, "ab", *sides(slow=(2, "hang")), "--explain"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as racing:
        wait_until(Path("hanging").exists)
        racing.send_signal(blow)
    assert racing.returncode == (1 if blow == signal.SIGINT else -blow)
    (saved,) = Path("benchmark_compare").glob("*/comparison.json")
    report = json.loads(saved.read_text())
    assert (report["verdict"], report["unfinished"]) == ("regression", None)


def test_the_ten_most_changed_are_traced_the_slower_first():
    slower = {f"by{factor}": (factor, USUAL) for factor in range(2, 13)}
    race = ab(*sides(quick=(0.01, USUAL), **slower), "--explain")
    assert set(summaries(race.report)) == set(slower) - {"by2"}
    assert "Cannot explain by2 and 1 more state: only the 10 most changed" in race.notes


@pytest.mark.alone
def test_a_plain_command_gets_a_note():
    programs = [script("base.sh", "sleep 0.002"), script("target.sh", "sleep 0.06")]
    race = ab("--executables", *programs, "--explain")
    assert race.code == 1
    assert "only a suite that links the harness can be traced" in race.notes


@needs_harness
@pytest.mark.alone
def test_a_cpu_only_state_gets_a_note():
    race = ab(*fixture_sides(target={"alpha": 4000}), "-b", "alpha", "--explain")
    assert race.statuses == {"alpha": "slower"}
    assert "Cannot explain alpha size=1: a CPU-only state" in race.notes


@needs_harness
def test_the_harness_answers_with_a_trace_only_when_asked(monkeypatch):
    ours, theirs = socket.socketpair()
    monkeypatch.setenv("PHOTOFINISH_RACE_FD", str(theirs.fileno()))
    orders = [{"type": "welcome", "version": 1}]
    for asks in ({"trace": True}, {}):
        orders += [{"type": "enter", "state": 0, **asks}, {"type": "leave"}]
    with ours, theirs:
        ours.sendall("".join(f"{json.dumps(o)}\n" for o in [*orders, {"type": "quit"}]).encode())
        assert run(RACE_FIXTURE, pass_fds=[theirs.fileno()]).returncode == 0
        answers = [json.loads(line) for line in ours.recv(1 << 16).splitlines()]
    assert [answer.get("trace") for answer in answers if answer["type"] == "left"] == [
        {"operations": [], "obstacle": "the state is CPU-only"},
        None,
    ]


def test_a_damaged_explanation_is_refused_by_name():
    race = ab(*sides(slow=(2, USUAL)), "--explain")
    race.states["slow"]["explanation"]["work"][0]["base"] = [kernel(grid=[1])]
    Path("damaged.json").write_text(json.dumps(race.report))
    result = run(PHOTOFINISH, "show", "damaged.json")
    assert result.returncode == 2
    assert "at states[0]: in a traced operation" in result.stderr
