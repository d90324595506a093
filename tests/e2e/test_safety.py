"""However a race ends, the user's repository is as it was and nothing is left running."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from helpers import PHOTOFINISH, ab, commit, git, is_running, script, wait_until, write

pytestmark = pytest.mark.usefixtures("main_commit")


def every_file():
    return {
        path: (path.read_bytes(), None if ".git/objects" in str(path) else path.stat().st_mtime_ns)
        for path in Path().rglob("*")
        if path.is_file() and path.parts[0] != "benchmark_compare"
    }


def leave_work_everywhere(config):
    write({"stashed": "1"})
    git("stash", "--quiet", "--include-untracked")
    write({"staged": "1"})
    git("add", "staged")
    write({"staged": "2", "untracked": "3", "photofinish.toml": config})
    for hook in ("post-checkout", "post-index-change", "reference-transaction"):
        script(f".git/hooks/{hook}", f'touch "{Path.cwd()}/{hook}-ran"')


def saved_report():
    return json.loads(max(Path("benchmark_compare").glob("*/comparison.json")).read_text())


def test_a_finished_race_changes_nothing():
    leave_work_everywhere(Path("photofinish.toml").read_text().replace("cp delay", "mv delay"))
    before = every_file()
    assert ab().code == 0
    assert every_file() == before


@pytest.mark.parametrize(("side", "test"), [("target", "! -e"), ("base", "-e")])
def test_a_failed_build_is_explained_and_changes_nothing(side, test):
    leave_work_everywhere(
        f'[build]\ncommand = "test {test} untracked || {{ echo kernel.cu:3: oops; exit 2; }}"\n'
        '[[suite]]\nname = "s"\ncommand = "true"\n'
    )
    before = every_file()
    race = ab()
    assert race.code == 3
    assert f"the build failed on {side}" in race.errors
    assert "kernel.cu:3: oops" in race.errors
    assert saved_report()["verdict"] == "unresolved"
    assert every_file() == before


def test_an_unmet_requirement_stops_before_the_build(tmp_path):
    build = f'[build]\nrequire = "test -n \\"$NO_SUCH_ENV\\""\ncommand = "touch {tmp_path}/built"\n'
    write({"photofinish.toml": build + '[[suite]]\nname = "s"\ncommand = "true"\n'})
    race = ab()
    assert race.code == 3
    assert "NO_SUCH_ENV" in race.errors
    assert not (tmp_path / "built").exists()


@pytest.mark.parametrize("during", ["build", "race"])
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_no_process_and_no_change(tmp_path, during, how):
    pids = tmp_path / "pids"
    stubborn = script(
        tmp_path / "stubborn",
        f"[ -e {pids} ] && exit\ntrap '' INT TERM\nsetsid sleep 100 &\n"
        f"echo $$ $! > {pids}.part && mv {pids}.part {pids}\nwait",
    )
    build, suite = (stubborn, "true") if during == "build" else ("true", stubborn)
    leave_work_everywhere(
        f'[build]\ncommand = "{build}"\n[[suite]]\nname = "s"\ncommand = "{suite}"\ngpu = false\n'
    )
    before = every_file()
    with subprocess.Popen([PHOTOFINISH, "ab"], start_new_session=True) as racing:
        wait_until(pids.exists)
        os.killpg(racing.pid, how)
    children = pids.read_text().split()
    if how == signal.SIGKILL:
        wait_until(lambda: not any(map(is_running, children)), seconds=5)
    else:
        assert racing.returncode == 3
        assert not any(map(is_running, children))
        assert saved_report()["unfinished"] == "interrupted"
    assert every_file() == before
    assert ab().code == 0


def test_finished_rounds_survive_a_kill():
    commit({"delay": "0.02"})
    with subprocess.Popen([PHOTOFINISH, "ab"]) as racing:
        wait_until(lambda: list(Path().glob("benchmark_compare/*/COMPARISON.md")))
        racing.kill()
    report = saved_report()
    assert report["verdict"] == "unresolved"
    assert "still running" in report["unfinished"]
    assert report["states"][0]["rounds"] >= 1


def test_two_races_in_one_repository_take_turns():
    write({"photofinish.toml": '[[suite]]\nname = "s"\ncommand = "true"\ngpu = false\n'})
    races = [subprocess.Popen([PHOTOFINISH, "ab", "--threshold", "50"]) for _ in range(2)]
    assert [racing.wait() for racing in races] == [0, 0]
    assert len(list(Path("benchmark_compare").iterdir())) == 2
