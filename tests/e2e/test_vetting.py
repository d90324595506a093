"""That a race is of the right code, built alike."""

import shutil
from pathlib import Path

import pytest

from helpers import commit, git, run, script, write
from projects import LISTS, NVCC, build_log, cmake, move_to_plain_folders, race, start, suite

IDENTICAL = "is identical on both sides"
UNEXPLAINED = "the change does not explain it"


@pytest.fixture(autouse=True)
def _plain_folders(_own_folder, tmp_path, monkeypatch):
    move_to_plain_folders(tmp_path, monkeypatch)


def start_without_cmake(command, files, extra=""):
    steps = f"[build]\ncommand = '''{command}'''\n"
    return start({"photofinish.toml": steps + suite(extra=extra), **files})


def compile_library(flags=""):
    return f"cc -shared -fPIC -O1 {flags} {{source}}/lib/*.c -o {{build}}/libwork.so"


LINK = "cc bench.c -L{build} -lwork -Wl,-rpath,{build} -o {build}/bench"


def test_an_installed_copy_of_the_projects_library_is_refused(tmp_path, monkeypatch):
    start_without_cmake(f"{compile_library()} && {LINK}", {})
    installed = tmp_path / "installed"
    installed.mkdir()
    assert (
        run("cc", "-shared", "-fPIC", "lib/work.c", "-o", installed / "libwork.so").returncode == 0
    )
    monkeypatch.setenv("LD_LIBRARY_PATH", str(installed))
    raced = race()
    assert raced.code == 3
    assert f"loads {installed}/libwork.so in place of its own" in raced.errors
    assert "head/build/libwork.so" in raced.errors

    cure = 'env = { LD_LIBRARY_PATH = "{build}" }'
    assert cure in raced.errors
    write({"photofinish.toml": Path("photofinish.toml").read_text() + cure})
    assert race().code == 0


@pytest.mark.parametrize("key", ["command", "executable"])
def test_what_a_script_loads_is_checked_in_its_first_run(tmp_path, key):
    start_without_cmake(f"{compile_library()} && {LINK}", {})
    made = run("cc", "-shared", "-fPIC", "lib/work.c", "-o", tmp_path / "libwork.so")
    assert made.returncode == 0
    script("launch", f'LD_LIBRARY_PATH={tmp_path} "$PLACE/bench"')
    settings = Path("photofinish.toml").read_text() + 'env = { PLACE = "{build}" }'
    commit(
        {"photofinish.toml": settings.replace('executable = "{build}/bench', f'{key} = "./launch')}
    )
    raced = race("--base", "HEAD")
    assert raced.code == 3
    assert f"loads {tmp_path}/libwork.so in place of its own" in raced.errors


def test_a_library_that_neither_side_makes_may_be_shared(tmp_path, monkeypatch):
    start_without_cmake(f"cc bench.c -L{tmp_path} -lwork -o {{build}}/bench", {})
    assert (
        run("cc", "-shared", "-fPIC", "lib/work.c", "-o", tmp_path / "libwork.so").returncode == 0
    )
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    raced = race()
    assert raced.code == 0
    assert IDENTICAL in raced.notes


