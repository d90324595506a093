"""Measures the primitives beside CUB's and a plain copy, for docs/primitives.md."""

import argparse
import csv
import json
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.goals import report

MEDIAN = "nv/cold/time/gpu/median"
# A difference of a few items takes microseconds, and needs many samples to be known within 1%.
PARTS = {
    "difference": "-b difference --target-samples 201 --timeout 0.1",
    "memcpy": "--target-samples 15 -b memcpy_uniform --timeout 0.02 -b memcpy_large",
}


@dataclass
class Cell:
    benchmark: str
    axes: dict[str, str]
    ours: float
    cub: float
    copy: float

    @property
    def speedup(self) -> float:
        return self.cub / self.ours

    @property
    def name(self) -> str:
        return " ".join([self.benchmark, *(f"{axis}={at}" for axis, at in self.axes.items())])


def read_cells(path: Path) -> tuple[list[Cell], str]:
    """The cells, and the GPU and CUB that they were measured with."""
    saved = json.loads(path.read_text())
    times: dict[tuple[str, tuple[tuple[str, str], ...]], dict[str, float]] = defaultdict(dict)
    copies = defaultdict(list)
    version = ""
    for benchmark in saved["benchmarks"]:
        for state in benchmark["states"]:
            if state.get("skip_reason"):
                sys.exit(f"{benchmark['name']} {state['name']}: {state['skip_reason']}")
            axes = {axis["name"]: axis["value"] for axis in state["axis_values"]}
            values = {each["tag"]: each["data"][0]["value"] for each in state["summaries"]}
            version = values.get("peer/version", version)
            if (method := axes.pop("method")) == "copy":
                copies[axes["items"], axes["item_bytes"]].append(float(values[MEDIAN]))
            else:
                times[benchmark["name"], tuple(axes.items())][method] = float(values[MEDIAN])
    cells = []
    for (name, pairs), of in times.items():
        axes = dict(pairs)
        copy = statistics.median(copies[axes["items"], axes["item_bytes"]])
        cells.append(Cell(name, axes, of["ours"], of["cub"], copy))
    return cells, f"{saved['devices'][0]['name']}, CUB {version}"


def print_table(cells: list[Cell], rows: str, columns: str) -> None:
    print(f"\n{rows} down, {columns} across: speed-up over CUB (share of a plain copy's speed)")

    def values_of(axis: str) -> list[str]:
        return list(dict.fromkeys(cell.axes[axis] for cell in cells))

    print(f"{'':>10}" + "".join(f"{column:>15}" for column in values_of(columns)))
    for row in values_of(rows):
        print(f"{row:>10}", end="")
        for column in values_of(columns):
            here = [c for c in cells if (c.axes[rows], c.axes[columns]) == (row, column)]
            speedup = statistics.geometric_mean(cell.speedup for cell in here)
            share = statistics.geometric_mean(cell.copy / cell.ours for cell in here)
            print(f"{speedup:8.2f}x ({share:4.0%})".rjust(15), end="")
        print()


def report_losses(cells: list[Cell]) -> bool:
    losses = sorted((cell for cell in cells if cell.speedup < 1), key=lambda cell: cell.speedup)
    for cell in losses:
        print(f"      lost by {1 / cell.speedup - 1:5.1%}: {cell.name}")
    worst = min(cell.speedup for cell in cells)
    measured = f"{worst:.3f}x CUB, of {len(cells)} cells"
    return report("The worst cell", measured, "at most 3% slower", 1 / worst <= 1.03)


def report_difference(cells: list[Cell]) -> bool:
    met = []
    for form in ("copying", "in_place"):
        print(f"\n{form}", end="")
        print_table([cell for cell in cells if cell.axes["form"] == form], "items", "item_bytes")
    print()
    for size in dict.fromkeys(cell.axes["item_bytes"] for cell in cells):
        wanted = {"form": "copying", "item_bytes": size, "items": str(2**28)}
        chosen = [cell for cell in cells if wanted.items() <= cell.axes.items()]
        ours = min(cell.copy / cell.ours for cell in chosen)
        cub = max(cell.copy / cell.cub for cell in chosen)
        measured = f"{ours:.1%} of a copy's bandwidth, and CUB {cub:.1%}"
        met.append(report(f"2^28 {size}-byte items", measured, "95%", ours >= 0.95))
    return all([*met, report_losses(cells)])


def report_memcpy(cells: list[Cell]) -> bool:
    for placement in ("in_order", "shuffled"):
        print(f"\n{placement}", end="")
        chosen = [cell for cell in cells if cell.axes["placement"] == placement]
        print_table(chosen, "largest", "item_bytes")
    print()
    mean = statistics.geometric_mean(cell.speedup for cell in cells)
    is_met = report("Geometric mean", f"{mean:.2f}x CUB", "1.5x", mean >= 1.5)
    return all([is_met, report_losses(cells)])


REPORTS: dict[str, Callable[[list[Cell]], bool]] = {
    "difference": report_difference,
    "memcpy": report_memcpy,
}


def write_csv(cells: list[Cell], path: Path) -> None:
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["cell", "our_seconds", "cub_seconds", "copy_seconds"])
        table.writerows([cell.name, cell.ours, cell.cub, cell.copy] for cell in cells)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--program", type=Path, default=Path("build/bin/primitives_bench"))
    parser.add_argument("--output", type=Path, help="a folder for every cell's times")
    options = parser.parse_args()
    if not options.program.is_file():
        parser.error(f"there is no {options.program}; `make bench` makes it")

    with tempfile.TemporaryDirectory() as scratch:
        saved = Path(scratch, "states.json")
        flags = ["-q", "-d", "0", "--json", str(saved), "--min-samples", "1"]
        flags += PARTS[options.part].split()
        subprocess.run([options.program.resolve(), *flags], check=False)
        if not saved.exists():
            sys.exit(f"{options.program} saved no results")
        cells, setting = read_cells(saved)
    print(f"\n== {options.part}: {setting}")
    if options.output:
        options.output.mkdir(parents=True, exist_ok=True)
        write_csv(cells, options.output / f"{options.part}.csv")
    return 0 if REPORTS[options.part](cells) else 1


if __name__ == "__main__":
    sys.exit(main())
