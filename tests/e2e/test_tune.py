"""`photofinish tune`, on CPU-only benchmarks."""

import csv
import json
import os
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from helpers import BUILD, PHOTOFINISH, ROOT, git, is_running, needs_harness, run, wait_until, write
from spreading import events, gate, held
from tunables import (
    BOWL,
    HEADER,
    best_of_bowl,
    builds,
    entries,
    in_each_build,
    project,
    query,
    tune,
    tuning,
)

I8, I32 = "sm=0 sizeof(T)=1", "sm=0 sizeof(T)=4"
ONE_TYPE = ["-a", "T=I32"]


@pytest.fixture(autouse=True)
def _trace(_own_folder, monkeypatch):
    monkeypatch.setenv("TRACE", str(Path.cwd() / "trace"))


def test_winners_are_confirmed_and_written_and_a_second_run_builds_no_variant_again():
    project()
    result = tune()
    assert (result.code, result.winners) == (0, best_of_bowl()), result.errors
    assert result.report["schema"] == "photofinish.tuning/1"
    assert entries() == ["{0, 0, 1, 1},", "{0, 1, 2, 2},", "{0, 4, 4, 2},", "{120, 4, 1, 1},"]
    written = Path("tuning.hpp").read_text()
    assert "mean 1.700" in " ".join(written.replace("//", "").split())
    added = [line for line in written.splitlines() if line not in HEADER.splitlines()]
    assert [line for line in written.splitlines() if line not in added] == HEADER.splitlines()

    race = result.report["groups"][1]["winner"]["race"]
    assert {cell["cell"]: cell["unseen"] for cell in race["cells"]} == {
        "op T=I32 N=1024": False,
        "op T=I32 N=2^12": False,
        "op T=I32 N=777": True,
    }
    assert (race["mean"], race["worst"]) == pytest.approx((1.7, 1.7), rel=1e-3)
    assert all("TUNE_BASE" in seen["knobs"] for seen in events("enter") if seen["N"] == "777")
    assert len(builds()) == 8 + 2

    again = tune()
    assert again.winners == {I8: ("kept", "x_2.y_2"), I32: ("kept", "x_4.y_2")}
    assert (again.code, again.search["resumed"]) == (0, 8)
    assert builds()[10:] == ["-DTUNE_BASE=1"]
    assert Path("tuning.hpp").read_text() == written


@pytest.mark.alone
def test_variants_that_fail_are_recorded_and_never_win():
    failures = "{3: 'crash', 4: 'hang', 5: 'wrong', 6: 'differ', 7: 'skip'}.get(x, 10)"
    project(
        f"(1000 - 100 * x) if x < 3 else {failures} if N == 4096 else 10",
        "1,2,3,4,5,6,7,13",
        "1:1:1",
    )
    result = tune(*ONE_TYPE, "--timeout", "2s", "--trials", "trials.sqlite")
    assert (result.code, result.winners) == (0, {I32: ("confirmed", "x_2.y_1")}), result.errors
    expected = {
        "x_3.y_1": "crashed",
        "x_4.y_1": "hung",
        "x_5.y_1": "wrong_output",
        "x_6.y_1": "wrong_output",
        "x_13.y_1": "build_failed",
    }
    assert {one["variant"]: one["status"] for one in result.search["failures"]} == expected
    assert "error: unlucky" in result.search["failures"][-1]["reason"]
    stored = "SELECT variant, status FROM trials JOIN cells ON trial = id"
    assert dict(query(f"{stored} WHERE status NOT IN ('measured', 'dropped')")) == expected | {
        "x_7.y_1": "skipped"
    }
    assert not any(is_running(seen["pid"]) for seen in events())

    Path("bench.cpp").write_text(Path("bench.cpp").read_text().replace("3,4,5,6,7,", ""))
    for flags, attempts in (([], 1), (["--retry-failed"], 2)):
        tune(*ONE_TYPE, "--search-only", "--trials", "trials.sqlite", *flags)
        assert builds().count("-DTUNE_X=13 -DTUNE_Y=1") == attempts


