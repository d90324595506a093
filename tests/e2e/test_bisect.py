import json
import os
import re
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

from helpers import BUILD, PHOTOFINISH, ROOT, ab, commit, git, run, script, wait_until, write

CONFIG = """
[build]
command = "cat name >> \\"$BUILT\\" && cc -w bench.c -o {build}/bench"

[[suite]]
name = "kernels"
executable = "{build}/bench"
gpu = false
"""
BROKEN = "no such time"


@pytest.fixture(autouse=True)
def _repository(_own_folder, tmp_path, monkeypatch):
    for name in ("TRACE", "BUILT"):
        monkeypatch.setenv(name, str(tmp_path / name))
    git("init", "--quiet", "--initial-branch=main")
    write({"bench.c": (ROOT / "tests/fixtures/reporting_bench.c").read_text()})


def lines_of(name):
    return Path(os.environ[name]).read_text().splitlines()


def version(name, copy, fill=100):
    times = f'#define NAME "{name}"\n#define COPY {copy}\n#define FILL {fill}\n'
    return {"name": f"{name}\n", "times.h": times}


def history(*times, configured_from=0):
    """A commit for each time of the benchmark `copy`, or each pair of that and `fill`'s."""
    shas = []
    for at, time in enumerate(times):
        files = version(at, *(time if isinstance(time, tuple) else (time,)))
        shas.append(commit(files | ({"photofinish.toml": CONFIG} if at == configured_from else {})))
    return shas


def bisect(*arguments):
    result = run(PHOTOFINISH, "bisect", "--format", "json", *arguments)
    assert result.stdout, result.stderr
    return result.returncode, json.loads(result.stdout)


def suspects(report):
    assert "culprit" not in report
    return [one["sha"] for one in report["range"]["commits"]]


def users_files():
    files = (path for path in Path().rglob("*") if path.parts[0] != "benchmark_compare")
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files if path.is_file()}


def test_finds_a_5_percent_slowdown_among_32_commits_past_one_that_does_not_build():
    times = [1000] * 21 + ["(size == 2 ? 1050 : 1000)"] * 12
    times[16] = BROKEN
    shas = history(*times, configured_from=30)
    git("bisect", "start", "--no-checkout", shas[-1], shas[0])
    write({"staged": "1"})
    git("add", "staged")
    write({"times.h": "an edit"})
    before = users_files()

    code, report = bisect(shas[0], "main")

    assert (code, report["verdict"]) == (1, "regression")
    assert (report["culprit"]["sha"], report["culprit"]["against"]) == (shas[21], shas[20])
    assert report["culprit"]["delta"] == pytest.approx(0.05, abs=1e-4)
    assert (report["state"]["benchmark"], report["state"]["axes"]) == ("copy", {"size": "2"})
    [skipped] = [step for step in report["steps"] if step["finding"] == "skipped"]
    assert skipped["sha"] == shas[16]
    assert "error" in Path(skipped["folder"], "target/build.output.log").read_text()
    assert len(report["steps"]) <= 9
    assert users_files() == before
    assert lines_of("BUILT").count("0") == 1
    between = {line for line in lines_of("TRACE") if line.split()[0] not in ("0", "32")}
    assert {line.split(" ", 1)[1] for line in between} == {"copy 2"}


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_the_last_line_has_no_sha_but_the_culprits(form):
    good, _ = history(1000, 1100)
    git("commit", "--quiet", "--amend", "--message", f"Revert {good} <b>\x1b[31m")
    result = run(PHOTOFINISH, "bisect", good, "HEAD", "--format", form)
    assert re.findall("[0-9a-f]{7,}", result.stdout.splitlines()[-1]) == [git("rev-parse", "HEAD")]
    assert "Revert" in result.stdout
    assert "\x1b" not in result.stdout
    assert form == "text" or "<b>" not in result.stdout
    assert "Following" in result.stderr


def test_an_improvement_is_found_in_spite_of_smaller_changes_on_the_way():
    shas = history(1000, 980, 970, 700, 705)
    code, report = bisect(shas[0], shas[-1])
    assert (code, report["verdict"], report["culprit"]["sha"]) == (0, "improvement", shas[3])


