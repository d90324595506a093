"""Races callables, and reads and compares results. `photofinish.bench` writes benchmarks."""

from importlib.metadata import version

from photofinish._race import Race, race
from photofinish._results import Comparison, PhotofinishError, Run, compare, load

__all__ = ["Comparison", "PhotofinishError", "Race", "Run", "compare", "load", "race"]
__version__ = version("photofinish")
