import os
import signal

import pytest

from helpers import commit, git

# A shell's background job ignores Ctrl-C, and so would the programs that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

SLEEPER = """
[build]
command = "cp delay {build}/delay"

[[suite]]
name = "sleeper"
command = "read s <{build}/delay; sleep $s"
gpu = false
"""


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """Names with spaces and quotes, so that every test also checks our quoting."""
    folder = tmp_path / "the user's work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PHOTOFINISH_CACHE_DIR", str(tmp_path / "a cache's $place"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "the user's $data"))
    monkeypatch.delenv("PHOTOFINISH_HISTORY", raising=False)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")


@pytest.fixture
def main_commit():
    """A repository on a fresh branch, whose one suite sleeps for as long as `delay` says."""
    git("init", "--quiet", "--initial-branch=main")
    sha = commit({"photofinish.toml": SLEEPER, "delay": "0.002"})
    git("switch", "--quiet", "--create", "feature")
    return sha
