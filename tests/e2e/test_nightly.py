"""Night after night on a real repository: what is announced, and the example workflow itself."""

import json
import os
import random
import shutil

import pytest
import yaml

from helpers import PHOTOFINISH, ROOT, commit, git, run, script
from histories import GPU, add_race, alerts, commit_taking, history, saved_race, state, steps


class Nights:
    """Each is a commit with a chosen time, raced against the last nightly and the release."""

    def __init__(self, release):
        self.releases = [release]
        self.times = {release: 1.0}
        self.drift = random.Random(1)

    def race(self, time, **more):
        head = commit()
        self.times[head] = time
        bases = [*history("--last-raced").stdout.split(), *self.releases]
        races = []
        for base in bases:
            speed = self.drift.uniform(0.9, 1.1)
            found = state("copy", self.times[base] * speed, time * speed)
            races.append(saved_race(base, head, found, **more))
        history("--import", *races)
        return head

    def alerted(self, time, **more):
        self.race(time, **more)
        return [line.split("**")[1] for line in alerts()]


@pytest.fixture
def nights(main_commit):
    return Nights(main_commit)


def test_a_regression_alerts_once_and_again_if_it_grows_or_returns(nights):
    times = [1, 1.05, 1.05, 1.053, 1.155, 1.155, 1, 1, 1.05, 1.05]
    alerted = {night: found for night, time in enumerate(times) if (found := nights.alerted(time))}
    assert alerted == {1: ["+5.0% slower"], 4: ["+9.7% slower"], 8: ["+5.0% slower"]}


def test_losses_below_the_threshold_add_up_against_the_release(nights):
    alerted = [nights.alerted(1.004**night) for night in range(1, 8)]
    assert alerted == [[], [], ["+1.2% slower"], [], [], ["+1.2% slower"], []]


def test_a_failed_post_keeps_the_alert_even_past_a_recovery(nights):
    slow = nights.race(1.05)
    assert "kept for the next time" in history("--announce", "exit 1", code=3).stderr
    nights.race(1)
    (alert,) = alerts()
    assert f"..{slow[:10]}" in alert
    assert alerts() == []


def test_a_step_that_closer_races_move_to_its_culprit_is_no_news(nights):
    last = nights.race(1)
    culprit = commit()
    assert nights.alerted(1.05)
    add_race(last, culprit, state("copy", 1, 1.05))
    assert (steps(), alerts()) == ([(culprit, 5.0)], [])
    assert nights.alerted(1.155) == ["+10.0% slower"]


def test_a_new_driver_or_release_repeats_no_alert(nights):
    assert nights.alerted(1.05)
    newer = {"hardware": {"gpu": GPU | {"driver_version": "580.1"}}}
    assert nights.alerted(1.05, **newer) == []
    release = commit()
    nights.times[release] = 0.9
    nights.releases.append(release)
    assert [nights.alerted(0.9, **newer) for _ in range(3)] == [[], [], []]


def test_a_failure_alerts_once_and_an_accepted_slowdown_never(main_commit):
    broken = {"status": "failed", "failed": {"target": True}, "delta": None, "interval": None}
    heads = [commit() for _ in range(5)]
    alerted = []
    for head, more in zip(heads, [broken, broken, {}, broken], strict=False):
        add_race(main_commit, head, state("copy", 1, 1, **more))
        alerted.append(len(alerts()))
    assert alerted == [1, 0, 0, 1]
    add_race(main_commit, heads[4], state("copy", 1, 2, accepted="flag"))
    assert (steps()[-1], alerts()) == ((heads[4], 100.0), [])


def test_a_failure_after_a_changed_output_is_news(main_commit):
    heads = [main_commit, commit(), commit(), commit()]
    found = [{"status": name, "failed": {"target": True}} for name in ("wrong_output", "failed")]
    for night, more in enumerate([found[0], {}, found[1]]):
        add_race(heads[night], heads[night + 1], state("copy", 1, 1, **more))
    assert steps() == [(heads[1], "wrong_output"), (heads[3], "failed")]


