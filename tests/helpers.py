"""What the end-to-end tests share: the built programs, and real repositories to race."""

import json
import os
import shlex
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("PHOTOFINISH_BUILD", ROOT / "build")).resolve()
PHOTOFINISH = BUILD / "bin/photofinish"
RACE_FIXTURE = BUILD / "bin/race_fixture"

needs_harness = pytest.mark.skipif(not RACE_FIXTURE.exists(), reason="needs the CUDA toolkit")
needs_gpu = pytest.mark.skipif(
    not shutil.which("nvidia-smi")
    or subprocess.run(["nvidia-smi", "-L"], capture_output=True).returncode != 0,
    reason="needs a GPU",
)


def run(*command, timeout=180, **options):
    words = [str(word) for word in command]
    return subprocess.run(words, capture_output=True, text=True, timeout=timeout, **options)


@dataclass
class Race:
    code: int
    errors: str
    report: dict

    @property
    def states(self):
        return {state["benchmark"]: state for state in self.report["states"]}

    @property
    def statuses(self):
        return {name: state["status"] for name, state in self.states.items()}

    @property
    def notes(self):
        return " ".join(self.report["notes"])


def ab(*arguments, threshold="25"):
    """The wide default threshold keeps a busy test machine's noise out of the verdicts."""
    wide = ["--threshold", threshold] if threshold else []
    result = run(PHOTOFINISH, "ab", "--format", "json", *wide, *arguments)
    return Race(result.returncode, result.stderr, json.loads(result.stdout or "{}"))


def script(path, body):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def fixture_script(path, program=RACE_FIXTURE, **behaviour):
    settings = [f"{name}={value}" for name, value in behaviour.items()]
    return script(path, f'exec env {shlex.join([*settings, str(program)])} "$@"')


def fixture_sides(base=None, target=None, program=RACE_FIXTURE):
    """The arguments that race a fixture against itself, each side behaving as told."""
    return [
        "--executables",
        fixture_script("base.sh", program, SIDE="base", **(base or {})),
        fixture_script("target.sh", program, SIDE="target", **(target or {})),
    ]


def git(*arguments):
    result = run("git", *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content)


def commit(files=None):
    write(files or {})
    git("add", "--all")
    git("commit", "--quiet", "--allow-empty", "--message", "A change")
    return git("rev-parse", "HEAD")


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.01)


def is_running(pid):
    return Path(f"/proc/{pid}").exists()


def summaries(state):
    """A state of the harness's JSON, as numbers by tag."""
    return {
        summary["tag"]: float(entry["value"])
        for summary in state["summaries"]
        for entry in summary.get("data", [])
        if entry["name"] == "value" and entry["type"] != "string"
    }


def states_of(report):
    """Every state of the harness's JSON, from its text."""
    return [state for found in json.loads(report)["benchmarks"] for state in found["states"]]


def measure(program, *arguments):
    """The finished process, with the log as its stderr, and the states that it reported."""
    result = run(program, *arguments, "--json", "stdout", "--md", "stderr")
    assert result.stdout, result.stderr
    return result, states_of(result.stdout)
