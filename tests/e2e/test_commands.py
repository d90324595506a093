"""Races of plain commands, and the command line itself."""

import json
import subprocess
from pathlib import Path

import pytest

from helpers import PHOTOFINISH, ab, run, script, write


def programs(base, target):
    return ["--executables", script("a", base), script("a much longer name", target)]


@pytest.mark.alone
def test_programs_that_do_not_link_the_harness_are_timed_whole():
    race = ab(*programs("sleep 0.002", "sleep 0.012"))
    (state,) = race.report["states"]
    assert (race.code, state["status"], state["metric"]) == (1, "slower", "wall_time")
    assert "timed whole" in race.notes


def test_both_sides_start_with_the_same_number_of_bytes():
    measure = "echo $((2 * ${#0} + ${#PHOTOFINISH_PADDING})) >> sizes"
    assert ab(*programs(measure, measure)).code == 0
    assert len(set(Path("sizes").read_text().split())) == 1


@pytest.mark.parametrize(
    ("base", "target", "code", "cause"),
    [
        ("true", "echo no input >&2; exit 4", 1, 'exited with status 4 after printing "no input"'),
        ("true", "sleep 100", 1, "on target only: hung"),
        ("exit 1", "true", 3, "on base only"),
        ("sleep 100", "sleep 100", 3, "on both sides: hung"),
    ],
)
@pytest.mark.alone
def test_a_failing_command_gives_its_cause(base, target, code, cause):
    race = ab(*programs(base, target), "--timeout", "0.3")
    assert race.code == code
    assert cause in race.report["states"][0]["reason"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "name a command"),
        ("calibrat", "Did you mean 'calibrate'?"),
        ("ab", "not in a usable git working tree"),
        ("calibrat --help", "Did you mean 'calibrate'?"),
        ("ci matrx --help", "Did you mean 'matrix'?"),
        ("help", "See 'photofinish --help'"),
        ("show .", "has no comparison.json"),
        ("ab --nonsense", "--nonsense"),
        ("ab --thresold 2", "Did you mean '--threshold'?"),
        ("ci matrix --fromat=json", "Did you mean '--format'?"),
        ("ab --budget soon", "--budget: 'soon' is not a positive time"),
        ("ab --threshold 0", "--threshold: '0' is not a percentage"),
        ("ab --seed x", "--seed"),
        ("ab --format yaml", "Choose from: text, markdown, json"),
        ("ab --executables /bin/true", "--executables"),
        ("ab --executables /bin/true missing", "cannot run missing"),
        ("ab --executables /bin/true /bin/true --base main", "uses no git"),
        ("ab --executables /bin/true /bin/true --gpu 999", "no such GPU"),
        ("ab --executables /bin/true /bin/true --output-dir /dev/null/x", "cannot write results"),
        ("calibrate /bin/true --races 0", "--races"),
    ],
)
def test_bad_usage_exits_2_and_names_the_cause(arguments, cause):
    result = run(PHOTOFINISH, *arguments.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


@pytest.mark.usefixtures("main_commit")
def test_bad_input_in_a_repository_exits_2_and_names_the_cause():
    def error(*arguments):
        race = ab(*arguments)
        assert race.code == 2
        return race.errors

    assert "Did you mean 'feature'?" in error("feture")
    assert "no commit, branch or tag 'v9'" in error("--base", "v9")
    assert "Did you mean 'sleeper'?" in error("--suite", "sleper")
    assert "no suite has such a benchmark" in error("-b", "other")
    write({"photofinish.toml": "[build\n"})
    assert "photofinish.toml:1:" in error()
    Path("photofinish.toml").unlink()
    assert "has no photofinish.toml" in error()


def test_a_full_standard_output_is_an_error_and_the_report_is_still_saved():
    with Path("/dev/full").open("w") as full:
        command = [PHOTOFINISH, "ab", *programs("true", "true"), "--threshold", "50"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 3
    assert "cannot write the standard output" in result.stderr
    assert list(Path().glob("benchmark_compare/*/COMPARISON.md"))


@pytest.mark.alone
def test_calibrate_reports_false_alarms_and_sensitivity():
    result = run(
        PHOTOFINISH,
        *("calibrate", script("steady", "sleep 0.001"), "--races", "2"),
        *("--threshold", "25", "--format", "json"),
    )
    report = json.loads(result.stdout)
    assert (result.returncode, report["races"], report["false_alarms"]) == (0, 2, 0)
    assert 0 < report["smallest_change"] < 0.5
    assert -1 <= report["lag_1_correlation"] <= 1
    assert not Path("benchmark_compare").exists()


@pytest.mark.usefixtures("main_commit")
@pytest.mark.alone
def test_calibrate_takes_the_repositorys_suites_by_default():
    result = run(PHOTOFINISH, "calibrate", "--races", "1", "--threshold", "25")
    assert "0 of 1 race of identical code" in result.stdout
    assert "sleeper" in result.stdout


def test_calibrate_cannot_finish_with_a_failing_program():
    result = run(PHOTOFINISH, "calibrate", script("broken", "exit 5"))
    assert result.returncode == 3
    assert "status 5" in result.stderr
