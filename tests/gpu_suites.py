"""Runs the GoogleTest programs that need a GPU."""

import json
import shutil
from pathlib import Path

import pytest

from helpers import run

each_sanitizer = pytest.mark.parametrize(
    "tool", ["memcheck", "initcheck", "racecheck", "synccheck"]
)


def run_suites(program, suites=(), under=()):
    """Runs those suites or all, and fails unless each test really ran and passed."""
    chosen = ":".join(f"{suite}{end}*" for suite in suites for end in "./")
    flags = [f"--gtest_filter={chosen or '*'}", "--gtest_brief=1", "--gtest_output=json:ran.json"]
    result = run(*under, program, *flags)
    output = result.stdout + result.stderr
    assert result.returncode == 0, output if len(output) < 6000 else output[:5000] + output[-1000:]
    ran = json.loads(Path("ran.json").read_text())["testsuites"]
    assert {suite["name"].split("/")[0] for suite in ran} >= set(suites)
    assert {test["result"] for suite in ran for test in suite["testsuite"]} == {"COMPLETED"}, output
    return output


def run_suites_from_ptx(program, suites):
    jit = f"CUDA_CACHE_PATH={Path('jit').resolve()}"
    run_suites(program, suites, ["env", "CUDA_FORCE_PTX_JIT=1", jit])


def run_suites_under_sanitizer(program, suites, tool):
    sanitizer = shutil.which("compute-sanitizer") or "/usr/local/cuda/bin/compute-sanitizer"
    # With padding, a read past one buffer cannot land in the next.
    options = ["--leak-check", "full", "--padding", "64"] if tool == "memcheck" else []
    under = [sanitizer, "--tool", tool, *options, "--print-limit", "5", "--error-exitcode", "9"]
    clean = "SUMMARY: 0 hazards" if tool == "racecheck" else "ERROR SUMMARY: 0 errors"
    assert clean in run_suites(program, suites, under)
