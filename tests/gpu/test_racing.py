"""Races on a real GPU."""

import subprocess
import time

import pytest

from helpers import BUILD, PHOTOFINISH, ab, fixture_sides, needs_gpu, run

pytestmark = needs_gpu

FIXTURE = BUILD / "bin/gpu_fixture"


def test_a_slowdown_and_an_illegal_access_are_both_reported():
    sides = fixture_sides(target={"MICROSECONDS": 210, "FAULT": "illegal_access"}, program=FIXTURE)
    race = ab(*sides, "-b", "timed", "-a", "how=sync", "-b", "faulty", threshold="1")
    assert race.code == 1
    assert race.statuses == {"timed": "slower", "faulty": "failed"}
    assert race.states["timed"]["delta"] == pytest.approx(0.048, abs=0.01)
    assert "cudaErrorIllegalAddress" in race.states["faulty"]["reason"]
    assert race.report["hardware"]["gpu"]["name"].startswith("NVIDIA")
    assert race.report["redone_rounds"] == 0


def test_one_wrong_element_in_device_memory_is_found():
    program = BUILD / "bin/diagnostics_fixture"
    race = ab(*fixture_sides(target={"BROKEN": 1}, program=program), "-b", "digested")
    assert (race.code, race.statuses) == (1, {"digested": "wrong_output"})


def test_whole_processes_in_turn_find_a_slowdown():
    sides = fixture_sides(target={"MICROSECONDS": 210}, program=FIXTURE)
    race = ab(*sides, "-b", "timed", "-a", "how=timer", "--in-turn", threshold="1")
    assert race.statuses == {"timed": "slower"}


def test_a_program_that_starts_cuda_itself_is_not_taken_for_a_stranger():
    early = {"EARLY_CUDA": 1}
    race = ab(*fixture_sides(early, early, program=FIXTURE), "-b", "faulty", "--gpu-wait", "3")
    assert (race.statuses, race.report["redone_rounds"]) == ({"faulty": "same"}, 0)


def test_a_round_that_another_process_disturbs_is_redone():
    command = [PHOTOFINISH, "ab", *fixture_sides(program=FIXTURE), "-b", "faulty"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as racing:
        assert any("Round 1 done" in line for line in racing.stderr)
        time.sleep(0.1)
        assert run(FIXTURE, "-b", "latency", "--min-time", "0.2").returncode == 0
        assert "redoing it" in racing.stderr.read()
    assert racing.returncode == 0