@pytest.mark.parametrize(
    ("at_unseen", "cause"),
    [("1050", "N=777 takes 5% longer, beyond the tolerance of 3%"), ("'wrong'", "wrong_output")],
)
def test_a_winner_that_is_worse_at_an_unseen_size_is_refused(at_unseen, cause):
    project(f"1000 if x == 1 else {at_unseen} if N == 777 else 500", "1:2:1", "1:1:1")
    result = tune(*ONE_TYPE)
    assert (result.code, result.winners) == (1, {I32: ("refused", "x_2.y_1")}), result.errors
    assert cause in result.report["groups"][0]["winner"]["reason"]
    assert Path("tuning.hpp").read_text() == HEADER


def test_a_crash_that_does_not_come_again_is_forgiven():
    project("'crash' if x == 2 and os.system('mkdir \"$TRACE.once\"') == 0 else 900 / x", "2:2:1")
    result = tune(*ONE_TYPE, "--search-only")
    assert Path("trace.once").exists()
    assert result.search["outcomes"] == {"measured": 2}


def test_a_wider_tolerance_admits_it_and_the_report_shows_the_worst_cell():
    project("1000 if x == 1 else 1050 if N == 777 else 500", "1:2:1", "1:1:1")
    flags = [*ONE_TYPE, "--tolerance", "10", "--no-write", "-o", "report.md"]
    result = run(PHOTOFINISH, "tune", "bench.cpp", *flags)
    assert result.returncode == 0, result.stderr
    assert "mean 1.562x in 3 cells, 1 unseen" in result.stdout
    assert "worst 0.952x at op T=I32 N=777 (unseen)" in result.stdout
    assert "0.952x |" in Path("report.md").read_text()
    assert Path("tuning.hpp").read_text() == HEADER


def test_a_runner_up_takes_the_place_of_a_refused_winner_and_of_the_old_entry():
    header = HEADER.replace("  // Tuned", "  // An old remark.\n  {0, 4, 1, 1},\n  // Tuned")
    project("1200 if x == 3 and N == 777 else 1100 - 100 * x", "1:3:1", "1:1:1", header)
    result = tune(*ONE_TYPE, "--strategy", "exhaustive")
    assert (result.code, result.winners) == (0, {I32: ("confirmed", "x_2.y_1")}), result.errors
    (group,) = result.report["groups"]
    assert [(one["variant"], one["status"]) for one in group["also_raced"]] == [
        ("x_3.y_1", "refused")
    ]
    assert group["before"] == {"x": 1, "y": 1}
    assert entries() == ["{0, 0, 1, 1},", "{0, 4, 2, 1},", "{120, 4, 1, 1},"]
    assert "old remark" not in Path("tuning.hpp").read_text()


@pytest.mark.parametrize(
    ("x", "at_unseen", "status"),
    [(2, 1000, "confirmed"), (2, 1012, "kept"), (1, 1012, "confirmed")],
)
def test_a_new_entry_is_no_slower_on_average_or_has_the_fallbacks_values(x, at_unseen, status):
    times = f"{at_unseen} if N == 777 and is_new else 1000"
    select = """
def select(rows, size):
    global is_new
    is_new = len(rows) > 2
    return rows[is_new]
"""
    project(times, f"{x}:{x}:1", "1:1:1", select=select)
    result = tune(*ONE_TYPE)
    assert (result.code, result.winners) == (0, {I32: (status, f"x_{x}.y_1")}), result.errors
    mean = result.report["groups"][0]["winner"]["race"]["mean"]
    assert mean == pytest.approx((1000 / at_unseen) ** (1 / 3), rel=1e-4)
    assert (f"{{0, 4, {x}, 1}}," in entries()) == (status == "confirmed")


@pytest.mark.parametrize(
    ("edit", "code", "added"),
    [("{0, 8, 3, 1},", 0, ["{0, 4, 4, 2},"]), ("{0, 4, 3, 1},", 3, [])],
    ids=["another entry", "the winner's entry"],
)
def test_an_edit_to_the_header_during_the_search_is_not_lost(edit, code, added):
    project(x="4:4:1", y="2:2:1")
    closed = gate("4")
    with tuning(*ONE_TYPE) as (_, finished):
        held()
        write({"tuning.hpp": HEADER.replace("  // Tuned", f"  {edit}\n  // Tuned")})
        closed.unlink()
        result = finished()
    assert (result.code, result.report["written"]) == (code, code == 0), result.errors
    assert entries() == ["{0, 0, 1, 1},", *added, edit, "{120, 4, 1, 1},"]
    assert "edited meanwhile" in (result.report["unfinished"] or result.report["notes"][0])


