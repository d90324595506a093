"""Spreading a race over the GPUs of one machine, against a stand-in for NVML."""

import json
import os
import signal
from pathlib import Path

import pytest

from helpers import BUILD, PHOTOFINISH, ab, commit, git, is_running, run, wait_until
from histories import recorded
from spreading import (
    BASE,
    PLANTED,
    TARGET,
    TWO,
    assert_explained,
    assert_planted,
    events,
    gate,
    held,
    outcome,
    rounds_run,
    side,
    sides,
    started,
)


@pytest.fixture(autouse=True)
def gpus(tmp_path, monkeypatch):
    folders = [tmp_path / "nvml" / index for index in "0123"]
    for folder in folders:
        folder.mkdir(parents=True)
    (folders[1] / "processes").write_text("1")
    (folders[2] / "model").write_text("1")
    monkeypatch.setenv("FAKE_NVML", str(tmp_path / "nvml"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(BUILD / "fake-nvml"))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    return folders


def resume(*arguments):
    return ab("--resume", *arguments, threshold=None)


def gpus_used(benchmark=None):
    return {seen["gpu"] for seen in events() if benchmark in (None, seen["benchmark"])}


def test_states_spread_over_the_idle_gpus_of_one_model_and_are_saved_as_one_race():
    result = ab(*sides(), "--explain", "--history", "kept", threshold=None)
    assert_planted(result)
    assert_explained(result)
    assert recorded("kept") == [PLANTED]
    assert gpus_used() == {"GPU-fake-0", "GPU-fake-3"}
    for name, state in result.states.items():
        assert gpus_used(name) == {state["gpu"]["uuid"]}
    assert "shard" not in result.report

    folder = Path(result.report["folder"])
    assert not [*folder.glob("shards"), *folder.glob("resume*"), *folder.glob("rounds*")]
    shown = run(PHOTOFINISH, "show", "--format", "json", folder / "comparison.json")
    assert json.loads(shown.stdout)["states"] == result.report["states"]
    samples = json.loads((folder / "target/target.json").read_text())["states"]
    assert sorted((state["benchmark"], round(state["mean"], 5)) for state in samples) == [
        (name, time / 1e6) for name, time in TARGET.items()
    ]


@pytest.mark.parametrize(
    ("states", "arguments"),
    [
        (TWO, ["--gpu", "3"]),
        (TWO, ["--max-gpus", "1"]),
        ({"kernel0": 1000, "host0": 1000, "host1": 1000}, []),
    ],
)
def test_one_process_races_it_all_where_one_gpu_is_enough_or_asked_for(states, arguments):
    with started(*sides(states, states), *arguments) as process:
        assert outcome(process).code == 0
    assert {seen["worker"] for seen in events()} == {process.pid}


def test_a_repository_is_built_once_and_its_thresholds_hold_in_every_shard(gpus):
    (gpus[1] / "processes").unlink()
    git("init", "--quiet", "--initial-branch=main")
    Path(".git/info/exclude").write_text("trace\n")
    side("program", "base", BASE)
    settings = """
        build.command = 'cp program {build}/ && echo built >> "$BUILDS"'
        [[suite]]
        name = "kernels"
        executable = "{build}/program"
        thresholds = { "kernel[16]" = 10 }
    """
    commit({"photofinish.toml": settings})
    side("program", "target", TARGET)
    builds = gpus[0].parent.parent / "builds"
    command = [PHOTOFINISH, "ab", "--format", "json", "--base", "main", "--max-gpus", "2"]
    result = run(*command, "--accept", "kernel6", env=os.environ | {"BUILDS": str(builds)})
    assert result.returncode == 0, result.stderr
    states = {state["benchmark"]: state for state in json.loads(result.stdout)["states"]}
    assert (states["kernel1"]["status"], states["kernel6"]["accepted"]) == ("same", "flag")
    assert builds.read_text().split() == ["built"] * 2
    assert gpus_used() == {"GPU-fake-0", "GPU-fake-1"}

    def plan(*flags):
        return ab("--base", "main", "--dry-run", *flags).report

    alone = plan("--max-gpus", "1")
    (suite,) = alone["suites"]
    assert (suite["was_timed"], suite["states"], suite["seconds"]) == (
        True,
        8,
        alone["race_seconds"],
    )
    assert suite["seconds"] > json.loads(result.stdout)["race_seconds"] / 2
    for flags, shards in (([], 3), (["--gpu", "3"], 1), (["--shard", "1/4"], 4)):
        planned = plan(*flags)
        assert planned["shards"] == shards
        assert planned["race_seconds"] == pytest.approx(suite["seconds"] / shards)
    assert "over up to 3 idle GPUs" in run(PHOTOFINISH, "ab", "--base", "main", "--dry-run").stdout


def test_a_plan_spreads_no_plain_command(main_commit):
    assert ab("--dry-run").report["shards"] == 1


def test_nothing_else_runs_while_the_cpu_times_a_state():
    states = TWO | {"host0": 1000, "host1": 1000}
    assert ab(*sides(states, states | {"kernel0": 2000}), "--explain").code == 1
    assert len(events("explained")) == 2
    assert len({seen["worker"] for seen in events() if "host" in seen["benchmark"]}) == 2
    under_way = set()
    for seen in events():
        step = (seen["worker"], seen["benchmark"], seen["side"])
        (under_way.add if seen["event"] == "enter" else under_way.remove)(step)
        if any("host" in benchmark for _, benchmark, _ in under_way):
            assert len({worker for worker, _, _ in under_way}) == 1


def test_a_worker_that_dies_goes_on_from_its_rounds_but_not_from_its_failures():
    """Whatever kills a worker may kill a side first. These two states share a shard."""
    first, second = gate("kernel1"), gate("kernel2", after=3)
    with started(*sides(), "--history", "kept") as process:
        os.kill(held(at="kernel1")["pid"], signal.SIGKILL)
        first.unlink()
        os.kill(held(at="kernel2")["worker"], signal.SIGKILL)
        second.unlink()
        result = outcome(process)
    assert_planted(result)
    assert "crashed with signal 9" in result.notes
    assert rounds_run("kernel2") == result.states["kernel2"]["rounds"]
    assert recorded("kept") == [PLANTED]


def test_a_worker_that_dies_every_time_leaves_the_race_unfinished():
    closed = gate("kernel1", after=1)
    killed = []
    with started(*sides(TWO, TWO)) as process:
        for _ in range(3):
            killed.append(held(but=killed)["worker"])
            os.kill(killed[-1], signal.SIGKILL)
        result = outcome(process)
    assert (result.code, result.statuses) == (3, {"kernel0": "same", "kernel1": "unresolved"})
    assert "on the last of 3 attempts" in result.report["unfinished"]
    assert result.states["kernel1"]["rounds"] == 3

    closed.unlink()
    Path(result.report["folder"], "shards/2.3/rounds.jsonl").write_text("\0\n")
    resumed = resume()
    assert (resumed.code, resumed.statuses) == (0, dict.fromkeys(TWO, "same"))
    assert "2.3/rounds.jsonl: line 1" in resumed.errors
    assert (rounds_run("kernel0"), rounds_run("kernel1")) == (8, 9)


def test_a_shard_whose_gpu_is_taken_moves_to_another(gpus):
    closed = gate("kernel1")
    with started(*sides(TWO, TWO), "--gpu-wait", "0.1") as process:
        taken = held()["gpu"]
        (gpus[int(taken[-1])] / "processes").write_text("1")
        closed.unlink()
        result = outcome(process)
    assert (result.code, set(result.statuses.values())) == (0, {"same"})
    assert result.states["kernel1"]["gpu"]["uuid"] != taken


def test_ctrl_c_ends_every_worker_and_keeps_the_finished_rounds():
    for name in TWO:
        gate(name)
    with started(*sides(TWO, TWO)) as process:
        workers = [held()["worker"]]
        workers.append(held(but=workers)["worker"])
        process.send_signal(signal.SIGINT)
        result = outcome(process)
    assert not any(map(is_running, workers))
    assert (result.code, result.report["unfinished"]) == (3, "interrupted")
    assert all(state["rounds"] in (1, 2) for state in result.states.values())
    assert list(result.states) == list(TWO)
    assert f"To go on: photofinish ab --resume {result.report['folder']}" in result.errors


def test_a_killed_race_goes_on_with_its_open_shards_on_whatever_gpus_are_idle(gpus):
    closed = gate("kernel1", after=3)
    with started(*sides(), "--explain") as process:
        worker = held()["worker"]
        wait_until(lambda: list(Path().glob("*/*/shards/1.1/done")), seconds=90)
        assert "is still running" in resume().errors
        process.kill()
    wait_until(lambda: not is_running(worker))
    closed.unlink()

    hurried = resume("--budget", "0.001")
    assert (hurried.statuses["kernel4"], hurried.statuses["kernel1"]) == ("faster", "unresolved")
    assert "shard 2/2 did not finish" in hurried.report["unfinished"]
    side("base", "base", TWO)
    assert "the program on base" in resume().errors
    sides()
    assert "model Fake GPU, but would go on with Fake GPU 1" in resume("--gpu", "2").errors

    (gpus[3] / "processes").write_text("1")
    resumed = resume("--history", "kept")
    assert_planted(resumed)
    assert_explained(resumed)
    assert "Going on with 1 of 2 shards" in resumed.errors
    assert resumed.states["kernel1"]["gpu"]["uuid"] == "GPU-fake-0"
    for name, state in resumed.states.items():
        # The round under way is lost to the states that came before the gate in it.
        assert rounds_run(name) - state["rounds"] in ((0, 1) if name[-1] in "256" else (0,))
    assert recorded("kept") == [PLANTED]
    assert "no unfinished race" in resume().errors


def test_a_race_that_began_in_one_process_stays_there():
    closed = gate("kernel1", after=1)
    with started(*sides(TWO, TWO), "--max-gpus", "1"):
        held()
    closed.unlink()
    assert (resume("--max-gpus", "2").code, rounds_run("kernel1")) == (0, 8)
