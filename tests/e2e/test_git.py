"""What `ab` races in a real repository, and what it rebuilds."""

import json
import shlex
from pathlib import Path

import pytest

from helpers import PHOTOFINISH, ab, commit, git, run, write

pytestmark = pytest.mark.usefixtures("main_commit")

QUICK_SUITE = '[[suite]]\nname = "quick"\ncommand = "true"\ngpu = false\n'


def base_of(*arguments):
    commit({"photofinish.toml": Path("photofinish.toml").read_text().replace("sleep $", ": $")})
    return ab(*arguments).report["base"]


@pytest.mark.alone
def test_uncommitted_work_is_raced_against_main(main_commit):
    write({"delay": "0.012"})
    race = ab()
    assert (race.code, race.report["verdict"]) == (1, "regression")
    assert race.statuses == {"sleeper": "slower"}
    assert race.report["base"] == {"label": "main", "sha": main_commit, "uncommitted_hash": None}
    assert race.report["target"]["sha"] == main_commit
    git("add", "delay")
    assert race.report["target"]["uncommitted_hash"] == git("write-tree")


def test_a_configuration_that_was_saved_on_windows_reads_alike():
    write({"photofinish.toml": "\ufeff" + QUICK_SUITE.replace("\n", "\r\n")})
    assert list(ab().states) == ["quick"]


@pytest.mark.alone
def test_a_ref_is_raced_without_the_working_trees_edits():
    slow = commit({"delay": "0.012"})
    write({"delay": "not a number"})
    race = ab("main", "--base", "feature")
    assert (race.code, race.report["verdict"]) == (0, "improvement")
    assert race.report["base"]["sha"] == slow


def test_the_target_has_untracked_files_but_no_deleted_or_ignored_ones(tmp_path):
    commit({".gitignore": "ignored\n", "doomed": ""})
    Path("doomed").unlink()
    build = f'[build]\ncommand = "ls >> {tmp_path}/listing; echo --- >> {tmp_path}/listing"\n'
    write({"photofinish.toml": build + QUICK_SUITE, "new/é x": "", "ignored": ""})
    assert ab("--base", "HEAD").code == 0
    target, base, _ = (tmp_path / "listing").read_text().split("---")
    assert target.split() == ["delay", "new", "photofinish.toml"]
    assert base.split() == ["delay", "doomed", "photofinish.toml"]


@pytest.mark.alone
def test_others_commits_on_main_are_not_blamed_on_the_branch(main_commit):
    git("switch", "--quiet", "main")
    commit({"delay": "0.0001"})
    git("switch", "--quiet", "feature")
    commit({"readme": "words"})
    race = ab()
    assert race.report["base"]["sha"] == main_commit
    assert race.statuses == {"sleeper": "same"}
    assert "1 commit behind main" in race.notes


def test_upstream_is_found_whatever_the_remotes_are_called(main_commit):
    upstream_tip = commit({"merged": ""})
    for name, owner, tip in (("upstream", "me", main_commit), ("zed", "Real", upstream_tip)):
        git("remote", "add", name, f"git@example.invalid:{owner}/project.git")
        git("update-ref", f"refs/remotes/{name}/main", tip)
    assert base_of() == {"label": "zed/main", "sha": upstream_tip, "uncommitted_hash": None}

    write({"photofinish.toml": 'upstream = "https://example.invalid/me/project"\n' + QUICK_SUITE})
    assert base_of()["label"] == "upstream/main"
    write({"photofinish.toml": 'base = "main"\n' + QUICK_SUITE})
    assert base_of()["label"] == "main"


def test_work_pushed_to_a_forks_main_is_still_raced_against_upstream(main_commit):
    work = commit({"photofinish.toml": QUICK_SUITE})
    for name, tip in (("origin", work), ("upstream", main_commit)):
        git("remote", "add", name, f"/nowhere/{name}")
        git("update-ref", f"refs/remotes/{name}/main", tip)
    assert ab().report["base"]["sha"] == main_commit


