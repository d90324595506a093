"""Each side has its own commit of every submodule."""

import shutil
from pathlib import Path

import pytest

from helpers import commit, git, write
from projects import race, state_of


def commit_in(folder, files):
    write({f"{folder}/{name}": text for name, text in files.items()})
    git("-C", folder, "add", "--all")
    git("-C", folder, "commit", "--quiet", "--message", "A change")
    return git("-C", folder, "rev-parse", "HEAD")


@pytest.fixture(autouse=True)
def _project(_own_folder, tmp_path, monkeypatch):
    """Has the submodule `lib`, which has `deep`. Their URLs are relative to the project's."""
    write({tmp_path / "gitconfig": '[protocol "file"]\nallow = always\n'})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    for folder in ("../deep", "../lib", "."):
        git("init", "--quiet", "--initial-branch=main", folder)
    commit_in("../deep", {"value": "deep1"})
    git("-C", "../lib", "submodule", "--quiet", "add", "../deep")
    commit_in("../lib", {"value": "lib1", "steady": ""})
    git("submodule", "--quiet", "add", "../lib", "third party/lib")
    git("submodule", "--quiet", "update", "--init", "--recursive")
    listing = "find 'third party' -type f -name '*value' | sort | xargs -d '\\\\n' -r cat"
    commit(
        {
            "photofinish.toml": f'build.command = "({listing}; echo) >> {tmp_path}/seen"\n'
            '[[suite]]\nname = "s"\ncommand = "true"\ngpu = false\n'
        }
    )
    git("switch", "--quiet", "--create", "feature")


def seen(*arguments):
    """What the builds of the target and of base found, and the race."""
    Path("../seen").write_text("")
    raced = race(*arguments)
    assert raced.code == 0, raced.errors
    return Path("../seen").read_text().splitlines(), raced


def pin_a_commit_that_only_upstream_has():
    sha = commit_in("../lib", {"value": "lib2"})
    git("update-index", "--cacheinfo", "160000", sha, "third party/lib")
    git("commit", "--quiet", "--message", "A change")


def test_uncommitted_edits_in_submodules_are_raced_and_nothing_is_written():
    shutil.rmtree("../lib")
    write({"third party/lib/deep/value": "deep2", "third party/lib/new-value": "new"})
    # Git freshens the time of an object that it would write again.
    before = {path: state[0] for path, state in state_of(".").items()}
    found, raced = seen("--output-dir", "../results")
    assert found == ["deep2newlib1", "deep1lib1"]
    assert raced.report["target"]["uncommitted_hash"]
    assert {path: state[0] for path, state in state_of(".").items()} == before


def test_only_what_changed_in_a_submodule_is_rewritten(tmp_path):
    assert seen()[1].report["target"]["uncommitted_hash"] is None
    (steady,) = tmp_path.glob("*/*/head/source/third party/lib/steady")
    written = steady.stat().st_mtime_ns
    commit_in("third party/lib", {"value": "lib2"})
    assert seen()[0] == ["deep1lib2", "deep1lib1"]
    assert steady.stat().st_mtime_ns == written


def test_missing_commits_are_fetched_once_and_into_the_cache():
    pin_a_commit_that_only_upstream_has()
    git("submodule", "--quiet", "deinit", "--force", "--all")
    shutil.rmtree(".git/modules")
    assert seen()[0] == ["deep1lib2", "deep1lib1"]
    assert not Path(".git/modules").exists()
    shutil.rmtree("../lib")
    assert seen()[0] == ["deep1lib2", "deep1lib1"]


def test_a_submodule_that_git_may_not_fetch_is_left_empty_with_a_warning():
    seen()
    pin_a_commit_that_only_upstream_has()
    write({"../gitconfig": ""})
    found, raced = seen("HEAD")
    assert found == ["", "deep1lib1"]
    (warning,) = raced.report["warnings"]
    assert "third party/lib is left empty" in warning
    assert "not allowed" in warning


def test_a_removed_submodule_is_gone_from_the_target_and_borrowed_for_base():
    seen()
    shutil.rmtree("../lib")
    git("rm", "--quiet", "third party/lib")
    write({"third party/value": "own"})
    assert seen()[0] == ["own", "deep1lib1"]


def test_a_build_may_still_update_the_submodules_itself():
    settings = Path("photofinish.toml").read_text()
    update = "git submodule update --init --recursive && "
    write({"photofinish.toml": settings.replace('"(', f'"{update}('), "third party/lib/value": "2"})
    assert seen()[0] == ["deep12", "deep1lib1"]


def test_a_change_in_a_submodule_selects_the_suites_whose_paths_reach_it():
    suites = "".join(
        f'[[suite]]\nname = "{name}"\ncommand = "true"\ngpu = false\npaths = ["{glob}"]\n'
        for name, glob in (("inside", "third party/lib/deep/*"), ("elsewhere", "src/**"))
    )
    write({"photofinish.toml": suites, "third party/lib/deep/value": "deep2"})
    assert list(race().states) == ["inside"]
