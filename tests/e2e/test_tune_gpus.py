"""`photofinish tune` on one GPU and on several, against a stand-in for NVML."""

import os
import signal
from pathlib import Path

import pytest

from helpers import BUILD, wait_until
from spreading import events, gate, held
from tunables import BOWL, best_of_bowl, entries, project, query, tune, tuning


@pytest.fixture(autouse=True)
def gpus(_own_folder, tmp_path, monkeypatch):
    folders = [tmp_path / "nvml" / index for index in "012"]
    for folder in folders:
        folder.mkdir(parents=True)
        (folder / "processes").touch()
    (folders[2] / "model").write_text("1")
    monkeypatch.setenv("FAKE_NVML", str(tmp_path / "nvml"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(BUILD / "fake-nvml"))
    monkeypatch.setenv("TRACE", str(Path.cwd() / "trace"))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    project()
    return folders


@pytest.mark.parametrize("id_offset", ["0", "5000000"], ids=["own ids", "a container's host's ids"])
def test_variants_start_together_but_only_one_works_on_the_gpu(id_offset, monkeypatch):
    monkeypatch.setenv("CONTEXTS", id_offset)
    result = tune("--max-gpus", "1", "--jobs", "8", "--trials", "trials.sqlite")
    assert (result.code, result.winners) == (0, best_of_bowl(90)), result.errors
    assert "Another process" not in result.errors
    assert entries() == ["{0, 0, 1, 1},", "{90, 1, 2, 2},", "{90, 4, 4, 2},", "{120, 4, 1, 1},"]
    assert "on Fake GPU, driver 580.1" in Path("tuning.hpp").read_text()
    assert query("SELECT gpu, driver, cuda, toolkit != '' FROM studies") == [
        ("Fake GPU", "580.1", "13.2", 1)
    ]
    searched = [seen["event"] for seen in events() if "TUNE_X" in seen["knobs"]]
    assert "context context" in " ".join(searched)
    assert "enter enter" not in " ".join(searched)


def test_a_launch_that_is_refused_costs_one_group_and_short_memory_is_tried_alone(monkeypatch):
    monkeypatch.setenv("CONTEXTS", "0")
    listed = "open(os.environ['FAKE_NVML'] + '/0/processes').read()"
    project(
        "'too many resources requested for launch' if x == 4 and T == 'I8' else "
        f"'out of memory' if x == 2 and len({listed}.split()) > 1 else {BOWL}"
    )
    result = tune("--gpu", "0", "--jobs", "8", "--search-only", "--record", "record.csv")
    assert [variant for _, variant in result.winners.values()] == ["x_2.y_2", "x_4.y_2"]
    assert result.search["failures"] == []
    assert "4,2,skipped," in Path("record.csv").read_text()


def test_on_a_gpu_for_one_process_the_variants_start_one_by_one(gpus):
    (gpus[0] / "mode").write_text("3")
    assert tune("--gpu", "0", "--jobs", "8", "--search-only").search["tried"] == 8
    assert "context context" not in " ".join(seen["event"] for seen in events())


def test_a_trial_that_another_process_disturbed_is_redone(gpus):
    closed = gate("4")
    with tuning("--gpu", "0", "--search-only") as (_, finished):
        held()
        (gpus[0] / "processes").write_text("1 2 3 4 5")
        closed.unlink()
        wait_until(lambda: "Waiting for an idle GPU" in Path("errors").read_text())
        (gpus[0] / "processes").write_text("")
        result = finished()
    assert "redoing it" in result.errors
    assert [variant for _, variant in result.winners.values()] == ["x_2.y_2", "x_4.y_2"]


def test_gpus_of_one_model_share_the_search_and_a_lost_workers_variants_go_to_another():
    closed = gate("4")
    with tuning("--jobs", "8") as (_, finished):
        os.kill(held()["worker"], signal.SIGKILL)
        wait_until(lambda: "will run again" in Path("errors").read_text())
        closed.unlink()
        result = finished()
    assert (result.code, result.winners) == (0, best_of_bowl(90)), result.errors
    assert (result.search["workers"], result.search["tried"], result.search["failures"]) == (
        2,
        8,
        [],
    )
    assert {seen["gpu"] for seen in events()} == {"GPU-fake-0", "GPU-fake-1"}


def test_trials_of_another_model_are_not_reused():
    flags = ["--search-only", "--max-variants", "1", "--gpu"]
    assert [tune(*flags, index).search["resumed"] for index in "012"] == [0, 1, 0]


def test_without_an_idle_gpu_it_says_so(gpus):
    (gpus[0] / "processes").write_text("1")
    result = tune("--gpu", "0", "--gpu-wait", "0.1s")
    assert (result.code, "no idle GPU" in result.errors) == (3, True), result.errors
