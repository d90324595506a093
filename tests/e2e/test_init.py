"""`photofinish init`, on real CMake projects."""

import hashlib
import random
import tomllib
from pathlib import Path

import pytest

from helpers import PHOTOFINISH, ab, commit, git, run, write

# Trying out the compiler would take most of each test's time.
HEADER = """cmake_minimum_required(VERSION 3.25)
set(CMAKE_CXX_COMPILER_FORCED ON)
project(sample LANGUAGES CXX)
"""
MAIN = "int main() {}\n"
BENCHMARK = "// BENCHMARK(something)\n" + MAIN


@pytest.fixture(autouse=True)
def _plain_paths(tmp_path, monkeypatch):
    """CMake's generators cannot build under a path with a quote or a dollar."""
    (tmp_path / "my project").mkdir()
    monkeypatch.chdir(tmp_path / "my project")
    monkeypatch.setenv("PHOTOFINISH_CACHE_DIR", str(tmp_path / "cache"))
    git("init", "--quiet", "--initial-branch=main")


def init(*arguments):
    return run(PHOTOFINISH, "init", *arguments)


def drafted(*arguments):
    result = init("--print", *arguments)
    assert result.returncode == 0, result.stderr
    return tomllib.loads(result.stdout)


def project(rules, files=None, folder="."):
    sources = {"main.cpp": MAIN, "cases.cpp": BENCHMARK, **(files or {})}
    sources["CMakeLists.txt"] = HEADER + rules
    write({".gitignore": "build*/\n"})
    commit({f"{folder}/{name}": text for name, text in sources.items()})


def raced_suites(*arguments):
    race = ab(*arguments, threshold="90")
    assert race.code == 0, race.errors
    return [suite["name"] for suite in race.report["suites"]]


def configure(*arguments):
    result = run("cmake", *arguments)
    assert result.returncode == 0, result.stderr


def test_what_it_writes_races_as_it_is():
    rules = """
option(${PROJECT_NAME}_WITH_BENCHMARKS "" OFF)
option(BENCHMARK_ENABLE_LTO "" OFF)
option(USE_SYSTEM_BENCHMARK "" OFF)
add_library(benchmark third_party/empty.cpp)
add_subdirectory(third_party)
add_executable(broken broken.cpp)
if(sample_WITH_BENCHMARKS)
  add_executable(speed cases.cpp)
  set_target_properties(speed PROPERTIES OUTPUT_NAME "speed test" RUNTIME_OUTPUT_DIRECTORY bin)
  add_executable(unit main.cpp)
  target_link_libraries(speed benchmark)
  target_link_libraries(unit benchmark)
endif()
"""
    theirs = "add_executable(its_bench ../cases.cpp)\ntarget_link_libraries(its_bench benchmark)"
    files = {"third_party/CMakeLists.txt": theirs, "third_party/empty.cpp": "", "broken.cpp": "?"}
    project(rules, files, folder="cpp")
    result = init()
    assert result.returncode == 0, result.stderr
    assert git("status", "--short", "--ignored") == "?? photofinish.toml"
    config = tomllib.loads(Path("photofinish.toml").read_text())
    options = [word for word in config["build"]["configure"].split() if word.startswith("-D")]
    assert options == ["-DCMAKE_BUILD_TYPE=Release", "-Dsample_WITH_BENCHMARKS=ON"]
    program = "{build}/bin/speed test"
    assert config["suite"] == [
        {"name": "speed", "executable": program, "targets": ["speed"], "gpu": False}
    ]
    assert raced_suites() == ["speed"]


@pytest.mark.parametrize(
    ("link", "needs_gpu"),
    [("-lbenchmark", False), ("imported::bench", False), ("/opt/lib/libnvbench.so", True)],
)
def test_a_framework_is_known_however_it_is_linked(link, needs_gpu):
    project(f"""
add_library(imported::bench STATIC IMPORTED)
set_target_properties(imported::bench PROPERTIES IMPORTED_LOCATION "/a b/libbenchmark_main.a")
add_executable(bench_tool main.cpp)
if(BUILD_BENCH)
  add_executable(timings cases.cpp)
  target_link_libraries(timings {link})
endif()
""")
    (suite,) = drafted()["suite"]
    assert (suite["name"], suite.get("gpu", True)) == ("timings", needs_gpu)


