"""Races whose every time is made up, so that their verdicts and rounds can be foretold."""

import json
import shlex
import sys
from pathlib import Path

from helpers import ROOT, fixture_sides, script


def scripted_sides(base=None, target=None, before="", sizes=(1, 2, 4), base_sizes=None):
    """`base` and `target` give states a time or a fault. Each process first runs `before`."""
    words = [sys.executable, "-S", str(ROOT / "tests/fixtures/stock_nvbench.py")]
    program = script(Path.cwd() / "nvbench", f'{before}\nexec {shlex.join(words)} "$@"')
    sides = [
        {"SCRIPT": json.dumps(times or {}), "SIZES": json.dumps(list(own_sizes))}
        for times, own_sizes in ((base, base_sizes or sizes), (target, sizes))
    ]
    return [*fixture_sides(*sides, program=program), "--full"]
