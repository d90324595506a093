"""`ab --explain` on a real GPU."""

import shlex

import pytest

from helpers import BUILD, PHOTOFINISH, ab, fixture_sides, needs_gpu, run, script

pytestmark = needs_gpu

FIXTURE = BUILD / "bin/gpu_fixture"
CAUSES = {
    "launch": "launches stir once more",
    "grid": "grid 1024 to 16 blocks",
    "spills": "spills: local memory 0 to ",
}
SIGNS = {"launch": "launches", "grid": "grid", "spills": "local memory"}


def explained_race(capsys, target, *selection, program=FIXTURE):
    sides = fixture_sides(target=target, program=program)
    race = ab(*sides, *selection, "--explain", threshold="5")
    assert race.report, race.errors
    shown = run(PHOTOFINISH, "show", race.report["folder"])
    with capsys.disabled():
        print(f"\n{shown.stdout}{shown.stderr}")
    assert "Cannot explain" not in race.notes
    return race


def work_of(state):
    return {work["label"]: work for work in state["explanation"]["work"]}


def test_each_planted_cause_is_named_and_no_other(capsys):
    race = explained_race(capsys, {"PLANTED": 1}, "-b", "explained")
    states = {state["axes"]["cause"]: state for state in race.report["states"]}
    assert {cause: state["status"] for cause, state in states.items()} == dict.fromkeys(
        CAUSES, "slower"
    )
    for cause, state in states.items():
        summary = state["explanation"]["summary"]
        assert CAUSES[cause] in summary
        assert [other for other, sign in SIGNS.items() if sign in summary] == [cause]

        # Neither the harness's own work nor what comes before the timer starts.
        work = work_of(state)
        assert set(work) == {"stir", "memset", "copy device to device"}
        assert [(one["bytes"], one["launches"]) for one in work["memset"]["base"]] == [(2**20, 1)]
        assert [one["bytes"] for one in work["copy device to device"]["target"]] == [4096]
        (kernel,) = work["stir"]["base"]
        assert kernel["name"] == "void (anonymous namespace)::stir<256>(float*, int, int)"
        assert (kernel["grid"], kernel["block"]) == ([1024, 1, 1], [256, 1, 1])
        assert (kernel["static_shared_bytes"], kernel["dynamic_shared_bytes"]) == (0, 512)
        assert (kernel["launches"], kernel["local_bytes"]) == (1, 0)
        assert kernel["registers"] > 80
        assert kernel["seconds"] == pytest.approx(state["base"], rel=0.5)
    assert work_of(states["spills"])["stir"]["target"][0]["registers"] <= 64


def test_a_kernel_that_only_takes_longer_is_said_to(capsys):
    selection = ["-b", "timed", "-a", "how=[none,sync,hidden_sync]"]
    race = explained_race(capsys, {"MICROSECONDS": 300}, *selection)
    assert len(race.report["states"]) == 3
    for state in race.report["states"]:
        assert state["explanation"]["summary"].startswith("nothing but time differs; wait_for")
        (work,) = state["explanation"]["work"]
        assert work["base"][0]["seconds"] == pytest.approx(200e-6, rel=0.1)
        assert work["target"][0]["seconds"] == pytest.approx(300e-6, rel=0.1)


def test_a_state_that_cupti_times_can_be_traced_too(capsys):
    program = script("by_cupti.sh", f'exec {shlex.quote(str(FIXTURE))} --timer cupti "$@"')
    selection = ["-b", "explained", "-a", "cause=launch"]
    race = explained_race(capsys, {"PLANTED": 1}, *selection, program=f"./{program}")
    assert race.states["explained"]["explanation"]["summary"] == CAUSES["launch"]
