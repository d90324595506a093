"""Runs the shell steps of our two actions as a runner does, from their own action.yml."""

import os
import re
import shutil
from pathlib import Path

import pytest
import yaml

from github import BROKEN, HOST, PROJECT, GitHub
from helpers import PHOTOFINISH, ROOT, run, script

EXPRESSION = re.compile(r"\$\{\{ (\S+) \}\}")


def read(path):
    return yaml.safe_load((ROOT / path).read_text())


class Job:
    def __init__(self, folder, path, context, inputs):
        action = read(Path(path) / "action.yml")
        self.context = context | {"github.token": "made-up", "runner.temp": str(folder)}
        for name, described in action["inputs"].items():
            self.context[f"inputs.{name}"] = inputs.pop(name, self.expand(described["default"]))
        assert not inputs
        files = {f"GITHUB_{name}": folder / name for name in ("OUTPUT", "STEP_SUMMARY", "PATH")}
        for file in files.values():
            file.write_text("")
        runner = files | {
            "GITHUB_ACTION_PATH": ROOT / path,
            "GITHUB_SERVER_URL": f"https://{HOST}",
            "GITHUB_REPOSITORY": PROJECT,
            "RUNNER_TEMP": folder,
            "PATH": f"{PHOTOFINISH.parent}{os.pathsep}{os.environ['PATH']}",
        }
        self.log, self.code = "", 0
        for step in action["runs"]["steps"]:
            if "run" not in step or self.code != 0:
                continue
            assert "${{" not in step["run"]
            own = {name: self.expand(value) for name, value in step.get("env", {}).items()}
            done = run("bash", "-eo", "pipefail", "-c", step["run"], env=os.environ | runner | own)
            self.log, self.code = self.log + done.stdout + done.stderr, done.returncode
            for line in files["GITHUB_OUTPUT"].read_text().splitlines():
                name, value = line.split("=", 1)
                self.context[f"steps.{step['id']}.outputs.{name}"] = value
            files["GITHUB_OUTPUT"].write_text("")
        self.summary = files["GITHUB_STEP_SUMMARY"].read_text()
        self.outputs = {
            name: self.expand(described["value"])
            for name, described in action.get("outputs", {}).items()
        }

    def expand(self, text):
        return EXPRESSION.sub(lambda found: self.context.get(found[1], ""), text)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    hub = GitHub(tmp_path, monkeypatch)
    hub.set(login="github-actions[bot]", may_write=False)
    (tmp_path / "checkout").mkdir()
    monkeypatch.chdir(tmp_path / "checkout")
    hub.clone("--depth=1")
    hub.temp = tmp_path / "runner temp"
    hub.temp.mkdir()
    return hub


def race(hub, head, inputs=None):
    event = {"github.event.pull_request.number": "7", "github.event.pull_request.head.sha": head}
    return Job(hub.temp, ".", event, {"arguments": "--threshold 25"} | (inputs or {}))


def comment(hub, head, owner="contributor"):
    event = {"head_sha": head, "head_repository.owner.login": owner, "head_branch": "work"}
    context = {f"github.event.workflow_run.{key}": value for key, value in event.items()}
    return Job(hub.temp, "action/comment", context, {})


def test_a_forks_pull_request_is_raced_by_one_job_and_posted_by_another(hub):
    head = hub.propose(BROKEN)
    job = race(hub, head)
    assert job.code == 1, job.log
    assert (job.outputs["verdict"], job.outputs["exit-code"]) == ("regression", "1")
    assert "**Verdict: regression.** 1 failed" in job.summary

    hub.set(may_write=True)
    assert "no result to post" in comment(hub, head).log
    shutil.copytree(job.outputs["results"], hub.temp / "photofinish-untrusted")
    # Another fork's run, of the same commit or of its own, cannot post this result anywhere.
    assert "Not posted" in comment(hub, head, owner="stranger").log
    other = hub.propose({"other": ""}, number=8, owner="stranger")
    assert comment(hub, other, owner="stranger").code == 1
    assert hub.comments(7) == hub.comments(8) == []

    assert comment(hub, head).code == 0
    (posted,) = hub.comments()
    assert "**Verdict: regression.** 1 failed" in posted["body"]

    hub.propose({"later": ""}, parent=head)
    hub.set_pull(comments=[])
    assert ("stale" in comment(hub, head).log, hub.comments()) == (True, [])


def test_report_only_passes_and_arguments_are_never_run(hub):
    arguments = "--threshold 25\n--accept 'a b' --accept '$(touch ran)'"
    job = race(hub, hub.propose(BROKEN), {"report-only": "true", "arguments": arguments})
    assert (job.code, job.outputs["verdict"]) == (0, "regression"), job.log
    assert "--accept 'a b' --accept '$(touch ran)'" in job.summary
    assert not Path("ran").exists()


def test_a_race_that_cannot_start_fails_the_job_and_says_why_in_the_summary(hub):
    head = hub.propose(BROKEN)
    hub.advance_main({"delay": "0.001"})
    job = race(hub, head, {"report-only": "true"})
    assert (job.code, job.outputs["results"]) == (3, "")
    assert "conflict in 1 file: delay" in job.summary


@pytest.mark.parametrize(
    "inputs", [{"pull-request": ""}, {"head": "--full"}, {"report-only": "y"}, {"arguments": "'"}]
)
def test_bad_inputs_are_named(hub, inputs):
    job = race(hub, hub.start, inputs)
    assert job.code == 2
    assert re.search(f"::error::.*{next(iter(inputs))}", job.log)


def test_a_runner_without_photofinish_builds_the_actions_own_copy(tmp_path):
    """With a small project in place of ours, whose build would take minutes."""
    (tmp_path / "copy/action").mkdir(parents=True)
    shutil.copy(ROOT / "action/install", tmp_path / "copy/action")
    script(tmp_path / "copy/scripts/install-packages", "")
    (tmp_path / "copy/CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(small NONE)\n"
        "add_custom_target(photofinish mkdir bin COMMAND touch bin/photofinish)\n"
    )
    folders = os.environ["PATH"].split(os.pathsep)
    path = os.pathsep.join(one for one in folders if not Path(one, "photofinish").exists())
    runner = {"PATH": path, "RUNNER_TEMP": tmp_path, "GITHUB_PATH": tmp_path / "added"}
    done = run(tmp_path / "copy/action/install", env=os.environ | runner)
    assert done.returncode == 0, done.stderr
    assert Path((tmp_path / "added").read_text().strip(), "photofinish").exists()


def test_the_job_that_runs_a_pull_request_can_write_nothing_and_the_other_runs_none_of_it():
    racing, posting = read(".github/workflows/race.yml"), read(".github/workflows/race-comment.yml")
    triggers = True  # what YAML 1.1 makes of the key `on`
    assert racing[triggers] == "pull_request"
    assert set(racing["permissions"].values()) == {"read"}
    assert "secrets" not in str(racing)
    assert posting[triggers]["workflow_run"]["workflows"] == [racing["name"]]
    for job in (racing["jobs"]["race"], posting["jobs"]["comment"]):
        assert "permissions" not in job
        assert job["steps"][0]["with"] == {"persist-credentials": False}