def test_a_glob_is_written_only_where_it_names_just_the_benchmarks():
    project("""
foreach(name sort_bench scan_bench copy_bench tool ${ALSO})
  add_executable(${name} main.cpp)
endforeach()
""")
    assert [suite["executable"] for suite in drafted()["suite"]] == ["{build}/*_bench"]
    assert len(drafted("-DALSO=bench_join")["suite"]) == 4


def test_tests_are_switched_off_if_they_do_not_configure_and_on_if_they_hold_the_benchmarks():
    project("""
option(X_BUILD_TESTS "" ${TESTS})
if(X_BUILD_TESTS AND TESTS)
  message(FATAL_ERROR "no test framework")
elseif(X_BUILD_TESTS OR TESTS)
  add_executable(x_bench main.cpp)
endif()
""")
    assert "-DX_BUILD_TESTS=OFF" in drafted("-D", "TESTS=ON")["build"]["configure"]
    assert "-DX_BUILD_TESTS=ON" in drafted("-D", "TESTS:BOOL=OFF")["build"]["configure"]
    failed = init("-DTESTS=ON", "-DX_BUILD_TESTS=ON")
    assert failed.returncode == 3
    assert "no test framework" in failed.stderr
    assert not Path("photofinish.toml").exists()


def cache_of(folder):
    lines = Path(folder, "CMakeCache.txt").read_text().splitlines()
    entries = [line.split("=", 1) for line in lines if "=" in line and line[0] not in "#/"]
    return {name.split(":")[0]: value for name, value in entries}


def digest_of(folder):
    files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {path: hashlib.sha256(path.read_bytes()).digest() for path in files}


def test_base_is_configured_like_the_users_optimised_build():
    rules = """
option(FAST_MATH "" OFF)
set(TILE 8 CACHE STRING "")
add_executable(a_bench main.cpp)
"""
    project(rules, {"toolchain.cmake": ""})
    given = {
        "CMAKE_BUILD_TYPE": "RelWithDebInfo",
        "CMAKE_CXX_FLAGS": '-DNAME="a b" -march=native',
        "FAST_MATH": "ON",
        "TILE": "32",
        "UNDECLARED": "1;2",
        "CMAKE_TOOLCHAIN_FILE": str(Path("toolchain.cmake").resolve()),
    }
    options = [f"-D{name}={value}" for name, value in given.items()]
    configure("-B", "build/fast", "-G", "Unix Makefiles", *options)
    configure("-B", "build/debug", "-DCMAKE_BUILD_TYPE=Debug")
    before = digest_of("build")

    build = drafted()["build"]
    assert digest_of("build") == before
    assert build["directory"] == "build/fast"
    assert "--parallel" in build["command"]
    assert "{source}/toolchain.cmake" in build["configure"]
    run("sh", "-c", build["configure"].replace("{source}", ".").replace("{build}", "build-base"))
    names = [*given, "CMAKE_GENERATOR", "CMAKE_CXX_COMPILER"]
    theirs, ours = cache_of("build/fast"), cache_of("build-base")
    assert {name: ours[name] for name in names} == {name: theirs[name] for name in names}

    assert "directory" not in drafted("--no-target-build")["build"]
    assert "not an optimised build" in init("--target-build", "build/debug").stderr
    assert drafted()["build"]["directory"] == "build-base"
    assert init("--target-build", "build/fast").returncode == 0
    assert raced_suites() == ["a_bench"]
    assert Path("build/fast/a_bench").exists()


