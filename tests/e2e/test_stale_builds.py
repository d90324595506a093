"""That no side runs with an earlier build's leftovers, or with the other side's files."""

import shutil
from pathlib import Path

import pytest

from helpers import commit, git, write
from projects import LISTS, cmake, config, move_to_plain_folders, race, start, state_of, suite

RELEASE = ["-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release"]
OWN = 'directory = "build"'
FAILS_IF_TOLD = {"bench.c": "int main(void) {\n#ifdef BAD\n  return 1;\n#endif\n}\n"}
READS_BESIDE_ITSELF = {
    "bench.c": "#include <stdio.h>\n"
    'int main(void) { return getc(fopen(__FILE__ ".data", "r")) != \'1\'; }\n',
    "bench.c.data": "1",
}


@pytest.fixture(autouse=True)
def _plain_folders(_own_folder, tmp_path, monkeypatch):
    move_to_plain_folders(tmp_path, monkeypatch)


def assert_only_the_target_fails(*flags):
    raced = race(*flags)
    assert (raced.code, raced.statuses) == (1, {"bench": "failed"}), raced.errors
    return raced


@pytest.mark.skipif(not shutil.which("ccache"), reason="needs ccache")
def test_each_side_reads_the_file_beside_its_own_source(tmp_path, monkeypatch):
    monkeypatch.setenv("CCACHE_DIR", str(tmp_path / "theirs"))
    monkeypatch.setenv("CMAKE_C_COMPILER_LAUNCHER", "ccache")
    start(READS_BESIDE_ITSELF)
    write({"bench.c.data": "2"})
    assert_only_the_target_fails()
    write({"photofinish.toml": config(suites=suite(extra='cwd = "/"'))})
    assert_only_the_target_fails()

    write({"photofinish.toml": config(build=OWN)})
    assert_only_the_target_fails()
    assert f"{Path.cwd()}/bench.c.data".encode() in Path("build/bench").read_bytes()


@pytest.mark.parametrize("setting", ['option(BAD "" %s)', 'set(BAD %s\n  CACHE STRING "")'])
def test_a_default_that_the_users_folder_would_ignore_is_built_in_the_cache(setting):
    lists = f"{LISTS}{setting}\nif(BAD)\n  target_compile_definitions(bench PRIVATE BAD)\nendif()\n"
    start({"CMakeLists.txt": lists % "OFF", **FAILS_IF_TOLD}, build=OWN)
    cmake("-B", "build", *RELEASE)
    write({"CMakeLists.txt": lists % "ON"})
    assert "BAD is still 'OFF'" in assert_only_the_target_fails().notes
    cmake("-B", "build", "-DBAD=1")
    assert "is built in the cache" not in race("--dry-run").errors


def test_the_users_folder_sees_all_that_configuring_reads():
    reads = (
        "file(GLOB more more/*.c)\nfile(READ amount amount)\n"
        'file(WRITE ${CMAKE_BINARY_DIR}/amount.c "int amount = ${amount};")\n'
        "target_sources(bench PRIVATE ${more} ${CMAKE_BINARY_DIR}/amount.c)\n"
    )
    bench = "extern int amount;\nint main(void) { return amount; }\n"
    start({"CMakeLists.txt": LISTS + reads, "amount": "0", "bench.c": bench}, build=OWN)
    assert race().code == 0
    write({"amount": "1"})
    assert_only_the_target_fails()
    early = "void _exit(int);\n__attribute__((constructor)) void early(void) { _exit(1); }\n"
    write({"amount": "0", "more/early.c": early})
    assert_only_the_target_fails()


def test_a_program_that_cmake_no_longer_makes_there_is_refused():
    start(build=OWN)
    assert race().code == 0
    moved = "set_target_properties(bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin)\n"
    write({"CMakeLists.txt": LISTS + moved, "bench.c": "int main(void) { return 1; }\n"})
    raced = race()
    assert (raced.code, "CMake no longer makes" in raced.errors) == (3, True)
    copied = "add_custom_command(TARGET bench POST_BUILD COMMAND cp bin/bench bench)\n"
    write({"CMakeLists.txt": LISTS + moved + copied})
    assert_only_the_target_fails()


@pytest.mark.parametrize(
    ("theirs", "named"),
    [
        (["-G", "Unix Makefiles", "-DCMAKE_BUILD_TYPE=Release"], "CMAKE_GENERATOR"),
        (["-G", "Ninja", "-DCMAKE_BUILD_TYPE=Debug"], "CMAKE_BUILD_TYPE"),
        ([*RELEASE, "-DCMAKE_C_COMPILER=gcc"], "CMAKE_C_COMPILER"),
    ],
)
def test_a_folder_with_other_settings_than_the_commands_is_left_alone(theirs, named):
    options = "-DCMAKE_BUILD_TYPE=Release -D CMAKE_C_COMPILER:FILEPATH=cc"
    start(FAILS_IF_TOLD, build=OWN, options=options)
    cmake("-B", "build", *theirs)
    before = state_of("build")
    write({"bench.c": "int main(void) { return 1; }\n"})
    assert f"its {named} is" in assert_only_the_target_fails().notes
    refused = race("--target-build", "build")
    assert (refused.code, f"its {named} is" in refused.errors) == (2, True)
    assert state_of("build") == before


def test_a_flag_in_a_makefile_starts_the_build_afresh():
    rules = "include flags.mk\nbench: bench.o\nbench.o: bench.c\n"
    settings = 'build.command = "make"\n' + suite().replace("{build}/", "")
    start({"Makefile": rules, "flags.mk": "", "photofinish.toml": settings, **FAILS_IF_TOLD})
    assert race().code == 0
    write({"flags.mk": "CFLAGS = -DBAD\n"})
    assert_only_the_target_fails()


def test_a_prebuilt_base_must_have_built_what_it_could():
    start()
    git("clone", "--quiet", "--no-hardlinks", ".", "../old")
    cmake("-S", "../old", "-B", "../old/build", *RELEASE)
    lists = LISTS + "add_executable(new bench.c lib/work.c)\n"
    commit({"CMakeLists.txt": lists, "photofinish.toml": config(suites=suite("new") + suite())})
    raced = race("--base-build", "../old/build")
    assert (raced.code, "First build bench in " in raced.errors) == (3, True)
    cmake("--build", "../old/build")
    assert race("--base-build", "../old/build").statuses["new"] == "only_target"
