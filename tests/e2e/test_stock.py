"""Races of programs that link Google Benchmark, or NVBench itself, and not our harness."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from helpers import (
    BUILD,
    PHOTOFINISH,
    ROOT,
    ab,
    commit,
    fixture_script,
    fixture_sides,
    needs_harness,
    run,
    script,
)

GOOGLE = BUILD / "bin/google_fixture"
ALPHA, BETA, GAMMA = (f"{name}/manual_time" for name in ("alpha", "beta", "gamma<a*, (b)>"))


@pytest.fixture(autouse=True)
def _no_listed_gpu(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


def race_google(base=None, target=None, *arguments):
    return ab(*fixture_sides(base, target, program=GOOGLE), *arguments, threshold="1")


def stand_in():
    words = [sys.executable, "-S", str(ROOT / "tests/fixtures/stock_nvbench.py")]
    return script(Path.cwd() / "nvbench", f'exec {shlex.join(words)} "$@"')


def race_nvbench(base=None, target=None, *arguments, **both):
    sides = [{"SCRIPT": json.dumps(side or {}), **both} for side in (base, target)]
    race = ab(*fixture_sides(*sides, program=stand_in()), *arguments, threshold="1")
    for state in race.report.get("states", []):
        axes = [f"{name}={value}" for name, value in state["axes"].items() if name != "share"]
        state["benchmark"] = " ".join([state["benchmark"], *axes])
    return race


def traced():
    """Each process's side, states and flags."""
    return [json.loads(line) for line in Path("trace").read_text().splitlines()]


def not_same(race):
    return {name: status for name, status in race.statuses.items() if status != "same"}


def test_google_benchmark_gets_a_verdict_for_each_state():
    race = race_google({"beta": "absent"}, {"alpha": 103})
    assert race.statuses == {ALPHA: "slower", BETA: "only_target", GAMMA: "same"}
    assert race.states[ALPHA]["delta"] == pytest.approx(0.03)
    assert (race.code, race.report["suites"][0]["mode"]) == (1, "in_turn")
    assert not list(Path().glob("benchmark_compare/*/scratch*"))


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("crash", "signal 11"), ("throw", "planted failure"), ("error", "planted"), ("hang", "hung")],
)
def test_a_fault_in_google_benchmark_fails_that_state_alone(fault, cause):
    race = race_google({}, {"beta": fault}, "--timeout", "1")
    assert (race.code, not_same(race)) == (1, {BETA: "failed"})
    assert race.states[BETA]["reason"].startswith("on target only")
    assert cause in race.states[BETA]["reason"]


@pytest.mark.parametrize(
    "chatter",
    [
        {"greeting": "Hello\n"},
        {"greeting": "Loading: "},
        {"greeting": "Go: ", "farewell": "all done\n"},
    ],
)
def test_what_a_custom_main_prints_is_no_state(chatter):
    race = race_google({"gamma": "crash", **chatter}, {"alpha": 200, "gamma": "crash", **chatter})
    assert race.statuses == {ALPHA: "slower", BETA: "same", GAMMA: "failed"}


def test_a_base_that_greets_and_then_crashes_is_no_pass():
    race = race_google({"greeting": "Hello\n", "at_start": "crash"})
    assert (race.code, race.statuses) == (3, dict.fromkeys([ALPHA, BETA, GAMMA], "failed"))


def test_a_help_text_of_its_own_does_not_hide_the_library(monkeypatch):
    monkeypatch.setenv("own_help", "1")
    assert list(ab("--executables", GOOGLE, GOOGLE).states) == [ALPHA, BETA, GAMMA]


@pytest.mark.parametrize(("base", "code"), [("100", 1), ("100 if alone", 0)])
def test_a_crash_that_needs_other_states_counts_if_it_is_new(base, code):
    race = race_google({"beta": base}, {"beta": "100 if alone"})
    assert (race.code, not_same(race)) == (code, {BETA: "failed"} if code else {})
    assert "ran well in smaller groups" in race.notes


@pytest.mark.alone
def test_hangs_that_use_up_the_budget_are_still_reported():
    race = race_google(
        {"sized": 1}, {"sized": "hang"}, "--full", "--timeout", "1", "--budget", "2.9"
    )
    assert race.code == 1
    assert {"failed", "unresolved"} <= set(race.statuses.values())


def test_many_cuda_errors_cost_only_a_few_runs_each():
    errors = {f"copy n={n}": "cudaErrorInvalidValue" for n in range(20)}
    race = race_nvbench({}, errors, "-b", "copy", "-a", "n=[0:19]", TRACE="trace")
    assert set(race.statuses.values()) == {"failed"}
    assert sum(len(states) for side, states, _ in traced() if side == "target") <= 4 * 20


def test_google_benchmarks_arguments_are_skimmed_and_selected_as_axes():
    def sizes(*arguments):
        race = race_google({"sized": 100}, {"sized": 100}, *arguments)
        return [name.split("/")[1] for name in race.states if "sized" in name], race

    skimmed, race = sizes()
    assert skimmed == ["n:1", "n:3", "n:5"]
    assert "2 of its 8 states: n = 2, 4 of sized/manual_time" in race.notes
    assert sizes("-b", "sized", "-a", "n[pow2]=[1,2]")[0] == ["n:2", "n:4"]
    assert "no suite has such a benchmark" in race_google({}, {}, "-b", "alph").errors
    assert "no axis 'm'" in race_google({}, {}, "-a", "m=1").errors


