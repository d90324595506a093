"""What the tests of photofinish-transfer share."""

import json
from pathlib import Path
from typing import Any

import pytest

from benchmarks.transfer_jobs import run_job
from helpers import BUILD

TRANSFER = BUILD / "bin/photofinish-transfer"
needs_transfer = pytest.mark.skipif(not TRANSFER.exists(), reason="needs MPI and UCX")


def transfer(*arguments: object, ranks: int = 2, cap: float = 120) -> dict[str, Any]:
    """The `transfer` part of a job's JSON. Every trial in it is verified."""
    # Open MPI 5 can move a part of the standard output into the errors.
    once = ["-r", 1, "-w", 0, "--json", "job.json"]
    done = run_job(TRANSFER, *once, *arguments, ranks=ranks, cap=cap)
    assert done.returncode == 0, done.stderr
    found: dict[str, Any] = json.loads(Path("job.json").read_text())["transfer"]
    assert len(found["ranks"]) == ranks
    assert all(trial["verified"] for trial in found["trials"])
    return found
