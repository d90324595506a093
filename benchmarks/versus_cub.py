"""Measures the primitives beside CUB's and a plain copy, for docs/primitives.md."""

import argparse
import csv
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks import sort_report
from benchmarks.cub_cells import Cell, mean_speedup, print_table, read_cells, report_losses
from benchmarks.goals import report

# A difference of a few items takes microseconds, and needs many samples to be known within 1%.
PARTS = {
    "difference": "-b difference --target-samples 201 --timeout 0.1",
    "memcpy": "--target-samples 15 -b memcpy_uniform --timeout 0.02 -b memcpy_large",
    "sort-keys": "-b sort_keys --target-samples 31 --timeout 0.03",
    "sort-pairs": "-b sort_pairs --target-samples 31 --timeout 0.03",
    "sort-segments": "--target-samples 5 --timeout 0.01 -b segments_power_law -b segments_uniform",
}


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
    return all([*met, report_losses(cells, 0.03)])


def report_memcpy(cells: list[Cell]) -> bool:
    for placement in ("in_order", "shuffled"):
        print(f"\n{placement}", end="")
        chosen = [cell for cell in cells if cell.axes["placement"] == placement]
        print_table(chosen, "largest", "item_bytes")
    print()
    mean = mean_speedup(cells)
    is_met = report("Geometric mean", f"{mean:.2f}x CUB", "1.5x", mean >= 1.5)
    return all([is_met, report_losses(cells, 0.03)])


REPORTS: dict[str, Callable[[list[Cell]], bool]] = {
    "difference": report_difference,
    "memcpy": report_memcpy,
    "sort-keys": sort_report.report_keys,
    "sort-pairs": sort_report.report_pairs,
    "sort-segments": sort_report.report_segments,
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
