"""Which suites a change brings on, and suites whose executable is a glob."""

import os
from pathlib import Path

import pytest

from helpers import ab, commit, git, script, write

# Stands in for the build, so that no test waits for a compiler: it makes just the programs that
# it is asked for, of those that the commit has. They fail, which ends a race after one round:
# these tests are about which suites it has.
MAKE = """cd "$1"; shift
for target in "$@"; do
  [ "$target" = all ] && continue
  grep -qxF "$target" programs || { echo "no target $target"; exit 1; }
  mkdir -p bin; cp /bin/false "bin/$target"; echo "$target" >> "$BUILT"
done"""
CONFIG = """
[build]
configure = "cmake -S {source}/cpp -B {build} -G Ninja -DCMAKE_CXX_COMPILER_WORKS=ON"
command = "./make {build} {targets}"

[[suite]]
name = "everything"
executable = "{build}/bin/*_NVBENCH"
gpu = false
"""
PROJECT = """
cmake_minimum_required(VERSION 3.25)
set(CMAKE_CXX_COMPILER_FORCED ON)
project(sample LANGUAGES CXX)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
file(WRITE ${CMAKE_BINARY_DIR}/programs "")
function(bench name library)
  add_executable(${name}_NVBENCH ${ARGN})
  target_link_libraries(${name}_NVBENCH PRIVATE ${library})
  file(APPEND ${CMAKE_BINARY_DIR}/programs "${name}_NVBENCH\\n")
endfunction()
"""
SUBJECTS = ["string", "join", "sort", "merge", "reduction", "rolling", "text", "hashing", "search"]


@pytest.fixture(autouse=True)
def _plain_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PHOTOFINISH_CACHE_DIR", str(tmp_path / "a [cache]*"))
    monkeypatch.setenv("BUILT", str(tmp_path / "built"))


def start(files):
    git("init", "--quiet", "--initial-branch=main")
    commit(files)
    git("switch", "--quiet", "--create", "feature")


def cmake_project(rules, sources):
    script("make", MAKE)
    files = {f"cpp/{source}": "" for source in sources}
    start({"photofinish.toml": CONFIG, "cpp/CMakeLists.txt": PROJECT + rules, **files})


def small_project():
    rules = """
add_library(io src/io.cpp)
target_include_directories(io PUBLIC io_api)
add_executable(io_test tests/io_test.cpp)
add_library(math src/math.cpp)
add_library(plugin MODULE plugin/plugin.cpp)
bench(READ io bench/read.cpp)
bench(WRITE io bench/write.cpp)
bench(SUM math bench/sum.cpp inlined/add.cpp)
"""
    sources = ["src/io.cpp", "src/math.cpp", "plugin/plugin.cpp", "inlined/add.cpp"]
    sources.append("tests/io_test.cpp")
    cmake_project(rules, sources + [f"bench/{name}.cpp" for name in ("read", "write", "sum")])


def large_project():
    """Every suite links the one library."""
    library = ["src/strings/find.cpp", "src/hash/md5.cpp", "src/core/buffer.cpp"]
    rules = f"add_library(all_of_it SHARED {' '.join(library)})\n"
    benchmarks = [f"benchmarks/{subject}/cases.cpp" for subject in SUBJECTS]
    for subject, source in zip(SUBJECTS, benchmarks, strict=True):
        rules += f"bench({subject.upper()} all_of_it {source})\n"
    cmake_project(rules, library + benchmarks)


def raced(*changed, flags=()):
    """The suites in their order, and the race."""
    git("reset", "--quiet", "--hard")
    git("clean", "--quiet", "--force", "-d")
    write(dict.fromkeys(changed, "// changed\n"))
    Path(os.environ["BUILT"]).write_text("")
    race = ab(*flags, threshold="90")
    assert race.report.get("suites"), race.errors
    return [suite["name"].removesuffix("_NVBENCH") for suite in race.report["suites"]], race


def test_a_small_project_races_all_that_the_change_reaches_and_builds_no_more():
    small_project()
    names, race = raced("cpp/src/io.cpp", "README.md", ".github/ci.yml", "cpp/tests/io_test.cpp")
    assert names == ["READ", "WRITE"]
    assert set(Path(os.environ["BUILT"]).read_text().split()) == {"READ_NVBENCH", "WRITE_NVBENCH"}
    assert "none of the changed files: SUM_NVBENCH" in race.notes
    assert "--all-suites" in race.notes
    assert "own source" not in race.notes
    assert raced("cpp/io_api/deep/io.hpp")[0] == ["READ", "WRITE"]


@pytest.mark.parametrize(
    "unclear",
    ["cpp/plugin/plugin.cpp", "cpp/table.csv", "elsewhere/a.hpp", "cpp/part.c", ".cmake/o.cmake"],
)
def test_a_file_whose_readers_are_unknown_brings_on_every_suite(unclear):
    small_project()
    assert raced("cpp/src/math.cpp", unclear)[0] == ["SUM", "READ", "WRITE"]


def test_a_change_that_reaches_nothing_races_everything():
    small_project()
    names, race = raced("README.md")
    assert len(names) == 3
    assert "reach no suite" in race.notes


