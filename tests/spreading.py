"""What the tests of several GPUs and of Slurm share: a suite with planted changes."""

import json
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from helpers import PHOTOFINISH, ROOT, Race, script, wait_until

TWO = {"kernel0": 1000, "kernel1": 1000}
BASE = {f"kernel{number}": 1000 for number in range(8)}
TARGET = BASE | {"kernel1": 1050, "kernel4": 900, "kernel6": 1200}
PLANTED = dict.fromkeys(BASE, "same") | {
    "kernel1": "slower",
    "kernel4": "faster",
    "kernel6": "slower",
}


def side(path, name, states):
    settings = [f"SIDE={name}", f"STATES={json.dumps(states)}", f"TRACE={Path.cwd()}/trace"]
    program = [sys.executable, "-IS", str(ROOT / "tests/fixtures/many_states.py")]
    return script(path, f"exec env {shlex.join([*settings, *program])}")


def sides(base=BASE, target=TARGET):
    return ["--executables", side("base", "base", base), side("target", "target", target)]


def events(kind=None):
    lines = Path("trace").read_text().split("\n")[:-1] if Path("trace").exists() else []
    return [seen for seen in map(json.loads, lines) if kind in (None, seen["event"])]


def rounds_run(benchmark):
    """Those that were thrown away too."""
    return sum((seen["benchmark"], seen["side"]) == (benchmark, "base") for seen in events("leave"))


def gate(benchmark, after=2):
    """Holds each worker that has raced this benchmark so many times, until the file goes."""
    path = Path(f"trace.{benchmark}")
    path.write_bytes(b"." * after)
    return path


def held(but=(), at=None):
    """Waits for a worker to stand at a gate."""

    def fresh():
        waiting = [seen for seen in events("wait") if at in (None, seen["benchmark"])]
        return [seen for seen in waiting if seen["worker"] not in but]

    wait_until(fresh, seconds=90)
    return fresh()[0]


@contextmanager
def started(*arguments):
    words = [str(word) for word in (PHOTOFINISH, "ab", "--format", "json", *arguments)]
    with Path("errors").open("w") as errors:
        process = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=errors, text=True)
    try:
        yield process
    finally:
        process.kill()
        process.communicate()


def outcome(process):
    output, _ = process.communicate(timeout=180)
    return Race(process.returncode, Path("errors").read_text(), json.loads(output or "{}"))


def assert_planted(result):
    assert (result.code, result.report["unfinished"]) == (1, None), result.errors
    assert [state["benchmark"] for state in result.report["states"]] == list(PLANTED)
    assert result.statuses == PLANTED


def assert_explained(result):
    explained = {name: state.get("explanation") for name, state in result.states.items()}
    assert {name: found["summary"] for name, found in explained.items() if found} == {
        name: f"memset: size 1000 to {time} B" for name, time in TARGET.items() if time != 1000
    }