def test_a_gradual_slowdown_gives_the_range_of_all_its_commits():
    shas = history(1000, 1000, 1020, 1040, 1060, 1080, 1100, 1100)
    code, report = bisect(shas[0], shas[-1])
    assert (code, suspects(report)) == (1, shas[2:7])
    assert "spread over several commits" in report["reason"]


def test_commits_next_to_the_culprit_that_do_not_build_or_run_give_a_range():
    shas = history(1000, 1000, BROKEN, "(abort(), 0)", 1100, 1100)
    result = run(PHOTOFINISH, "bisect", shas[0], shas[-1])
    assert result.returncode == 1
    assert result.stdout.splitlines()[-1] == f"Range: {shas[1]}..{shas[4]}"
    assert "2 commits could not be built or run" in result.stdout


def test_a_noisy_step_is_raced_again_and_then_decides_nothing():
    shas = history(1000, 1000, "(run % 4 < 2 ? 1700 : 700)", 1000, 1100)
    _, report = bisect(shas[0], shas[-1], "-b", "copy", "-a", "size=1")
    [noisy] = [step for step in report["steps"] if step["sha"] == shas[2]]
    assert (noisy["finding"], noisy["rounds"]) == ("unsure", 96)
    assert report["culprit"]["sha"] == shas[4]


def test_a_change_at_the_ends_that_does_not_repeat_is_not_followed():
    shas = history(1000, 1000, "(run < 8 ? 1100 : 1000)")
    code, report = bisect(shas[0], shas[-1], "-b", "copy", "-a", "size=1")
    assert (code, report["verdict"], len(report["steps"])) == (3, "unresolved", 1)
    assert "not when it was raced alone" in report["reason"]


def test_a_step_that_was_misjudged_is_caught_by_the_race_against_its_parent():
    shas = history(1000, 1000, "(run < 8 ? 1100 : 1000)", 1100, 1100)
    _, report = bisect(shas[0], shas[-1])
    confirmations = [(s["sha"], s["finding"]) for s in report["steps"] if s["purpose"] == "parent"]
    assert confirmations == [(shas[2], "unchanged"), (shas[3], "changed")]
    assert report["culprit"]["sha"] == shas[3]


@pytest.mark.parametrize("is_on_the_branch", [True, False])
def test_a_merge_is_followed_into_its_branch(is_on_the_branch):
    # The branch lacks a speed-up of main's, so all of it is slower than GOOD.
    fork, good = history(2000, 1000)
    git("switch", "--quiet", "--create", "topic", fork)
    slow = 2200 if is_on_the_branch else 2000
    branch = [commit(version(f"topic{at}", time)) for at, time in enumerate([2000, slow, slow])]
    git("switch", "--quiet", "main")
    git("merge", "--quiet", "--no-commit", "--strategy=ours", "topic")
    merge = commit(version("merge", 1100))
    _, report = bisect(good, commit(version("later", 1100)))
    assert report["culprit"]["sha"] == (branch[1] if is_on_the_branch else merge)
    assert report.get("merged_by", {}).get("sha") == (merge if is_on_the_branch else None)


def test_the_state_is_picked_by_flags_or_by_a_saved_comparison():
    shas = history((1000, 100), (1000, 105), (1500, 105))
    _, report = bisect(shas[0], shas[-1], "--suite", "kernels", "-b", "fill")
    assert report["culprit"]["sha"] == shas[1]

    saved = ab(shas[-1], "--base", shas[0], threshold=None).report["folder"]
    _, report = bisect("--from", saved)
    assert (report["state"]["benchmark"], report["culprit"]["sha"]) == ("copy", shas[2])
    assert "2 other states changed too" in report["notes"][0]
    _, report = bisect("--from", saved, "-b", "fill")
    assert (report["state"]["benchmark"], report["culprit"]["sha"]) == ("fill", shas[1])

    code, report = bisect(shas[0], shas[1], "--from", f"{saved}/comparison.json")
    assert (code, report["verdict"], report["steps"]) == (0, "unchanged", [])
    assert "No state is slower or faster" in report["reason"]


