"""A small CMake project with a shared library, for the tests of building."""

import os
import shutil
from pathlib import Path

from helpers import ab, commit, git, run

NVCC = shutil.which("nvcc", path=os.environ["PATH"] + ":/usr/local/cuda/bin")

LISTS = """cmake_minimum_required(VERSION 3.25)
project(p C)
option(FAST "" OFF)
if(FAST)
  add_compile_options(-ffast-math)
endif()
add_subdirectory(lib)
add_executable(bench bench.c)
target_link_libraries(bench work)
add_executable(other EXCLUDE_FROM_ALL bench.c)
"""
FILES = {
    "CMakeLists.txt": LISTS,
    "lib/CMakeLists.txt": "add_library(work SHARED work.c steady.c)\n",
    "lib/work.h": "#define AMOUNT 1\n",
    "lib/work.c": '#include "work.h"\nconst int amounts[] = {AMOUNT, 2};\n'
    "int work(int n) { return amounts[n]; }\n",
    "lib/steady.c": "const char* steady(void) { return __FILE__; }\n",
    "bench.c": "int work(int);\nint main(void) { return work(0) == 99; }\n",
}


def suite(name="bench", extra="", key="executable"):
    return f'[[suite]]\nname = "{name}"\n{key} = "{{build}}/{name}"\ntargets = ["{name}"]\n' + (
        f"gpu = false\n{extra}\n"
    )


def config(build="", generator="Ninja", options="-DCMAKE_BUILD_TYPE=Release", suites=None):
    return (
        f"[build]\nconfigure = \"cmake -S {{source}} -B {{build}} -G '{generator}' {options}\"\n"
        f'command = "cmake --build {{build}} --target {{targets}}"\n{build}\n{suites or suite()}'
    )


def move_to_plain_folders(tmp_path, monkeypatch):
    """CMake and nvcc cannot bear the usual tests' names, and ccache must not use the real home."""
    (tmp_path / "my work").mkdir()
    monkeypatch.chdir(tmp_path / "my work")
    monkeypatch.setenv("PHOTOFINISH_CACHE_DIR", str(tmp_path / "the cache"))
    for name in [name for name in os.environ if "CCACHE" in name or name.endswith("_LAUNCHER")]:
        monkeypatch.delenv(name)
    for name in ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    git("init", "--quiet", "--initial-branch=main")


def start(files=None, **settings):
    """Commits the project on main, and moves to a branch."""
    sha = commit({**FILES, "photofinish.toml": config(**settings), **(files or {})})
    git("switch", "--quiet", "--create", "feature")
    return sha


def race(*arguments):
    """These tests are about what is raced, so no noise may count as a change."""
    return ab(*arguments, threshold="99")


def cmake(*arguments):
    result = run("cmake", *arguments)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def build_log(raced, side):
    return (Path(raced.report["folder"]) / side / "build.output.log").read_text()


def state_of(folder):
    files = [path for path in Path(folder).rglob("*") if path.is_file()]
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}
