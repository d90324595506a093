"""What the tests of `photofinish ci` share."""

import json
import shlex
import sys
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import pytest

from github import HOST, PROJECT, GitHub
from helpers import PHOTOFINISH, ROOT, run, script

CCCL = ROOT.parent / "shared/samples/cccl-ci"
needs_cccl = pytest.mark.skipif(not CCCL.is_dir(), reason="needs CCCL's CI files")
RUN_URL = f"https://{HOST}/{PROJECT}/actions/runs/41"

Json = dict[str, Any]


def ci(*arguments: object, code: int = 0, **options: Any) -> str:
    """Its output, or for a status above 1 its complaint."""
    result = run(PHOTOFINISH, "ci", *arguments, **options)
    assert result.returncode == code, result.stderr
    return str(result.stderr if code > 1 else result.stdout)


def ci_json(*arguments: object, code: int = 0, **options: Any) -> Json:
    return dict(json.loads(ci(*arguments, "--format", "json", code=code, **options)))


def span(start: int, end: int) -> Json:
    first = datetime(2030, 1, 31, 23, 30)
    started, ended = (f"{(first + timedelta(seconds=at)).isoformat()}Z" for at in (start, end))
    return {"started_at": started, "completed_at": ended}


def github_job(
    name: str, conclusion: str | None = "success", start: int = 0, end: int = 60
) -> Json:
    return {"name": name, "conclusion": conclusion, **span(start, end)}


class GitHubWithRuns(GitHub):
    def __init__(self, folder: Path, monkeypatch: pytest.MonkeyPatch) -> None:
        super().__init__(folder, monkeypatch)
        self.runs_file, self.runs = folder / "runs.json", {}
        self.runs_file.write_text("{}")
        stand_in = shlex.join([sys.executable, "-S", str(ROOT / "tests/fixtures/fake_gh_runs.py")])
        script(folder / "bin/gh", f'exec {stand_in} "$@"')
        monkeypatch.setenv("FAKE_RUNS", str(self.runs_file))

    def set_run(self, number: int, **fields: object) -> None:
        self.runs[number] = {"status": "completed", **fields}
        self.runs_file.write_text(json.dumps(self.runs))
