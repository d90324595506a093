"""Bisects really timed CPU code: 5% more work among 32 commits, of which one does not build."""

import argparse
import json
import random
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.goals import report
from scripts.scratch_project import ScratchProject

COMMITS = 32


def plant(project: ScratchProject, culprit: int, broken: int) -> list[str]:
    """GOOD, then the commits. Each edits the benchmarked file, so that each is built."""
    project.create()
    source = project.repository / "src/host_ops.cpp"
    original = source.read_text()
    slower = original.replace("term < series_terms;", "term < series_terms * 105 / 100;")
    if slower == original:
        sys.exit(f"{source} has no loop to lengthen")
    branch = project.repository / ".git/refs/heads/main"
    shas = [branch.read_text().strip()]
    for number in range(1, COMMITS + 1):
        ending = "#error planted" if number == broken else f"// {number}"
        source.write_text(f"{slower if number >= culprit else original}{ending}\n")
        project.commit(f"Change {number}")
        shas.append(branch.read_text().strip())
    return shas


def outcome_of(found: dict[str, Any], culprit: str) -> str:
    if "culprit" in found:
        return "named" if found["culprit"]["sha"] == culprit else "wrong"
    if "range" not in found:
        return "missed"
    return "in range" if culprit in [one["sha"] for one in found["range"]["commits"]] else "wrong"


def measure(project: ScratchProject, suite: str, count: int) -> bool:
    chance = random.Random(1)
    # The broken commit is the search's first. A culprit right after it could only give a range.
    broken = COMMITS // 2
    culprits = [number for number in range(1, COMMITS + 1) if number - broken not in (0, 1)]
    outcomes: Counter[str] = Counter()
    seconds = []
    for culprit in chance.sample(culprits, count):
        shas = plant(project, culprit, broken)
        arguments = ["bisect", shas[0], shas[-1], "--suite", suite, "--format", "json"]
        found = json.loads(project.photofinish(*arguments, quiet=True))
        outcome = outcome_of(found, shas[culprit])
        outcomes[outcome] += 1
        seconds.append(found["seconds"])
        print(
            f"Commit {culprit}: {outcome} after {len(found['steps'])} steps and "
            f"{found['seconds']:.0f} s, {found['race_seconds']:.0f} s of them racing.",
            found.get("reason", ""),
            flush=True,
        )
    print(f"{dict(outcomes)}, in {statistics.median(seconds):.0f} s at the median")
    named = outcomes["named"]
    return report("The culprit is named", f"{named} of {count}", "all", named == count)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, required=True)
    parser.add_argument("--suite", default="cpu", help="'series' needs no CUDA toolkit")
    parser.add_argument("--count", type=int, default=5, help="of bisections, up to 30")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        examples = ScratchProject(asked.prefix.resolve(), Path(scratch))
        sys.exit(0 if measure(examples, asked.suite, asked.count) else 1)
