"""Sides that link another release of the harness."""

import shlex
import sys

import pytest

from helpers import ROOT, ab, script


@pytest.fixture(autouse=True)
def _no_listed_gpu(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


def side(name, oldest_version, seconds):
    words = [sys.executable, ROOT / "tests/fixtures/scripted_side.py", oldest_version, seconds]
    return script(name, "exec " + shlex.join(map(str, words)))


def test_a_later_release_that_still_speaks_version_1_is_raced():
    race = ab("--executables", side("a", 1, 100e-6), side("b", 1, 102e-6), threshold="1")
    state = race.states["kernel"]
    assert (race.code, state["status"], state["rounds"]) == (1, "slower", 8)
    assert (state["metric"], state["device"]) == ("gpu_time", 0)
    assert state["delta"] == pytest.approx(0.02, abs=1e-4)
    assert "Unlisted GPU, which NVML does not list" in race.notes


def test_a_release_with_no_version_in_common_asks_for_an_upgrade():
    race = ab("--executables", side("a", 1, 1), side("b", 2, 1))
    assert race.code == 3
    assert "on target: its harness (99.0.0) speaks protocol 2 to 99" in race.errors
