"""--pm and --lgc, against stand-ins for CUDA and NVML."""

import pytest

from helpers import BUILD, needs_harness, run

pytestmark = needs_harness

FIXTURE = BUILD / "bin/nvml_fixture"
RATED_POWER = 0xFFFFFF01


@pytest.fixture
def gpus(tmp_path, monkeypatch):
    """In CUDA's order."""
    folders = [tmp_path / "nvml" / index for index in "10"]
    for folder in folders:
        folder.mkdir(parents=True)
        (folder / "changes").touch()
    monkeypatch.setenv("FAKE_NVML", str(tmp_path / "nvml"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(BUILD / "fake-nvml"))
    return folders


def changes(gpus):
    return [(folder / "changes").read_text().splitlines() for folder in gpus]


def test_each_flag_acts_on_the_latest_devices_and_runs_no_benchmark(gpus):
    flags = "--pm 1 -d 0 --lgc max -d 1 --lgc tdp --lgc reset --pm 0"
    result = run(FIXTURE, *flags.split())
    assert result.returncode == 0, result.stderr
    assert "# Benchmark Results" not in result.stdout
    assert changes(gpus) == [
        ["persistence 1", "lock 1755 1755"],
        ["persistence 1", f"lock {RATED_POWER} {RATED_POWER}", "unlock", "persistence 0"],
    ]


@pytest.mark.parametrize(
    ("rest", "cause"),
    [("--lgc fast", "expected base"), ("--pm yes", "0 or 1"), ("-d 2 --pm 0", "no device 2")],
)
def test_a_bad_command_line_changes_nothing(gpus, rest, cause):
    result = run(FIXTURE, "--pm", "1", *rest.split())
    assert result.returncode == 1
    assert cause in result.stderr
    assert changes(gpus) == [[], []]


@pytest.mark.parametrize(("refusal", "cause"), [("4", "needs root"), ("3", "does not support")])
def test_a_refusal_is_explained(gpus, refusal, cause):
    (gpus[1] / "refusal").write_text(refusal)
    result = run(FIXTURE, "--lgc", "base")
    assert result.returncode == 1
    assert "cannot set the clocks of device 1" in result.stderr
    assert cause in result.stderr


def test_a_machine_without_nvml_says_so(tmp_path, monkeypatch):
    (tmp_path / "libnvidia-ml.so.1").write_text("not a library")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    assert "this machine has no NVML" in run(FIXTURE, "--pm", "1").stderr
    assert run(FIXTURE, "--version").returncode == 0
