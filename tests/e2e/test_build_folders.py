"""Where the sides are built, and how little."""

import shutil
from pathlib import Path

import pytest

from helpers import commit, git, script, write
from projects import (
    FILES,
    LISTS,
    NVCC,
    build_log,
    cmake,
    config,
    move_to_plain_folders,
    race,
    start,
    state_of,
    suite,
)

needs_ccache = pytest.mark.skipif(not shutil.which("ccache"), reason="needs ccache")
GENERATORS = ["Ninja", "Unix Makefiles"]
RELEASE = ["-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release"]
FAILING = {"lib/work.h": "#define AMOUNT 99\n"}


@pytest.fixture(autouse=True)
def _plain_folders(_own_folder, tmp_path, monkeypatch):
    move_to_plain_folders(tmp_path, monkeypatch)


def shell_config(build, suite_command="true"):
    return f'[build]\n{build}\n[[suite]]\nname = "s"\ncommand = "{suite_command}"\ngpu = false\n'


def test_the_users_build_is_reused_and_left_up_to_date():
    start(build='directory = "out/build"')
    cmake("-B", "out/build", *RELEASE)
    cmake("--build", "out/build")
    write({"out/build/mine": "", **FAILING})
    raced = race()
    assert (raced.code, raced.statuses) == (1, {"bench": "failed"}), raced.errors
    assert "work.c" in build_log(raced, "target")
    assert "steady.c" not in build_log(raced, "target")
    assert "no work to do" in cmake("--build", "out/build")
    assert Path("out/build/mine").exists()
    assert not Path("out/build/other").exists()
    git("add", "lib")
    assert raced.report["target"]["uncommitted_hash"] == git("write-tree")


def test_the_users_folder_is_configured_only_when_it_must_be(tmp_path):
    log = tmp_path / "configured"

    def steps(word):
        return shell_config(
            f'directory = "b"\nconfigure = "echo {word} {{source}} >> {log}"\n'
            'command = "date +%N > {build}/made"'
        )

    def configures():
        log.write_text("")
        raced = race()
        assert (raced.code, raced.report["warnings"]) == (0, [])
        return str(Path.cwd()) in log.read_text()

    start({"photofinish.toml": steps("one")})
    assert configures()
    write({"b/mine": ""})
    assert not configures()
    write({"bench.c": "edited"})
    assert configures()
    write({"photofinish.toml": steps("two")})
    assert configures()
    assert Path("b/mine").exists()
    shutil.rmtree("b")
    assert configures()


def test_a_target_that_an_edit_adds_is_built_in_the_users_folder():
    settings = {"build": 'directory = "build"', "generator": "Unix Makefiles"}
    start(**settings)
    assert race().code == 0
    write(
        {
            "CMakeLists.txt": LISTS + "add_executable(new bench.c lib/work.c)\n",
            "photofinish.toml": config(**settings, suites=suite("new") + suite()),
        }
    )
    assert race().statuses["new"] == "only_target"


def test_only_the_working_tree_is_built_in_the_users_folder():
    start({"photofinish.toml": shell_config('directory = "b"\ncommand = "touch {build}/made"')})
    assert [race("HEAD").code, race("--no-target-build").code] == [0, 0]
    assert not Path("b").exists()
    assert race("--target-build", "c/").code == 0
    assert Path("c/made").exists()


def test_an_edit_during_the_build_is_reported():
    start({"photofinish.toml": shell_config('command = "echo >> bench.c; touch generated"')})
    (warning,) = race("--target-build", "b").report["warnings"]
    assert "edited during the build (bench.c)" in warning


