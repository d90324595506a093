"""A benchmark program on its own, with no GPU."""

import csv
import json
import statistics
import struct
from pathlib import Path

import pytest

from helpers import BUILD, measure, needs_harness, run, states_of, summaries

pytestmark = needs_harness

FIXTURE = BUILD / "bin/api_fixture"
FEW_SAMPLES = ["--stopping-criterion", "sample-count", "--target-samples", "20"]


@pytest.fixture(autouse=True)
def _no_gpu(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


def bench(*arguments):
    return run(FIXTURE, *FEW_SAMPLES, *arguments)


def benchmarks(*arguments):
    return json.loads(bench(*arguments, "--json", "stdout").stdout)["benchmarks"]


def test_help_and_list_need_no_gpu():
    assert "--benchmark NAME|INDEX" in bench("--help").stdout
    listing = bench("--list")
    assert listing.returncode == 0
    assert "## [0] `typed` (4 configurations)\n\n### Axes\n\n* `T` : type\n" in listing.stdout
    assert "* `N` : int64 [pow2]\n  * `10` (2^10 = 1024)\n" in listing.stdout


def test_json_has_nvbenchs_shape():
    (typed,) = benchmarks("-b", "typed", "-a", "T=F64")
    assert [state["name"] for state in typed["states"]] == [
        "T=F64 Layout=rows N=2^10 Q=0.25",
        "T=F64 Layout=columns N=2^10 Q=0.25",
    ]
    assert typed["axes"][0]["values"][0] == {
        "input_string": "I32",
        "description": "int32_t",
        "is_active": False,
    }
    state = typed["states"][1]
    assert state["type_config_index"] == 3
    assert state["axis_values"][2] == {"name": "N", "type": "int64", "value": "1024"}
    figures = summaries(state)
    mean = figures["nv/cpu_only/time/cpu/mean"]
    assert figures["layout"] == 1
    assert figures["nv/cpu_only/sample_size"] == 20
    assert figures["nv/cpu_only/time/cpu/min"] >= 100e-6
    assert figures["nv/cpu_only/bw/item_rate"] == pytest.approx(1024 / mean)
    assert figures["nv/cpu_only/bw/global/bytes_per_second"] == pytest.approx(8192 / mean)


def test_markdown_has_a_log_and_a_table():
    text = bench("-b", "typed", "-a", "T=I32", "-a", "Layout=rows").stdout
    assert "Run:  [1/1] typed [T=I32 Layout=rows N=2^10 Q=0.25]\nPass: CpuOnly: " in text
    heading, _, row = (
        [cell.strip() for cell in line.strip("|").split("|")] for line in text.splitlines()[-3:]
    )
    assert heading[:9] == [
        "T",
        "Layout",
        "N",
        "Q",
        "Read",
        "layout",
        "Samples",
        "CPU Time",
        "Noise",
    ]
    assert row[:7] == ["I32", "rows", "2^10 = 1024", "0.25", "4.000 KiB", "0", "20x"]


def test_csv_has_a_row_per_state_and_keeps_text_as_text():
    typed = ["-b", "typed", "-a", "T=I32", "-a", "Layout=rows", "-a", "Q=-0.5"]
    text = bench(*typed, "-b", "endings", "-a", 'how=[skip,=f("a",1)]', "--csv", "stdout").stdout
    heading, *rows = csv.reader(text.splitlines())
    assert ",".join(heading) == (
        "Benchmark,Device,Device Name,T,Layout,N (pow2),N,Q,Skipped,Read (bytes),layout,Samples,"
        "CPU Time (sec),Noise,Elem/s (elem/sec),GlobalMem BW (bytes/sec),how,Skip Reason"
    )
    assert ",".join(rows[0][:12]) == "typed,,,I32,rows,2^10,1024,-0.5,No,4096,0,20"
    assert [row[-2:] for row in rows] == [["", ""], ["skip", "not today"], ['\'=f("a",1)', ""]]


def test_the_json_listings_need_no_gpu():
    assert json.loads(bench("--jsonlist-devices").stdout) == {"devices": []}
    typed, manual, *_ = json.loads(bench("--jsonlist-benches").stdout)["benchmarks"]
    assert typed["axes"][0]["values"][0] == {"input_string": "I32", "description": "int32_t"}
    assert manual == {"name": "manual", "index": 1, "axes": []}


def test_a_regular_expression_selects_whole_names():
    assert [found["name"] for found in benchmarks("-b", "(man|end).*|type")] == [
        "manual",
        "endings",
    ]


def test_a_manual_timer_leaves_out_the_set_up():
    figures = summaries(benchmarks("-b", "manual")[0]["states"][0])
    assert 100e-6 <= figures["nv/cpu_only/time/cpu/min"] < 2000e-6


def test_flags_after_a_benchmark_apply_to_it_alone():
    first, second = benchmarks("-a", "N=5", "-b", "0", "-a", "Q=[1,2]", "-b", "typed", "-d", "0")
    assert (len(first["states"]), len(second["states"])) == (8, 4)
    assert second["states"][0]["name"] == "T=I32 Layout=rows N=5 Q=0.25"


def test_a_failed_state_costs_no_other_and_fails_the_run():
    result = bench("-b", "endings", "-a", "how=[throw,wrong tag,skip,fine]", "--json", "a/b.json")
    assert result.returncode == 1
    assert "Fail: Unexpected error: planted failure" in result.stdout
    assert "Skip: not today" in result.stdout
    states = json.loads(Path("a/b.json").read_text())["benchmarks"][0]["states"]
    assert [state["is_skipped"] for state in states] == [True, True, True, False]
    assert "CPU-only" in states[1]["skip_reason"]


def test_a_state_can_stop_its_benchmark():
    stopped, other = benchmarks("-b", "endings", "-a", "how=[fine,stop,fine]", "-b", "manual")
    assert [state["is_skipped"] for state in stopped["states"]] == [False, True, True]
    assert not other["states"][0]["is_skipped"]


def test_gpu_states_are_skipped_and_fail_the_run_only_if_nothing_else_ran():
    assert bench().returncode == 0
    alone = bench("-b", "on_gpu")
    assert alone.returncode == 1
    assert "Skip: needs a GPU" in alone.stdout


def stop_reason(state):
    (reason,) = (s for s in state["summaries"] if s["tag"] == "photofinish/stop_reason")
    return reason["data"][0]["value"]


def test_the_default_rule_reports_its_precision_and_why_it_stopped():
    result, (state,) = measure(FIXTURE, "-b", "manual", "--max-error", "90")
    precision = summaries(state)["photofinish/precision"]
    assert stop_reason(state) == "precise"
    assert f"+/-{precision:.2%} (95%); stopped within the goal of 90%" in result.stderr

    result, (state,) = measure(FIXTURE, "-b", "manual", "--max-error", "0", "--max-samples", "11")
    assert stop_reason(state) == "max-samples"
    assert "stopped at --max-samples, short of the goal" in result.stderr


@pytest.mark.parametrize(
    ("flags", "criterion"),
    [
        ("--min-time 0.001 --max-noise 1000", "stdrel"),
        ("--max-angle 90 --min-r2 0", "entropy"),
        ("--target-samples 12", "sample-count"),
    ],
)
def test_a_parameter_chooses_its_criterion(flags, criterion):
    log = run(FIXTURE, "-b", "manual", *flags.split()).stdout
    assert f"stopped by the '{criterion}' criterion" in log


def test_a_timeout_names_each_goal_that_was_not_met():
    flags = ["--min-time", "5", "--min-samples", "1e6", "--timeout", "0.02"]
    result, (state,) = measure(FIXTURE, "-b", "manual", *flags)
    assert stop_reason(state) == "timeout"
    assert "under --min-samples 1000000" in result.stderr
    assert "under --min-time 5" in result.stderr


def test_samples_travel_in_the_json_and_in_sidecars():
    assert bench("-b", "typed", "-a", "T=I32", "--jsonbin", "out/r.json").returncode == 0
    for number, state in enumerate(states_of(Path("out/r.json").read_text())):
        (samples,) = state["raw_samples"]
        times = samples["cpu_time"]
        assert min(times) == summaries(state)["nv/cpu_only/time/cpu/min"]
        assert statistics.mean(times) == pytest.approx(
            summaries(state)["nv/cpu_only/time/cpu/mean"]
        )
        (sidecar,) = (s for s in state["summaries"] if s.get("hint") == "file/sample_times")
        assert sidecar["tag"] == "nv/json/bin:nv/cpu_only/sample_times"
        assert [entry["value"] for entry in sidecar["data"]] == [f"r.json-bin/{number}.bin", "20"]
        stored = Path(f"out/r.json-bin/{number}.bin").read_bytes()
        assert struct.unpack("<20f", stored) == pytest.approx(times)


def test_a_very_long_series_is_thinned_in_the_json_alone():
    run(FIXTURE, "-b", "checked", "--target-samples", "250000", "--jsonbin", "r.json")
    (state,) = states_of(Path("r.json").read_text())
    assert summaries(state)["nv/cpu_only/sample_size"] == 250_000
    assert len(state["raw_samples"][0]["cpu_time"]) == 83_334
    assert Path("r.json-bin/0.bin").stat().st_size == 4 * 250_000


def test_zips_and_filters_select_states():
    axes = ["-a", "N=[1,2,3]", "-a", "Q=[4,5,6]", "--zip", "N,Q", "-a", "Layout=rows"]
    (typed,) = benchmarks("-b", "typed", *axes, "--filter", "N>1", "--filter", "T=I32 || Q=6")
    assert [state["name"] for state in typed["states"]] == [
        "T=I32 Layout=rows N=2 Q=5",
        "T=I32 Layout=rows N=3 Q=6",
        "T=F64 Layout=rows N=3 Q=6",
    ]


def test_an_output_is_checked_after_one_launch_and_before_any_timing():
    result, states = measure(
        FIXTURE, "-b", "checked", "-a", "how=[right,wrong,throws,wrong afterwards]"
    )
    assert result.returncode == 1
    assert [state.get("has_wrong_output", False) for state in states] == [False, True, True, True]
    assert [len(state["raw_samples"]) for state in states] == [1, 0, 0, 1]
    assert "Fail: Wrong output: 3 is not 4" in result.stderr


def test_digests_are_the_same_in_every_release():
    _, states = measure(FIXTURE, "-b", "checked", "-a", "how=[bytes,text]")
    assert [state["output_digest"] for state in states] == ["b02171c8f0c09e08", "489e4c8319b3a40f"]


def test_profile_launches_once():
    _, (state,) = measure(FIXTURE, "-b", "checked", "--profile")
    assert summaries(state)["launches"] == summaries(state)["nv/cpu_only/sample_size"] == 1


def test_colour_goes_to_stdout_alone(monkeypatch):
    assert "\033" not in bench("-b", "manual").stdout
    assert "\033[1;32mPass:\033[0m" in bench("-b", "manual", "--color", "--md", "a.md").stdout
    assert "\033" not in Path("a.md").read_text()
    monkeypatch.setenv("NVBENCH_COLOR", "1")
    assert "\033" in bench("-b", "manual").stdout


def test_a_profiler_sees_a_range_around_each_state(monkeypatch):
    monkeypatch.setenv("NVTX_INJECTION64_PATH", str(BUILD / "libfake_profiler.so"))
    ranges = bench("-b", "endings").stderr
    assert ranges == "push endings [how=fine]\npop\npush endings [how=skip]\npop\n"


def test_a_file_stays_where_it_was_named_and_keeps_its_mode():
    Path("r.json").touch(mode=0o600)
    bench("-b", "endings", "-a", "how=[chdir,fine]", "--json", "r.json")
    assert len(states_of(Path("r.json").read_text())) == 2
    assert Path("r.json").stat().st_mode & 0o777 == 0o600


def test_dev_stdout_adds_to_a_log():
    Path("log").write_text("earlier\n")
    run(
        "sh",
        "-c",
        '"$@" >> log',
        "-",
        FIXTURE,
        *FEW_SAMPLES,
        "-b",
        "manual",
        "--csv",
        "/dev/stdout",
    )
    assert Path("log").read_text().startswith("earlier\nBenchmark,")


def test_a_negative_timeout_is_none():
    (state,) = benchmarks("-b", "manual", "--timeout", "-1")[0]["states"]
    assert summaries(state)["nv/cpu_only/sample_size"] == 20


def test_users_text_stays_text():
    assert r"| a\|\<b\> |" in bench("-b", "endings", "-a", "how=a|<b>").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--lsit", "Did you mean '--list'?"),
        ("-b", "-b needs a"),
        ("-b tpyed", "Did you mean 'typed'?"),
        ("-b 9", "no benchmark number 9"),
        ("-a N=4", "for 'manual': there is no axis 'N'"),
        ("-b on_gpu -d 0", "there is no device 0"),
        ("-b typed -a N=[1:2000] -a Q=[1:2000]", "limit of 1000000 states"),
        ("--min-time 1", "'sample-count' has no such parameter"),
        ("--stopping-criterion entropy", "give it once"),
        ("--json .", "Is a directory"),
        ("--jsonbin stdout", "--jsonbin needs a file"),
        ("--csv old.json", "two outputs would both be written"),
        ("--target-samples 0", "must be positive"),
        ("--timer cputi", "Did you mean 'cupti'?"),
        ("-b typed --zip N", "two axes or more"),
        ("-b typed --zip N,R", "in 'typed', there is no axis 'R'"),
        ("-b typed -a N=[1,2] --zip N,Q", "'N' and 'Q' have 2 and 1 values"),
        ("-b typed --filter N>2^10", "no state passes"),
        ("--lgc base", "--lgc base needs a GPU"),
    ],
)
def test_a_bad_command_line_names_the_cause_and_keeps_old_results(arguments, cause):
    Path("old.json").write_text("kept")
    result = bench("--json", "old.json", *arguments.split())
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr
    assert Path("old.json").read_text() == "kept"
