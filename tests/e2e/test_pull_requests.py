"""What `ab --pr` fetches, merges and races, and by whose rules."""

import os
import shlex
import shutil
from contextlib import chdir
from pathlib import Path

import pytest

from github import ADDRESS, BROKEN, BUILD, INSTANT, SLEEPER, SLOW, URL, GitHub, files_in
from helpers import PHOTOFINISH, ab, commit, git, run, write

LOOSE = "thresholds = { '.*' = 99 }\n"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    return GitHub(tmp_path, monkeypatch)


@pytest.fixture
def quick_hub(tmp_path, monkeypatch):
    """Each side's build records its commit and its files."""
    record = f"git log --format= && (git rev-parse HEAD; ls) | xargs >> {tmp_path}/built"
    build = f'[build]\ncommand = "{record}"\n'
    return GitHub(tmp_path, monkeypatch, build + INSTANT)


def built(tmp_path):
    """Of the latest race: the target's commit and files, then base's."""
    return [line.split() for line in (tmp_path / "built").read_text().splitlines()[-2:]]


def shas(race):
    assert race.report, race.errors
    return race.report["base"]["sha"], race.report["target"]["sha"]


def thresholds(race):
    return {name: state["threshold"] for name, state in race.states.items()}


@pytest.mark.alone
def test_a_slow_pull_request_is_found_and_nothing_else_is_touched(hub, tmp_path):
    head = hub.propose(SLOW)
    write({"delay": "the user's own edit"})
    before = files_in("."), files_in(hub.bare)
    race = ab("--pr", "7", "--output-dir", tmp_path / "results")
    assert (race.code, race.statuses) == (1, {"sleeper": "slower"})
    assert shas(race) == (hub.start, head)
    assert race.report["pull_request"] == {"number": 7, "url": URL, "head": head}
    assert (files_in("."), files_in(hub.bare)) == before
    assert [call[:2] for call in hub.calls] == [["pr", "view"]]
    assert race.errors.index("runs the pull request's code") < race.errors.index("Building")

    folder = Path(race.report["folder"])
    assert "origin/main vs PR \\#7" in (folder / "COMPARISON.md").read_text().splitlines()[0]
    shown = run(PHOTOFINISH, "show", folder, "--format", "json").stdout
    assert shown == (folder / "comparison.json").read_text()


@pytest.mark.parametrize("reference", ["#7", URL + "/files?w=1#diff-1"])
def test_other_spellings_of_a_pull_request(quick_hub, reference):
    head = quick_hub.propose({"new": ""})
    assert shas(ab("--pr", reference)) == (quick_hub.start, head)


def test_base_is_merged_in_and_the_printed_command_repeats_that(quick_hub, tmp_path):
    head = quick_hub.propose({"ours": ""})
    tip = quick_hub.advance_main({"theirs": ""})
    race = ab("--pr", "7")
    assert shas(race) == (tip, head)
    assert "1 commit behind origin/main, which was merged into it" in race.notes
    target, base = built(tmp_path)
    assert target[1:] == ["delay", "ours", "photofinish.toml", "theirs"]
    assert base == [tip, "delay", "photofinish.toml", "theirs"]

    quick_hub.propose({"later": ""}, parent=head)
    quick_hub.advance_main({"much later": ""})
    shutil.rmtree(os.environ["PHOTOFINISH_CACHE_DIR"])
    (tmp_path / "built").unlink()
    again = ab(*shlex.split(race.report["command"])[2:], threshold=None)
    assert built(tmp_path) == [target, base]
    assert "1 commit since the one raced" in again.notes


def test_a_conflict_stops_before_any_build_and_names_its_files(quick_hub, tmp_path):
    head = quick_hub.propose({"delay": "1", "é b": "ours", "fine": ""})
    quick_hub.advance_main({"delay": "2", "é b": "theirs"})
    race = ab("--pr", "7")
    assert race.code == 3
    assert "conflict in 2 files: delay, é b\n" in race.errors
    assert not (tmp_path / "built").exists()
    assert f"--base {quick_hub.start}" in race.errors
    assert shas(ab("--pr", "7", "--base", quick_hub.start)) == (quick_hub.start, head)


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none"])
def test_a_clone_without_the_history_works_and_stays_so(quick_hub, tmp_path, option):
    quick_hub.propose({"ours": ""})
    for name in "abc":
        quick_hub.advance_main({name: name})
    git("-C", quick_hub.bare, "config", "uploadpack.allowFilter", "true")
    (tmp_path / "thin").mkdir()
    with chdir(tmp_path / "thin"):
        quick_hub.clone(option)
        before = files_in(".git")
        assert "3 commits behind" in ab("--pr", "7").notes
        assert files_in(".git") == before
    assert built(tmp_path)[0][1:] == ["a", "b", "c", "delay", "ours", "photofinish.toml"]