def test_an_unused_build_earns_a_hint_and_is_not_touched():
    start({"photofinish.toml": shell_config('command = "test ! -e build"')})
    cmake("-B", "build", *RELEASE)
    before = state_of("build")
    raced = race()
    assert raced.code == 0
    assert "--target-build build" in raced.errors
    assert state_of("build") == before


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--target-build", "../foreign"], "which is not this working tree"),
        (["--target-build", "."], "holds the working tree"),
        (["--target-build", "b", "HEAD"], "builds the working tree"),
        (["--target-build", "b", "--base-build", "./b/"], "the target's own build folder"),
        (["--base-build", "bench.c"], "is not a folder"),
        (["--base-build", "b", "--executables", "/bin/true", "/bin/true"], "builds nothing"),
    ],
)
def test_a_folder_that_cannot_serve_is_refused(tmp_path, flags, cause):
    start()
    write({"../foreign/CMakeCache.txt": f"CMAKE_HOME_DIRECTORY:INTERNAL={tmp_path}\n"})
    raced = race(*flags)
    assert raced.code == 2
    assert cause in raced.errors
    assert git("status", "--porcelain") == ""


def test_base_is_built_in_a_new_folder_and_kept_up_to_date_there():
    steps = (
        'configure = "test -e {build}/made || { rm -r {build}; mkdir {build}; }"\n'
        'command = "test -e {build}/made || cp lib/work.h {build}/made"'
    )
    start({"photofinish.toml": shell_config(steps)})
    assert race("--base-build", "base").code == 0
    assert Path("base/made").read_text() == "#define AMOUNT 1\n"
    assert git("status", "--porcelain") == ""

    shutil.copytree("base", "../copy")
    kept = state_of("../copy")
    commit({**FAILING, "CMakeLists.txt": ""})
    for folder in ("base", "../copy"):
        assert race("--base", "HEAD", "--base-build", folder).code == 0
    assert Path("base/made").read_text() == FAILING["lib/work.h"]
    assert state_of("../copy") == kept


def test_an_existing_build_of_base_is_used_as_it_stands():
    base = start()
    git("clone", "--quiet", "--no-hardlinks", ".", "../old")
    cmake("-S", "../old", "-B", "../old/build", *RELEASE)
    cmake("--build", "../old/build")
    before = state_of("../old")
    commit(FAILING)
    raced = race("--base-build", "../old/build")
    assert (raced.code, raced.report["warnings"]) == (1, [])
    assert f"is at {base[:10]}" in raced.notes
    (warning,) = race("--base", "HEAD", "--base-build", "../old/build").report["warnings"]
    assert f"is at {base[:10]}, but base is" in warning
    assert state_of("../old") == before


@pytest.mark.parametrize("generator", GENERATORS)
def test_suites_that_base_lacks_are_only_the_targets(generator):
    commit({**FILES, "photofinish.toml": ""})
    git("rm", "--quiet", "photofinish.toml")
    commit()
    suites = suite() + suite("new") + suite("tool", key="command")
    added = "".join(f"add_executable({name} main.c)\n" for name in ("new", "tool"))
    write(
        {
            "photofinish.toml": config(generator=generator, suites=suites),
            "CMakeLists.txt": LISTS + added,
            "main.c": "int main(void) { return 0; }\n",
        }
    )
    raced = race("--base", "HEAD")
    assert raced.code == 0, raced.errors
    assert [raced.statuses[name] for name in ("new", "tool")] == ["only_target"] * 2
    assert raced.states["bench"]["rounds"] >= 8
    assert build_log(raced, "main").count("$ cmake --build") == 1


