"""`compare` and `show`, on result files."""

import csv
import json
import os
import pty
import resource
import shlex
import subprocess
from pathlib import Path

import pytest

from helpers import BUILD, PHOTOFINISH, ROOT, ab, needs_harness, run, script, write

OWN = ROOT / "tests/data/results"
COPY1D = ROOT.parent / "shared/samples/nvbench-json/copy1d"
FORMATS = ["text", "markdown", "json", "csv", "html"]
needs_samples = pytest.mark.skipif(not COPY1D.exists(), reason="needs the public samples")


def save(name, times, axis="N"):
    """A hyperfine file, from {(command, value): seconds}."""
    results = [
        {
            "command": command,
            "parameters": {axis: str(value)},
            "mean": time,
            "stddev": 0,
            "times": [time] * 5,
        }
        for (command, value), time in times.items()
    ]
    write({name: json.dumps({"results": results})})
    return name


@pytest.fixture
def pair():
    base = {("copy", 16): 1.0, ("copy", 1024): 1.0, ("sort", 16): 1.0, ("gone", 1): 1.0}
    target = {("copy", 16): 1.0, ("copy", 1024): 1.5, ("sort", 16): 0.9, ("new", 1): 1.0}
    return save("base.json", base), save("target.json", target)


def compare(*arguments, **options):
    return run(PHOTOFINISH, "compare", *arguments, **options)


def statuses(*arguments):
    report = json.loads(compare(*arguments, "--format", "json").stdout)
    return {
        " ".join([state["benchmark"], *state["axes"].values()]): state["status"]
        for state in report["states"]
    }


def test_every_state_is_judged_and_only_a_slowdown_fails(pair):
    assert statuses(*pair) == {
        "copy 16": "same",
        "copy 1024": "slower",
        "sort 16": "faster",
        "gone 1": "only_base",
        "new 1": "only_target",
    }
    assert compare(*pair).returncode == 1
    assert compare(*pair, "-b", "sort").returncode == 0
    assert compare(*pair, "-b", "gone").returncode == 3


@pytest.mark.parametrize(
    ("flags", "kept"),
    [
        ("-b s.*", ["sort 16"]),
        ("-a N[pow2]=10", ["copy 1024"]),
        ("-a N=[10:20]", ["copy 16", "sort 16"]),
        ("-b copy -a N=2^10 -b sort", ["copy 1024", "sort 16"]),
    ],
)
def test_filters_select_states(pair, flags, kept):
    assert list(statuses(*pair, *flags.split())) == kept


def test_the_flags_of_nvbenchs_script_hide_rows_but_leave_the_counts(pair):
    text = compare(*pair, "--threshold-diff", "0.2", "--no-color", "--ignore-devices").stdout
    assert "1 slower, 1 faster, 1 same" in text
    assert "2 states that changed by less than 20% left out" in text
    assert "sort" not in text


def test_folders_pair_by_name_and_repeat():
    for folder, time in (("a1", 1.0), ("a2", 1.001), ("b1", 1.04), ("b2", 1.041)):
        save(f"{folder}/strings/find.json", {("find", 1): time})
        write({f"{folder}/find.log": "a log", f"{folder}/.cache/x.json": "{"})
    save("b1/extra.json", {("extra", 1): 1.0})
    assert statuses("a1", "b1") == {"extra 1": "only_target", "find 1": "unresolved"}

    report = json.loads(
        compare("--base", "a1", "a2", "--target", "b1", "b2", "--format", "json").stdout
    )
    assert (report["states"][1]["status"], report["states"][1]["repeats"]["target"]) == (
        "slower",
        [1.04, 1.041],
    )
    assert report["suites"][1]["name"] == "strings/find"
    assert report["suites"][1]["geometric_mean"] == pytest.approx(0.04, abs=1e-3)


@pytest.mark.parametrize("form", FORMATS)
def test_show_makes_each_report_again(pair, form):
    compare(*pair, "-o", "saved.json")
    command = json.loads(Path("saved.json").read_text())["command"]
    shown = run(PHOTOFINISH, "show", "saved.json", "--format", form)
    direct = compare(*pair, "--format", form).stdout
    assert shown.returncode == 0
    assert shown.stdout == direct.replace(
        shlex.join(["photofinish", "compare", *pair, "--format", form]), command
    )


