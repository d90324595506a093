"""Reads and prints the times of our primitives, CUB's and a plain copy."""

import json
import math
import statistics
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from benchmarks.goals import report

MEDIAN = "nv/cold/time/gpu/median"
SIZE_AXES = ("items", "item_bytes", "key", "value_bytes")


@dataclass
class Cell:
    benchmark: str
    axes: dict[str, str]
    ours: float
    cub: float  # NaN where CUB is too slow to be measured
    copy: float
    scratch: dict[str, dict[str, int]]  # by form and method

    @property
    def has_peer(self) -> bool:
        return not math.isnan(self.cub)

    @property
    def speedup(self) -> float:
        return self.cub / self.ours

    @property
    def name(self) -> str:
        return " ".join([self.benchmark, *(f"{axis}={at}" for axis, at in self.axes.items())])


def size_of(axes: dict[str, str]) -> tuple[str | None, ...]:
    return tuple(axes.get(axis) for axis in SIZE_AXES)


def read_cells(path: Path) -> tuple[list[Cell], str]:
    """The cells, and the GPU and CUB that they were measured with."""
    saved = json.loads(path.read_text())
    by_cell: dict[tuple[str, tuple[tuple[str, str], ...]], dict[str, dict[str, str]]] = defaultdict(
        dict
    )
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
                copies[size_of(axes)].append(float(values[MEDIAN]))
            else:
                by_cell[benchmark["name"], tuple(axes.items())][method] = values
    cells = []
    for (name, pairs), of in by_cell.items():
        axes = dict(pairs)
        ours, cub = float(of["ours"][MEDIAN]), float(of.get("cub", {}).get(MEDIAN, math.nan))
        scratch = {
            tag: {method: int(values[tag]) for method, values in of.items()}
            for tag in of["ours"]
            if tag.startswith("scratch/")
        }
        cells.append(Cell(name, axes, ours, cub, statistics.median(copies[size_of(axes)]), scratch))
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
            speedup = f"{mean_speedup(here):.2f}x" if any(c.has_peer for c in here) else "-"
            share = statistics.geometric_mean(cell.copy / cell.ours for cell in here)
            print(f"{speedup} ({share:4.0%})".rjust(15), end="")
        print()


def report_losses(cells: list[Cell], allowed: float) -> bool:
    cells = [cell for cell in cells if cell.has_peer]
    losses = sorted((cell for cell in cells if cell.speedup < 1), key=lambda cell: cell.speedup)
    for cell in losses:
        print(f"      lost by {1 / cell.speedup - 1:5.1%}: {cell.name}")
    worst = min(cell.speedup for cell in cells)
    measured = f"{worst:.3f}x CUB, of {len(cells)} cells"
    return report(
        "The worst cell", measured, f"at most {allowed:.0%} slower", 1 / worst <= 1 + allowed
    )


def mean_speedup(cells: list[Cell]) -> float:
    return statistics.geometric_mean(cell.speedup for cell in cells if cell.has_peer)
