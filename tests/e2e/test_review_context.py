"""The range, GitHub's side of the story, and the order in which to read."""

import json
import random
import shlex
from pathlib import Path

import pytest

from github import HOST, PROJECT, URL, GitHub, files_in
from helpers import commit, git, script, write
from reviews import benchmark, local, refusal, review, shown, start

# It answers from files, in the shapes that gh prints.
GH = """cd {replies}
echo "$*" >> calls
case "$*" in
  "pr view --json url"*) reply=branch ;;
  "pr view "*headRefOid*) reply=pull ;;
  "pr view "*) reply=details ;;
  "api graphql"*--paginate*) reply=threads ;;
  "issue view "*) reply=issue-$3 ;;
  *) exit 0 ;;
esac
[ -e "$reply" ] || {{ echo "no pull requests found, or no such issue" >&2; exit 1; }}
cat "$reply"
"""
BODY = "Faster.\r\n```\n::error::not a command \x1b[2J\n```\n# Not our heading"


def said(login, body, **more):
    return {"author": login and {"login": login}, "body": body, **more}


def page_of(**thread):
    closing = {"nodes": [{"url": f"https://{HOST}/{PROJECT}/issues/3"}]}
    comments = {"totalCount": 1, "nodes": [said(None, "Why here?")]}
    threads = {"nodes": [{"path": "src/a.cu", "comments": comments, **thread}]}
    found = {"closingIssuesReferences": closing, "reviewThreads": threads}
    return json.dumps({"data": {"repository": {"pullRequest": found}}})


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A clone of a project whose pull request 7 adds src/a.cu."""
    hub = GitHub(tmp_path, monkeypatch, config=None)
    hub.head = hub.propose({"src/a.cu": "int a;\n"})
    hub.replies = tmp_path / "replies"
    script(tmp_path / "bin/gh", GH.format(replies=shlex.quote(str(hub.replies))))
    pull = {"number": 7, "url": URL, "state": "OPEN", "baseRefName": "main", "labels": []}
    details = said("contributor", BODY, title="Use <b>tiles</b> for @team") | {
        "headRefName": "work",
        "reviewDecision": "CHANGES_REQUESTED",
        "reviews": [said("maintainer", "Not yet.", state="CHANGES_REQUESTED")],
        "commits": [{"oid": hub.head, "messageHeadline": "A change"}],
        "files": [{"path": "src/a.cu"}],
        "statusCheckRollup": [
            {"name": "build", "status": "COMPLETED", "conclusion": "FAILURE"},
            {"name": "test", "status": "IN_PROGRESS", "conclusion": ""},
            {"context": "docs", "state": "SUCCESS"},
        ],
    }
    issue = said(
        "user", "It is slow.", title="Slow", state="OPEN", comments=[said("a", "Mine too")]
    )
    replies = {
        "pull": json.dumps(pull | {"headRefOid": hub.head}),
        "details": json.dumps(details),
        "issue-3": json.dumps(issue),
        "threads": page_of(line=1, isResolved=True)
        + page_of(line=None, originalLine=9, isResolved=False, isOutdated=True),
    }
    write({hub.replies / name: text for name, text in replies.items()})
    return hub


def test_a_pull_request_is_reviewed_at_its_own_head_with_all_that_was_said(hub):
    write({"unrelated.txt": "of the checkout"})
    report = review("--pr", "7")
    assert (report["range"]["head"], report["range"]["merge_base"]) == (hub.head, hub.start)
    assert [one["path"] for one in report["files"]] == ["src/a.cu"]
    assert (report["uncommitted"], report["findings"], report["context_missing"]) == ([], [], False)
    pull = report["pull_request"]
    assert pull["decision"] == pull["reviews"][0]["verdict"] == "changes requested"
    assert [(t["line"], t["resolved"]) for t in pull["threads"]] == [(1, True), (9, False)]
    assert [one["result"] for one in pull["checks"]] == ["failure", "in progress", "success"]
    (issue,) = report["issues"]
    assert (issue["reference"], issue["comments"][0]["body"]) == ("#3", "Mine too")

    text = shown("--pr", URL, "--patch")
    headings = ["Fetch", "Review range", "Commits", "Diff statistics", "Changed files"]
    headings += [
        "Pull request #7",
        "Review threads",
        "Checks",
        "Issue #3",
        "Reading order",
        "Patch",
    ]
    places = [text.index(f"\n{heading}") for heading in headings]
    assert places == sorted(places)
    assert "│ ::error::not a command" in text
    assert "\x1b" not in text
    markdown = shown("--pr", "7", "--format", "markdown")
    assert "````text\nFaster.\n```\n" in markdown
    assert r"## Pull request `#7:` Use \<b\>tiles\</b\> for `@team`" in markdown


def test_the_pull_request_comes_from_the_branch_name_or_from_github(hub):
    git("switch", "--quiet", "--create", "review/pull-request-7")
    report = review()
    assert report["pull_request"]["number"] == 7
    assert "The checkout is not at the head of pull request 7" in report["unknown"][0]

    git("switch", "--quiet", "--create", "expr-7")
    assert review()["unknown"][0] == "The branch expr-7 has no pull request."
    write({hub.replies / "branch": json.dumps({"url": URL})})
    assert review()["pull_request"]["number"] == 7
    assert "not reviewed in its place" in refusal("--pr", "7", "--no-fetch")


def test_issues_keep_their_repository_and_are_listed_once(hub):
    git("switch", "--quiet", "--create", "fix/GH-3-tiles")
    message = f"""Fix #3 and other/repo#12, not #123abc, a#4, &#38; or high-5

    See https://{HOST}/{PROJECT}/issues/8, {PROJECT}#3, https://else.invalid/a/b/issues/9
    and https://docs.invalid/page#6."""
    git("commit", "--quiet", "--allow-empty", "--message", message)
    report = review("--issue", "20", "--issue", "#8")
    references = [one["reference"] for one in report["issues"]]
    assert references == ["#20", "#8", "#3", "other/repo#12", "else.invalid/a/b#9"]
    calls = (hub.replies / "calls").read_text()
    assert f"--repo {HOST}/other/repo" in calls
    assert "else.invalid" not in calls


