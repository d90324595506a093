"""Builds one benchmark source against our harness, or against NVBench's from its makers' wheel."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NVCC = shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc"
FLAGS = ("-std=c++17", "-O2", f"-I{ROOT / 'examples/include'}")


def nvbench_in(peers: Path) -> Path:
    return peers / "cuda/bench/cu13/nvbench"


def call(*command: str | Path) -> None:
    subprocess.run(command, check=True)


@dataclass
class Harness:
    name: str
    prefix: Path

    def compile_with_nvcc(self, source: Path, output: Path) -> Path:
        includes = ("-isystem", self.prefix / "include")
        call(NVCC, *FLAGS, *includes, "-arch=native", "-x", "cu", "-c", source, "-o", output)
        return output

    def compile_with_gcc(self, source: Path, output: Path) -> Path:
        toolkit = Path(NVCC).resolve().parent.parent / "include"
        includes = ("-isystem", self.prefix / "include", "-isystem", toolkit)
        call("g++", *FLAGS, *includes, "-c", source, "-o", output)
        return output

    def link(self, objects: list[Path], program: Path) -> Path:
        (main,) = self.prefix.glob("lib*/libnvbench_main.a")
        libraries = (f"-L{main.parent}", "-lnvbench_main", "-lnvbench")
        # NVBench's library needs NVML, which the loader finds but the linker may not.
        options = f"-rpath,{main.parent},--allow-shlib-undefined"
        call(NVCC, "-arch=native", *objects, *libraries, "-Xlinker", options, "-o", program)
        return program


def build(harnesses: list[Harness], source: Path, kernels: list[Path], folder: Path) -> list[Path]:
    """A program for each harness. They share the very same objects of `kernels`."""
    with ThreadPoolExecutor() as pool:
        shared = [
            pool.submit(harnesses[0].compile_with_nvcc, kernel, folder / f"{kernel.stem}.o")
            for kernel in kernels
        ]

        def program(harness: Harness) -> Path:
            name = f"{source.stem}-{harness.name}"
            own = harness.compile_with_nvcc(source, folder / f"{name}.o")
            return harness.link([own, *(job.result() for job in shared)], folder / name)

        return list(pool.map(program, harnesses))
