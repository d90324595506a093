"""Measures the harness beside NVBench on this GPU, for docs/performance.md."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.goals import report
from benchmarks.peer_builds import ROOT, Harness, build, nvbench_in

SUITE = ROOT / "examples/bench/gpu_bench.cpp"
COLD, BATCH = "nv/cold/time/gpu/mean", "nv/batch/time/gpu/mean"
ENTROPY = ("--stopping-criterion", "entropy")


@dataclass
class Setting:
    ours: Harness
    peer: Harness
    peer_packages: Path
    scratch: Path
    runs: int | None
    record: dict[str, Any]

    def programs(self, source: Path, kernels: list[Path]) -> list[Path]:
        return build([self.ours, self.peer], source, kernels, self.scratch)

    def suites(self) -> list[Path]:
        return self.programs(SUITE, sorted(ROOT.glob("examples/src/*.cu")))


@dataclass
class Run:
    seconds: float
    status: int | None  # none if it had to be killed
    figures: dict[str, dict[str, float]]  # of the states that were measured, by name and tag


def run(program: Path, *flags: str, limit: float = 400) -> Run:
    saved = program.with_suffix(".json")
    saved.unlink(missing_ok=True)
    started = time.monotonic()
    try:
        command = [str(program), "-q", "-d", "0", "--json", str(saved), *flags]
        status = subprocess.run(command, timeout=limit, check=False).returncode
    except subprocess.TimeoutExpired:
        status = None
    seconds = time.monotonic() - started
    text = saved.read_text() if saved.exists() else ""
    figures = {
        f"{benchmark['name']} {state['name']}": {
            summary["tag"]: float(summary["data"][0]["value"])
            for summary in state["summaries"]
            if summary["tag"] in (COLD, BATCH)
        }
        for benchmark in (json.loads(text)["benchmarks"] if text else [])
        for state in benchmark["states"]
        if not state["is_skipped"]
    }
    return Run(seconds, status, figures)


def times(runs: list[Run], tag: str) -> dict[str, list[float]]:
    return {name: [one.figures[name][tag] for one in runs] for name in runs[0].figures}


def report_speed(runs: dict[str, list[Run]], ours: str, peer: str, goal: float) -> bool:
    mine, theirs = (statistics.median(one.seconds for one in runs[name]) for name in (ours, peer))
    measured = f"{theirs:.1f} s over {mine:.2f} s = {theirs / mine:.1f}x"
    return report(f"wall time, {peer} over {ours}", measured, f"{goal}x", theirs >= goal * mine)


def agreement(first: list[Run], second: list[Run], tag: str) -> tuple[int, int]:
    """How many states lie within 1% or 0.3 µs, of how many. Run by run, with no averaging."""
    close = [
        abs(one.figures[name][tag] - figures[tag]) <= max(0.01 * figures[tag], 0.3e-6)
        for one, other in zip(first, second, strict=True)
        for name, figures in other.figures.items()
    ]
    return sum(close), len(close)


def report_agreement(runs: dict[str, list[Run]], tag: str) -> bool:
    peer = runs["NVBench"]
    close, total = agreement(runs["ours"], peer, tag)
    with_itself = "{} of {}".format(*agreement(peer[1:], peer[:-1], tag))
    measured = f"{close} of {total}; NVBench with its own last run, {with_itself}"
    return report(f"{tag} within 1% or 0.3 µs", measured, "90%", close >= 0.9 * total)


def take_turns(
    setting: Setting, ways: dict[str, Callable[[], Run]], count: int
) -> dict[str, list[Run]]:
    runs: dict[str, list[Run]] = {name: [] for name in ways}
    for _ in range(setting.runs or count):
        for name, way in ways.items():
            runs[name].append(way())
            if runs[name][-1].status != 0:
                sys.exit(f"a run of {name} failed")
    setting.record.update({name: [vars(one) for one in each] for name, each in runs.items()})
    return runs


def run_harness(setting: Setting) -> bool:
    ours, peer = setting.suites()
    ways = {
        "ours": lambda: run(ours),
        "NVBench": lambda: run(peer),
        "ours, no batch": lambda: run(ours, "--no-batch"),
        "NVBench entropy, no batch": lambda: run(peer, "--no-batch", *ENTROPY),
    }
    runs = take_turns(setting, ways, 2)
    cold = [statistics.mean(each) for each in times(runs["NVBench"], COLD).values()]
    print(f"{len(cold)} states from {min(cold) * 1e6:.1f} µs to {max(cold) * 1e3:.1f} ms")
    return all(
        [
            report_speed(runs, "ours", "NVBench", 10),
            report_speed(runs, "ours", "NVBench entropy, no batch", 1),
            report_speed(runs, "ours, no batch", "NVBench entropy, no batch", 1),
            report_agreement(runs, COLD),
            report_agreement(runs, BATCH),
        ]
    )


def run_repeats(setting: Setting) -> bool:
    """A third of the suite, since it takes many runs to tell how much they differ."""
    ours, peer = setting.suites()
    part = ("--no-batch", "-b", "copy", "-b", "series")
    ways = {"ours": lambda: run(ours, *part), "NVBench": lambda: run(peer, *part)}
    mine, theirs = (
        {
            name: statistics.stdev(each) / statistics.mean(each)
            for name, each in times(runs, COLD).items()
        }
        for runs in take_turns(setting, ways, 10).values()
    )
    for name in mine:
        print(f"      {name}: {mine[name]:.3%} against NVBench's {theirs[name]:.3%}")
    ratio = statistics.geometric_mean(mine[name] / theirs[name] for name in mine)
    measured = f"{ratio:.2f} times NVBench's, as a geometric mean over the states"
    return report("deviation between runs", measured, "at most 1", ratio <= 1)


def run_compile(setting: Setting) -> bool:
    met = []
    for name, method in (("g++", Harness.compile_with_gcc), ("nvcc", Harness.compile_with_nvcc)):
        seconds: dict[str, list[float]] = {setting.ours.name: [], setting.peer.name: []}
        for harness in [setting.ours, setting.peer] * 3:
            started = time.monotonic()
            method(harness, SUITE, setting.scratch / "timed.o")
            seconds[harness.name].append(time.monotonic() - started)
        mine, theirs = map(statistics.median, seconds.values())
        measured = f"{mine:.2f} s against NVBench's {theirs:.2f} s"
        met.append(report(f"compiling with {name}", measured, "no slower", mine <= theirs))
    return all(met)


def run_crashes(setting: Setting) -> bool:
    ours, peer = setting.programs(ROOT / "tests/fixtures/crash_fixture.cu", [])
    mine, theirs = run(ours, "--deadline", "2"), run(peer, limit=15)
    measured = (
        f"{len(mine.figures)} in {mine.seconds:.1f} s, exit {mine.status}; "
        f"NVBench {len(theirs.figures)}, exit {theirs.status}"
    )
    print()  # NVBench leaves its last line open
    met = len(mine.figures) == 4 and mine.status == 1
    return report("sound states delivered around three faults", measured, "4, exit 1", met)


def run_readers(setting: Setting) -> bool:
    """NVBench's own tools, on our file against its own."""
    files = []
    for program in setting.suites():
        files.append(f"{program}.json")
        subprocess.run([program, "-q", "--no-batch", *ENTROPY, "--jsonbin", files[-1]], check=True)
    reader = (
        "import sys; from cuda.bench.results import BenchmarkResult as R;"
        "found = [s for b in R.from_json(sys.argv[1]).subbenches.values() for s in b];"
        "print('Total Matches:', sum(len(s.samples) == len(s.frequencies) > 0 for s in found))"
    )
    tools = {
        "classic compare": ["-m", "cuda.bench.scripts.nvbench_compare"],
        "robust compare": ["-m", "cuda.bench.scripts.nvbench_compare_robust"],
        "Python reader": ["-c", reader],
    }
    environment = {**os.environ, "PYTHONPATH": str(setting.peer_packages)}
    met = []
    for name, tool in tools.items():
        command = [sys.executable, *tool, *files]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        setting.record[name] = done.stdout + done.stderr
        read = "Total Matches: 24" in done.stdout
        met.append(report(name, "24 states" if read else setting.record[name][-500:], "24", read))
    return all(met)


PARTS = {
    "harness": run_harness,
    "repeats": run_repeats,
    "compile": run_compile,
    "crashes": run_crashes,
    "readers": run_readers,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--prefix", type=Path, required=True, help="where photofinish is installed")
    parser.add_argument("--peers", type=Path, required=True, help="where cuda-bench is installed")
    parser.add_argument("--runs", type=int, help="default: as many as the docs report")
    parser.add_argument("--output", type=Path, help="a folder for each run's figures")
    options = parser.parse_args()
    peers = options.peers.resolve()
    peer = Harness("nvbench", nvbench_in(peers))
    if not peer.prefix.is_dir():
        parser.error(f"{peers} has no cuda-bench; `make gpu-bundle` fetches it")

    print(f"\n== {options.part}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        ours = Harness("ours", options.prefix.resolve())
        setting = Setting(ours, peer, peers, Path(scratch), options.runs, {})
        try:
            return 0 if PARTS[options.part](setting) else 1
        finally:
            if options.output and setting.record:
                (options.output / f"{options.part}.json").write_text(json.dumps(setting.record))


if __name__ == "__main__":
    sys.exit(main())
