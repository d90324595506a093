"""Reads and compares benchmark results. `photofinish.bench` writes benchmarks."""

from importlib.metadata import version

from photofinish._results import Comparison, PhotofinishError, Run, compare, load

__all__ = ["Comparison", "PhotofinishError", "Run", "compare", "load"]
__version__ = version("photofinish")