def test_a_comparison_saved_by_the_first_release_opens_whole():
    file = ROOT / "tests/data/comparison_0.1.json"
    old = json.loads(file.read_text())
    new = json.loads(run(PHOTOFINISH, "show", file, "--format", "json").stdout)

    def holds(now, before):
        if isinstance(before, dict):
            return all(holds(now[key], value) for key, value in before.items())
        if isinstance(before, list):
            return all(holds(*items) for items in zip(now, before, strict=True))
        return now == before

    assert holds(new, {**old, "version": new["version"]})


@pytest.mark.alone
def test_a_races_folder_can_be_shown_and_its_sides_compared():
    race = ab("--executables", script("a", "sleep 0.01"), script("b", "sleep 0.04"))
    folder = Path(race.report["folder"])
    assert (
        run(PHOTOFINISH, "show", folder, "--format", "html").stdout
        == (folder / "report.html").read_text()
    )
    assert list(statuses(folder / "main", folder / "target").values()) == ["slower"]


@needs_harness
def test_the_harnesss_json_and_csv_describe_the_same_run():
    run(
        BUILD / "bin/api_fixture",
        "-b",
        "typed",
        "-a",
        "N=[4,8]",
        "--json",
        "r.json",
        "--csv",
        "r.csv",
    )
    report = json.loads(compare("r.json", "r.csv", "--format", "json").stdout)
    assert [state["delta"] for state in report["states"]] == [0] * 8
    assert report["states"][0]["distribution"]["base"]


@pytest.mark.parametrize("file", sorted(path.name for path in OWN.iterdir() if path.is_file()))
def test_what_show_writes_reads_back_as_the_same_run(file):
    assert run(PHOTOFINISH, "show", OWN / file, "-o", "run.json").returncode == 0
    first = json.loads(Path("run.json").read_text())
    again = json.loads(run(PHOTOFINISH, "show", "run.json", "--format", "json").stdout)
    assert first["schema"] == "photofinish.run/1"
    assert again["states"] == first["states"]
    for form in FORMATS[:4]:
        assert (
            first["states"][0]["benchmark"][:2]
            in run(PHOTOFINISH, "show", OWN / file, "--format", form).stdout
        )


def test_users_text_stays_text_in_every_format():
    names = ["<script>alert(1)</script>", "a|b", "=1+1", "red\033[31m"]
    files = [
        save(f"{time}.json", {(name, 1): time for name in names}, axis="@x") for time in (1, 2)
    ]
    view = {form: compare(*files, "--format", form).stdout for form in FORMATS}
    assert "\033" not in view["text"]
    assert "<script>alert" not in view["markdown"] + view["html"]
    assert r"a\|b" in view["markdown"]
    rows = list(csv.DictReader(view["csv"].splitlines()))
    assert (rows[2]["benchmark"], rows[2]["axes"]) == ("'=1+1", "'@x=1")


def test_text_fits_80_columns_and_loses_no_name():
    name = "a_benchmark_with_a_long_name"
    axis = "and_an_axis_whose_name_is_longer_still"
    files = [
        save(f"{time}.json", {(name, size): time for size in range(40)}, axis) for time in (1, 2)
    ]
    lines = compare(*files).stdout.splitlines()
    assert max(map(len, lines)) <= 80
    assert sum(f"{axis}=" in line for line in lines) == 40
    assert run(PHOTOFINISH, "show", files[0]).stdout.count(f"{name} {axis}=") == 40
    assert lines[0] == lines[-1] == "REGRESSION  40 slower"


