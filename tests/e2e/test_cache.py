"""The cache's place, its cap, and `photofinish clean`."""

import fcntl
import os
from pathlib import Path

import pytest

from helpers import PHOTOFINISH, commit, git, run, write
from projects import race

MEBIBYTE = 1 << 20


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """Shared with other files, as a home folder would be."""
    root = tmp_path / "home"
    monkeypatch.setenv("PHOTOFINISH_CACHE_DIR", str(root))
    write(
        {
            root / "thesis/.gitignore": "*\n",
            root / "thesis/lock": "",
            root / "photos-0123456789ab/lock": "",
            root / "photos-0123456789ab/.gitignore": "a\n",
        }
    )
    (root / "link-0123456789ab").symlink_to("thesis")
    git("init", "--quiet", "--initial-branch=main")
    commit({"photofinish.toml": '[[suite]]\nname = "s"\ncommand = "true"\ngpu = false\n'})
    return root


def names_in(cache):
    """Of the repositories' folders, having checked that the others are intact."""
    names = {path.name.split("-")[0] for path in cache.iterdir()}
    assert names >= {"thesis", "photos", "link"}
    assert (cache / "thesis/lock").exists()
    return names - {"thesis", "photos", "link"}


def other_repository(cache, name, last_used=0):
    """As the first release left it."""
    folder = cache / f"{name}-00000000000f"
    write({folder / "lock": "", folder / ".gitignore": "*\n", folder / "base/build/a": ""})
    (folder / "base/build/a").write_bytes(os.urandom(2 * MEBIBYTE))
    (folder / "base/build/link").symlink_to(cache / "thesis")
    os.utime(folder / ".gitignore", (last_used, last_used))
    return folder


def held(folder):
    lock = (folder / "lock").open()
    fcntl.flock(lock, fcntl.LOCK_EX)
    return lock


OWN = "the_user_s_work"


def test_the_least_recently_used_make_room_unless_they_are_in_use(cache, monkeypatch):
    for age, name in enumerate(["busy", "old", "recent"]):
        other_repository(cache, name, last_used=age * 1000)
    with held(cache / "busy-00000000000f"):
        assert race().code == 0
        assert names_in(cache) == {"busy", "old", "recent", OWN}
        monkeypatch.setenv("PHOTOFINISH_CACHE_SIZE", "5.5M")
        assert "old-00000000000f" in race().errors
        assert names_in(cache) == {"busy", "recent", OWN}
        raced = race("--cache-size", "1 KiB")
        assert raced.code == 0
        assert "over the cap" in raced.errors
        assert names_in(cache) == {"busy", OWN}


def test_clean_removes_this_repositorys_folder_only(cache):
    other_repository(cache, "other")
    assert race().code == 0
    assert "Would free" in run(PHOTOFINISH, "clean", "--dry-run").stdout
    (own,) = cache.glob(f"{OWN}-*")
    with held(own):
        assert run(PHOTOFINISH, "clean").returncode == 3
    assert (own / "head/source/photofinish.toml").exists()
    assert "Freed" in run(PHOTOFINISH, "clean").stdout
    assert names_in(cache) == {"other"}
    assert "Nothing to remove" in run(PHOTOFINISH, "clean").stdout
    assert race().code == 0


def test_clean_all_works_anywhere_and_spares_what_is_not_ours_or_is_in_use(cache, tmp_path):
    other_repository(cache, "idle")
    assert run(PHOTOFINISH, "clean", cwd=cache).returncode == 2
    with held(other_repository(cache, "busy")):
        cleaned = run(PHOTOFINISH, "clean", "--all", cwd=tmp_path)
    assert cleaned.returncode == 0
    assert "Freed 2.0" in cleaned.stdout
    assert "which a race is using" in cleaned.stdout
    assert names_in(cache) == {"busy"}


def test_the_flag_places_the_cache(cache):
    assert race("--cache-dir", "here").code == 0
    assert (len(list(Path("here").iterdir())), names_in(cache)) == (1, set())
    assert git("status", "--porcelain") == ""
    run(PHOTOFINISH, "clean", "--cache-dir", "here")
    assert list(Path("here").iterdir()) == []


@pytest.mark.usefixtures("cache")
@pytest.mark.parametrize("size", ["", "big", "-1G", "5X", "1e400", "99999999999T"])
def test_a_bad_size_is_refused(size):
    raced = race("--cache-size", size)
    assert raced.code == 2
    assert "--cache-size" in raced.errors
