"""What the tests of `tune` share: a project whose variants' times a model makes up."""

import json
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from helpers import PHOTOFINISH, ROOT, git, run, write

HEADER = """#pragma once
constexpr entry entries[] = {
  // %ENTRY% {@sm@, @sizeof(T)@, @x@, @y@},
  {0, 0, 1, 1},
  // Tuned elsewhere.
  {120, 4, 1, 1},
};
"""
SELECT = """
def select(rows, size):
    usable = [row for row in rows if row[0] < 100 and row[1] in (0, size)]
    return max(usable, key=lambda row: (row[1], row[0]))
"""
# The best are x=2 for I8 and x=4 for I32, with y=2. Base takes x=1 y=1.
BOWL = "1000 + 200 * abs(x - (2 if T == 'I8' else 4)) + 100 * abs(y - 2)"
BUILD = """
out=$1; shift
echo "$*" >> "$TRACE.builds"
[ ! -e "$TRACE.hook" ] || . "$TRACE.hook"
case "$*" in *_X=13*) echo "bench.cpp:1: error: unlucky" >&2; exit 1;; esac
cp tuning.hpp "$out.hpp"
cat > "$out" <<END
#!/bin/sh
exec {program} "\\$0.hpp" "$*" "\\$@"
END
chmod +x "$out"
"""


def project(times=BOWL, x="1:4:1", y="1:2:1", header=HEADER, select=SELECT):
    program = shlex.join([sys.executable, "-IS", str(ROOT / "tests/fixtures/tunable_side.py")])
    comments = [
        f"%{'RANGE' if ':' in x else 'VALUES'}% TUNE_X x {x}",
        f"%RANGE% TUNE_Y y {y}",
        "%BUILD% sh build.sh {executable}",
        "%BUILD% {defines}",
        "%UNSEEN% -a N=777",
        "%HEADER% tuning.hpp",
    ]
    git("init", "--quiet")
    write(
        {
            "bench.cpp": "".join(f"// {comment}\n" for comment in comments),
            "build.sh": BUILD.format(program=program),
            "model.py": f"{select}\ndef behave(x, y, T, N):\n    return {times}\n",
            "tuning.hpp": header,
        }
    )


@dataclass
class Tuning:
    code: int
    errors: str
    report: dict

    @property
    def winners(self):
        return {
            group["name"]: (group["status"], (group["winner"] or {}).get("variant"))
            for group in self.report["groups"]
        }

    @property
    def search(self):
        return self.report["search"]


def tune(*arguments, program=PHOTOFINISH):
    result = run(program, "tune", "bench.cpp", "--format", "json", "--seed", "1", *arguments)
    return Tuning(result.returncode, result.stderr, json.loads(result.stdout or "{}"))


@contextmanager
def tuning(*arguments):
    """Yields the process, and a function that waits for its result."""
    words = [PHOTOFINISH, "tune", "bench.cpp", "--format", "json", *arguments]
    with Path("errors").open("w") as errors:
        process = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=errors, text=True)

    def result():
        output, _ = process.communicate(timeout=180)
        return Tuning(process.returncode, Path("errors").read_text(), json.loads(output or "{}"))

    try:
        yield process, result
    finally:
        process.kill()
        process.communicate()


def best_of_bowl(sm=0):
    return {
        f"sm={sm} sizeof(T)=1": ("confirmed", "x_2.y_2"),
        f"sm={sm} sizeof(T)=4": ("confirmed", "x_4.y_2"),
    }


def entries():
    lines = Path("tuning.hpp").read_text().splitlines()
    return [line.strip() for line in lines if line.startswith("  {")]


def builds():
    return Path("trace.builds").read_text().splitlines()


def in_each_build(commands):
    """They see the defines as their arguments."""
    Path("trace.hook").write_text(commands)


def query(sql, file="trials.sqlite"):
    with closing(sqlite3.connect(file)) as database, database:
        return database.execute(sql).fetchall()
