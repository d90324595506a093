"""The steps of our own workflows, run as a runner would."""

import json
import os
import shutil
from contextlib import chdir
from pathlib import Path

import pytest
import yaml

from github import HOST, PROJECT
from helpers import PHOTOFINISH, ROOT, commit, run, write
from planning import GitHubWithRuns, github_job


class Runner:
    def __init__(self, folder, monkeypatch):
        self.hub = GitHubWithRuns(folder, monkeypatch)
        self.temp = folder / "runner's temp"
        self.page, self.output = folder / "page.md", folder / "outputs"
        self.variables = {
            "PATH": f"{PHOTOFINISH.parent}{os.pathsep}{os.environ['PATH']}",
            "RUNNER_TEMP": str(self.temp),
            "GITHUB_STEP_SUMMARY": str(self.page),
            "GITHUB_OUTPUT": str(self.output),
            "GITHUB_SERVER_URL": f"https://{HOST}",
            "GITHUB_REPOSITORY": PROJECT,
            "GITHUB_RUN_ID": "41",
        }
        shutil.copytree(ROOT / ".ci", ".ci")
        commit()

    def step(self, workflow, name, code=0, **variables):
        """Gives its outputs."""
        jobs = yaml.safe_load((ROOT / ".github/workflows" / workflow).read_text())["jobs"]
        (step,) = (one for job in jobs.values() for one in job["steps"] if one.get("name") == name)
        self.output.write_text("")
        environment = os.environ | self.variables | variables
        result = run("bash", "-eo", "pipefail", "-c", step["run"], env=environment)
        assert result.returncode == code, result.stdout + result.stderr
        return dict(line.split("=", 1) for line in self.output.read_text().splitlines())

    def plan(self, path, event="pull_request"):
        commit({path: ""})
        lists = self.step("ci.yml", "Find the changed projects") if event == "pull_request" else {}
        outputs = self.step("ci.yml", "Expand the matrix", GITHUB_EVENT_NAME=event, **lists)
        assert set(outputs) <= {"STAGE_1"}, "the workflow runs only one stage"
        return json.loads(outputs["STAGE_1"])["include"] if outputs else []

    def check(self, jobs, code):
        self.hub.set_run(41, jobs=[github_job("plan"), *jobs])
        with chdir(self.temp / "plan"):
            self.step("ci.yml", "Summarise", code)


@pytest.fixture
def runner(tmp_path, monkeypatch):
    return Runner(tmp_path, monkeypatch)


def test_a_change_gets_the_jobs_that_it_needs(runner):
    def commands(*arguments):
        jobs = runner.plan(*arguments)
        return sorted("{prefix} {args}".format(**job["run"]).strip() for job in jobs)

    assert commands("kernels/a.cu") == [".ci/run"]
    assert commands("src/a.cpp") == [".ci/run", "make build KERNELS=OFF"]
    assert commands("CMakeLists.txt") == commands("docs/a.md", "push") == [".ci/run", "make demo"]
    assert commands("docs/b.md") == commands("README.md") == [".ci/run"]
    assert commands("LICENSE") == []
    runner.check([], code=0)


def test_the_check_passes_only_if_every_job_did(runner):
    first, second = (github_job(job["name"]) for job in runner.plan("Makefile"))
    runner.check([first], code=1)
    runner.check([first, second], code=0)
    assert "🟩 CI finished in 1m 00s: Pass: 100%/2" in runner.page.read_text()


def test_the_comment_waits_for_ci_and_gains_the_races_verdict(runner):
    hub, (job,) = runner.hub, runner.plan("kernels/a.cu")
    head = hub.propose({"a": ""}, branch="$(exit 1)")
    ours = {"workflow": "ci.yml", "head": head, "artifacts": {"ci-plan": str(runner.temp / "plan")}}

    def post():
        event = {"HEAD_SHA": head, "HEAD_OWNER": "contributor", "HEAD_BRANCH": "$(exit 1)"}
        runner.step("ci-comment.yml", "Post the summary", **event)
        return [comment["body"] for comment in hub.comments()]

    hub.set_run(41, **ours, status="in_progress")
    assert post() == []
    hub.set_run(41, **ours, jobs=[github_job(job["name"], "failure")])
    assert "🟥 CI finished" in post()[0]

    state = {"suite": "s", "benchmark": "b", "axes": {}, "metric": "gpu_time", "status": "faster"}
    race = {"schema": "photofinish.comparison/1", "verdict": "improvement", "states": [state]}
    write({"race/comparison.json": json.dumps(race)})
    hub.set_run(
        42, workflow="race.yml", head=head, artifacts={"photofinish": str(Path.cwd() / "race")}
    )
    (comment,) = post()
    assert "🟩 Race: improvement (1 faster)" in comment