@pytest.mark.alone
def test_a_merge_in_progress_is_not_blamed_for_what_it_brings_in():
    git("switch", "--quiet", "main")
    slower_main = commit({"delay": "0.008"})
    git("switch", "--quiet", "feature")
    commit({"readme": "words"})
    git("merge", "--quiet", "--no-commit", "main")
    race = ab()
    assert (race.report["base"]["sha"], race.statuses) == (slower_main, {"sleeper": "same"})


def test_an_edit_that_git_was_told_to_overlook_is_raced():
    git("update-index", "--assume-unchanged", "delay")
    write({"delay": "no such time"})
    assert ab().statuses == {"sleeper": "failed"}


def test_a_nested_repository_is_named_and_stops_nothing():
    git("init", "--quiet", "vendor")
    write({"vendor/file": "", "photofinish.toml": QUICK_SUITE})
    race = ab()
    assert race.code == 0
    assert "vendor/" in race.notes


def test_both_sides_are_rebuilt_when_the_compiler_flags_change(monkeypatch):
    build = '[build]\ncommand = "test -e {build}/flags || echo $CFLAGS > {build}/flags"\n'
    suite = QUICK_SUITE.replace("true", "grep -x -e $CFLAGS {build}/flags")
    commit({"photofinish.toml": build + suite})
    for flags in ("-O1", "-O2"):
        monkeypatch.setenv("CFLAGS", flags)
        assert ab("--base", "HEAD").code == 0


def test_a_suite_that_the_branch_adds_does_not_fail_the_base_build():
    def files(*names):
        suites = [
            f'name = "{n}"\nexecutable = "{n}"\ntargets = ["{n}"]\ngpu = false' for n in names
        ]
        return {
            "Makefile": f"{' '.join(names)}:\n\tcp /bin/true $@\n",
            "photofinish.toml": "\n[[suite]]\n".join(['build.command = "make {targets}"', *suites]),
        }

    commit(files("old"))
    write(files("old", "new"))
    race = ab("--base", "HEAD")
    assert (race.code, race.statuses["new"]) == (0, "only_target")
    assert race.states["old"]["rounds"] >= 8


@pytest.mark.parametrize(
    ("suite", "code", "cause"),
    [
        ('command = "{build}/typo"', 3, "nothing in suite s runs on either side"),
        ('command = "true"\ncwd = "typo"', 3, "typo, is not a folder"),
        ('executable = "{build}/typo"', 3, "did not make"),
        ('executable = "/bin/true"', 2, "both sides would run the one file"),
    ],
)
def test_a_suite_that_cannot_measure_the_change_is_no_pass(suite, code, cause):
    write({"photofinish.toml": f'{QUICK_SUITE}[[suite]]\nname = "s"\n{suite}\n'})
    race = ab()
    assert race.code == code
    assert cause in race.errors


def test_a_second_race_rebuilds_only_what_changed(tmp_path):
    log = tmp_path / "compiled"
    commit(
        {
            "Makefile": f"all: a.o b.o\n%.o: %.src\n\tcp $< $@ && cat $< >> {log}\n",
            "a.src": "a1 ",
            "b.src": "b1 ",
            "photofinish.toml": f'[build]\nconfigure = "echo configure >> {log}"\n'
            f'command = "make"\n{QUICK_SUITE}',
        }
    )

    def compiled_by_a_race():
        log.write_text("")
        assert ab("--base", "HEAD").code == 0
        return log.read_text().split()

    assert compiled_by_a_race() == ["configure", "a1", "b1"] * 2
    assert compiled_by_a_race() == []
    write({"b.src": "b2 "})
    assert compiled_by_a_race() == ["configure", "b2"]
    assert not Path("a.o").exists()


