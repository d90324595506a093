"""The plan: a dry run prints it, and a terminal confirms it."""

import json
import os
import pty
import subprocess
from pathlib import Path

import pytest

from github import GitHub
from helpers import BUILD, PHOTOFINISH, ab, commit, run, script, write

CONFIG = """
[build]
command = "echo {{targets}} >> {built}"

[[suite]]
name = "sort"
command = "true"
targets = ["SORT"]
paths = ["sort/**"]
gpu = false

[[suite]]
name = "io"
command = "true"
targets = ["IO"]
paths = ["io/**"]
"""


@pytest.fixture
def built(tmp_path, main_commit):
    """Exists once a build has run."""
    commit({"photofinish.toml": CONFIG.format(built=tmp_path / "built")})
    write({"sort/merge.cu": ""})
    return tmp_path / "built"


def plan(*arguments):
    result = run(PHOTOFINISH, "ab", "--dry-run", "--format", "json", *arguments)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def on_a_terminal(typed, *arguments, **environment):
    """The exit code, and all that the terminal showed."""
    ours, theirs = pty.openpty()
    os.write(ours, typed.encode())
    command = [PHOTOFINISH, "ab", "--threshold", "50", *arguments]
    env = os.environ | {"CI": "", "COLUMNS": "200"} | environment
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=env) as racing:
        os.close(theirs)
        shown = subprocess.run(["cat"], stdin=ours, capture_output=True, timeout=60).stdout
    os.close(ours)
    return racing.returncode, shown.decode()


def test_a_dry_run_builds_nothing_and_learns_from_the_last_race(built):
    first = plan("--budget", "3m")
    assert (first["targets"], first["left_out"], first["race_seconds"]) == (["SORT"], ["io"], 180)
    assert [suite["name"] for suite in first["suites"]] == ["sort"]
    assert not built.exists()
    assert not Path("benchmark_compare").exists()

    taken = ab().report["race_seconds"]
    second = plan()
    assert second["suites"][0]["was_timed"]
    assert 0 < second["race_seconds"] <= taken
    assert second["last_build_seconds"] > 0
    assert "is short of" in run(PHOTOFINISH, "ab", "--dry-run", "--budget", "1ms").stdout


def test_programs_that_are_built_are_asked_for_their_states(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setenv("sized", "crash")
    program = BUILD / "bin/google_fixture"
    (skimmed,) = plan("--executables", program, program)["suites"]
    (full,) = plan("--executables", program, program, "--full")["suites"]
    assert (skimmed["states"], full["states"], full["was_timed"]) == (6, 8, False)
    assert 0 < full["seconds"] < 600
    assert "no benchmark typo" in plan("--executables", program, program, "-b", "typo")["notes"][0]


def test_a_dry_run_runs_no_plain_program():
    program = script("plain", "touch ran")
    assert plan("--executables", program, program)["suites"][0]["seconds"] is None
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("typed", "code"), [("\n", 0), ("what\nYes\n", 0), ("n\n", 3), ("\x04", 3)]
)
def test_a_terminal_is_asked_before_anything_is_built(built, typed, code):
    status, shown = on_a_terminal(typed)
    assert "sort: a command" in shown.split("[Y/n]")[0]
    assert (status, built.exists(), Path("benchmark_compare").exists()) == (
        code,
        not code,
        not code,
    )


@pytest.mark.parametrize(("arguments", "ci"), [(["--yes"], ""), ([], "true")])
def test_ci_is_never_asked_nor_whoever_said_yes(built, arguments, ci):
    status, shown = on_a_terminal("n\n", *arguments, CI=ci)
    assert (status, built.exists(), "Go on?" in shown) == (0, True, False)


def test_nothing_of_a_pull_request_runs_in_a_dry_run_or_without_a_yes(tmp_path, monkeypatch):
    configure = f'[build]\nconfigure = "touch {tmp_path}/ran"\n'
    hub = GitHub(
        tmp_path, monkeypatch, configure + '[[suite]]\nname = "s"\nexecutable = "{build}/*"'
    )
    hub.propose({"CMakeLists.txt": ""})
    assert plan("--pr", "7", "--comment")["target"]["label"] == "PR #7"
    status, shown = on_a_terminal("\n", "--pr", "7")
    assert "runs the pull request's code" in shown.split("PLAN")[1].split("[y/N]")[0]
    assert (status, (tmp_path / "ran").exists()) == (3, False)
    assert {tuple(call[:2]) for call in hub.calls} == {("pr", "view")}
    on_a_terminal("y\n", "--pr", "7")
    assert (tmp_path / "ran").exists()