def test_the_first_variants_build_beside_base_but_not_beside_what_the_cpu_times():
    project()
    in_each_build(
        'until [ "$(wc -l < "$TRACE.builds")" -ge 3 ]; do sleep 0.02; done\n'
        '[ "$1" = -DTUNE_BASE=1 ] || sleep 0.5\n'
        '[ ! -e "$TRACE" ] || exit 1'
    )
    result = tune(
        *ONE_TYPE, "--search-only", "--jobs", "3", "--max-variants", "2", "--budget", "1m"
    )
    assert (result.search["tried"], result.search["failures"]) == (2, []), result.errors
    assert (len(builds()), builds().count("-DTUNE_X=1 -DTUNE_Y=1")) == (3, 1)


def test_on_one_core_there_is_one_build_at_a_time():
    project(x="1:2:1", y="1:1:1")
    in_each_build('mkdir "$TRACE.lock" && sleep 0.1 && rmdir "$TRACE.lock" || exit 1')
    core = str(min(os.sched_getaffinity(0)))
    result = run("taskset", "-c", core, PHOTOFINISH, "tune", "bench.cpp", "--search-only")
    assert (result.returncode, "build_failed" in result.stdout) == (0, False), result.stderr


def test_an_entry_that_base_does_not_read_is_not_written():
    project(x="4:4:1", select="def select(rows, size): return rows[0]")
    result = tune(*ONE_TYPE)
    assert result.winners == {I32: ("kept", "x_4.y_2")}, result.errors
    assert "Does base take its policy" in result.report["groups"][0]["winner"]["reason"]
    assert Path("tuning.hpp").read_text() == HEADER


@pytest.mark.parametrize(("in_search", "status"), [(2000, "kept"), (500, "refused")])
def test_an_entry_that_slows_another_group_as_its_fallback_is_refused(in_search, status):
    nearest = "select = lambda rows, size: [r for r in rows if r[1] <= size and r[0] < 100][-1]"
    times = f"1000 if x == 1 else 500 if T == 'I8' else 2000 if N == 777 else {in_search}"
    project(times, "2:2:1", "1:1:1", select=nearest)
    result = tune()
    assert result.winners == {I8: ("refused", "x_2.y_1"), I32: (status, "x_2.y_1")}, result.errors
    assert Path("tuning.hpp").read_text() == HEADER


def test_without_a_header_the_winners_go_through_a_template():
    project(x="2,4", y="2:2:1")
    write({"form": "policy<@T@> = {@x@, @TUNE_Y@};"})
    flags = ["--header", "", "--per", "T", "--template", "form", "-o", "report.json"]
    result = run(PHOTOFINISH, "tune", "bench.cpp", *flags)
    assert result.stdout == "policy<I8> = {2, 2};\npolicy<I32> = {4, 2};\n", result.stderr
    groups = json.loads(Path("report.json").read_text())["groups"]
    assert [(group["axes"], group["winner"]["knobs"]) for group in groups] == [
        ([{"T": "I8"}], {"x": 2, "y": 2}),
        ([{"T": "I32"}], {"x": 4, "y": 2}),
    ]


def test_losers_are_dropped_early_but_a_record_has_every_score():
    project("100 * x * x", "1:5:1", "1:1:1")
    flags = ["--search-only", "--jobs", "1", "-a", "N=[1,2,3]"]
    assert tune(*flags).search["outcomes"] == {"measured": 1, "dropped": 4}
    assert {seen["N"] for seen in events("enter") if seen["knobs"].get("TUNE_X", 1) > 1} == {"1"}

    assert tune(*flags, "--record", "new/{group}.csv").search["outcomes"] == {"measured": 5}
    assert len(builds()) == 1 + 5
    first, _ = sorted(Path("new").iterdir())
    rows = list(csv.DictReader(first.read_text().splitlines()))
    assert [(row["x"], row["status"]) for row in rows] == [(str(x), "ok") for x in range(1, 6)]
    assert [float(row["score"]) for row in rows] == pytest.approx(
        [1 / x**2 for x in range(1, 6)], rel=1e-3
    )


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_search_resumes_even_in_another_place(stop, monkeypatch):
    project(x="1:4:1", y="2:2:1")
    closed = gate("4")
    flags = [*ONE_TYPE, "--search-only", "--jobs", "1", "--trials", "trials.sqlite"]
    with tuning(*flags) as (process, _):
        waiting = held()
        process.send_signal(stop)
        process.wait()
    wait_until(lambda: not is_running(waiting["pid"]))
    closed.unlink()
    done = query("SELECT variant FROM trials WHERE variant != 'base'")
    assert 0 < len(done) < 4

    monkeypatch.chdir(shutil.copytree(".", "../elsewhere"))
    result = tune(*flags)
    assert (result.code, result.winners) == (0, {I32: ("unconfirmed", "x_4.y_2")}), result.errors
    assert (result.search["resumed"], result.search["tried"]) == (len(done), 4)