def test_a_changed_cmake_default_reaches_the_cached_build(tmp_path, monkeypatch):
    monkeypatch.setenv("PHOTOFINISH_CACHE_DIR", str(tmp_path / "cache"))
    lists = (
        'cmake_minimum_required(VERSION 3.25)\nproject(p NONE)\nset(CODE {} CACHE STRING "")\n'
        'file(WRITE ${{CMAKE_BINARY_DIR}}/run "exit ${{CODE}}")'
    )
    config = '[build]\nconfigure = "cmake -B {build}"\n' + QUICK_SUITE
    commit(
        {
            "CMakeLists.txt": lists.format(0),
            "photofinish.toml": config.replace('"true"', '"sh {build}/run"'),
        }
    )
    assert ab("--base", "HEAD").code == 0
    write({"CMakeLists.txt": lists.format(9)})
    assert "status 9" in ab("--base", "HEAD").states["quick"]["reason"]


def test_a_suite_that_base_lacks_is_not_raced_against_a_stale_program(main_commit):
    config = (
        '[build]\ncommand = "test ! -f tool || install tool {build}/tool"\n'
        '[[suite]]\nname = "tool"\nexecutable = "{build}/tool"\ngpu = false\n'
    )
    commit({"photofinish.toml": config + QUICK_SUITE, "tool": "#!/bin/sh\n"})
    assert ab("--base", "HEAD").states["tool"]["base"] is not None
    race = ab("--base", main_commit)
    assert (race.code, race.statuses["tool"]) == (0, "only_target")


def test_builds_can_ask_git_for_their_version(tmp_path):
    git("tag", "v1")
    build = f'[build]\ncommand = "git describe --tags --dirty >> {tmp_path}/versions"\n'
    commit({"photofinish.toml": build + QUICK_SUITE})
    assert ab().code == 0
    assert (tmp_path / "versions").read_text().split() == [git("describe", "--tags"), "v1"]


@pytest.mark.alone
def test_it_works_from_a_subfolder_of_a_linked_worktree(tmp_path, monkeypatch):
    commit({"sub/file": ""})
    git("worktree", "add", "--quiet", tmp_path / "linked")
    monkeypatch.chdir(tmp_path / "linked/sub")
    write({"../delay": "0.012"})
    assert ab().statuses == {"sleeper": "slower"}
    assert (tmp_path / "linked/benchmark_compare").is_dir()


def test_the_cache_survives_its_commits_being_pruned():
    commit({"photofinish.toml": QUICK_SUITE, "sub/only-here": "soon gone"})
    assert ab("--base", "HEAD").code == 0
    git("reset", "--quiet", "--hard", "main")
    git("reflog", "expire", "--expire=now", "--all")
    git("gc", "--quiet", "--prune=now")
    write({"photofinish.toml": QUICK_SUITE.replace("true", "test ! -e sub/only-here")})
    race = ab()
    assert race.code == 0, race.errors
    assert race.states["quick"]["rounds"] >= 8


def test_paths_choose_the_suites_and_flags_override_them():
    suites = "".join(
        QUICK_SUITE.replace("quick", name) + f'paths = ["/{name}/**"]\n' for name in ("io", "sort")
    )
    write({"photofinish.toml": suites, "sort/deep/untracked.cu": ""})
    race = ab()
    assert list(race.states) == ["sort"]
    assert "did not change: io" in race.notes
    assert list(ab("--suite", "io").states) == ["io"]
    assert list(ab("-b", "io").states) == ["io"]


def test_the_results_folder_is_complete_and_repeatable():
    commit({"photofinish.toml": QUICK_SUITE.replace("true", "echo said")})
    printed = ab("--seed", "7").report
    (folder,) = Path("benchmark_compare").iterdir()
    assert json.loads((folder / "comparison.json").read_text()) == printed
    assert (folder / "COMPARISON.md").read_text().startswith("# Benchmark Comparison: main vs")
    for side in ("main", "target"):
        (state,) = json.loads((folder / side / "quick.json").read_text())["states"]
        assert len(state["rounds"]) == printed["states"][0]["rounds"]
        assert (folder / side / "quick.log").read_text() == "said\n"
    assert git("status", "--porcelain") == ""

    again = run(PHOTOFINISH, *shlex.split(printed["command"])[1:], "--format", "json")
    repeated = json.loads(again.stdout)
    assert (repeated["seed"], repeated["target"]["sha"]) == (7, printed["target"]["sha"])
