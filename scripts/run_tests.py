"""Runs every test of a finished build, and with --lint the linters in the time that they leave.

Many tests wait more than they work, and those that assert on real times run one at a time.
"""

import argparse
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str]


@dataclass
class Stages:
    whole_machine: list[Command]
    own_cores: list[Command]
    shared: list[Command]


def our_stages(pytest: list[str], jobs: int) -> Stages:
    marked = [*pytest, "tests/e2e", "-m"]
    installed = ["scripts/with-wheel", "build/python-tools/bin/python", "build/test-wheel"]
    wheel = [*installed, "-m", "pytest", "tests/wheel", "-m"]
    return Stages(
        whole_machine=[[*marked, "whole_machine"], [*pytest, "tests/gpu"]],
        own_cores=[[*marked, "alone and not whole_machine"], [*wheel, "alone"]],
        shared=[
            ["ctest", "--preset", "tests", "--parallel", str(jobs)],
            [*marked, "not alone and not whole_machine", f"-n{jobs + 1}", "--dist=loadfile"],
            [*wheel, "not alone"],
        ],
    )


@contextmanager
def confined_to(cores: set[int]) -> Iterator[None]:
    """For the processes that start meanwhile."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def release(group: int) -> None:
    """Lets each thread of a process group use all our cores."""
    for task in Path("/proc").glob("[0-9]*"):
        with suppress(FileNotFoundError, ProcessLookupError):
            if os.getpgid(int(task.name)) == group:
                for thread in (task / "task").iterdir():
                    os.sched_setaffinity(int(thread.name), os.sched_getaffinity(0))


def all_pass(commands: list[Command]) -> bool:
    for command in commands:
        print(shlex.join(command), flush=True)
        if subprocess.run(command, check=False).returncode != 0:
            return False
    return True


def all_pass_beside(stages: Stages, filler: Command) -> bool:
    """The filler has the lowest priority, and never shares a core with a test of real times."""
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) == 1:
        return all_pass([filler, *stages.whole_machine, *stages.own_cores, *stages.shared])
    if not all_pass(stages.whole_machine):
        return False
    half = len(cores) // 2
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        with confined_to(set(cores[:half])):
            filling = subprocess.Popen(
                ["nice", "-n19", *filler],
                env=os.environ | {"JOBS": str(len(cores))},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                process_group=0,
            )
        try:
            with confined_to(set(cores[half:])):
                passed = all_pass(stages.own_cores)
            release(filling.pid)
            passed = passed and all_pass(stages.shared)
            filling.wait()
        finally:
            if filling.poll() is None:
                os.killpg(filling.pid, signal.SIGTERM)
        log.seek(0)
        print(shlex.join(filler), log.read(), sep="\n", end="")
    return passed and filling.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pytest", type=shlex.split, required=True, help="the command")
    parser.add_argument("--jobs", type=int, required=True)
    parser.add_argument("--lint", action="store_true")
    options = parser.parse_args()
    # So that the linters, in a process group of their own, end with us.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    stages = our_stages(options.pytest, options.jobs)
    if options.lint:
        return 0 if all_pass_beside(stages, ["scripts/lint"]) else 1
    return 0 if all_pass([*stages.shared, *stages.own_cores, *stages.whole_machine]) else 1


if __name__ == "__main__":
    sys.exit(main())
