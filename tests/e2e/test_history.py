"""Recording, importing and showing a history."""

import json
import os
import resource
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from browser import CHROMIUM, chromium
from helpers import PHOTOFINISH, ROOT, ab, commit, git, run, wait_until
from histories import (
    GPU,
    add_race,
    alerts,
    commit_taking,
    history,
    saved_race,
    state,
    steps,
    trends,
)

A, B, C, D = (letter * 40 for letter in "abcd")


@pytest.fixture
def file(monkeypatch):
    path = Path("../kept/history.sqlite").resolve()
    monkeypatch.setenv("PHOTOFINISH_HISTORY", str(path))
    return path


@pytest.fixture
def change():
    """A commit on main, and one on a branch that takes twice as long."""
    git("init", "--quiet", "--initial-branch=main")
    base = commit_taking(100)
    git("switch", "--quiet", "--create", "feature")
    return [base, commit_taking(200)]


def query(path, sql):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(sql).fetchall()


def test_ab_records_outside_the_checkout_where_clean_leaves_it(change):
    assert "no race" in history(code=2).stderr
    race = ab("HEAD")
    assert run(PHOTOFINISH, "clean").returncode == 0
    assert steps() == [(change[1], 100.0)]
    assert [one["sha"] for one in trends()["revisions"]] == change
    assert len(list(Path(os.environ["XDG_DATA_HOME"]).rglob("*.sqlite"))) == 1
    assert "Imported 0 races" in history("--import", race.report["folder"]).stderr


@pytest.mark.usefixtures("change")
def test_ab_can_record_elsewhere_or_nowhere_and_only_warns_of_a_failure():
    ab("--history", "off")
    assert "shard" in ab("--shard", "1/1", "--seed", "1").report
    ab("--history", "../other.db")
    assert not Path(os.environ["XDG_DATA_HOME"]).exists()
    assert not Path("off").exists()
    assert query("../other.db", "SELECT count(*) FROM races") == [(1,)]
    Path("../notes").write_text("my notes")
    race = ab("--history", "../notes", "--report-only")
    assert race.code == 0
    assert "warning: the race was not recorded" in race.errors
    assert Path("../notes").read_text() == "my notes"


@pytest.mark.usefixtures("change")
def test_the_toolkit_is_the_cuda_compiler_that_cmake_found():
    """With the two files that CMake would leave, since a real configuration needs nvcc."""
    parts = {"MAJOR": 3, "MINOR": 25, "PATCH": 1}
    cache = "".join(f"CMAKE_CACHE_{part}_VERSION:INTERNAL={n}\n" for part, n in parts.items())
    compiler = 'set(CMAKE_CUDA_COMPILER_ID "NVIDIA")\nset(CMAKE_CUDA_COMPILER_VERSION "12.8.93")\n'
    files = {
        "made/CMakeCache.txt": cache,
        "made/CMakeFiles/3.25.1/CMakeCUDACompiler.cmake": compiler,
    }
    commit(files)
    commit_taking(100)
    assert ab("--base", "HEAD~1").report["toolkit"] == "NVIDIA 12.8.93"
    assert trends()["series"][0]["toolkit"] == "NVIDIA 12.8.93"


def test_import_is_idempotent_and_all_or_nothing(file):
    first = saved_race(A, B, state("copy", 1, 2))
    assert "Imported 1 race" in history("--import", first, first).stderr
    before = file.read_bytes()
    saved_race(B, C, state("copy", 2, 2))
    cut = saved_race(C, D, state("copy", 2, 2))
    cut.write_text(cut.read_text()[:-9])
    assert str(cut) in history("--import", "../races", code=2).stderr
    assert file.read_bytes() == before
    cut.unlink()
    saved_race(C, D, state("copy", 2, 3), unfinished="interrupted")
    saved_race(C, D, state("copy", 2, 3), kind="files")
    saved_race(C, D, state("copy", 2, 3), shard={"index": 1, "count": 2})
    said = history("--import", "../races").stderr
    assert "1 already there, 3 left out" in said
    assert "one shard" in said
    assert query(file, "SELECT count(*) FROM results") == [(2,)]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [("PRAGMA user_version = 2", "newer photofinish"), ("PRAGMA application_id = 0", "another")],
)
def test_a_newer_or_foreign_file_is_refused_and_left_alone(file, change, complaint):
    add_race(A, B, state("copy", 1, 2))
    query(file, change)
    before = file.read_bytes()
    assert complaint in history(code=2).stderr
    assert complaint in history("--import", saved_race(B, C, state("copy", 2, 2)), code=2).stderr
    assert file.read_bytes() == before


def test_a_damaged_file_is_named_as_that(file):
    add_race(A, B, *many_states(200))
    query(file, "DELETE FROM races")
    assert "is damaged" in history(code=2).stderr
    file.write_bytes(file.read_bytes()[:10_000])
    assert f"{file}: database disk image is malformed" in history(code=2).stderr


