"""How every benchmark prints a figure, and ends by whether its goals were met."""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path


def report(figure: str, measured: str, goal: str, met: bool) -> bool:
    print(f"{'met ' if met else 'MISS'}  {figure}: {measured} (goal: {goal})", flush=True)
    return met


def measure_installed_program(measure: Callable[[Path, Path], bool], purpose: str | None) -> None:
    """Gives `measure` the program under `--prefix`, and an empty folder."""
    parser = argparse.ArgumentParser(description=purpose)
    parser.add_argument("--prefix", type=Path, required=True)
    photofinish = parser.parse_args().prefix.resolve() / "bin/photofinish"
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if measure(photofinish, Path(scratch)) else 1)
