"""What the tests of `photofinish review` share."""

import json
from pathlib import Path

from helpers import PHOTOFINISH, commit, git, run


def start(files=None):
    """A repository with `files` on main, left on a fresh branch."""
    git("init", "--quiet", "--initial-branch=main")
    sha = commit(files)
    git("switch", "--quiet", "--create", "feature")
    return sha


def shown(*arguments, code=0):
    done = run(PHOTOFINISH, "review", *arguments)
    assert done.returncode == code, done.stderr
    return done.stdout


def refusal(*arguments):
    done = run(PHOTOFINISH, "review", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


def review(*arguments, code=0):
    return json.loads(shown(*arguments, "--format", "json", code=code))


def local(mode, *arguments, code=0):
    return review(mode, "--offline", *arguments, code=code)


def line_at(item):
    """The text of the line that a finding or a question points to."""
    return Path(item["file"]).read_text().splitlines()[item["line"] - 1].strip()


def problems(report, check):
    return [one["problem"] for one in report["findings"] if one["check"] == check]


def benchmark(launcher, before="", tags="", axes="", outside=""):
    timer = ", auto& timer" if "timer" in tags else ""
    joined = " | ".join(f"nvbench::exec_tag::{tag}" for tag in tags.split())
    return f"""#include <nvbench/nvbench.cuh>
{outside}
void measure(nvbench::state& state) {{
  auto const n = state.get_int64("N");
  {before}
  state.exec({joined + ", " if tags else ""}[&](nvbench::launch& launch{timer}) {{
    {launcher}
  }});
}}
NVBENCH_BENCH(measure).add_int64_axis("N", {{1, 2}}){axes};
"""
