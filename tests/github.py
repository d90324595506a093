"""A project as on GitHub: a bare repository with refs/pull, a stand-in gh, and the user's clone."""

import json
import os
import shlex
import sys
from contextlib import chdir, contextmanager
from pathlib import Path

from helpers import ROOT, commit, git, script

HOST = "github.example.invalid"
PROJECT = "upstream/project"
ADDRESS = f"https://{HOST}/{PROJECT}.git"
URL = f"https://{HOST}/{PROJECT}/pull/7"
MARKER = "<!-- photofinish -->"

BUILD = '[build]\ncommand = "cp delay {build}/delay"\n'
SLEEPER = '[[suite]]\nname = "sleeper"\ncommand = "read s <{build}/delay; sleep $s"\ngpu = false\n'
SLOW = {"delay": "0.02"}
# A regression that takes no rounds to find.
BROKEN = {"delay": "no such time"}
# For tests that are not about the verdict: it fails on both sides, so no round is repeated.
INSTANT = '[[suite]]\nname = "instant"\ncommand = "false"\ngpu = false\n'


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


class GitHub:
    """Leaves the current folder as a clone of the project."""

    def __init__(self, folder, monkeypatch, config=BUILD + SLEEPER):
        self.bare, self.authors = folder / "upstream.git", folder / "authors"
        self.file = folder / "github.json"
        account = {"login": "maintainer", "may_write": True, "is_down": False}
        empty = {"host": HOST, "project": PROJECT, "pulls": {}, "calls": []}
        self.file.write_text(json.dumps(account | empty))
        stand_in = shlex.join([sys.executable, "-S", str(ROOT / "tests/fixtures/fake_gh.py")])
        script(folder / "bin/gh", f'exec {stand_in} "$@"')
        monkeypatch.setenv("PATH", f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}")
        monkeypatch.setenv("FAKE_GITHUB", str(self.file))
        monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
        monkeypatch.delenv("GH_TOKEN", raising=False)

        git("init", "--quiet", "--bare", "--initial-branch=main", self.bare)
        git("init", "--quiet", "--initial-branch=main", self.authors)
        files = {"delay": "0.002"} | ({"photofinish.toml": config} if config else {})
        self.start = self.push("refs/heads/main", files)
        self.clone()

    def clone(self, *options):
        rewrite = f"url.file://{self.bare}.insteadOf={ADDRESS}"
        git("clone", "--quiet", "--config", rewrite, *options, ADDRESS, ".")

    def push(self, ref, files, parent=None):
        with chdir(self.authors):
            if parent:
                git("switch", "--quiet", "--detach", parent)
            sha = commit(files)
            git("push", "--quiet", "--force", self.bare, f"HEAD:{ref}")
        return sha

    def advance_main(self, files):
        return self.push("refs/heads/main", files, git("-C", self.bare, "rev-parse", "main"))

    def propose(self, files, parent=None, number=7, **fields):
        """Opens the pull request, or pushes to it."""
        head = self.push(f"refs/pull/{number}/head", files, parent or self.start)
        fresh = {"state": "OPEN", "base": "main", "merged_as": None, "labels": [], "comments": []}
        with self.editing() as hub:
            pull = hub["pulls"].setdefault(str(number), fresh)
            pull.update({"owner": "contributor", "branch": "work", "head": head} | fields)
        return head

    @contextmanager
    def editing(self):
        hub = json.loads(self.file.read_text())
        yield hub
        self.file.write_text(json.dumps(hub))

    def set(self, **fields):
        with self.editing() as hub:
            hub.update(fields)

    def set_pull(self, **fields):
        with self.editing() as hub:
            hub["pulls"]["7"].update(fields)

    def comments(self, number=7):
        return json.loads(self.file.read_text())["pulls"][str(number)]["comments"]

    @property
    def calls(self):
        return json.loads(self.file.read_text())["calls"]
