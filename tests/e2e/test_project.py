"""The installed package, the demo and the project's own checks."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest

from helpers import BUILD, PHOTOFINISH, ROOT, needs_harness, run, write
from scripts.check_layers import violations

PREFIX = BUILD / "prefix"


@pytest.mark.parametrize("kind", [pytest.param("cpu", marks=needs_harness), "commands"])
@pytest.mark.alone
@pytest.mark.whole_machine
def test_the_demo_finds_what_its_branch_planted(tmp_path, kind):
    shutil.copytree(PREFIX, tmp_path / "prefix")
    result = run(sys.executable, "-m", "scripts.demo", tmp_path, "--race", kind, cwd=ROOT)
    assert result.returncode == 0, result.stdout + result.stderr
    assert list(tmp_path.glob("demo/repository/benchmark_compare/*/COMPARISON.md"))


def test_the_program_links_no_cuda_library():
    libraries = run("ldd", PHOTOFINISH).stdout
    assert "libc.so" in libraries
    assert "cuda" not in libraries
    assert "nvidia" not in libraries


@needs_harness
def test_the_harness_leaks_no_symbol_of_fmt_or_json():
    (archive,) = PREFIX.glob("lib*/libnvbench.a")
    symbols = run("nm", "--extern-only", archive).stdout
    assert "photofinish_fmt" in symbols
    assert "3fmt" not in symbols
    assert "8nlohmann" not in symbols


@needs_harness
def test_each_header_compiles_alone_as_plain_cpp17():
    cache = (BUILD / "CMakeCache.txt").read_text().splitlines()
    nvcc = next(line.split("=")[1] for line in cache if line.startswith("CMAKE_CUDA_COMPILER:"))
    toolkit = Path(nvcc).resolve().parent.parent / "include"
    headers = [path for path in PREFIX.glob("include/nvbench/*.cuh") if path.stem != "test_kernels"]
    flags = ["-std=c++17", "-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    write({f"{header.stem}.cpp": f"#include <nvbench/{header.name}>\n" for header in headers})
    sources = Path().glob("*.cpp")
    result = run("g++", *flags, "-I", PREFIX / "include", "-isystem", toolkit, *sources)
    assert headers
    assert result.returncode == 0, result.stderr


@needs_harness
def test_the_supplied_main_gives_the_linker_no_other_reason_to_take_it():
    (archive,) = PREFIX.glob("lib*/libnvbench_main.a")
    assert run("nm", "--extern-only", "--defined-only", "-j", archive).stdout.split() == ["main"]


def configure_and_build(*options):
    for step in (["-B", "build", "-G", "Ninja", *options], ["--build", "build", "-j", "2"]):
        result = run("cmake", *step, timeout=600)
        assert result.returncode == 0, result.stdout + result.stderr


def build_a_users_benchmark(how_to_find_us, *options):
    write(
        {
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.25)\nproject(user CXX)\n"
            f"{how_to_find_us}\nadd_executable(bench bench.cpp)\n"
            "target_link_libraries(bench PRIVATE nvbench::main)\n",
            "bench.cpp": "#include <nvbench/nvbench.cuh>\n"
            "void idle(nvbench::state& state) { state.exec([](nvbench::launch&) {}); }\n"
            "NVBENCH_BENCH(idle).set_is_cpu_only(true);\n"
            "#if !defined(NVBENCH_HAS_CUPTI) && !defined(NVBENCH_HAS_NVML)\n"
            'const bool said = bool(std::cerr << "neither");\n#endif\n',
        }
    )
    configure_and_build(*options)
    assert "`idle`" in run("build/bench", "--list").stdout


@needs_harness
def test_an_installed_tree_can_be_moved_and_still_builds_and_races_a_benchmark(tmp_path):
    first = tmp_path / "first"
    installed = run("cmake", "--install", BUILD, "--prefix", first)
    assert installed.returncode == 0, installed.stderr
    moved = first.rename(tmp_path / "moved here")

    places = [word for path in (f"{ROOT}/", f"{BUILD}/", first) for word in ("-e", path)]
    found = run("grep", "--recursive", "--binary-files=without-match", "-F", *places, moved)
    assert found.stderr == ""
    # The one exception: photofinish-transfer goes on using the libraries that `make` fetched.
    exception = re.compile(r"/cmake/photofinish-transfer/.*/transfer-libraries/")
    assert [line for line in found.stdout.splitlines() if not exception.search(line)] == []

    # That name's package file only includes the one of ours.
    build_a_users_benchmark("find_package(NVBench 0.1 REQUIRED)", f"-DCMAKE_PREFIX_PATH={moved}")
    assert f"NVBench_DIR:PATH={moved}/" in Path("build/CMakeCache.txt").read_text()
    assert run("build/bench", "--version").stderr == ""
    assert run(moved / "bin/nvbench-ctl").stdout.startswith("NVBench v0.1.0 (photofinish:")

    sides = ["--executables", "build/bench", "build/bench", "--threshold", "90"]
    raced = run(moved / "bin/photofinish", "ab", *sides, "--format", "json")
    (state,) = json.loads(raced.stdout)["states"]
    assert (state["benchmark"], state["rounds"] >= 8) == ("idle", True)


@needs_harness
def test_the_installed_primitives_build_and_size_their_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # nvcc cannot build in a folder whose name has an apostrophe
    write(
        {
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.25)\nproject(user CXX CUDA)\n"
            "set(CMAKE_CUDA_STANDARD 20)\n"  # our own builds cover 17
            "find_package(photofinish REQUIRED)\nadd_executable(scratch scratch.cu)\n"
            "target_link_libraries(scratch PRIVATE photofinish::primitives)\n",
            "scratch.cu": """
                #include <photofinish/adjacent_difference.cuh>
                #include <photofinish/batched_copy.cuh>
                #include <photofinish/radix_sort.cuh>
                #include <photofinish/segmented_radix_sort.cuh>
                int main() {
                  size_t bytes = 0;
                  int** none = nullptr;
                  photofinish::DeviceCopy::Batched(nullptr, bytes, none, none, &bytes, 9);
                  return bytes == 0;
                }""",
        }
    )
    oldest_and_hopper = "-DCMAKE_CUDA_ARCHITECTURES=75-virtual;90-real"
    configure_and_build(f"-DCMAKE_PREFIX_PATH={PREFIX}", oldest_and_hopper)
    assert run("build/scratch").returncode == 0


@needs_harness
def test_as_a_subproject_only_the_harness_builds_and_needs_no_cupti_or_nvml(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # nvcc cannot build in a folder whose name has an apostrophe
    build_a_users_benchmark(
        f'include(FetchContent)\nFetchContent_Declare(NVBench SOURCE_DIR "{ROOT}")\n'
        "FetchContent_MakeAvailable(NVBench)",
        *("-DBUILD_SHARED_LIBS=ON", "-DNVBench_ENABLE_CUPTI=OFF", "-DNVBench_ENABLE_NVML=OFF"),
    )
    assert run("build/bench", "--version").stderr == "neither"
    assert [program.name for program in Path().glob("build/**/bin/*")] == ["nvbench-ctl"]


def test_an_include_that_goes_the_wrong_way_is_caught():
    write(
        {
            "src/report/fine.cpp": '#include "stats/blocks.hpp"\n',
            "src/stats/wrong.cpp": '#include "report/report.hpp"\n',
            "src/race/cuda.cpp": "#include <cuda_runtime_api.h>\n",
        }
    )
    assert [line.split(":")[0] for line in violations(Path())] == [
        "src/race/cuda.cpp",
        "src/stats/wrong.cpp",
    ]