def test_the_remote_is_found_by_its_url(quick_hub):
    quick_hub.propose({"new": ""})
    git("remote", "rename", "origin", "zed")
    for name in ("origin", "upstream"):
        git("remote", "add", name, ADDRESS.replace("upstream/", f"{name}-fork/"))
    assert ab("--pr", "7").report["base"]["label"] == "zed/main"
    git("remote", "remove", "zed")
    assert ab("--pr", "7").report["base"]["label"] == "upstream/project/main"


def test_an_only_remote_is_tried_before_the_pull_requests_own_address(quick_hub):
    head = quick_hub.propose({"new": ""})
    git("remote", "set-url", "origin", "../upstream.git")
    assert ab("--pr", "7").report["base"]["label"] == "origin/main"
    git("remote", "set-url", "origin", "../authors")
    assert shas(ab("--pr", "7")) == (quick_hub.start, head)


def test_settings_that_apply_only_to_the_users_repository_are_used(quick_hub, tmp_path):
    head = quick_hub.propose({"new": ""})
    git("config", "--remove-section", f"url.file://{quick_hub.bare}")
    refused = ab("--pr", "7")
    assert (refused.code, "cannot fetch pull request 7" in refused.errors) == (3, True)
    git("config", "--file", tmp_path / "access", f"url.{quick_hub.bare}.insteadOf", ADDRESS)
    git("config", f"includeIf.gitdir:{Path.cwd()}/.git.path", tmp_path / "access")
    assert shas(ab("--pr", "7")) == (quick_hub.start, head)


def test_a_head_other_than_the_one_github_named_is_not_run(quick_hub, tmp_path):
    old = quick_hub.propose({"new": ""})
    quick_hub.propose({"newer": ""}, head=old)
    race = ab("--pr", "7")
    assert (race.code, "try again" in race.errors) == (3, True)
    quick_hub.propose({"rewritten": ""})
    race = ab("--pr", "7", old)
    assert (race.code, "is not a commit of pull request 7" in race.errors) == (2, True)
    assert not (tmp_path / "built").exists()


def test_the_fetched_commits_may_be_damaged_or_deleted_between_races(quick_hub):
    head = quick_hub.propose({"new": ""})
    ab("--pr", "7")
    (store,) = Path(os.environ["PHOTOFINISH_CACHE_DIR"]).glob("*/fetched")
    shutil.rmtree(store / "objects")
    (store / "refs/photofinish/head.lock").touch()
    assert shas(ab("--pr", "7")) == (quick_hub.start, head)
    shutil.rmtree(store)
    assert ab().statuses == {"instant": "failed"}


def test_base_may_be_a_commit_that_only_the_user_has(quick_hub, tmp_path):
    quick_hub.propose({"ours": ""})
    ab("--pr", "7")
    local = commit({"local": ""})
    assert shas(ab("--pr", "7", "--base", "HEAD"))[0] == local
    assert {"ours", "local"} <= set(built(tmp_path)[0])


def test_a_merged_pull_request_is_raced_against_where_it_began(quick_hub):
    head = quick_hub.propose({"ours": ""})
    quick_hub.advance_main({"theirs": ""})
    quick_hub.set_pull(state="MERGED", merged_as=quick_hub.advance_main({"ours": ""}))
    race = ab("--pr", "7")
    assert shas(race) == (quick_hub.start, head)
    assert "already merged" in race.notes


def test_its_builds_and_benchmarks_get_no_token(hub, tmp_path, monkeypatch):
    names = ["GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"]
    for name in names:
        monkeypatch.setenv(name, "made-up-secret")
    hub.set(login="github-actions[bot]")
    config = f'[build]\ncommand = "env > {tmp_path}/build.env"\n'
    config += INSTANT.replace("false", f"env > {tmp_path}/suite.env; false", 1)
    hub.propose({"photofinish.toml": config})
    race = ab("--pr", "7", "--comment", "--suite", "instant")
    for seen in ("build.env", "suite.env"):
        assert "FAKE_GITHUB=" in (tmp_path / seen).read_text()
    assert not [path for path, text in files_in(tmp_path).items() if b"made-up-secret" in text]
    assert "made-up-secret" not in race.errors
    assert len(hub.comments()) == 1
    assert not [call for call in hub.calls if call[0] == "auth"]


def test_it_cannot_loosen_its_thresholds_or_swap_its_suites(hub):
    swapped = SLEEPER.replace("sleep $", ": $") + LOOSE
    config = 'accept_label = "bug"\n' + BUILD + swapped + INSTANT + LOOSE
    hub.advance_main({"photofinish.toml": BUILD + SLEEPER + "thresholds = { sleeper = 40 }\n"})
    tip = git("-C", hub.bare, "rev-parse", "main")
    hub.propose(BROKEN | {"photofinish.toml": config}, parent=tip, labels=["bug"])
    race = ab("--pr", "7", threshold=None)
    assert (race.code, race.statuses["sleeper"]) == (1, "failed")
    assert thresholds(race) == {"sleeper": 0.4, "instant": 0.01}
    assert "changes photofinish.toml" in race.notes


