"""Races of programs that link the harness."""

import itertools
from pathlib import Path

import pytest

from helpers import PHOTOFINISH, ab, commit, fixture_script, fixture_sides, needs_harness, run

pytestmark = needs_harness


def traced(tmp_path, *arguments):
    """Lines of (side, pid, event, state)."""
    trace = {"TRACE": tmp_path / "trace", "alpha": 200}
    trace["TRACE"].write_text("")
    assert ab(*fixture_sides(trace, trace), *arguments).code == 0
    return [line.split() for line in trace["TRACE"].read_text().splitlines()]


@pytest.mark.alone
def test_each_state_gets_its_own_verdict():
    race = ab(*fixture_sides(target={"alpha": 800, "beta": 200}))
    assert (race.code, race.report["schema"]) == (1, "photofinish.comparison/1")
    assert race.statuses == {"alpha": "slower", "beta": "faster", "gamma": "same"}
    alpha = race.states["alpha"]
    assert (alpha["axes"], alpha["metric"], alpha["unit"]) == ({"size": "1"}, "cpu_time", "s")
    assert alpha["interval"][0] < alpha["delta"] < alpha["interval"][1]
    assert alpha["delta"] == pytest.approx(alpha["target"] / alpha["base"] - 1)
    assert alpha["delta"] == pytest.approx(1, abs=0.1)
    assert race.states["gamma"]["rounds"] < alpha["rounds"] == len(alpha["observations"])


def test_a_wrong_output_is_a_regression_only_if_it_is_new():
    base = {"alpha_output": "7", "beta_output": "7", "gamma_output": "wrong"}
    race = ab(*fixture_sides(base, {"alpha_output": "8", "beta_output": "wrong"}))
    assert race.code == 1
    assert set(race.statuses.values()) == {"wrong_output"}
    assert "the digest of its output is" in race.states["alpha"]["reason"]
    assert race.states["alpha"]["delta"] is None
    assert race.states["beta"]["reason"].startswith("on target only: Wrong output")
    assert ab(*fixture_sides(base, {"alpha_output": "7"})).code == 0


@pytest.mark.alone
def test_digests_are_compared_only_where_base_is_steady():
    base = {"alpha_output": "unsteady", "beta_output": "7"}
    race = ab(*fixture_sides(base, {"alpha_output": "7", "beta_output": "unsteady"}))
    assert race.statuses == {"alpha": "same", "beta": "wrong_output", "gamma": "same"}
    assert "The output of alpha size=1 changes from run to run on base" in race.notes


@pytest.mark.alone
def test_sides_take_turns_with_fresh_processes_and_alternating_lead(tmp_path):
    events = traced(tmp_path, "-b", "alpha")
    setups = [(side, pid) for side, pid, event, _ in events if event == "setup"]
    assert [side for side, _ in setups[:16]] == ["base", "target", "target", "base"] * 4
    assert len({pid for _, pid in setups}) == len(setups)

    first_round = [side for side, pid, _, _ in events if (side, pid) in setups[:2]]
    turns = [(side, len(list(group))) for side, group in itertools.groupby(first_round)]
    a, b = "base", "target"
    assert [side for side, _ in turns[:2]] == [a, b], "set-up and warm-up"
    assert turns[2:] == [(a, 6), (b, 12), (a, 12), (b, 12), (a, 6)]


@pytest.mark.alone
def test_whole_processes_run_in_turn_when_asked(tmp_path):
    events = traced(tmp_path, "--in-turn")
    runs = [key for key, _ in itertools.groupby((side, pid) for side, pid, _, _ in events)]
    assert len(set(runs)) == len(runs)
    assert [side for side, _ in runs[:16]] == ["base", "target", "target", "base"] * 4
    race = ab(*fixture_sides(target={"beta": 800, "gamma": "crash"}), "--in-turn")
    assert race.statuses == {"alpha": "same", "beta": "slower", "gamma": "failed"}
    assert race.report["suites"][0]["mode"] == "in_turn"


@pytest.mark.alone
def test_a_state_too_big_for_both_sides_at_once_runs_in_turn(tmp_path):
    big = {"beta_memory": tmp_path / "memory"}
    race = ab(*fixture_sides(big, big))
    assert (race.code, set(race.statuses.values())) == (0, {"same"})
    assert "memory was short" in race.notes


def test_the_seed_fixes_an_order_that_both_sides_share(tmp_path):
    def order(seed, side="base"):
        events = traced(tmp_path, "--seed", seed)
        return [state for who, _, event, state in events if (who, event) == (side, "setup")][:24]

    assert order(1) == order(1, "target") != order(2)


def test_selection_reaches_both_sides_in_order():
    race = ab(*fixture_sides(), "-a", "size=[4,8]", "-b", "beta", "-b", "gamma", "-a", "size=2")
    raced = [(state["benchmark"], state["axes"]["size"]) for state in race.report["states"]]
    assert raced == [("beta", "4"), ("beta", "8"), ("gamma", "2")]


