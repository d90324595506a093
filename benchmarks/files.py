"""Times `photofinish compare` beside NVBench's compare script, on generated files. Needs no GPU."""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.goals import report

# The script searches a benchmark's states one by one, so small benchmarks are kind to it.
STATES_PER_BENCHMARK = 100
SETTINGS = {"min_samples": 10, "cold_warmup_runs": 1, "skip_time": -1.0, "timeout": 15.0}


def summaries(seconds: float) -> Iterator[tuple[str, str, float]]:
    """Tag, hint and value of all that today's NVBench writes for a state with a batch."""
    yield "cold/sample_size", "sample_size", 500
    yield "cold/walltime", "duration", 0.6
    for unit, mean in (("cpu", seconds + 20e-6), ("gpu", seconds)):
        shares = {"min": 0.98, "max": 1.05, "mean": 1, "q1": 0.99, "median": 1, "q3": 1.01}
        for name, share in {**shares, "stdev/absolute": 0.01, "iqr/absolute": 0.02}.items():
            yield f"cold/time/{unit}/{name}", "duration", mean * share
        yield f"cold/time/{unit}/stdev/relative", "percentage", 0.01
        yield f"cold/time/{unit}/iqr/relative", "percentage", 0.02
    yield "cold/bw/item_rate", "item_rate", 1e6 / seconds
    yield "cold/bw/global/bytes_per_second", "byte_rate", 8e6 / seconds
    yield "cold/bw/global/utilization", "percentage", 8e6 / seconds / 4.8e12
    yield "cold/sm_clock_rate/mean", "frequency", 1.98e9
    yield "batch/sample_size", "sample_size", 5000
    yield "batch/time/gpu/mean", "duration", seconds * 0.97
    yield "batch/walltime", "duration", 0.5


def entry(name: str, value: float) -> dict[str, str]:
    kind = "int64" if isinstance(value, int) else "float64"
    return {"name": name, "type": kind, "value": str(value)}


def benchmark(index: int, noise: random.Random) -> dict[str, Any]:
    sizes = range(1, STATES_PER_BENCHMARK + 1)
    values = [{"input_string": str(size), "description": "", "value": size} for size in sizes]

    def state(size: int) -> dict[str, Any]:
        slowdown = 1.2 if noise.random() < 0.01 else 1
        figures = summaries(size * 1e-5 * slowdown * noise.gauss(1, 0.003))
        return {
            "name": f"Device=0 N={size}",
            **SETTINGS,
            "device": 0,
            "type_config_index": 0,
            "axis_values": [entry("N", size)],
            "summaries": [
                {
                    "tag": f"nv/{tag}",
                    "name": tag,
                    "description": "One of the figures of this state",
                    "hint": hint,
                    "data": [entry("value", value)],
                }
                for tag, hint, value in figures
            ],
            "is_skipped": False,
        }

    return {
        "name": f"bench_{index}",
        "index": index,
        **SETTINGS,
        "devices": [0],
        "axes": [{"name": "N", "type": "int64", "flags": "", "values": values}],
        "states": [state(size) for size in sizes],
    }


def write_run(path: Path, states: int, seed: int) -> Path:
    """A hundred different benchmarks at most, renamed as often as needed."""
    noise = random.Random(seed)
    count = states // STATES_PER_BENCHMARK
    texts = [json.dumps([[benchmark(0, noise)]], indent=2)[6:-6] for _ in range(min(count, 100))]
    head = {
        "meta": {"version": {"json": {"major": 1, "minor": 0, "patch": 0, "string": "1.0.0"}}},
        "devices": [{"id": 0, "name": "GPU", "global_memory_bus_bandwidth": int(4.8e12)}],
    }
    with path.open("w") as file:
        file.write(json.dumps(head, indent=2)[:-2] + ',\n  "benchmarks": [\n')
        for index in range(count):
            text = texts[index % len(texts)].replace("bench_0", f"bench_{index}", 1)
            file.write((",\n" if index else "") + text)
        file.write("\n  ]\n}\n")
    return path


def cost(command: list[str | Path], proof: str, peers: Path) -> tuple[float, float]:
    """The seconds and the peak MB of one run, whose output must contain `proof`."""
    with tempfile.TemporaryFile("w+") as output:
        started = time.monotonic()
        environment = {**os.environ, "PYTHONPATH": str(peers)}
        child = subprocess.Popen(command, stdout=output, env=environment)
        megabytes = os.wait4(child.pid, 0)[2].ru_maxrss / 1000
        seconds = time.monotonic() - started
        output.seek(0)
        if proof not in output.read():
            sys.exit(f"the output of {command[0]} lacks '{proof}'")
    return seconds, megabytes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, required=True, help="where photofinish is installed")
    parser.add_argument("--peers", type=Path, required=True, help="where cuda-bench is installed")
    options = parser.parse_args()
    print("\n== files", flush=True)
    ours = [options.prefix / "bin/photofinish", "compare"]
    script: list[str | Path] = [sys.executable, "-m", "cuda.bench.scripts.nvbench_compare"]
    with tempfile.TemporaryDirectory() as scratch:

        def pair(states: int) -> list[Path]:
            files = [
                write_run(Path(scratch, f"{states}_{seed}.json"), states, seed) for seed in (1, 2)
            ]
            os.sync()
            print(f"{states} states: two files of {files[0].stat().st_size / 1e6:.0f} MB")
            return files

        small, large = pair(10_000), pair(100_000)
        jobs = [
            ([*ours, *small], "REGRESSION"),
            ([*script, *small], "Matches: 10000"),
            ([*ours, *large], "REGRESSION"),
        ]
        # In turns, so that a busy spell of the machine hits all three.
        turns = [[cost(*job, options.peers) for job in jobs] for _ in range(7)]

    seconds, peer_seconds, large_seconds = (
        statistics.median(turn[job][0] for turn in turns) for job in range(3)
    )
    megabytes, peer_megabytes, large_megabytes = (peak for _, peak in turns[-1])
    speed, growth = peer_seconds / seconds, large_seconds / seconds
    met = [
        report(
            "time",
            f"{seconds:.2f} s against {peer_seconds:.1f} s, {speed:.1f}x",
            "10x",
            speed >= 10,
        ),
        report(
            "memory",
            f"{megabytes:.0f} MB against {peer_megabytes:.0f} MB",
            "less",
            megabytes < peer_megabytes,
        ),
        report(
            "100,000 states",
            f"{large_seconds:.2f} s, {growth:.1f}x; {large_megabytes:.0f} MB",
            "12x",
            growth <= 12,
        ),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