@pytest.mark.parametrize("seed", range(3))
def test_the_steps_always_add_up_to_the_change_since_the_release(main_commit, seed):
    chance, time, last, races = random.Random(seed), 1.0, None, []
    for _ in range(25):
        head, before = commit(), time
        time *= chance.choice([1, 1.003, 1.007, 0.995, 1.04, 0.96])
        races.append(saved_race(main_commit, head, state("copy", 1, time)))
        if last:
            races.append(saved_race(last, head, state("copy", before, time)))
        last = head
    chance.shuffle(races)
    history("--import", *races)
    total = 1.0
    for _, percent in steps():
        total *= 1 + percent / 100
    assert total == pytest.approx(time, rel=0.015)


GH = """
case $1 in
api) jq -r "$5" "$SERVER/artifacts.json" ;;
run) cp -r "$SERVER/$3" "$7" ;;
issue) test ! -e "$SERVER/down" && cat >>"$SERVER/issues" ;;
esac"""


class Runner:
    """Runs the workflow's own steps on a machine that forgets, with a stand-in for gh."""

    def __init__(self, server):
        self.server = server
        script(server / "bin/gh", GH)
        (server / "issues").touch()
        self.artifacts = []
        self.upload(None, head_repository_id=2, date="9999")

    def upload(self, folder, head_repository_id=1, date=None):
        number = len(self.artifacts)
        if folder:
            shutil.move(folder, self.server / str(number))
        made_by = {"id": number, "repository_id": 1, "head_repository_id": head_repository_id}
        self.artifacts.append(
            {
                "created_at": date or f"{number:04}",
                "workflow_run": made_by | {"head_branch": "main"},
            }
        )
        (self.server / "artifacts.json").write_text(json.dumps({"artifacts": self.artifacts}))

    def night(self, milliseconds):
        """The steps that failed, and the number of issues so far."""
        temporary = self.server / f"runner {len(self.artifacts)}"
        temporary.mkdir()
        variables = os.environ | {
            "PATH": f"{self.server / 'bin'}:{PHOTOFINISH.parent}:{os.environ['PATH']}",
            "SERVER": self.server,
            "RELEASE": "v1",
            "RUNNER_TEMP": temporary,
            "GITHUB_ENV": temporary / "env",
            "GITHUB_STEP_SUMMARY": temporary / "summary",
            "GITHUB_REF_NAME": "main",
            "GITHUB_SHA": commit_taking(milliseconds),
        }
        workflow = yaml.safe_load((ROOT / ".github/workflows/nightly.yml").read_text())
        failed = []
        for step in workflow["jobs"]["race"]["steps"]:
            if step.get("shell") == "bash":
                result = run("bash", "-eo", "pipefail", "-c", step["run"], env=variables)
                print(result.stdout, result.stderr)
                failed += [step["name"]] if result.returncode else []
                variables.update([(temporary / "env").read_text().strip().split("=", 1)])
        self.upload(temporary / "nightly")
        return failed, (self.server / "issues").read_text().count("new regression")


def test_the_workflow_keeps_its_history_and_announces_a_slow_loss_once(tmp_path):
    git("init", "--quiet", "--initial-branch=main")
    release = commit_taking(100)
    git("tag", "v1")
    runner = Runner(tmp_path / "server")
    assert runner.night(100.7) == ([], 0)
    (runner.server / "down").touch()
    assert runner.night(101.4) == (["Announce new regressions"], 0)
    (runner.server / "down").unlink()
    assert runner.night(101.4) == ([], 1)
    (alert,) = [line for line in (runner.server / "issues").read_text().split("\n") if "**" in line]
    assert "+1.4% slower" in alert
    assert f"{release[:10]}.." in alert
    kept = runner.server / "3/history.sqlite"
    assert "No new regression" in history("--history", kept, "--announce", "false").stderr