@pytest.mark.parametrize(
    ("selection", "cause"),
    [(["-b", "delta"], "-b delta: no suite has"), (["-a", "sise=1"], "Did you mean 'size'?")],
)
def test_a_bad_selection_is_bad_usage(selection, cause):
    race = ab(*fixture_sides(), *selection)
    assert race.code == 2
    assert cause in race.errors
    assert not Path("benchmark_compare").exists()


@pytest.mark.alone
def test_no_state_of_either_side_is_dropped():
    race = ab(*fixture_sides({"alpha": "absent"}, {"beta": "absent"}))
    assert race.statuses == {"alpha": "only_target", "beta": "only_base", "gamma": "same"}
    assert (race.code, race.report["verdict"]) == (0, "unchanged")


def test_a_race_that_compares_nothing_is_not_a_pass():
    race = ab(*fixture_sides(target={"alpha": "skip"}), "-b", "alpha")
    assert (race.code, race.report["unfinished"]) == (3, "no state could be compared")
    assert race.states["alpha"]["reason"] == "on target only: not today"


@pytest.mark.parametrize("when", ["beta", "beta_setup"])
@pytest.mark.parametrize(
    ("fault", "cause"), [("crash", "signal 11"), ("throw", "planted failure"), ("hang", "hung")]
)
@pytest.mark.alone
def test_a_fault_on_the_target_fails_that_state_alone(when, fault, cause):
    race = ab(*fixture_sides(target={when: fault}), "--timeout", "1")
    assert (race.code, race.report["verdict"]) == (1, "regression")
    assert race.statuses == {"alpha": "same", "beta": "failed", "gamma": "same"}
    assert race.states["beta"]["reason"].startswith("on target only")
    assert cause in race.states["beta"]["reason"]


@pytest.mark.parametrize(("target", "where"), [({}, "base only"), ({"beta": "throw"}, "both")])
def test_a_fault_that_main_has_is_listed_but_no_regression(target, where):
    race = ab(*fixture_sides({"beta": "throw"}, target))
    assert (race.code, race.statuses["beta"]) == (0, "failed")
    assert where in race.states["beta"]["reason"]


@pytest.mark.parametrize("fault", ["crash", "hang"])
@pytest.mark.parametrize(("sides", "code"), [("target", 1), ("base", 3), ("base target", 3)])
@pytest.mark.alone
def test_a_side_that_cannot_start(fault, sides, code):
    broken = {side: {"at_start": fault} for side in sides.split()}
    race = ab(*fixture_sides(**broken), "--timeout", "0.5")
    assert race.code == code
    assert set(race.statuses.values()) == {"failed"}


@pytest.mark.alone
def test_a_crash_at_exit_is_noted_and_tolerated():
    race = ab(*fixture_sides(target={"at_exit": "crash"}))
    assert (race.code, race.report["verdict"]) == (0, "unchanged")
    assert "at exit" in race.notes


@pytest.mark.alone
def test_a_short_budget_warns_and_keeps_what_it_measured():
    slow = {"alpha": 5000}
    race = ab(*fixture_sides(slow, slow), "--budget", "1s")
    assert race.code == 3
    assert "warning: the budget" in race.errors
    assert "budget is too short" in race.report["unfinished"]
    assert race.states["alpha"]["base"] == pytest.approx(0.005, rel=0.2)


@pytest.mark.alone
def test_the_budget_cuts_off_a_side_that_never_answers():
    race = ab(*fixture_sides(target={"beta": "hang"}), "--budget", "2s", "--timeout", "1h")
    assert race.code == 3
    assert "budget" in race.report["unfinished"]
    assert "target had spent" in race.notes
    assert "setting up beta size=1" in race.notes


@pytest.mark.alone
def test_a_slowdown_in_a_few_samples_shows_in_the_tail():
    sides = fixture_sides(target={"alpha": "stutter"})
    result = run(PHOTOFINISH, "ab", *sides, "-b", "alpha", "--threshold", "25")
    assert result.stdout.startswith("UNCHANGED")
    assert "the slowest 3% of samples" in result.stdout


@pytest.mark.usefixtures("main_commit")
def test_a_suites_skim_and_thresholds_apply():
    fixture_script("bench")
    commit(
        {
            "photofinish.toml": '[[suite]]\nname = "s"\nexecutable = "bench"\n'
            'skim = ["-b", "beta"]\nthresholds = { "al.*" = 30, "beta|gamma" = 20 }\n'
        }
    )
    assert list(ab("--base", "HEAD", threshold=None).states) == ["beta"]
    states = ab("--base", "HEAD", "--full", threshold=None).states
    assert [state["threshold"] for state in states.values()] == [0.3, 0.2, 0.2]
