"""Races a project that links NVBench itself, and times NVBench's own defaults beside that."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.goals import report
from benchmarks.peer_builds import NVCC, nvbench_in
from benchmarks.races import LONG_STATE_SECONDS, count_alarms, run_races
from scripts.scratch_project import ROOT, Comparison, ScratchProject


def seconds_of(races: list[Comparison]) -> str:
    return ", ".join(f"{race['race_seconds']:.0f}" for race in races) + " s"


def run_identical(project: ScratchProject, count: int | None) -> tuple[bool, list[Comparison]]:
    # Ten do not fit in one part's time, so `make bench` asks for them.
    races = run_races(project, count or 5, "--base", "HEAD")
    statuses = [state["status"] for race in races for state in race["states"]]
    print(
        f"{statuses.count('same')} of {len(statuses)} states ended as same, in {seconds_of(races)}"
    )
    alarms = count_alarms(races)
    return report(
        "races with a change", f"{alarms} of {len(races)}", "1 in 10", 10 * alarms <= len(races)
    ), races


def time_defaults(program: Path) -> float:
    started = time.monotonic()
    subprocess.run([program], stdout=subprocess.DEVNULL, check=True)
    return time.monotonic() - started


def run_planted(project: ScratchProject, count: int | None) -> tuple[bool, list[Comparison]]:
    project.start_branch("plus-3-percent")
    source = project.repository / "src/columns.cu"
    source.write_text(source.read_text().replace("percent_slower = 0", "percent_slower = 3"))
    project.commit("Make every call 3% slower")
    races = run_races(project, count or 1, "--full")  # as the peer runs every state
    states = [state for race in races for state in race["states"]]
    long_states = [state for state in states if state["base"] >= LONG_STATE_SECONDS]
    found = sum(state["status"] == "slower" for state in long_states)
    deltas = [state["delta"] for state in long_states]
    base, target = map(time_defaults, sorted(project.folder.glob("cache/**/COLUMNS_NVBENCH")))
    slowest = max(race["race_seconds"] for race in races)
    met = [
        report(
            "a 3% slowdown found, in states of 50 µs or more",
            f"{found} of {len(long_states)}, measuring {min(deltas):.2%} to {max(deltas):.2%}",
            "all",
            found == len(long_states),
        ),
        report(
            "race time",
            seconds_of(races),
            f"under NVBench's defaults once a side, {base:.0f} + {target:.0f} s",
            slowest < base + target,
        ),
    ]
    return all(met), races


PARTS = {"stock-identical": run_identical, "stock-planted": run_planted}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--prefix", type=Path, required=True, help="where photofinish is installed")
    parser.add_argument("--peers", type=Path, required=True, help="where the wheels are unpacked")
    parser.add_argument("--races", type=int)
    parser.add_argument("--output", type=Path, help="a folder for the comparisons")
    options = parser.parse_args()

    print(f"\n== {options.part}", flush=True)
    os.environ.setdefault("CUDACXX", NVCC)
    with tempfile.TemporaryDirectory() as scratch:
        project = ScratchProject(
            options.prefix.resolve(),
            Path(scratch),
            template=ROOT / "benchmarks/columns",
            harness=nvbench_in(options.peers.resolve()),
        )
        project.create()
        met, races = PARTS[options.part](project, options.races)
    if options.output:
        (options.output / f"{options.part}.json").write_text(json.dumps(races))
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