def test_a_change_to_the_sources_or_to_the_headers_code_starts_afresh():
    project(x="2:2:1", y="1:1:1")
    for file, addition, resumed in [
        ("notes.txt", "", 0),
        ("notes.txt", "no source", 1),
        ("model.py", "# a source\n", 0),
        ("tuning.hpp", "int more;\n", 0),
    ]:
        with Path(file).open("a") as changed:
            changed.write(addition)
        assert tune(*ONE_TYPE, "--search-only").search["resumed"] == resumed


def test_a_plain_programs_trials_hold_only_for_the_same_arguments():
    git("init", "--quiet")
    comments = "// %VALUES% X x 1\n// %BUILD% cp /bin/true {executable} # {defines}\n"
    write({"bench.cpp": comments})
    sizes = ["small", "large", "small"]
    resumed = [tune("--search-only", "--search", size).search["resumed"] for size in sizes]
    assert resumed == [0, 0, 1]


@pytest.mark.alone
def test_a_budget_ends_the_search_of_a_vast_space():
    project(x="20:5000:1", y="1:5000:1")
    result = tune(*ONE_TYPE, "--budget", "3s", "--search-only")
    assert 0 < result.search["tried"] < 1000, result.errors
    assert tune(*ONE_TYPE, "--max-variants", "0").search["tried"] == result.search["tried"]


