"""Measures the figures in docs/performance.md by racing the example project on this GPU."""

import argparse
import json
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from benchmarks.goals import report
from benchmarks.recording import record_rounds
from scripts import demo
from scripts.scratch_project import Comparison, ScratchProject

GPU_SUITE = ("--suite", "gpu", "--full")
LONG_STATE_SECONDS = 50e-6

Recordings = dict[str, list[Comparison]]


def report_time(figure: str, races: list[Comparison], goal: float) -> bool:
    seconds = [race["race_seconds"] for race in races]
    measured = (
        f"median {statistics.median(seconds):.1f} s, {min(seconds):.1f} to {max(seconds):.1f} s, "
        f"{sum(taken > goal for taken in seconds)} of {len(seconds)} over"
    )
    return report(figure, measured, f"{goal} s", max(seconds) <= goal)


def run_races(project: ScratchProject, count: int, *arguments: str) -> list[Comparison]:
    races = []
    for number in range(1, count + 1):
        time.sleep(1)  # or the race would wait for the driver to forget the last one's load
        races.append(project.race(*arguments, quiet=True))
        # As it ends, so that a run that is cut short has still measured something.
        tally = dict(Counter(state["status"] for state in races[-1]["states"]))
        print(f"Race {number}: {races[-1]['race_seconds']:.1f} s, {tally}", flush=True)
    gpu = races[0]["hardware"]["gpu"]
    print(f"{count} races on {gpu['name']}, driver {gpu['driver_version']}")
    return races


def count_alarms(races: list[Comparison]) -> int:
    return sum(
        any(state["status"] in ("slower", "faster") for state in race["states"]) for race in races
    )


def run_demo(project: ScratchProject, count: int | None, raced: Recordings) -> bool:
    demo.create_with_branch(project)
    races = [project.race(*GPU_SUITE), *run_races(project, (count or 2) - 1, *GPU_SUITE)]
    raced["demo"] = races
    found = sum(not demo.missed(race) for race in races)
    others = sum(demo.unplanted_changes(race) for race in races)
    return all(
        [
            report("both changes found", f"{found} of {len(races)}", "all", found == len(races)),
            report("other states called changed", str(others), "0", others == 0),
            report_time("race time", races, 20),
        ]
    )


def run_identical(project: ScratchProject, count: int | None, raced: Recordings) -> bool:
    project.create()
    races = raced["identical"] = run_races(project, count or 20, *GPU_SUITE, "--base", "HEAD")
    statuses = [[state["status"] for state in race["states"]] for race in races]
    alarms = count_alarms(races)
    same = sum(race.count("same") for race in statuses)
    total = sum(map(len, statuses))
    times = [state["base"] for state in races[0]["states"]]
    print(f"{len(times)} states, from {min(times) * 1e6:.1f} µs to {max(times) * 1e3:.1f} ms")
    return all(
        [
            report("races with a change", f"{alarms} of {len(races)}", "1 in 20", alarms <= 1),
            report("states ended as same", f"{same} of {total}", "90%", same >= 0.9 * total),
            report_time("race time", races, 15),
        ]
    )


def plant_extra_work(project: ScratchProject, percent: int) -> None:
    project.start_branch(f"plus-{percent}-percent")
    source = project.repository / "bench/gpu_bench.cpp"
    items = 'state.get_int64("items")'
    before, after = source.read_text().split(items)
    source.write_text(f"{before}{items} * {100 + percent} / 100{after}")
    project.commit(f"Give every kernel {percent}% more items")


def run_planted(project: ScratchProject, count: int | None, raced: Recordings) -> bool:
    project.create()
    met = []
    for percent, threshold, goal in ((2, "1", 0.95), (1, "0.5", 0.80)):
        plant_extra_work(project, percent)
        races = run_races(project, count or 2, *GPU_SUITE, "--threshold", threshold)
        raced[f"plus-{percent}-percent"] = races
        states = [state for race in races for state in race["states"]]
        long_states = [state for state in states if state["base"] >= LONG_STATE_SECONDS]
        found = sum(state["status"] == "slower" for state in long_states)
        deltas = [state["delta"] for state in long_states]
        met.append(
            report(
                f"{percent}% more work found at threshold {threshold}%, in states of 50 µs or more",
                f"{found} of {len(long_states)}, measuring {min(deltas):.2%} to {max(deltas):.2%}",
                f"{goal:.0%}",
                found >= goal * len(long_states),
            )
        )
    return all(met)


def run_calibrate(project: ScratchProject, count: int | None, _raced: Recordings) -> bool:
    project.create()
    view = project.photofinish("calibrate", *GPU_SUITE, "--races", str(count or 2), quiet=True)
    print(view)
    return view.startswith("TRUSTWORTHY")


PARTS: dict[str, Callable[[ScratchProject, int | None, Recordings], bool]] = {
    "demo": run_demo,
    "identical": run_identical,
    "planted": run_planted,
    "calibrate": run_calibrate,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--prefix", type=Path, required=True, help="where photofinish is installed")
    parser.add_argument("--races", type=int, help="how many, in place of the part's own number")
    parser.add_argument("--output", type=Path, help="a folder for the comparisons and the rounds")
    options = parser.parse_args()

    print(f"\n== {options.part}", flush=True)
    raced: Recordings = {}
    with tempfile.TemporaryDirectory() as scratch:
        project = ScratchProject(options.prefix.resolve(), Path(scratch))
        met = PARTS[options.part](project, options.races, raced)
        for name, races in raced.items() if options.output else ():
            rounds = record_rounds([project.repository / race["folder"] for race in races], "gpu")
            saved = {"comparisons": races, "rounds": rounds}
            (options.output / f"{name}.json").write_text(json.dumps(saved, separators=(",", ":")))
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