def test_likeness_narrows_a_large_project_unless_the_change_is_to_shared_code():
    large_project()
    names, race = raced("cpp/src/strings/find.cpp", "cpp/src/hash/md5.cpp", "python/join.py")
    assert sorted(names) == ["HASHING", "STRING"]
    assert "the change can reach them: " in race.notes

    names, race = raced(
        "cpp/src/strings/find.cpp", "cpp/src/hash/md5.cpp", "cpp/src/core/buffer.cpp"
    )
    assert len(names) == 2
    assert "could affect any: cpp/src/core/buffer.cpp" in race.notes

    names, _ = raced("cpp/src/strings/find.cpp", "cpp/src/core/buffer.cpp")
    assert (names[0], len(names)) == ("STRING", len(SUBJECTS))


def test_flags_override_the_choice():
    small_project()
    changed = "cpp/src/math.cpp"
    assert raced(changed, flags=["--full"])[0] == ["SUM"]
    assert raced(changed, flags=["--suite", "READ_NVBENCH"])[0] == ["READ"]
    assert len(raced(changed, flags=["--suite", "everything"])[0]) == 3
    names, race = raced(changed, flags=["--all-suites"])
    assert len(names) == 3
    assert "--all-suites" in race.report["command"]
    refused = ab("--suite", "RED_NVBENCH")
    assert refused.code == 2
    assert "Did you mean 'READ_NVBENCH'" in refused.errors


def test_paths_targets_sources_and_a_glob_work_side_by_side():
    small_project()
    own = """
[[suite]]
name = "reading"
executable = "{build}/bin/READ_NVBENCH"
targets = ["READ_NVBENCH"]
paths = ["cpp/src/math.cpp"]
gpu = false
[[suite]]
name = "both"
command = "true"
targets = ["SUM_NVBENCH", "READ_NVBENCH"]
sources = ["run/**"]
gpu = false
[[suite]]
name = "always"
command = "true"
gpu = false
"""
    commit({"photofinish.toml": CONFIG + own})
    assert raced("cpp/src/io.cpp")[0] == ["WRITE", "both", "always"]
    assert raced("cpp/src/math.cpp")[0] == ["reading", "SUM", "both", "always"]
    assert "same work: both." in raced("run/it.md")[1].notes


def test_a_changed_benchmark_is_noted_but_not_the_code_compiled_into_it():
    small_project()
    assert "same work: SUM_NVBENCH (cpp/bench/sum.cpp)" in raced("cpp/bench/sum.cpp")[1].notes
    names, race = raced("cpp/inlined/add.cpp")
    assert names == ["SUM"]
    assert "own source" not in race.notes


def test_a_program_that_cmake_no_longer_makes_is_warned_of_and_does_not_come_back():
    small_project()
    assert len(raced(flags=["--all-suites"])[0]) == 3
    rules = Path("cpp/CMakeLists.txt").read_text()
    commit({"cpp/CMakeLists.txt": rules.replace("bench(WRITE", "#")})
    names, race = raced()
    assert names == ["READ", "SUM"]
    assert race.report["warnings"] == [
        "Only base makes these programs of suite everything: WRITE_NVBENCH."
    ]


def copied_programs(glob, *names):
    for name in names:
        script(f"programs/{name}", "true")
    config = f"""
[build]
command = "cp -r programs/. {{build}}"
[[suite]]
name = "copies"
executable = "{{build}}/{glob}"
gpu = false
"""
    start({"photofinish.toml": config, "programs/data_bench": "not a program"})


def test_without_cmake_a_glob_finds_the_programs_of_both_sides():
    copied_programs("**/*_bench", "a_bench", "deep/er/a_bench", "old_bench", "tool", ".b_bench")
    git("mv", "programs/old_bench", "programs/new_bench")
    race = ab(threshold="90")
    statuses = {state["suite"]: state["status"] for state in race.report["states"]}
    assert statuses.keys() == {"a_bench", "copies/deep/er/a_bench", "old_bench", "new_bench"}
    assert (statuses["old_bench"], statuses["new_bench"]) == ("only_base", "only_target")
    assert [suite["name"] for suite in ab("--suite", "a_bench").report["suites"]] == ["a_bench"]
    assert "no suite 'c_bench'" in ab("--suite", "c_bench").errors


def test_without_cmake_a_program_of_an_earlier_commit_does_not_come_back():
    copied_programs("*_bench", "a_bench", "old_bench")
    assert len(raced()[0]) == 2
    git("rm", "--quiet", "programs/old_bench")
    commit()
    assert raced()[1].statuses["old_bench"] == "only_base"
    assert raced(flags=["--base", "HEAD"])[0] == ["a_bench"]


def test_a_file_with_the_very_name_of_the_glob_wins():
    copied_programs("run[12]", "run[12]", "run1")
    assert raced()[0] == ["copies"]


def test_a_glob_that_matches_nothing_is_an_error():
    copied_programs("*_NVBENCH", "tool")
    race = ab()
    assert race.code == 3
    assert "suite copies: the target's build made no program that matches" in race.errors
