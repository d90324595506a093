"""A benchmark program on its own, with no GPU."""

import csv
import json
from pathlib import Path

import pytest

from helpers import BUILD, needs_harness, run, summaries

pytestmark = needs_harness

FEW_SAMPLES = ["--stopping-criterion", "sample-count", "--target-samples", "20"]


@pytest.fixture(autouse=True)
def _no_gpu(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


def bench(*arguments):
    return run(BUILD / "bin/api_fixture", *FEW_SAMPLES, *arguments)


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
    ],
)
def test_a_bad_command_line_names_the_cause_and_keeps_old_results(arguments, cause):
    Path("old.json").write_text("kept")
    result = bench("--json", "old.json", *arguments.split())
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr
    assert Path("old.json").read_text() == "kept"