def test_comments_read_alike_as_windows_saves_them_and_preparing_is_done_once():
    project(x="4:4:1", y="2:2:1")
    prepare = '//\u00a0 %PREPARE%\techo prepared >> "$TRACE.builds"; touch {shared}/made '
    source = (
        Path("bench.cpp").read_text().replace("% sh", "% test -f {shared}/made && sh") + prepare
    )
    for name, text in (("bench.cpp", source), ("tuning.hpp", HEADER)):
        Path(name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    result = tune(*ONE_TYPE)
    assert result.winners == {I32: ("confirmed", "x_4.y_2")}, result.errors
    assert builds().count("prepared") == 1
    assert b"  {0, 4, 4, 2},\r\n" in Path("tuning.hpp").read_bytes()


@pytest.mark.parametrize(
    ("flags", "code", "message"),
    [
        (["--build", "make"], 2, "lacks {defines}"),
        (["--build", "nvcc -arch=sm_{sm} {defines} -o {executable}"], 2, "Give --sm"),
        (["--build", "echo no error here {defines} {executable}; false"], 3, "base does not build"),
        (["--prepare", "false"], 3, "the prepare command"),
        (["--header", "missing.hpp"], 2, "missing.hpp is not a file"),
        (["--header", "model.py"], 2, "%ENTRY%"),
        (["--per", "M"], 2, "no axis 'M'"),
        (["--per", "N"], 2, "depend on [T]"),
        (["--inputs", "nowhere"], 2, "names no file"),
        (["--trials", "model.py"], 2, "not a database"),
        (["--template", "tuning.hpp", "--header", "", "--per", "N"], 2, "sizeof(T)"),
        (["--sbatch=--gres=gpu:1"], 2, "needs --slurm"),
        (["-o", "report.html"], 2, ".md or .json"),
        (["-o", "model.py/new/report.md"], 2, "report.md: Not a directory"),
        (["--record", "model.py/{group}.csv"], 2, "{group}.csv: Not a directory"),
        (["--record", ".git"], 2, "cannot write .git: Is a directory"),
    ],
)
def test_mistakes_are_named_before_any_variant_is_run(flags, code, message, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    project()
    result = tune(*flags)
    assert (result.code, message in result.errors) == (code, True), result.errors
    assert all("TUNE_BASE" in seen["knobs"] for seen in events())
    assert Path("tuning.hpp").read_text() == HEADER


def test_a_broken_base_or_no_working_variant_or_later_trials_end_it():
    project(f"'wrong' if x == 1 else {BOWL}")
    result = tune()
    assert (result.code, "base fails at op T=I8" in result.errors) == (3, True), result.errors

    project()
    result = tune("--max-variants", "0")
    assert (result.code, result.report) == (3, {})
    assert "before a variant was measured; raise --max-variants" in result.errors

    project(x="13:13:1")
    result = tune(*ONE_TYPE, "--trials", "trials.sqlite")
    assert (result.code, result.winners) == (3, {I32: ("failed", None)})

    query("PRAGMA user_version = 2")
    result = tune("--trials", "trials.sqlite")
    assert (result.code, "Use a newer photofinish" in result.errors) == (2, True)

    query("PRAGMA application_id = 1")
    result = tune("--trials", "trials.sqlite")
    assert (result.code, "another kind of database" in result.errors) == (2, True)


def test_trials_of_version_1_stay_whole_beside_new_ones():
    project()
    with closing(sqlite3.connect("trials.sqlite")) as database:
        database.executescript((ROOT / "tests/fixtures/trials_v1.sql").read_text())
    of_first_study = "SELECT * FROM trials JOIN cells ON trial = id WHERE study = 1"
    before = query(of_first_study)
    assert before
    assert tune(*ONE_TYPE, "--trials", "trials.sqlite", "--max-variants", "2").code == 0
    assert query(of_first_study) == before
    assert len(query("SELECT * FROM studies")) == 2


POLICIES = """#pragma once
struct entry { int bytes, pause; };
constexpr entry entries[] = {
    // %ENTRY% {@sizeof(T)@, @pause@},
    {0, 900},
};
constexpr int pause_for(int bytes) {
  int pause = 0;
  for (auto one : entries) if (one.bytes == 0 || one.bytes == bytes) pause = one.pause;
  return pause;
}
"""
REAL_BENCHMARK = """// %VALUES% TUNE_PAUSE pause 10,200
// %HEADER% include/policies.hpp
#include <nvbench/nvbench.cuh>
#include <chrono>
#include "policies.hpp"

template <typename T>
void wait(nvbench::state& state, nvbench::type_list<T>) {
#if TUNE_BASE
  constexpr int pause = pause_for(sizeof(T));
#else
  constexpr int pause = TUNE_PAUSE;
#endif
  state.check_output([] { return pause >= 100; });
  state.exec([=](nvbench::launch&) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(pause);
    while (std::chrono::steady_clock::now() < end) {}
  });
}
NVBENCH_BENCH_TYPES(wait, NVBENCH_TYPE_AXES(nvbench::type_list<int>))
    .set_type_axes_names({"T{ct}"})
    .set_is_cpu_only(true)
    .add_int64_power_of_two_axis("Elements{io}", {10, 20});
"""


@needs_harness
@pytest.mark.alone
def test_a_real_benchmark_is_built_by_default_and_confirmed_on_sizes_that_are_made_up(tmp_path):
    git("init", "--quiet")
    write({"bench.cpp": REAL_BENCHMARK, "include/policies.hpp": POLICIES})
    # nvcc hands its paths to a shell, so it cannot bear the $ in the usual cache.
    result = tune("--cache-dir", tmp_path / "a cache", program=BUILD / "prefix/bin/photofinish")
    assert result.winners == {"sizeof(T)=4": ("confirmed", "pause_200")}, result.errors
    assert result.search["outcomes"] == {"measured": 1, "wrong_output": 1}
    cells = result.report["groups"][0]["winner"]["race"]["cells"]
    sizes = sorted(int(cell["cell"].split("=")[-1]) for cell in cells if cell["unseen"])
    assert sizes == [717, 27197, 807405]
    assert "    {4, 200},\n" in Path("include/policies.hpp").read_text()


@pytest.mark.alone
def test_a_plain_program_is_timed_whole():
    git("init", "--quiet")
    source = """// %VALUES% TUNE_MS ms 0,30
// %SEARCH% small
// %UNSEEN% odd
#include <unistd.h>
#if TUNE_BASE
#define TUNE_MS 8
#endif
int main(int count, char**) { return count == 2 ? usleep(1000 * TUNE_MS) : 1; }
"""
    write({"bench.cpp": source})
    result = tune("--budget", "60s")
    assert result.winners == {"all": ("confirmed", "ms_0")}, result.errors
    assert [cell["unseen"] for cell in result.report["groups"][0]["winner"]["race"]["cells"]].count(
        True
    ) == 1