def test_a_copied_build_that_loads_the_targets_library_is_refused():
    start()
    cmake("-B", "build", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release")
    cmake("--build", "build")
    shutil.copytree("build", "../copy")
    raced = race("--target-build", "build", "--base-build", "../copy")
    assert raced.code == 3
    assert f"base loads {Path.cwd()}/build/lib/libwork.so in place of" in raced.errors


def test_identical_code_is_told_from_each_kind_of_change():
    table = "int one(void) { return 1; }\nint two(void) { return 2; }\nint (*pick)(void) = %s;\n"
    call = "int getuid(void), getgid(void);\nint who(void) { return %s(); }\n"
    files = {
        "lib/table.c": table % "one",
        "lib/call.c": call % "getuid",
        "lib/data.c": "int counter = 5;\n",
    }
    start_without_cmake(f"{compile_library('-g')} && {LINK}", files)
    write({"lib/work.h": "// A comment moves the lines.\n#define AMOUNT 1\n"})
    raced = race()
    assert IDENTICAL in raced.report["notes"][0]
    assert raced.states["bench"]["rounds"] >= 8

    for path, text in {
        "lib/work.h": "#define AMOUNT 3\n",
        "lib/data.c": "int counter = 6;\n",
        "lib/table.c": table % "two",
        "lib/call.c": call % "getgid",
    }.items():
        git("checkout", "--quiet", ".")
        write({path: text})
        raced = race()
        assert raced.code == 0
        assert IDENTICAL not in raced.notes, path


def test_a_long_search_path_does_not_hide_identical_code():
    padding = "-Wl,-rpath,$(cat padding)"
    start_without_cmake(f"{compile_library(padding)} && {LINK} {padding}", {"padding": "/x"})
    write({"padding": "/x" * 2500})
    assert IDENTICAL in race().notes


@pytest.mark.skipif(not NVCC, reason="needs nvcc")
def test_device_code_and_its_architectures_are_compared():
    kernel = (
        "namespace { __global__ void scale(float* p) { p[threadIdx.x] *= %s; } }\n"
        'extern "C" int work(int n) { if (n) scale<<<1, 1>>>(nullptr); return 0; }\n'
    )
    library = (
        f"cmp -s k.cu {{build}}/k.cu && cmp -s arch {{build}}/arch || {NVCC} -shared -lineinfo "
        "-Xcompiler -fPIC -Xfatbin=-compress-all -arch=$(cat arch) k.cu -o {build}/libwork.so"
    )
    start_without_cmake(
        f"{library} && cp k.cu arch {{build}} && {LINK}", {"k.cu": kernel % "3.f", "arch": "sm_90"}
    )
    write({"k.cu": "// Only words.\n" + kernel % "3.f"})
    raced = race()
    assert IDENTICAL in raced.notes, raced.errors
    write({"k.cu": kernel % "5.f"})
    raced = race()
    assert raced.code == 0
    assert IDENTICAL not in raced.notes
    write({"arch": "sm_80"})
    assert "compute_90 sm_90 on base, compute_80 sm_80 on the target" in race().errors


def test_a_debug_build_stops_the_race_before_base_is_built():
    start(build='directory = "build"', options="")
    cmake("-B", "build", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Debug")
    touched = 'if(CMAKE_BUILD_TYPE STREQUAL "Debug")\n  message("Slow")\nendif()\n'
    write({"CMakeLists.txt": LISTS + touched})
    raced = race()
    assert raced.code == 3
    assert "CMAKE_BUILD_TYPE: only the target has Debug" in raced.errors
    assert "$ cmake --build" not in build_log(raced, "main")

    raced = race("--allow-build-differences")
    assert raced.code == 0
    assert "Debug" in raced.report["warnings"][0]
    assert "--allow-build-differences" in raced.report["command"]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["-DFAST=ON"], "only the target has -ffast-math"),
        (["-DCMAKE_C_FLAGS=-funroll-loops"], "CMAKE_C_FLAGS: only the target has -funroll-loops"),
        pytest.param(
            ["-DCMAKE_C_COMPILER=clang"],
            "CMAKE_C_COMPILER: GNU",
            marks=pytest.mark.skipif(not shutil.which("clang"), reason="needs clang"),
        ),
    ],
)
def test_a_touched_build_file_excuses_no_setting_of_the_users(options, named):
    start(build='directory = "build"', generator="Unix Makefiles")
    cmake("-B", "build", "-G", "Unix Makefiles", "-DCMAKE_BUILD_TYPE=Release", *options)
    write({"CMakeLists.txt": LISTS + "add_custom_target(more)\n"})
    raced = race()
    assert raced.code == 3
    assert UNEXPLAINED in raced.errors
    assert named in raced.errors


def test_between_builds_of_ours_any_edit_to_a_build_file_explains_a_difference():
    lists = LISTS + (
        "add_library(tuned INTERFACE)\ntarget_compile_options(tuned INTERFACE -O2)\n"
        "file(READ number number)\nfile(READ level level)\n"
        "target_compile_options(work PRIVATE -DP_BUILD_NUMBER=${number} -O${level})\n"
    )
    start({"CMakeLists.txt": lists, "number": "1", "level": "3"})
    write({"number": "2", "level": "1"})
    refusal = race().report["unfinished"].splitlines()[0]
    assert refusal.endswith("-O3 on base, -O1 on the target")
    write({"level": "3", "CMakeLists.txt": lists + "target_link_libraries(bench tuned)\n"})
    raced = race()
    assert (raced.code, "-O3 on base, -O2 on the target" in raced.notes) == (0, True)


def test_builds_of_different_generators_are_alike():
    own = (
        "set_source_files_properties(bench.c PROPERTIES COMPILE_OPTIONS -O1 COMPILE_DEFINITIONS A)"
    )
    start({"CMakeLists.txt": LISTS + own})
    cmake("-B", "../made", "-G", "Unix Makefiles", "-DCMAKE_BUILD_TYPE=Release")
    cmake("--build", "../made")
    raced = race("--base-build", "../made")
    assert raced.code == 0, raced.errors
    assert "configured from this working tree" in raced.report["warnings"][0]


@pytest.mark.parametrize("export", ["ON", "OFF"])
def test_what_the_change_sets_is_reported_and_stamps_are_not(export):
    stamps = (
        "execute_process(COMMAND git rev-parse HEAD OUTPUT_VARIABLE sha\n"
        "  OUTPUT_STRIP_TRAILING_WHITESPACE)\n"
        'target_compile_definitions(bench PRIVATE AT="${sha}" DATA="${CMAKE_SOURCE_DIR}/data")\n'
    )
    options = f"-DCMAKE_BUILD_TYPE=Release -DCMAKE_EXPORT_COMPILE_COMMANDS={export}"
    start({"CMakeLists.txt": LISTS + stamps}, options=options)
    lists = LISTS.replace('"" OFF', '"" ON') + "target_compile_options(work PRIVATE -O1)\n"
    commit({"CMakeLists.txt": lists + stamps})
    raced = race()
    assert (raced.code, raced.report["warnings"]) == (0, []), raced.errors
    assert "FAST: OFF on base, ON on the target" in raced.notes
    assert "-O3 on base, -O1 -ffast-math on the target" in raced.notes
    assert "-DAT" not in raced.notes
    assert "-DDATA" not in raced.notes
