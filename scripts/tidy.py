"""Runs clang-tidy on all C++ and CUDA sources, or on the units that hold the given ones.

Its time goes into headers, so sources that the build compiles as one file are read as one too.
They are pasted together, because some checks pass over a file that is only included.
A header that the build precompiles is precompiled here too.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
UNITY_INCLUDE = re.compile(r'^#include "(.+)"$', re.MULTILINE)
# A macro between two sources lets each include the same header without it counting as twice.
SEPARATOR = "\n#undef NEXT_SOURCE\n"


@dataclass
class Unit:
    sources: list[Path]
    flags: list[str]

    def weight(self) -> int:
        return sum(source.stat().st_size for source in self.sources)


def built_units(build: Path) -> Iterator[Unit]:
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file, words = Path(entry["file"]), shlex.split(entry["command"])
        # Warnings are errors for the real compiler; clang has others, some in the standard library.
        flags = [*words[1 : words.index("-o")], "-Wno-error"]
        if file.parent.name == "Unity":
            names = UNITY_INCLUDE.findall(file.read_text())
            yield Unit([Path(name).resolve() for name in names], flags)
        elif file.suffix == ".cpp":
            yield Unit([file.resolve()], flags)


def unit_without_command(source: Path, cuda: Path) -> Unit:
    """The examples are not part of our build, and clang cannot read nvcc's command lines."""
    folders = ["src", "include", "examples/include", "benchmarks/columns/include", "kernels"]
    folders += ["tests", "."]
    flags = ["-std=c++20", *(f"-I{ROOT / name}" for name in folders), f"-isystem{cuda}/include"]
    if source.suffix == ".cu":
        flags += [f"--cuda-path={cuda}", "--cuda-host-only", "--cuda-gpu-arch=sm_90"]
        flags += [f"-isystem{cuda}/include/cccl", "-Wno-unknown-cuda-version"]
    return Unit([source], flags)


def cuda_toolkit(build: Path) -> Path:
    cache = (build / "CMakeCache.txt").read_text()
    found = re.search(r"^CMAKE_CUDA_COMPILER:\w+=(/.+)$", cache, re.MULTILINE)
    if not found:
        sys.exit("clang-tidy needs the CUDA toolkit to read all the code.")
    return Path(found[1]).resolve().parent.parent


def all_units(build: Path) -> list[Unit]:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output([*listing, "*.cpp", "*.cu"], cwd=ROOT, text=True)
    ours, cuda = {ROOT / name for name in names.split("\0") if name}, cuda_toolkit(build)
    units = [unit for unit in built_units(build) if ours.intersection(unit.sources)]
    others = ours - {source for unit in units for source in unit.sources}
    return units + [unit_without_command(source, cuda) for source in sorted(others)]


def share_precompiled_headers(units: list[Unit], folder: Path) -> None:
    """The build makes sure that the units which take one such header have flags that agree."""
    takers: dict[str, list[Unit]] = {}
    for unit in units:
        if "-include" in unit.flags:
            takers.setdefault(unit.flags[unit.flags.index("-include") + 1], []).append(unit)
    for number, (header, group) in enumerate(takers.items()):
        if len(group) == 1:
            continue
        for unit in group:
            at = unit.flags.index("-include")
            del unit.flags[at : at + 2]
        compiled = str(folder / f"{number}.pch")
        command = ["clang++-22", *group[0].flags, "-w", "-fpch-instantiate-templates"]
        subprocess.run([*command, "-x", "c++-header", header, "-o", compiled], check=True)
        for unit in group:
            unit.flags += ["-include-pch", compiled]


def clang_tidy(file: Path, flags: list[str]) -> tuple[bool, str]:
    command = ["clang-tidy-22", "--quiet", f"--config-file={ROOT}/.clang-tidy", str(file), "--"]
    done = subprocess.run([*command, *flags], capture_output=True, text=True, check=False)
    return done.returncode == 0, done.stdout + done.stderr


def check(unit: Unit) -> tuple[bool, str]:
    """Whether the unit is clean, and the findings, each at its place in its own source."""
    if len(unit.sources) == 1:
        return clang_tidy(unit.sources[0], unit.flags)
    texts = [source.read_text() + SEPARATOR for source in unit.sources]
    lines_before = accumulate((text.count("\n") for text in texts), initial=0)
    starts = list(zip(lines_before, unit.sources, strict=False))

    def own_place(found: re.Match[str]) -> str:
        line = int(found[1])
        before, source = max(start for start in starts if start[0] < line)
        return f"{source}:{line - before}"

    with tempfile.TemporaryDirectory() as folder:
        pasted = Path(folder, "pasted.cpp")
        pasted.write_text("".join(texts))
        beside = sorted({f"-iquote{source.parent}" for source in unit.sources})
        clean, findings = clang_tidy(pasted, unit.flags + beside)
    return clean, re.sub(rf"{re.escape(str(pasted))}:(\d+)", own_place, findings)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path)
    wanted = {source.resolve() for source in parser.parse_args().sources}
    units = all_units(ROOT / "build")
    if unknown := wanted - {source for unit in units for source in unit.sources}:
        parser.error(f"{min(unknown)} is none of our .cpp or .cu files")
    units = [unit for unit in units if not wanted or wanted.intersection(unit.sources)]
    status = 0
    jobs = int(os.environ.get("JOBS") or len(os.sched_getaffinity(0)))
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(jobs) as pool:
        share_precompiled_headers(units, Path(folder))
        for clean, findings in pool.map(check, sorted(units, key=Unit.weight, reverse=True)):
            if not clean:
                print(findings, flush=True)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
