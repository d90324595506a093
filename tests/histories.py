"""Saved races with chosen times, and the history command."""

import itertools
import json
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from helpers import PHOTOFINISH, ROOT, commit, run

GPU = {"name": "GPU A", "driver_version": "570.1", "cuda_version": "12.8"}
_hours = itertools.count()
CONFIG = """
[build]
command = "cp -r made/. {build} && cc -w made/bench.c -o {build}/bench"

[[suite]]
name = "scripted"
executable = "{build}/bench"
skim = ["-b", "fill"]
gpu = false
"""


def commit_taking(milliseconds):
    """Its one state reports that time, so that a busy machine changes no verdict."""
    times = f'#define NAME ""\n#define COPY 0\n#define FILL {milliseconds}e3\n'
    source = (ROOT / "tests/fixtures/reporting_bench.c").read_text()
    return commit({"photofinish.toml": CONFIG, "made/times.h": times, "made/bench.c": source})


def state(name, base, target, **more):
    """Judged at a threshold of 1%, from times in milliseconds."""
    delta = target / base - 1
    return {
        "suite": "suite",
        "benchmark": name,
        "axes": {"n": "1"},
        "device": 0,
        "metric": "gpu_time",
        "base": base / 1000,
        "target": target / 1000,
        "delta": delta,
        "interval": [delta - 0.001, delta + 0.001],
        "threshold": 0.01,
        "status": "same" if abs(delta) < 0.01 else "slower" if delta > 0 else "faster",
    } | more


def saved_race(base, target, *states, **more):
    """Each is an hour later than the last."""
    hour = next(_hours)
    path = Path(f"../races/{hour}/comparison.json")
    path.parent.mkdir(parents=True)
    race = {
        "schema": "photofinish.comparison/1",
        "verdict": "unchanged",
        "base": {"label": "base", "sha": base},
        "target": {"label": "HEAD", "sha": target},
        "hardware": {"gpu": GPU},
        "started_at": f"{(datetime(2030, 1, 1) + timedelta(hours=hour)).isoformat()}Z",
        "states": states,
    }
    path.write_text(json.dumps(race | more))
    return path


def history(*arguments, code=0):
    result = run(PHOTOFINISH, "history", *arguments)
    assert result.returncode == code, result.stderr
    return result


def add_race(*arguments, **more):
    history("--import", saved_race(*arguments, **more))


def trends(*arguments):
    return json.loads(history("--format", "json", *arguments).stdout)


def steps(*arguments):
    """Of the only state: each one's commit, and its change in percent or its failure."""
    shown = trends(*arguments)
    (series,) = shown["series"]
    (only,) = series["states"]
    return [
        (
            shown["revisions"][step["revision"]]["sha"],
            step["status"] if step["delta"] is None else round(step["delta"] * 100, 1),
        )
        for step in only["steps"]
    ]


def alerts():
    """The lines that are announced now."""
    posted = history("--announce", "cat").stdout
    return [line for line in posted.splitlines() if line.startswith("- ")]


def recorded(file):
    """For each race in that history, its statuses by benchmark."""
    races = {}
    query = "SELECT race, benchmark, status FROM results JOIN states ON state = id ORDER BY race"
    with closing(sqlite3.connect(file)) as database:
        for race, benchmark, status in database.execute(query):
            races.setdefault(race, {}).setdefault(benchmark, []).append(status)
    return [
        {name: " ".join(sorted(found)) for name, found in one.items()} for one in races.values()
    ]