@pytest.mark.parametrize(
    ("flags", "no_color", "coloured"),
    [([], "", True), (["--no-color"], "", False), ([], "1", False)],
)
def test_colour_is_for_terminals_that_want_it(pair, monkeypatch, flags, no_color, coloured):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    ours, theirs = pty.openpty()
    subprocess.run([PHOTOFINISH, "compare", *pair, *flags], stdout=theirs)
    assert (b"\033[" in os.read(ours, 4096)) == coloured


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("base.json", "give BASE and TARGET"),
        ("base.json missing.json", "cannot read missing.json"),
        ("base.json .", "give only one kind"),
        ("base.json cut.json", "cut.json"),
        ("base.json saved.json", "is a comparison, not a run"),
        ("--base base.json ./base.json --target target.json", "given twice"),
        ("base.json target.json -b cpoy", "Did you mean 'copy'?"),
        ("base.json target.json -a n=1", "Did you mean 'N'?"),
        ("base.json target.json -a N=7", "no state has the axis values"),
        ("base.json target.json --metric gpu", "wall_time"),
        ("base.json target.json --better higher", "needs a --metric"),
        ("base.json target.json --rule clasic", "Choose from: drift, classic"),
    ],
)
def test_bad_input_names_the_cause_and_keeps_the_old_report(pair, arguments, cause):
    compare(*pair, "-o", "saved.json")
    write({"cut.json": Path("base.json").read_text()[:50], "old.md": "kept"})
    result = compare(*arguments.split(), "-o", "old.md")
    assert (result.returncode, Path("old.md").read_text()) == (2, "kept")
    assert cause in result.stderr


def test_a_report_never_replaces_a_run(pair):
    before = Path("base.json").read_text()
    for command in (["compare", *pair], ["compare", ".", "."], ["show", "base.json"]):
        assert "would overwrite" in run(PHOTOFINISH, *command, "-o", "./base.json").stderr
    assert Path("base.json").read_text() == before
    for _ in range(2):
        assert compare(".", ".", "-o", "report.json").returncode == 0


def test_warnings_reach_those_who_get_no_report_to_read(pair):
    for flags in (["--format", "csv"], ["-o", "report.html"]):
        assert "warning: The target did not measure 1 state" in compare(*pair, *flags).stderr


def test_another_metric_that_moves_is_shown_even_where_rows_are_hidden():
    for name, memory in (("a.json", 1 << 20), ("b.json", 2 << 20)):
        result = {"command": "x", "mean": 1, "times": [1, 1], "memory_usage_byte": [memory] * 2}
        write({name: json.dumps({"results": [result]})})
    for form in ("text", "markdown"):
        report = compare("a.json", "b.json", "--threshold-diff", "0.05", "--format", form)
        assert report.returncode == 0
        assert "1 same; another metric moved in 1" in report.stdout
        assert "peak memory 1.00 MiB to 2.00 MiB (+100.0%, worse)" in report.stdout


def test_a_full_disk_leaves_no_half_written_file(pair):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    write({"old.html": "kept"})
    result = compare(*pair, "-o", "old.html", preexec_fn=little_room)
    assert result.returncode == 3
    assert "cannot write old.html" in result.stderr
    assert [path.read_text() for path in Path().glob("old.*")] == ["kept"]

    command = shlex.join([str(PHOTOFINISH), "compare", *pair, "--format", "html"])
    assert run("sh", "-c", f"{command} > new.html", preexec_fn=little_room).returncode == 3
    assert Path("new.html").read_text() == ""


def test_a_closed_pipe_is_an_error(pair):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([PHOTOFINISH, "compare", *pair], stdout=writer, stderr=subprocess.PIPE)
    assert result.returncode == 3
    assert b"Broken pipe" in result.stderr


@needs_samples
@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_two_runs_of_one_binary_differ_only_when_one_is_scaled(order):
    base, target = (COPY1D / f"copy1d_run{number}.json" for number in order)
    assert not {"slower", "faster"} & set(statuses(base, target).values())

    scaled = json.loads(target.read_text())
    for state in scaled["benchmarks"][0]["states"]:
        for summary in state["summaries"]:
            if summary["hint"] == "duration":
                summary["data"][0]["value"] = str(float(summary["data"][0]["value"]) * 1.1)
    write({"scaled.json": json.dumps(scaled)})
    assert list(statuses(base, "scaled.json").values()).count("slower") >= 30