def test_a_stock_programs_state_is_followed_alone():
    program = shlex.quote(str(BUILD / "bin/google_fixture"))
    config = '[[suite]]\nname = "stock"\nexecutable = "{source}/bench"\ngpu = false\n'
    shas = []
    for time in (100, 100, 110):
        script("bench", f'gamma={time} exec {program} "$@" --benchmark_min_time=0.0001')
        shas.append(commit({"photofinish.toml": config}))
    _, report = bisect(shas[0], shas[-1])
    assert report["culprit"]["sha"] == shas[2]
    last_race = json.loads(Path(report["culprit"]["folder"], "comparison.json").read_text())
    assert [state["benchmark"] for state in last_race["states"]] == ["gamma<a*, (b)>/manual_time"]


def test_a_command_fetches_builds_and_its_failure_skips_a_commit(tmp_path):
    shas = history(1000, 1000, 1000, 1000, 1100)
    assert ab(shas[0], "--base", shas[1]).code == 0
    built = {path: path.stat().st_mtime_ns for path in tmp_path.glob("a cache*/*/*/build/bench")}
    fetch = (
        f"test {{commit}} != {shas[2]} && git archive {{commit}} | tar -x -C {{build}} && "
        'cc -w {build}/bench.c -o "{build}/bench"'
    )
    _, report = bisect(shas[0], shas[-1], "--fetch", fetch)
    assert report["culprit"]["sha"] == shas[4]
    assert [step["sha"] for step in report["steps"] if "reason" in step] == [shas[2]]
    assert sorted(lines_of("BUILT")) == ["0", "1"]
    assert len(built) == 2
    assert built == {path: path.stat().st_mtime_ns for path in built}


def test_an_interrupt_gives_the_range_so_far():
    shas = history(1100, "(pause(), 0)", 1000)
    command = [PHOTOFINISH, "bisect", shas[0], shas[-1]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        wait_until(lambda: Path(os.environ["TRACE"]).exists() and "1 copy 1" in lines_of("TRACE"))
        process.send_signal(signal.SIGINT)
        output = process.communicate(timeout=30)[0]
    assert process.returncode == 3
    assert "cut short: interrupted" in output
    assert output.splitlines()[-1] == f"Range: {shas[0]}..{shas[2]}"


def test_an_end_that_does_not_build_or_a_spent_budget_cannot_finish():
    shas = history(BROKEN, 1000, 1100)
    result = run(PHOTOFINISH, "bisect", shas[0], shas[2])
    assert result.returncode == 3
    assert "GOOD as the base and BAD as the target, the build failed on base" in result.stderr
    code, report = bisect(shas[1], shas[2], "--budget", "0.0001")
    assert (code, report["verdict"]) == (3, "unresolved")
    assert "--budget" in report["reason"]


def test_a_state_that_fails_on_bad_alone_is_a_regression_with_nothing_to_follow():
    shas = history(1000, "(abort(), 0)")
    code, report = bisect(*shas, "-b", "copy")
    assert (code, report["verdict"], report["steps"]) == (1, "regression", [])
    assert "crashed" in report["reason"]
    assert "git bisect run" in report["notes"][-1]


def test_bad_requests_are_refused_before_any_build():
    old, new = history(1000, 1100)
    git("switch", "--quiet", "--create", "aside", old)
    aside = commit({"other": "1"})
    git("switch", "--quiet", "--orphan", "unrelated")
    unrelated = commit({"other": "2"})
    saved = ROOT / "tests/data/comparison_0.1.json"
    for arguments, words in [
        ([new, old], "swapped"),
        ([old, old], "the same commit"),
        ([aside, new], f"part at {old[:10]}"),
        ([unrelated, new], "share no history"),
        ([old, "nowhere"], "no commit, branch or tag 'nowhere'"),
        ([old], "name both GOOD and BAD"),
        ([old, new, "--suite", "other"], "no suite 'other'"),
        ([old, new, "--fetch", "true"], "{commit} and {build}"),
        (["--from", saved, "-b", "nothing"], "no benchmark 'nothing'"),
        (["--from", saved, "--suite", "nothing"], "no suite 'nothing'"),
        (["--from", ROOT / "tests/data/results/run.json"], "not a saved comparison"),
    ]:
        result = run(PHOTOFINISH, "bisect", *arguments)
        assert (result.returncode, result.stdout) == (2, ""), arguments
        assert words in result.stderr
    assert not Path(os.environ["BUILT"]).exists()