@pytest.mark.parametrize("paths", ["docs/**", "delay"])
def test_a_suite_that_it_adds_takes_nothing_from_bases(hub, paths):
    config = '[build]\ncommand = "cp /bin/$(cat delay) {build}/a_bench"\n'
    suite = '[[suite]]\nname = "%s"\nexecutable = "{build}/%s"\npaths = ["%s"]\ngpu = false\n'
    config += suite % ("all", "*_bench", "src/**")
    tip = hub.advance_main({"photofinish.toml": config, "delay": "true"})
    config += suite % ("a_bench", "a_bench", paths)
    hub.propose({"photofinish.toml": config, "delay": "false"}, parent=tip)
    race = ab("--pr", "7")
    assert [suite["name"] for suite in race.report["suites"]] == ["a_bench", "added/a_bench"]
    assert race.code == 1


def test_nor_when_it_brings_the_first_configuration(tmp_path, monkeypatch):
    hub = GitHub(tmp_path, monkeypatch, config=None)
    hub.propose({"photofinish.toml": INSTANT + LOOSE})
    write({"photofinish.toml": INSTANT + LOOSE})
    race = ab("--pr", "7", threshold=None)
    assert thresholds(race) == {"instant": 0.01}
    assert "adds photofinish.toml" in race.notes

    hub.propose({"no configuration": ""})
    assert thresholds(ab("--pr", "7", threshold=None)) == {"instant": 0.99}

    with chdir(hub.authors):
        Path("photofinish.toml").symlink_to(tmp_path / "elsewhere.toml")
    hub.propose({})
    race = ab("--pr", "7")
    assert (race.code, "no file of the repository" in race.errors) == (2, True)


@pytest.mark.usefixtures("main_commit")
def test_a_configuration_may_be_a_link_within_the_repository():
    Path("photofinish.toml").unlink()
    write({"tools/deep/keep": "", "tools/real.toml": INSTANT})
    Path("shortcut").symlink_to("tools/deep")
    Path("photofinish.toml").symlink_to("./shortcut/../real.toml")
    commit()
    git("switch", "--quiet", "main")
    assert ab("feature").statuses == {"instant": "failed"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--pr", "8"], "finds no pull request 8"),
        (["--pr", "feature"], "neither a pull request's number nor its URL"),
        (["--pr", URL.replace("pull", "issues")], "neither"),
        (["--pr", "7", "main"], "TARGET can only be the hash"),
        (["--pr", "7", "--executables", "/bin/true", "/bin/true"], "takes no --pr"),
        (["--comment"], "needs --pr"),
        (["--accept", "("], "not a regular expression"),
    ],
)
def test_bad_usage(hub, arguments, cause):
    race = ab(*arguments)
    assert race.code == 2
    assert cause in race.errors


def test_a_gh_that_is_missing_logged_out_or_unanswered(hub, tmp_path, monkeypatch):
    hub.set(is_down=True)
    race = ab("--pr", "7")
    assert (race.code, "502" in race.errors, "auth login" in race.errors) == (3, True, False)
    hub.set(login=None)
    race = ab("--pr", "7")
    assert (race.code, "'gh auth login'" in race.errors) == (2, True)
    (tmp_path / "only-git").mkdir()
    (tmp_path / "only-git/git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "only-git"))
    race = ab("--pr", "7")
    assert (race.code, "Install it, then run 'gh auth login'" in race.errors) == (2, True)


@pytest.mark.alone
def test_a_label_accepts_a_slowdown_and_every_report_says_so(hub):
    hub.propose(SLOW, labels=["bug", "Accept-Slowdown"])
    race = ab("--pr", "7")
    assert (race.code, race.report["verdict"]) == (0, "regression")
    assert (race.statuses, race.states["sleeper"]["accepted"]) == ({"sleeper": "slower"}, "label")
    folder = Path(race.report["folder"])

    def shown(kind):
        return run(PHOTOFINISH, "show", folder, "--format", kind).stdout

    assert "1 accepted by the label 'accept-slowdown'" in shown("text")
    assert "1 accepted by the label 'accept-slowdown'" in shown("markdown")
    assert "accepted by label" in shown("csv")
    assert shown("json") == (folder / "comparison.json").read_text()


@pytest.mark.usefixtures("main_commit")
@pytest.mark.alone
def test_a_flag_accepts_a_slowdown_but_no_failure():
    write(SLOW)
    race = ab("--accept", "other", "--accept", "sleep.*")
    assert (race.code, race.states["sleeper"]["accepted"]) == (0, "flag")
    assert "--accept 'sleep.*'" in race.report["command"]
    write(BROKEN)
    race = ab("--accept", ".*")
    assert (race.code, "accepted" in race.states["sleeper"]) == (1, False)


@pytest.mark.usefixtures("main_commit")
def test_report_only_passes_a_regression_but_not_a_broken_build():
    write(BROKEN)
    race = ab("--report-only")
    assert (race.code, race.report["verdict"]) == (0, "regression")
    Path("delay").unlink()
    assert ab("--report-only").code == 3
