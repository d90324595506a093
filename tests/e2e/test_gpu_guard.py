"""Picking and watching the GPU, against a stand-in for NVML."""

import shlex
import sys
from pathlib import Path

import pytest

from helpers import BUILD, ROOT, ab, fixture_sides, needs_harness, script

STRANGER = "1"
SAY_GPU = "echo $CUDA_VISIBLE_DEVICES >> seen"


@pytest.fixture(autouse=True)
def gpus(tmp_path, monkeypatch):
    folders = [tmp_path / "nvml" / index for index in "01"]
    for folder in folders:
        folder.mkdir(parents=True)
    monkeypatch.setenv("FAKE_NVML", str(tmp_path / "nvml"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(BUILD / "fake-nvml"))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    return folders


def race(body, *arguments):
    program = script("program", body)
    return ab("--executables", program, program, "--gpu-wait", "0.3", *arguments)


def seen():
    return list(dict.fromkeys(Path("seen").read_text().split()))


def at_run(number, action):
    return f'echo >> runs; if [ "$(wc -l < runs)" = {number} ]; then {action}; fi; {SAY_GPU}'


@pytest.mark.parametrize(
    ("sign", "value"), [("processes", STRANGER), ("load", "80"), ("used", "500")]
)
def test_a_busy_gpu_is_passed_over(gpus, sign, value):
    (gpus[0] / sign).write_text(value)
    result = race(SAY_GPU)
    assert seen() == ["GPU-fake-1"]
    assert result.report["hardware"]["gpu"] == {
        "name": "Fake GPU",
        "index": 1,
        "uuid": "GPU-fake-1",
        "driver_version": "580.1",
        "cuda_version": "13.2",
    }


@pytest.mark.parametrize("visible", ["1", "GPU-fake-1", "1,nonsense,0"])
def test_the_users_visible_devices_are_respected(monkeypatch, visible):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    race(SAY_GPU)
    assert seen() == ["GPU-fake-1"]


def test_with_no_idle_gpu_it_stops_unless_told_to_go_on(gpus):
    for gpu in gpus:
        (gpu / "processes").write_text(" ".join([STRANGER] * 40))
    refused = race("true")
    assert refused.code == 3
    assert "no idle GPU: GPU 0 is in use by process 1" in refused.errors
    allowed = race("true", "--allow-busy-gpu")
    assert allowed.code == 0
    assert "would go unnoticed" in allowed.notes


@pytest.mark.alone
def test_a_disturbed_round_is_redone_and_its_samples_dropped(gpus):
    processes = gpus[0] / "processes"
    visit = f"echo $$ {STRANGER} > {processes}; sleep 0.5; : > {processes}"
    result = race(at_run(60, visit))
    assert (result.code, result.report["redone_rounds"]) == (0, 1)
    assert "redoing it" in result.errors
    (state,) = result.report["states"]
    assert [seen["lead"] for seen in state["observations"][:4]] == ["base", "target"] * 2
    assert max(state["noise"].values()) < 3, "a 0.5 s sample among those of 2 ms"


@pytest.mark.alone
def test_our_own_processes_disturb_nothing(gpus):
    processes = gpus[0] / "processes"
    result = race(at_run(60, f"echo $$ > {processes}; sleep 0.3; : > {processes}"))
    assert result.report["redone_rounds"] == 0


@pytest.mark.parametrize(("listed", "redone"), [("4194304", 0), ("4194304 4194305", 1)])
@pytest.mark.alone
def test_processes_are_counted_where_their_ids_are_the_hosts(gpus, listed, redone):
    processes = gpus[0] / "processes"
    result = race(at_run(60, f"echo {listed} > {processes}; sleep 0.3; : > {processes}"))
    assert result.report["redone_rounds"] == redone


def test_a_process_that_a_container_hides_is_told_by_its_memory(gpus):
    result = race(at_run(60, f"echo 500 > {gpus[0]}/used"), "--gpu", "0")
    assert (result.code, result.report["redone_rounds"]) == (3, 1)
    assert "500 MiB in use by a process that is not listed" in result.report["unfinished"]


def test_a_desktops_memory_is_no_stranger(gpus):
    (gpus[0] / "used").write_text("1500")
    (gpus[0] / "display").write_text("1")
    assert race(SAY_GPU).code == 0
    assert seen() == ["GPU-fake-0"]


def test_it_moves_on_when_its_gpu_is_taken(gpus):
    result = race(at_run(60, f"echo {STRANGER} > {gpus[0]}/processes"))
    assert result.code == 0
    assert seen() == ["GPU-fake-0", "GPU-fake-1"]
    assert "moved from GPU 0 to GPU 1" in result.notes


def test_finished_rounds_are_kept_when_no_gpu_is_left(gpus):
    result = race(at_run(100, f"echo {STRANGER} > {gpus[1]}/processes"), "--gpu", "1")
    assert result.code == 3
    assert "no idle GPU" in result.report["unfinished"]
    assert result.report["states"][0]["rounds"] >= 2


@needs_harness
def test_cpu_only_benchmarks_wait_for_no_gpu(gpus):
    for gpu in gpus:
        (gpu / "processes").write_text(STRANGER)
    result = ab(*fixture_sides(), "--gpu-wait", "0.1")
    assert (result.code, result.report["hardware"]["gpu"]) == (0, None)


@needs_harness
def test_exclusive_compute_mode_makes_the_sides_run_in_turn(gpus):
    (gpus[0] / "mode").write_text("3")
    assert ab(*fixture_sides()).report["suites"][0]["mode"] == "in_turn"


@pytest.mark.parametrize(
    ("taken", "mode"),
    [
        ({"processes": "4194304", "held": "2100"}, "in_turn"),
        ({"used": "4200"}, "in_turn"),
        ({"processes": "4194304", "held": "1900", "used": "3800"}, "together"),
    ],
)
@pytest.mark.alone
def test_linked_sides_run_in_turn_when_one_holds_over_a_fifth_of_the_memory(gpus, taken, mode):
    def set_all(values):
        return "; ".join(f"echo {value} > {gpus[0]}/{name}" for name, value in values.items())

    side = shlex.join([sys.executable, str(ROOT / "tests/fixtures/scripted_side.py"), "1", "1e-4"])
    hold = f"{set_all(taken)}; sleep 0.12; {set_all(dict.fromkeys(taken, ''))}"
    result = race(f'[ "$1" = --help ] && exit; {hold}; exec {side}')
    assert (result.code, result.report["suites"][0]["mode"]) == (0, mode)
    assert ("over a fifth" in result.notes) == (mode == "in_turn")
