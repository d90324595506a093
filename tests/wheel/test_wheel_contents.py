"""What the wheel holds for C++, and what the sdist holds to build it."""

import json
import sys
import tarfile
from pathlib import Path

import pytest
from photofinish import bench

from helpers import ROOT, run, write


def test_a_benchmark_builds_against_the_wheel_and_is_raced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # nvcc cannot build in a folder whose name has an apostrophe
    write(
        {
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.25)\nproject(user CXX)\n"
            "find_package(NVBench REQUIRED)\nadd_executable(bench bench.cpp)\n"
            "target_link_libraries(bench PRIVATE nvbench::main)\n",
            "bench.cpp": "#include <nvbench/nvbench.cuh>\n"
            "void idle(nvbench::state& state) { state.exec([](nvbench::launch&) {}); }\n"
            "NVBENCH_BENCH(idle).set_is_cpu_only(true);\n",
        }
    )
    for words in (
        ["-Bbuild", f"-DNVBench_DIR={bench.get_nvbench_cmake_dir()}"],
        ["--build", "build"],
    ):
        done = run("cmake", *words)
        assert done.returncode == 0, done.stdout + done.stderr
    program = Path(sys.executable).with_name("photofinish")
    done = run(program, "ab", "--executables", "build/bench", "build/bench", "--format", "json")
    assert [state["rounds"] >= 8 for state in json.loads(done.stdout)["states"]] == [True]


def test_the_sdist_has_every_source_and_nothing_built(tmp_path):
    pytest.importorskip("scikit_build_core")
    pack = "import sys, scikit_build_core.build as backend; backend.build_sdist(sys.argv[1])"
    assert run(sys.executable, "-c", pack, tmp_path, cwd=ROOT).returncode == 0
    with tarfile.open(next(tmp_path.glob("photofinish-*.tar.gz"))) as sdist:
        names = {name.partition("/")[2] for name in sdist.getnames()}
    folders = ["CMakeLists.txt", "cmake", "include", "kernels", "python", "skills", "src"]
    sources = run("git", "ls-files", *folders, cwd=ROOT).stdout.splitlines()
    assert "src/cli/main.cpp" in sources
    assert names >= set(sources)
    assert not [name for name in names if name.startswith("build/")]