def test_a_file_of_version_1_stays_usable(file):
    file.parent.mkdir()
    with closing(sqlite3.connect(file)) as database:
        database.executescript((ROOT / "tests/fixtures/history_v1.sql").read_text())
    assert steps() == [(B, 5.0), (C, 10.0)]
    (alert,) = alerts()
    assert "+10.0%" in alert
    add_race(C, D, state("copy", 2, 1), toolkit="NVIDIA 12.8.93")
    assert steps()[-1] == (D, -50.0)


def test_bad_usage_is_refused(file):
    add_race(A, B, state("copy", 1, 2))
    for arguments, complaint in [
        (["-o", file], "overwrite the history"),
        (["--format", "csv"], "text, markdown, json or html"),
        (["-b", "cpy"], "Did you mean 'copy'"),
        (["--last-raced", "-b", "copy"], "no flag but --history"),
        (["--announce", " "], "needs a command"),
        (["--history", "off"], "is off"),
        (["--import", "."], "no comparison.json"),
    ]:
        assert complaint in history(*arguments, code=2).stderr


def test_processes_write_at_once(file):
    races = [saved_race(A, f"{n:040x}", *many_states(200)) for n in range(8)]
    command = [PHOTOFINISH, "history", "--import"]
    writers = [subprocess.Popen([*command, race, races[0]]) for race in races]
    assert [writer.wait() for writer in writers] == [0] * 8
    assert query(file, "SELECT count(*), count(DISTINCT race) FROM results") == [(1600, 8)]


def many_states(count):
    return [state("copy", 1, 1, axes={"n": str(n)}) for n in range(count)]


def test_a_writer_that_is_killed_leaves_the_history_as_it_was(file):
    add_race(A, B, state("copy", 1, 2))
    race = saved_race(B, C, *many_states(300))
    journal = Path(f"{file}-journal")
    # A reader keeps the writer from committing, so the kill is sure to come in mid-transaction.
    with closing(sqlite3.connect(file, isolation_level=None)) as reader:
        reader.executescript("BEGIN; SELECT * FROM races")
        with subprocess.Popen([PHOTOFINISH, "history", "--import", race]) as writer:
            wait_until(journal.exists)
            writer.kill()
    assert steps() == [(B, 100.0)]
    assert query(file, "PRAGMA integrity_check") == [("ok",)]
    assert "Imported 1 race" in history("--import", race).stderr


def test_a_kill_while_the_file_itself_is_written_leaves_whole_races(file):
    add_race(A, B, *many_states(2000))
    for attempt in range(3):
        race, size = saved_race(B, f"{attempt:040x}", *many_states(2000)), file.stat().st_size
        with subprocess.Popen([PHOTOFINISH, "history", "--import", race]) as writer:
            while writer.poll() is None and file.stat().st_size <= size:
                pass
            writer.kill()
        history("-a", "n=1")
        assert query(file, "PRAGMA integrity_check") == [("ok",)]
        ((races, results),) = query(
            file, "SELECT (SELECT count(*) FROM races), count(*) FROM results"
        )
        assert results == 2000 * races


@pytest.mark.usefixtures("file")
def test_drift_between_nights_is_no_step_but_a_verdict_is():
    add_race(A, B, state("copy", 1.0, 1.0))
    add_race(B, C, state("copy", 1.3, 1.3))
    add_race(C, D, state("copy", 0.9, 0.927))
    assert steps() == [(D, 3.0)]
    assert "+3.0% slower since cccccccccc" in history().stdout
    points = trends()["series"][0]["states"][0]["points"]
    assert points == [[0, 0.001], [1, 0.00115], [2, 0.0011], [3, 0.000927]]


@pytest.mark.usefixtures("file")
def test_commits_are_in_gits_order_and_a_branch_is_no_step_of_another(main_commit):
    first, second = commit({"x": "1"}), commit({"x": "2"})
    git("switch", "--quiet", "main")
    other = commit({"y": "1"})
    add_race(main_commit, second, state("copy", 1, 1.05))
    add_race(first, main_commit, state("copy", 1.05, 1))
    add_race(main_commit, other, state("copy", 1, 1))
    order = [one["sha"] for one in trends()["revisions"] if one["sha"] != other]
    assert order == [main_commit, first, second]
    assert steps() == [(first, 5.0)]


@pytest.mark.usefixtures("file")
def test_a_change_is_the_targets_even_if_base_is_newer_on_another_branch(main_commit, monkeypatch):
    target = commit({"x": "1"})
    git("switch", "--quiet", "main")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2099-01-01T00:00:00Z")
    _, base = commit(), commit()
    add_race(main_commit, base, state("copy", 1, 1))
    add_race(base, target, state("copy", 1, 0.8))
    assert (steps(), alerts()) == ([(target, -20.0)], [])


@pytest.mark.usefixtures("file")
def test_a_resumed_race_brings_the_verdicts_that_it_lacked():
    start = {"started_at": "2030-01-01T00:00:00Z"}
    stopped = saved_race(A, B, state("copy", 1, 1.04, status="unresolved"), **start)
    history("--import", stopped)
    assert steps() == []
    history("--import", saved_race(A, B, state("copy", 1, 1.05), **start), stopped)
    assert steps() == [(B, 5.0)]


