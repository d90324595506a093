"""A copy of a project as a git repository of its own, for the demo and the benchmarks."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent

Comparison = dict[str, Any]


@dataclass
class ScratchProject:
    """`prefix` is where photofinish is installed; everything else goes under `folder`."""

    prefix: Path
    folder: Path
    template: Path = ROOT / "examples"
    harness: Path | None = None  # where the benchmarks find theirs, if not in `prefix`

    @property
    def repository(self) -> Path:
        return self.folder / "repository"

    def create(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(self.template, self.repository)
        self.git("init", "--quiet", "--initial-branch=main")
        self.commit("Add the example kernels")

    def git(self, *arguments: str) -> None:
        identity = ["-c", "user.name=photofinish demo", "-c", "user.email="]
        subprocess.run(
            ["git", *identity, *arguments],
            cwd=self.repository,
            env={**os.environ, "GIT_CONFIG_GLOBAL": os.devnull},
            check=True,
        )

    def commit(self, message: str) -> None:
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message", message)

    def start_branch(self, name: str) -> None:
        self.git("switch", "--quiet", "--create", name, "main")

    def photofinish(self, *arguments: str, quiet: bool = False) -> str:
        """Returns the standard output if `quiet`, and otherwise lets the user watch."""
        result = subprocess.run(
            [self.prefix / "bin/photofinish", *arguments],
            cwd=self.repository,
            env={
                **os.environ,
                "CMAKE_PREFIX_PATH": str(self.harness or self.prefix),
                "PHOTOFINISH_CACHE_DIR": str(self.folder / "cache"),
                "PHOTOFINISH_HISTORY": "off",
            },
            capture_output=quiet,
            text=True,
            check=False,
        )
        if quiet and result.returncode > 1:
            print(result.stderr, file=sys.stderr)
        if result.returncode not in (0, 1, 3):
            sys.exit(f"photofinish failed with status {result.returncode}")
        return result.stdout or ""

    def race(self, *arguments: str, quiet: bool = False) -> Comparison:
        self.photofinish("ab", "--yes", *arguments, quiet=quiet)
        newest = max((self.repository / "benchmark_compare").iterdir())
        comparison: Comparison = json.loads((newest / "comparison.json").read_bytes())
        return comparison
