"""Posting a race on its pull request, at once or from a file that cannot be trusted."""

import json
import random
import re
from pathlib import Path

import pytest

from github import BROKEN, INSTANT, MARKER, URL, GitHub
from helpers import PHOTOFINISH, ab, run


@pytest.fixture
def hub(tmp_path, monkeypatch):
    hub = GitHub(tmp_path, monkeypatch)
    hub.head = hub.propose(BROKEN)
    return hub


def state(name="copy", **fields):
    figures = {"base": 1.0, "target": 2.0, "delta": 1.0, "status": "slower"}
    return {"suite": "suite", "benchmark": name, "axes": {}} | figures | fields


def result_for(hub, **fields):
    return {
        "schema": "photofinish.comparison/1",
        "verdict": "regression",
        "pull_request": {"number": 7, "url": URL, "head": hub.head},
        "target": {"label": "PR #7", "sha": hub.head},
        "states": [state()],
    } | fields


def post(result, pull="7"):
    Path("result.json").write_text(result if isinstance(result, str) else json.dumps(result))
    return run(PHOTOFINISH, "comment", "result.json", "--pr", pull)


def posted(hub, **fields):
    outcome = post(result_for(hub, **fields))
    assert outcome.returncode == 0, outcome.stderr
    return hub.comments()[-1]["body"]


def test_a_second_race_updates_the_first_ones_comment(hub):
    assert ab("--pr", "7", "--comment").code == 1
    (first,) = hub.comments()
    assert first["body"].startswith(MARKER)
    assert "**Verdict: regression.** 1 failed" in first["body"]
    head = hub.propose({"delay": "nor this"})
    ab("--pr", "7", "--comment")
    (second,) = hub.comments()
    assert (second["id"], head in second["body"]) == (first["id"], True)


@pytest.mark.parametrize("login", ["maintainer", "github-actions[bot]"])
def test_only_our_own_comment_is_edited_on_whatever_page_it_is(hub, monkeypatch, login):
    monkeypatch.setenv("GH_TOKEN", "made-up")
    hub.set(login=login)
    others = [{"id": n, "user": {"login": "someone"}, "body": MARKER + "\n"} for n in range(40)]
    others += [
        {"id": 40, "user": {"login": login}, "body": f"> {MARKER}\nA reply that quotes it"},
        {"id": 41, "user": None, "body": MARKER},
    ]
    hub.set_pull(comments=others)
    posted(hub)
    assert "renamed" in posted(hub, states=[state("renamed")])
    assert hub.comments()[:-1] == others


def test_a_failure_to_post_loses_no_result(hub):
    hub.set(may_write=False)
    race = ab("--pr", "7", "--comment", "--report-only")
    assert (race.code, race.statuses) == (3, {"sleeper": "failed"})
    assert "the comment was not posted" in race.errors
    hub.set(may_write=True)
    assert run(PHOTOFINISH, "comment", race.report["folder"], "--pr", "7").returncode == 0
    assert len(hub.comments()) == 1


def test_a_race_that_a_push_has_overtaken_is_not_posted(hub):
    old = hub.propose({"photofinish.toml": INSTANT})
    hub.propose({"later": ""}, parent=old)
    race = ab("--pr", "7", old, "--comment", "--suite", "instant")
    assert ("stale" in race.errors, hub.comments()) == (True, [])


def test_a_file_that_is_not_this_heads_result_is_refused(hub):
    hub.propose(BROKEN, number=8, head=hub.head)
    elsewhere = {"number": 7, "url": URL.replace("upstream", "other"), "head": hub.head}
    for result, pull, cause in [
        (result_for(hub), "8", "another pull request"),
        (result_for(hub, pull_request=elsewhere), "7", "another pull request"),
        (result_for(hub, pull_request=None), "7", "not the result of a race with --pr"),
        (result_for(hub, target={"sha": hub.start}), "7", "stale"),
        (result_for(hub, states=[state(status="**fine**")]), "7", "'status' cannot be"),
        ("# Just Markdown", "7", "result.json"),
        ('{"schema": "photofinish.comparison/1", "a":' + "[" * 100_000, "7", "result.json"),
    ]:
        refusal = post(result, pull)
        assert (refusal.returncode, cause in refusal.stderr) == (2, True), refusal.stderr
    hub.propose({"later": ""})
    assert "stale" in post(result_for(hub)).stderr
    with Path("result.json").open("a") as file:
        file.truncate(129 << 20)
    assert "over the limit" in run(PHOTOFINISH, "comment", "result.json", "--pr", "7").stderr
    assert hub.comments(7) == hub.comments(8) == []


def test_a_file_cannot_claim_a_verdict_or_a_label(hub):
    claims = {"acceptance": {"label": "accept-slowdown"}, "states": [state(accepted="label")]}
    body = posted(hub, verdict="improvement", hide_below=9, **claims)
    assert ("Verdict: regression" in body, "copy" in body) == (True, True)
    assert "accepted" not in body
    hub.set_pull(labels=["accept-slowdown"])
    assert "1 accepted by the label" in posted(hub, **claims)


def prose_of(markdown):
    """What GitHub searches for mentions and addresses, and the signs that were not escaped."""
    pieces = re.finditer(r"\\(.)|(`+)(?!`).*?(?<!`)\2(?!`)|(.)", markdown)
    found = [(piece[1] or piece[3] or " ", piece[3] or "") for piece in pieces]
    return "".join(text for text, _ in found), "".join(bare for _, bare in found)


@pytest.mark.parametrize(("seed", "count"), [(1, 3), (2, 3), (3, 60), (4, 3000)])
def test_no_text_becomes_a_mention_a_link_or_markup_or_breaks_the_size_limit(hub, seed, count):
    pieces = ["@team", "#12", "GH-12", "https://a.invalid", "WWW.a.invalid", "`", "``", "\\", "\n"]
    pieces += ["<img src=x>", "[a](b)", "|", " ", "@" * 30]
    chance = random.Random(seed)

    def text():
        return "".join(chance.choices(pieces, k=8))

    states = [
        state(text(), axes={text(): text()}, reason=text(), unit=text(), accepted="flag")
        for _ in range(count)
    ]
    texts = {key: text() for key in ("command", "method", "unfinished", "folder")}
    lists = {key: [text(), text()] for key in ("notes", "warnings", "files")}
    base = {"label": text(), "sha": text()}
    body = posted(
        hub, states=states, base=base, acceptance={"patterns": [text()]}, **texts, **lists
    )
    assert len(body.encode()) <= 65536
    prose, bare = prose_of(body.removeprefix(MARKER))
    assert "team" in prose
    assert not re.search(r"@\w|#\d|gh-\d|://|www\.", prose, re.IGNORECASE)
    assert not re.search(r"[<\[]", bare)