@pytest.mark.usefixtures("file")
def test_a_race_that_was_spread_over_unlike_gpus_joins_each_ones_series():
    race = saved_race(A, B, state("copy", 1, 1), state("fill", 1, 1, gpu=GPU | {"name": "GPU B"}))
    assert "Imported 1 race" in history("--import", race).stderr
    names = {one["gpu"]: [s["benchmark"] for s in one["states"]] for one in trends()["series"]}
    assert names == {"GPU A": ["copy"], "GPU B": ["fill"]}


@pytest.mark.usefixtures("file")
def test_the_terminal_marks_steps_under_the_trend_and_keeps_long_names_whole():
    long_name = "join_" + "very_" * 10 + "long"
    for base, target, times in [(A, B, (1, 2)), (B, C, (2, 2)), (C, D, (2, 1))]:
        add_race(base, target, state(long_name, *times), *many_states(4))
    assert "\n▁██▁  GPU time, 2 steps\n + -\n" in history("-b", long_name).stdout
    lines = history().stdout.splitlines()
    assert f"suite / {long_name} n=1" in lines
    assert max(map(len, lines)) <= 80
    failure = {"status": "failed", "failed": {"target": True}, "delta": None, "interval": None}
    add_race(D, "e" * 40, state(long_name, 1, 1) | failure | {"target": None})
    assert "\n▁██▁  GPU time, 3 steps\n + -!\n" in history("-b", long_name).stdout


@pytest.mark.usefixtures("file")
def test_the_later_race_of_a_pair_counts_whatever_its_time_zone():
    add_race(A, B, state("copy", 1, 1.05), started_at="2030-01-01T09:00:00Z")
    add_race(A, B, state("copy", 1, 1.2), started_at="2030-01-01T12:00:00+05:30")
    assert steps() == [(B, 5.0)]


@pytest.mark.usefixtures("file")
def test_each_gpu_driver_and_toolkit_has_a_series():
    add_race(A, B, state("copy", 1, 1))
    add_race(A, B, state("copy", 2, 2), hardware={"gpu": GPU | {"name": "GPU B"}})
    add_race(A, B, state("copy", 3, 3), hardware={"gpu": GPU | {"driver_version": "580.1"}})
    add_race(A, B, state("copy", 4, 4), toolkit="NVIDIA 13.0.1")
    times = [{time for _, time in one["states"][0]["points"]} for one in trends()["series"]]
    assert sorted(times, key=min) == [{0.001}, {0.002}, {0.003}, {0.004}]
    assert "GPU A, driver 570.1 (CUDA 12.8), toolkit NVIDIA 13.0.1" in history().stdout


@pytest.mark.usefixtures("file")
def test_filters_pick_states_and_names_stay_text():
    add_race(A, B, *many_states(30), state("<b>|\x1b[2J", 1, 2))
    picked = trends("-b", "co.*", "-a", "n=[3,4]")["series"][0]["states"]
    assert sorted(one["axes"]["n"] for one in picked) == ["3", "4"]
    assert "11 more" in history().stdout
    assert history("--all").stdout.count("copy") == 30
    assert "\x1b" not in history().stdout
    assert "<b>|" not in history("--format", "markdown").stdout


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
@pytest.mark.usefixtures("file")
def test_the_page_shows_steps_and_finds_states(tmp_path):
    hostile = "</script><img src=x>" + "long" * 50
    add_race(A, B, *many_states(30), state(hostile + "\u202e", 1, 2))
    add_race(A, B, *many_states(2), hardware={"gpu": GPU | {"name": "GPU B"}})
    history("-o", "page.html")
    with chromium(tmp_path / "profile") as browser:
        browser.open(Path("page.html"))
        assert browser.text("#name").split() == f"suite / {hostile} n=1".split()
        assert browser.one("#row-0 svg", "node.clientWidth") == 180
        assert browser.texts("#steps li") == ["+100.0% slower at bbbbbbbbbb, since aaaaaaaaaa"]
        assert len(browser.texts("#plot .step")) == 1
        browser.click("#next")
        assert len(browser.texts("tbody tr")) == 6
        browser.fill("#search", "n=17")
        browser.click("#row-0")
        assert browser.text("#name") == "suite / copy n=17"
        browser.one("#plot", "node.focus()")
        browser.press("ArrowLeft")
        assert browser.text("#reading").startswith("aaaaaaaaaa")
        browser.choose("#series", "GPU B, driver 570.1 (CUDA 12.8)")
        assert browser.text("#name") == "suite / copy n=0"
        assert (browser.errors, len(browser.requests)) == ([], 1)


@pytest.mark.skipif(b"__asan_init" in PHOTOFINISH.read_bytes(), reason="sanitizers are slow")
def test_importing_keeps_pace_with_pythons_parser(file):
    """It takes about 4 times the CPU time, and 15 times with an unoptimised parser."""
    states = [state(f"kernel_{n}", 1 + n / 7, 1 + n / 7) for n in range(500)]
    races = [saved_race(A, B, *states) for _ in range(20)]
    started = time.process_time()
    for race in races:
        json.loads(race.read_text())
    parsing = time.process_time() - started

    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    history("--import", *races)
    importing = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    assert importing < 9 * parsing
