"""Scripts as the suites of a repository, raced by the wheel's program."""

import json
import sys
from pathlib import Path

import pytest

from helpers import commit, git, run, write

PROGRAM = Path(sys.executable).with_name("photofinish")
SCRIPT = """
import sys
import photofinish.bench as bench
import napping

@bench.register()
@bench.option.is_cpu_only()
def nap(state):
    state.exec(lambda launch: napping.nap())

bench.run_all_benchmarks(sys.argv)
"""
LIBRARY = "import time\ndef nap(): time.sleep({})\n"


def race_a_slowdown(imports_from):
    git("init", "--quiet", "--initial-branch=main")
    suite = f'name = "all"\nexecutable = "bench/*.py"\nenv = {{ PYTHONPATH = "{imports_from}" }}'
    commit(
        {
            "photofinish.toml": f"[[suite]]\n{suite}\n",
            "bench/naps.py": SCRIPT,
            "src/napping/__init__.py": LIBRARY.format(0.0005),
        }
    )
    write({"src/napping/__init__.py": LIBRARY.format(0.002)})
    return run(PROGRAM, "ab", "--format", "json", "--threshold", "25")


@pytest.mark.alone
def test_scripts_as_people_save_them_take_turns():
    report = json.loads(race_a_slowdown("{source}/src").stdout)
    assert [(suite["name"], suite["mode"]) for suite in report["suites"]] == [
        ("naps.py", "together")
    ]
    assert report["verdict"] == "regression"


def test_a_side_that_imports_the_installed_project_is_refused():
    done = race_a_slowdown(Path.cwd() / "src")
    assert done.returncode == 2
    assert "on base: it imports napping from" in done.stderr
    assert 'PYTHONPATH = "{source}/src"' in done.stderr
