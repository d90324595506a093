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
from benchmarks.peer_builds import ROOT, Harness, build

SUITE = ROOT / "examples/bench/gpu_bench.cpp"
COLD, BATCH = "nv/cold/time/gpu/mean", "nv/batch/time/gpu/mean"
ENTROPY = ("--stopping-criterion", "entropy")


@dataclass
class Setting:
    ours: Harness
    peer: Harness
    peer_packages: Path
    scratch: Path
    runs: int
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


def report_agreement(ours: list[Run], peer: list[Run], tag: str) -> bool:
    """Run by run, as a user would see it: no averaging over runs."""
    theirs = times(peer, tag)
    close = total = 0
    for name, mine in times(ours, tag).items():
        pairs = list(zip(mine, theirs[name], strict=True))
        agreeing = sum(abs(a - b) <= max(0.01 * b, 0.3e-6) for a, b in pairs)
        if agreeing < len(pairs):
            print(
                f"      {name}: " + ", ".join(f"{a * 1e6:.2f}/{b * 1e6:.2f} µs" for a, b in pairs)
            )
        close += agreeing
        total += len(pairs)
    measured = f"{close} of {total} ({close / total:.0%})"
    return report(f"{tag} within 1% or 0.3 µs", measured, "90%", close >= 0.9 * total)


def deviations(runs: list[Run]) -> list[float]:
    return [statistics.stdev(each) / statistics.mean(each) for each in times(runs, COLD).values()]


def report_repeatability(runs: dict[str, list[Run]], peer: str) -> bool:
    mine, theirs = deviations(runs["ours"]), deviations(runs[peer])
    ratio = statistics.geometric_mean(a / b for a, b in zip(mine, theirs, strict=True))
    measured = (
        f"median {statistics.median(mine):.3%} against {statistics.median(theirs):.3%}, "
        f"worst {max(mine):.2%} against {max(theirs):.2%}, geometric mean of the ratios {ratio:.2f}, "
        f"ours lower in {sum(a <= b for a, b in zip(mine, theirs, strict=True))} of {len(mine)}"
    )
    return report(f"deviation between runs, against {peer}", measured, "a ratio of 1", ratio <= 1)


def run_harness(setting: Setting) -> bool:
    ours, peer = setting.suites()
    ways: dict[str, Callable[[], Run]] = {
        "ours": lambda: run(ours),
        "NVBench": lambda: run(peer),
        "ours, no batch": lambda: run(ours, "--no-batch"),
        "NVBench entropy, no batch": lambda: run(peer, "--no-batch", *ENTROPY),
    }
    run(ours, "-b", "0")  # the first program to start after a pause waits for the driver
    runs: dict[str, list[Run]] = {name: [] for name in ways}
    for _ in range(setting.runs):
        for name, way in ways.items():
            runs[name].append(way())
    runs["NVBench entropy"] = [run(peer, *ENTROPY)]
    setting.record.update({name: [vars(one) for one in each] for name, each in runs.items()})
    if any(one.status != 0 for each in runs.values() for one in each):
        sys.exit("a run failed")

    cold = [statistics.mean(each) for each in times(runs["NVBench"], COLD).values()]
    print(f"{len(cold)} states from {min(cold) * 1e6:.1f} µs to {max(cold) * 1e3:.1f} ms")
    return all(
        [
            report_speed(runs, "ours", "NVBench", 10),
            report_speed(runs, "ours", "NVBench entropy", 1),
            report_speed(runs, "ours, no batch", "NVBench entropy, no batch", 1),
            report_agreement(runs["ours"], runs["NVBench"], COLD),
            report_agreement(runs["ours"], runs["NVBench"], BATCH),
            report_repeatability(runs, "NVBench"),
            report_repeatability(runs, "NVBench entropy, no batch"),
        ]
    )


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
    "compile": run_compile,
    "crashes": run_crashes,
    "readers": run_readers,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--prefix", type=Path, required=True, help="where photofinish is installed")
    parser.add_argument("--peers", type=Path, required=True, help="where cuda-bench is installed")
    parser.add_argument("--runs", type=int, default=4)
    parser.add_argument("--output", type=Path, help="a folder for each run's figures")
    options = parser.parse_args()
    peers = options.peers.resolve()
    peer = Harness("nvbench", peers / "cuda/bench/cu13/nvbench")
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