@pytest.mark.parametrize("tool", ["make", "ninja"])
@pytest.mark.parametrize("broken", [False, True])
def test_a_missing_rule_is_told_from_a_real_failure_of_base(tool, broken):
    def rules(**sources):
        make = [f"{name}: {source}\n\tcp $< $@\n" for name, source in sources.items()]
        ninja = [f"build {name}: cp {source}\n" for name, source in sources.items()]
        return {
            "Makefile": "".join(make),
            "build.ninja": "rule cp\n  command = cp $in $out\n" + "".join(ninja),
        }

    def suites(*names):
        listed = "".join(suite(name).replace("{build}/", "") for name in names)
        return {"photofinish.toml": f'build.command = "{tool} {{targets}}"\n{listed}'}

    on_base = {"old": "/bin/true", "unlisted": "gone" if broken else "/bin/true"}
    commit({**rules(**on_base), **suites("old")})
    names = ["new", "old", "unlisted"]
    write({**rules(**dict.fromkeys(names, "/bin/true")), **suites(*names)})
    raced = race("--base", "HEAD")
    if broken:
        assert raced.code == 3
        assert "the build failed on base" in raced.errors
    else:
        assert (raced.code, raced.statuses["new"]) == (0, "only_target")
        assert raced.states["unlisted"]["rounds"] >= 8


def hits_in(log):
    """By source file, whether each of its compilations was a hit, in order."""
    hits = {}
    for record in log.read_text().split("# ")[1:]:
        hits.setdefault(Path(record.splitlines()[0]).name, []).append("cache_hit" in record)
    return hits


@needs_ccache
@pytest.mark.parametrize(
    ("generator", "build", "kind"),
    [("Ninja", "", "RelWithDebInfo"), ("Unix Makefiles", 'directory = "cpp/build"', "Release")],
)
def test_base_gets_unchanged_objects_from_the_compiler_cache(
    tmp_path, monkeypatch, generator, build, kind
):
    monkeypatch.setenv("CCACHE_STATSLOG", str(tmp_path / "hits"))
    start(generator=generator, build=build, options=f"-DCMAKE_BUILD_TYPE={kind}")
    write({"lib/work.h": "#define AMOUNT 2\n"})
    raced = race("--no-target-build")
    assert raced.code == 0, raced.errors
    hits = hits_in(tmp_path / "hits")
    assert (hits["steady.c"], hits["work.c"]) == ([False, True], [False, False])
    assert list(tmp_path.glob("the cache/*/ccache"))

    # The relative paths that ccache leaves must still lead the build to a changed header.
    write(FAILING)
    assert race("--no-target-build").statuses == {"bench": "failed"}


@needs_ccache
@pytest.mark.skipif(not NVCC, reason="needs nvcc")
def test_the_compiler_cache_sees_a_change_in_host_only_cuda_code(tmp_path, monkeypatch):
    monkeypatch.setenv("CCACHE_STATSLOG", str(tmp_path / "hits"))
    monkeypatch.setenv("CUDACXX", NVCC)
    source = "int main() {\n#ifndef __CUDA_ARCH__\n  return %d;\n#endif\n}\n"
    lists = "cmake_minimum_required(VERSION 3.25)\nproject(p CUDA)\nadd_executable(bench a.cu b.cu)"
    files = {"CMakeLists.txt": lists, "a.cu": source % 0, "b.cu": "auto* at = __FILE__;"}
    start(files, generator="Unix Makefiles")
    write({"a.cu": source % 1})
    raced = race()
    assert (raced.code, raced.statuses) == (1, {"bench": "failed"}), raced.errors
    hits = hits_in(tmp_path / "hits")
    assert (hits["a.cu"], hits["b.cu"]) == ([False, False], [False, True])
    (program,) = tmp_path.glob("the cache/*/base/build/bench")
    assert b"../source/b.cu" in program.read_bytes()


@needs_ccache
def test_the_users_choice_of_launcher_or_none_is_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("CCACHE_STATSLOG", str(tmp_path / "hits"))
    start(build="compiler_cache = false")
    assert race().code == 0
    launcher = script(tmp_path / "launcher", f'echo >> {tmp_path}/launched; exec "$@"')
    monkeypatch.setenv("CMAKE_C_COMPILER_LAUNCHER", str(launcher))
    write({"photofinish.toml": config()})
    assert race().code == 0
    assert (tmp_path / "launched").exists()
    assert not (tmp_path / "hits").exists()
