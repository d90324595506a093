"""The sorts' figures beside their goals."""

from benchmarks.cub_cells import Cell, mean_speedup, print_table, report_losses
from benchmarks.goals import report

MIB = 2**20


def report_scratch(cells: list[Cell]) -> bool:
    uses = [of for cell in cells if cell.has_peer for of in cell.scratch.values()]
    excess = max(of["ours"] - 1.1 * of["cub"] for of in uses)
    measured = f"at most 1.1x CUB's {excess / MIB:+.2f} MiB, copying or overwriting"
    return report("Scratch", measured, "1.1x CUB's + 4 MiB", excess <= 4 * MIB)


def report_grid(cells: list[Cell], goal: float) -> bool:
    print()
    for key in dict.fromkeys(cell.axes["key"] for cell in cells):
        print(f"{key:>10}: {mean_speedup([c for c in cells if c.axes['key'] == key]):.2f}x CUB")
    mean = mean_speedup(cells)
    is_met = report("Geometric mean", f"{mean:.2f}x CUB", f"{goal}x", mean >= goal)
    return all([is_met, report_losses(cells, 0.05), report_scratch(cells)])


def report_keys(cells: list[Cell]) -> bool:
    print_table(cells, "key", "items")
    print_table(cells, "key", "entropy")
    is_met = report_grid(cells, 1.25)
    wanted = {"key": "int32", "entropy": "1.000", "items": str(2**28)}
    cell = min((c for c in cells if wanted.items() <= c.axes.items()), key=lambda c: c.speedup)
    rates = (
        f"{2**28 / cell.ours / 1e9:.1f} against {2**28 / cell.cub / 1e9:.1f} billion keys a second"
    )
    measured = f"{cell.speedup:.2f}x CUB, {rates}"
    return report("2^28 uniform 32-bit keys", measured, "1.1x", cell.speedup >= 1.1) and is_met


def report_pairs(cells: list[Cell]) -> bool:
    print_table(cells, "key", "items")
    print_table(cells, "key", "value_bytes")
    return report_grid(cells, 1.1)


def report_segments(cells: list[Cell]) -> bool:
    for axis in ("segments", "largest"):
        print_table([cell for cell in cells if axis in cell.axes], axis, "key")
    print_table(cells, "items", "key")
    alone = sum(not cell.has_peer for cell in cells)
    print(f"\n{alone} cells have too many segments to time CUB on, and count in no speed-up.")
    return report_grid(cells, 1.5)
