"""Benchmarks in Python, with the interface of `cuda.bench`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import overload

from photofinish import __version__
from photofinish._prefix import PREFIX
from photofinish.bench import _native, axis, option, results
from photofinish.bench._native import (
    Benchmark,
    CudaStream,
    Launch,
    NVBenchRuntimeError,
    State,
    Timer,
)
from photofinish.bench._own_imports import foreign_import
from photofinish.bench._steps import Function, steps_of

__all__ = [
    "Benchmark",
    "CudaStream",
    "Launch",
    "NVBenchRuntimeError",
    "State",
    "Timer",
    "__version__",
    "axis",
    "get_nvbench_cmake_dir",
    "get_nvbench_include_dir",
    "get_nvbench_library_dir",
    "get_nvbench_prefix",
    "option",
    "register",
    "results",
    "run_all_benchmarks",
]


def _add(fn: Callable[[State], object]) -> Benchmark:
    benchmark = _native.add_benchmark(fn, getattr(fn, "__name__", type(fn).__name__))
    for step in steps_of(fn):
        step(benchmark)
    return benchmark


def _add_and_keep(fn: Function) -> Function:
    _add(fn)
    return fn


@overload
def register(fn: Callable[[State], object], /) -> Benchmark: ...
@overload
def register() -> Callable[[Function], Function]: ...
def register(fn: Callable[[State], object] | None = None, /) -> object:
    """`register(fn)` gives the benchmark. `@register()` goes above `@axis` and `@option`."""
    return _add_and_keep if fn is None else _add(fn)


def run_all_benchmarks(argv: Sequence[str]) -> None:
    """Runs them as a C++ benchmark program would, with `argv[1:]` as its flags.

    It ends the script if a state failed, or if it was one side of a race, which leaves no results.
    """
    if _native.is_racing() and (problem := foreign_import()):
        _native.refuse_race(problem)
        raise SystemExit(problem)
    status = _native.run(list(argv))
    if status != 0 or _native.is_racing():
        raise SystemExit(status)


def get_nvbench_prefix(cuda_major: int | None = None) -> Path:
    """Where the harness is installed, for C++ benchmarks."""
    if cuda_major not in (None, _native.cuda_major):
        raise NVBenchRuntimeError(f"this wheel is for CUDA {_native.cuda_major}, not {cuda_major}")
    return PREFIX


def get_nvbench_include_dir(cuda_major: int | None = None) -> Path:
    return get_nvbench_prefix(cuda_major) / "include"


def get_nvbench_library_dir(cuda_major: int | None = None) -> Path:
    return get_nvbench_prefix(cuda_major) / "lib"


def get_nvbench_cmake_dir(cuda_major: int | None = None) -> Path:
    return get_nvbench_library_dir(cuda_major) / "cmake/nvbench"