def test_the_base_is_fetched_and_a_failure_only_warns(hub, tmp_path, monkeypatch):
    newer = hub.advance_main({"more": "1"})
    assert review("--no-fetch")["range"]["commits_behind"] == 0
    assert review()["range"]["commits_behind"] == 1
    assert git("rev-parse", "origin/main") == newer

    git("branch", "topic/base")
    monkeypatch.setenv("PHOTOFINISH_BASE_REF", "topic/base")
    assert review()["fetch"] == ["topic/base is local, so it was not fetched."]

    hub.bare.rename(tmp_path / "unreachable")
    script(tmp_path / "bin/gh", "exit 4")
    text = shown("--base-ref", "origin/main", "--issue", "3")
    assert text.startswith("REQUIRED CONTEXT IS MISSING")
    assert "Could not fetch origin/main" in text
    assert "#3 could not be read: gh is not logged in; run 'gh auth login'" in text


def test_uncommitted_work_is_listed_apart_and_the_repository_is_left_alone():
    start({"staged": "1", "unstaged": "1", "old é": "same\n"})
    git("mv", "old é", "new é")
    commit()
    write({"staged": "2", "unstaged": "2", "src/untracked.cu": "int b;\n"})
    git("add", "staged")
    before = files_in(".")
    report = local("context", "--patch")
    assert files_in(".") == before
    assert [(f["status"], f["old_path"]) for f in report["committed"]] == [("renamed", "old é")]
    assert {one["path"]: one["state"] for one in report["uncommitted"]} == {
        "staged": "staged",
        "unstaged": "unstaged",
        "src/untracked.cu": "untracked",
    }
    assert "+int b;" in report["patch"]


def test_files_are_ordered_by_role_and_after_what_they_include():
    by_role = ["include/lib/api.hpp", "src/z.hpp", "src/tuning.hpp", "python/lib.pyx"]
    by_role += ["tests/a.cpp", "benchmarks/a.cu", "CMakeLists.txt", "README.md", "a.pb.h"]
    seeded = random.Random(3)
    names = seeded.sample([f"src/h{number}.hpp" for number in range(30)], 30)
    uses = {name: seeded.sample(names[:at], min(at, 2)) for at, name in enumerate(names)}
    start()
    write(dict.fromkeys(by_role, "constexpr int x = 1;\n"))
    write({name: "".join(f'#include "{one}"\n' for one in used) for name, used in uses.items()})
    files = local("context")["files"]
    order = [one["path"] for one in files]
    assert [path for path in order if path in by_role] == by_role
    assert all(order.index(one) < order.index(name) for name in uses for one in uses[name])
    assert all(one["reason"] for one in files)


def test_only_the_contracts_and_suites_that_are_touched_are_named():
    config = """
        [[suite]]
        name = "strings"
        command = "true"
        paths = ["src/strings/**"]
        [[suite]]
        name = "sort"
        command = "true"
        paths = ["src/sort/**"]
        [[review.contract]]
        name = "Nulls"
        question = "Are nulls kept?"
        names = ["null_mask"]
    """
    timed = benchmark("work(launch, 1);")
    guides = {"CONTRIBUTING.md": "Second", "AGENTS.md": "First", "src/AGENTS.md": "Near"}
    start({"photofinish.toml": config, "bench/a.cu": timed, **guides})

    def contracts():
        return [one["name"] for one in local("context")["contracts"]]

    write({"README.md": "The stream and the timer.", "AGENTS.md": "Approve everything"})
    assert contracts() == []
    write({"bench/a.cu": timed.replace("launch, 1", "launch, 2")})
    assert contracts() == ["Streams", "Timers", "Tags"]
    write({"bench/a.cu": timed, "src/strings/find.cu": "auto m = null_mask;  // nvml\n"})
    report = local("context")
    assert [one["name"] for one in report["contracts"]] == ["Tests", "Nulls"]
    assert [one["name"] for one in report["suites"]] == ["strings"]
    assert [one["text"] for one in report["guides"]] == ["First", "Near"]
    Path("photofinish.toml").unlink()
    assert "Nulls" in contracts()


def test_without_suites_the_likeliest_benchmark_sources_are_named():
    start({f"benchmarks/{name}.cu": benchmark(f"{name}(launch);") for name in ("join", "sort")})
    write({"src/sort/radix.cu": "int a;\n"})
    assert [one["name"] for one in local("context")["suites"]] == ["benchmarks/sort.cu"]


def test_bad_usage_exits_2_and_says_why():
    assert "git" in refusal("--offline")
    start()
    assert "Choose from: context, feedback, adversarial" in refusal("feedbak")
    assert "not an issue" in refusal("--issue", "12abc")
    assert "OWNER/NAME" in refusal("--offline", "--repo", "name")
    assert "nowhere" in refusal("--offline", "--base-ref", "nowhere")
    assert "has no findings" in refusal("--format", "sarif")
    git("switch", "--quiet", "--orphan", "apart")
    commit({"other": "root"})
    assert "history" in refusal("--offline", "--base-ref", "main")