def cudf_look_alike():
    rules = """
option(BUILD_TESTS "" ON)
option(BUILD_BENCHMARKS "" OFF)
option(USE_NVTX "Has a # and a ) in it" ON)
add_library(cudf SHARED src/join/join.cpp)
if(BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
"""
    benchmarks = (
        "add_executable(JOIN_NVBENCH ../main.cpp)\ntarget_link_libraries(JOIN_NVBENCH cudf)"
    )
    files = {"benchmarks/CMakeLists.txt": benchmarks, "src/join/join.cpp": ""}
    project(rules, {**files, "include/cudf/join.hpp": ""}, folder="cpp")


def test_cudfs_layout_is_known_and_its_settings_work():
    cudf_look_alike()
    assert "Trying" not in init().stderr
    assert raced_suites() == ["JOIN_NVBENCH"]


def test_ready_settings_take_on_the_users_build():
    cudf_look_alike()
    options = ["-DCMAKE_BUILD_TYPE=Release", "-DUSE_NVTX=OFF", "-DCMAKE_CUDA_ARCHITECTURES=90"]
    configure("-S", "cpp", "-B", "cpp/build/conda/cuda-13/release", *options)
    Path("cpp/build/latest").symlink_to("conda/cuda-13/release")
    build = drafted()["build"]
    assert build["directory"] == "cpp/build/latest"
    assert {*options, "-DBUILD_BENCHMARKS=ON"} <= set(build["configure"].split())
    assert "BUILD_TESTS" not in build["configure"]


def test_cccls_layout_is_known_and_its_settings_work():
    rules = """
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
if(CCCL_ENABLE_BENCHMARKS AND CCCL_ENABLE_CUB AND CCCL_ENABLE_THRUST)
  add_subdirectory(cub/benchmarks)
  add_subdirectory(thrust/benchmarks)
endif()
"""
    names = {"cub": "cub.bench.reduce.sum.base", "thrust": "thrust.bench.sort.keys.base"}
    files = {
        f"{part}/benchmarks/CMakeLists.txt": f"add_executable({name} ../../main.cpp)\n"
        f"add_executable({name.replace('base', 'variant')} ../../main.cpp)"
        for part, name in names.items()
    }
    project(rules, files)
    assert "Trying" not in init().stderr
    assert raced_suites() == list(names.values())


def test_any_value_of_an_option_reaches_cmake_unchanged():
    project("")
    chance = random.Random(5)
    pieces = [*"'\"\\$`#{};= \t\né", '"""', "'''", "word" * 30]
    values = ["".join(chance.choices(pieces, k=8)) for _ in range(40)]
    given = [f"-DV{number:02}={value}" for number, value in enumerate(values)]
    command = drafted("--preset", "cccl", *given)["build"]["configure"]
    received = run("sh", "-c", command.replace("cmake", "printf '%s\\0'", 1)).stdout.split("\0")
    assert [word for word in received if word.startswith("-DV")] == given


def test_a_file_is_replaced_only_when_forced():
    project("")
    write({"photofinish.toml": "mine"})
    refused = init("--preset", "cccl")
    assert (refused.returncode, Path("photofinish.toml").read_text()) == (2, "mine")
    assert "--force" in refused.stderr
    assert init("--preset", "cccl", "--force").returncode == 0
    assert "[[suite]]" in Path("photofinish.toml").read_text()


def test_what_it_cannot_set_up_is_refused_with_the_cause():
    assert "found no CMakeLists.txt" in init().stderr
    project("add_executable(tool main.cpp)")
    for arguments, cause in [
        ([], "found no benchmark"),
        (["--preset", "cudf"], "expects"),
        (["--preset", "rmm"], "Choose from: cudf, cccl, none"),
        (["--source", ".."], "no folder of this repository"),
        (["--target-build", "."], "not a separate CMake build folder"),
        (["-D", "NAME"], "not NAME=VALUE"),
    ]:
        result = init(*arguments)
        assert (result.returncode, cause in result.stderr) == (2, True), result.stderr
    assert not Path("photofinish.toml").exists()
