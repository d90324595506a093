"""The linters run beside the tests, but never on a core that a test of real times has."""

import os
import sys
from pathlib import Path

import pytest

from scripts.run_tests import Stages, all_pass_beside

CORES = os.sched_getaffinity(0)
pytestmark = pytest.mark.skipif(len(CORES) < 2, reason="needs two cores")


def noting_cores(file):
    note = f"import os; print(*os.sched_getaffinity(0), file=open('{file}', 'w'))"
    return f'{sys.executable} -S -c "{note}"'


def waiting_for(file):
    return f"timeout 60 sh -c 'until [ -s {file} ]; do sleep 0.02; done'"


def shell(*steps):
    return ["sh", "-c", " && ".join(steps)]


def test_each_stage_has_the_cores_that_it_is_promised():
    stages = Stages(
        whole_machine=[shell(noting_cores("whole"), "test ! -e early")],
        own_cores=[shell(noting_cores("own"), waiting_for("early"))],
        shared=[shell(noting_cores("shared"))],
    )
    filler = shell(noting_cores("early"), waiting_for("shared"), noting_cores("late"))
    assert all_pass_beside(stages, filler)
    whole, own, shared, early, late = (
        set(map(int, Path(file).read_text().split()))
        for file in ("whole", "own", "shared", "early", "late")
    )
    assert whole == shared == late == CORES
    assert own == CORES - early


@pytest.mark.parametrize("failing", range(4))
def test_any_failure_fails_the_run_and_is_shown(failing, capfd):
    commands = [
        shell("echo found $((6 * 7))", "false") if n == failing else ["true"] for n in range(4)
    ]
    *tests, filler = commands
    assert not all_pass_beside(Stages(*([test] for test in tests)), filler)
    assert "found 42" in capfd.readouterr().out