def test_nvbench_runs_in_turn_and_repeats_only_what_is_unsettled():
    race = race_nvbench({}, {"copy n=2": 103}, TRACE="trace")
    assert (race.code, len(race.states), not_same(race)) == (1, 5, {"copy n=2": "slower"})
    assert race.states["copy n=2"]["delta"] == pytest.approx(0.03, abs=1e-5)
    assert race.states["copy n=2"]["metric"] == "gpu_time"
    runs = traced()
    assert [side for side, _, _ in runs] == ["base", "target", "target", "base"] * 6
    assert runs[0][1] == runs[1][1] != runs[2][1], "one shuffled order for each round"
    assert all(states == ["copy n=2"] for _, states, _ in runs[16:])
    assert "--no-batch" in runs[0][2]


def test_an_older_nvbench_gets_only_flags_that_it_has():
    assert race_nvbench(OLD=1).report["verdict"] == "unchanged"


@pytest.mark.parametrize("fault", ["crash", "hang", "planted failure", "cudaErrorIllegalAddress"])
def test_a_fault_in_nvbench_fails_that_state_alone(fault):
    race = race_nvbench({}, {"copy n=2": fault}, "--timeout", "1", "--seed", "1")
    assert (race.code, not_same(race)) == (1, {"copy n=2": "failed"})


def test_a_state_that_throws_on_both_sides_is_listed_but_no_regression():
    race = race_nvbench({"copy n=2": "too large"}, {"copy n=2": "too large"})
    assert (race.code, not_same(race)) == (0, {"copy n=2": "failed"})
    assert race.states["copy n=2"]["reason"] == "on both sides: Unexpected error: too large"
    shown = run(PHOTOFINISH, "show", race.report["folder"]).stdout
    assert shown.startswith("UNCHANGED  4 same, 1 failed on both sides\n")


def test_a_state_that_runs_out_of_memory_is_retried_alone():
    race = race_nvbench({}, {"copy n=2": "needs all memory", "copy n=4": "out of memory"})
    assert not_same(race) == {"copy n=4": "failed"}
    assert "were run alone" in race.notes


def test_a_crash_at_exit_is_noted_and_tolerated():
    for race in (race_nvbench({}, {"at exit": "crash"}), race_google({}, {"at_exit": "crash"})):
        assert (race.code, race.report["verdict"]) == (0, "unchanged")
        assert "on target: it crashed with signal 11 (Segmentation fault) at exit" in race.notes


@pytest.mark.parametrize(("sides", "code"), [((0, 1), 1), ((1, 0), 3), ((1, 1), 3)])
def test_a_side_that_cannot_start_says_why(sides, code):
    race = race_nvbench(*({"at start": "no driver"} if broken else {} for broken in sides))
    assert (race.code, set(race.statuses.values())) == (code, {"failed"})
    assert "no driver" in race.report["states"][0]["reason"]


def test_selection_means_what_it_means_to_nvbench():
    race = race_nvbench(
        {}, {}, "-b", "copy", "-a", "n[pow2]=[3:4]", "-b", "2d", "-a", "T=std::byte"
    )
    assert list(race.states) == ["copy n=8", "copy n=16", "2d T=std::byte"]
    refused = race_nvbench({}, {}, "-b", "copy", "-a", "N=1")
    assert refused.code == 2
    assert "Did you mean 'n'?" in refused.errors


def test_a_large_suite_is_skimmed_unless_asked_and_then_runs_in_parts():
    sizes = json.dumps(list(range(150)))
    skimmed = race_nvbench(SIZES=sizes)
    assert list(skimmed.states)[:4] == ["copy n=0", "copy n=75", "copy n=149", "2d T=std::byte"]
    assert skimmed.report["suites"][0]["skimmed"]
    assert "147 of its 152 states: n = 1, 2, 3," in skimmed.notes
    full = race_nvbench({}, {}, "--full", SIZES=sizes, TRACE="trace")
    assert (len(full.states), full.report["suites"][0]["skimmed"]) == (152, False)
    assert [side for side, _, _ in traced()[:4]] == ["base", "target"] * 2


@pytest.mark.usefixtures("main_commit")
def test_a_suites_own_arguments_stay_and_win():
    fixture_script("bench", stand_in(), TRACE=Path.cwd() / "trace")
    arguments = '["--pool", "half", "--min-samples", "50", "-q"]'
    commit({"photofinish.toml": f'[[suite]]\nname = "s"\nexecutable = "bench"\nargs = {arguments}'})
    assert ab("--base", "HEAD").code == 0
    assert "-q" not in traced()[0][2], "the log shows a crash's state"
    assert (traced()[0][2]["--pool"], traced()[0][2]["--min-samples"]) == ("half", "50")


@needs_harness
def test_sides_that_link_different_libraries_are_refused():
    race = ab("--executables", stand_in(), fixture_script("linked"))
    assert race.code == 2
    assert "base links NVBench and the target links the photofinish harness" in race.errors
