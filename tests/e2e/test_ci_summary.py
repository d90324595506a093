"""From the jobs of a run to its report and its comment."""

import json
import random
import re
from pathlib import Path

import pytest

from github import HOST, PROJECT, URL
from helpers import ROOT, write
from planning import RUN_URL, GitHubWithRuns, ci, ci_json, github_job, span

MARKER = "<!-- photofinish ci -->"


def save_plan(*jobs):
    """Each job is its tags, and is named by its number."""
    planned = [
        {"id": str(number), "name": f"job {number}", "tags": {"project": "kernels", **tags}}
        | {"runner": "linux-amd64-gpu-h100" if tags.get("jobs") == "Test" else "linux-amd64-cpu16"}
        for number, tags in enumerate(jobs, 1)
    ]
    write({"plan.json": json.dumps({"schema": "photofinish.ci-plan/1", "jobs": planned})})


def save_run(*jobs):
    """Each job is its tags and its conclusion."""
    save_plan(*(tags for tags, _ in jobs))
    listed = [github_job(f"job {number}", job[1]) for number, job in enumerate(jobs, 1)]
    write({"jobs.json": json.dumps({"jobs": listed})})
    return listed


def summary(*arguments, code=1):
    return ci("summary", "plan.json", "--jobs", "jobs.json", *arguments, code=code)


def summary_json(*arguments, code=1):
    return json.loads(summary(*arguments, "--format", "json", code=code))


def tag_lines(report):
    return re.findall(r"^\S (?!CI|kernels|cli|Runner)\w+(?:: \w+ \S)?$", report, re.MULTILINE)


@pytest.fixture
def _worked_example():
    rows = [
        ("kernels", "GCC13", 17, "Build", "success", 0, 600, (90, 10)),
        ("kernels", "GCC13", 20, "Build", "success", 0, 1505, (45, 55)),
        ("kernels", "Clang9", 20, "Build", "failure", 60, 2460, None),
        ("kernels", "GCC13", 20, "Test", "success", 1560, 4020, None),
        ("cli", "GCC13", 20, "Build", "success", 30, 155, (2, 1)),
    ]
    tags = ("project", "cxx", "std", "jobs")
    save_plan(*(dict(zip(tags, row, strict=False), cpu="amd64") for row in rows))
    listed = [github_job("Plan", "failure", -900, -1)]
    for number, (*_, conclusion, start, end, cache) in enumerate(rows, 1):
        steps = [{"name": "Set up", **span(0, 20)}, {"name": "Run", **span(start + 25, end)}]
        listed.append(github_job(f"job {number}", conclusion, start, end) | {"steps": steps})
        if cache:
            stats = {
                kind: {"counts": {"C/C++": count - 1, "CUDA": 1, "Rust": 500}}
                for kind, count in zip(("cache_hits", "cache_misses"), cache, strict=True)
            }
            write({f"results/{number}/sccache_stats.json": json.dumps({"stats": stats})})
    write({"jobs.json": json.dumps({"total_count": 6, "jobs": listed})})


@pytest.mark.usefixtures("_worked_example")
def test_the_worked_example():
    report = summary("--results", "results")
    assert report.splitlines()[:5] == [
        "🟥 CI finished in 1h 07m: Pass: 80%/5 | Total: 1h 58m | Avg: 23m 38s | Max: 41m 00s"
        " | Hits: 67%/203",
        "🟨 kernels: Pass: 75%/4 | Total: 1h 56m | Avg: 29m 01s | Max: 41m 00s | Hits: 67%/200",
        "🚨 cxx: Clang9 🚨",
        "  🔥 Clang9  Pass:   0%/1 | Total: 40m 00s | Avg: 40m 00s | Max: 40m 00s",
        "  🟩 GCC13   Pass: 100%/3 | Total:  1h 16m | Avg: 25m 21s | Max: 41m 00s | Hits: 67%/200",
    ]
    assert tag_lines(report)[1:] == ["🔍 jobs: Build 🔍", "🔍 std: 20 🔍", "🟨 cpu"]
    assert re.search(r"🔍 Build +Pass: +66%/3 .* Avg: 25m 01s", report)
    assert re.search(r"🔍 20 +Pass: +66%/3 .* Hits: 45%/100", report)
    assert (
        "🟩 cli: Pass: 100%/1 | Total: 2m 05s | Avg: 2m 05s | Max: 2m 05s | Hits: 66%/3" in report
    )


@pytest.mark.usefixtures("_worked_example")
def test_the_page_has_runners_and_times_and_keeps_other_jobs_apart():
    page = summary("--results", "results", "--format", "markdown")
    assert "<details><summary>🟨 kernels: Pass: 75%/4" in page
    assert "(total jobs: 5)" in page
    assert "| 4 | `linux-amd64-cpu16` |\n| 1 | `linux-amd64-gpu-h100` |" in page
    inside, outside = page.split("Job times")[1].split("Jobs outside the matrix")
    assert re.findall(r"`job (\d)`", inside) == list("43215")
    assert "| 2m 05s | 1m 40s | 25% | `job 5` |" in inside
    assert "| 14m 59s |  |  | `Plan` |" in outside
    assert "| 2m 05s | 0m 20s | 525% |" in summary("--step", "Set up", "--format", "markdown")


def test_tags_come_by_blame_and_values_in_natural_order():
    table = {"all": "xyxy", "blamed": "xxyy", "clean": "  xy", "some": "xyzz"}
    tags = [{tag: row[at] for tag, row in table.items() if row[at] != " "} for at in range(4)]
    tags[2]["cxx"], tags[3]["cxx"] = "GCC10", "GCC9"
    save_run(*zip(tags, ["failure", "timed_out", "success", "success"], strict=True))
    report = summary()
    assert tag_lines(report) == ["🚨 blamed: x 🚨", "🟨 some", "🟨 all", "🟩 clean", "🟩 cxx"]
    assert report.index("GCC9") < report.index("GCC10")


def test_cancelled_and_skipped_jobs_fail_the_run_but_are_not_blamed():
    save_run(({"std": 17}, "success"), ({"std": 20}, "cancelled"), ({"std": 23}, "skipped"))
    report = summary()
    assert (
        "Pass: 33%/3 | Total: 2m 00s | Avg: 1m 00s | Max: 1m 00s | 1 cancelled, 1 skipped" in report
    )
    assert tag_lines(report) == ["🟨 std"]
    assert "  ⬜ 20" in report
    assert "cancelled  job 2\n  skipped    job 3" in report


def test_random_runs_add_up_and_blame_only_a_value_with_every_failure():
    chance = random.Random(1)
    for _ in range(40):
        endings = chance.choices(["success", "failure", "cancelled", None], [8, 2, 1, 1], k=6)
        jobs = [({"std": chance.choice("abc")}, ending) for ending in endings]
        save_run(*jobs)
        report = summary_json(code=int(set(endings) != {"success"}))
        (block,) = report["projects"][0]["tags"]
        failing, passing = (
            {tags["std"] for tags, ending in jobs if ending == wanted}
            for wanted in ("failure", "success")
        )
        assert block["blamed"] == (
            min(failing) if len(failing) == 1 and passing - failing else None
        )
        assert sum(value["failed"] for value in block["values"]) == endings.count("failure")
        assert (report["jobs"], report["missing"]) == (6, endings.count(None))


def test_missing_times_and_broken_cache_files_only_remove_figures():
    save_plan({}, {})
    listed = [github_job("job 1", end=111_659), {"name": "job 2", "conclusion": "success"}]
    write({"jobs.json": json.dumps(listed), "results/1/sccache_stats.json": '{"stats": {'})
    assert summary("--results", "results", code=0).startswith(
        "🟩 CI finished in 1d 07h: Pass: 100%/2 | Total: 1d 07h | Avg: 1d 07h | Max: 1d 07h\n"
    )
    write({"results/2/outcome": "\ufefffailure\r\n"})
    assert summary_json("--results", "results")["failed"] == 1


def test_lists_of_jobs_in_every_shape_that_gh_saves():
    first, second = save_run(({}, "success"), ({}, "failure"))
    expected = summary()
    pages = [{"jobs": [first]}, {"jobs": [second]}]
    viewed = json.dumps({"jobs": [first, second]}).replace("d_at", "dAt").replace("Z", ".5+00:00")
    viewed = viewed.replace("31T", "31 ")
    retried = [second | {"run_attempt": 2}, first | {"name": "job 2", "run_attempt": 1}, first]
    for text in ("\ufeff" + "\r\n".join(map(json.dumps, pages)), viewed, pages, retried):
        write({"jobs.json": text if isinstance(text, str) else json.dumps(text)})
        assert summary() == expected


def test_a_real_plan_joins_by_long_cut_and_nested_names():
    long = "x" * 90
    entries = f"[{{jobs: build, args: [{long}1, {long}2, y{long}]}}, {{jobs: test}}]"
    tables = (ROOT / "tests/data/ci/tables.yaml").read_text()
    write({"ci/matrix.yaml": f"workflows: {{pull_request: {entries}}}\n{tables}"})
    stage = ci("matrix", "--github", "stages", "--plan", "plan.json").splitlines()[0]
    names = [job["name"] for job in json.loads(stage.removeprefix("STAGE_1="))["include"]]
    assert len({name[:100] for name in names}) == 4
    names[2] = ci_json("matrix")["jobs"][2]["full_name"][:97] + "..."
    listed = [*map(github_job, names[:3]), github_job(f"caller / {names[3]}", "failure")]
    write({"jobs.json": json.dumps(listed)})
    report = summary_json()
    assert [job["outcome"] for job in report["matrix_jobs"]] == [
        *["passed"] * 3,
        "failed",
        "skipped",
    ]
    assert report["other_jobs"] == []


def test_users_text_stays_text():
    name = "</summary>@team|`x`\n# #1"
    save_run(({"project": name, "args": "a\n```\n@team"}, "failure"))
    write({"jobs.json": json.dumps([github_job(name)])})
    page = summary("--format", "markdown")
    assert "<code>&#60;/summary&#62;@team|`x` # #1</code>" in page
    assert "| `` </summary>@team\\|`x` # #1 `` |" in page
    assert page.splitlines().count("```") == 2


@pytest.mark.parametrize("projects", [1, 300])
def test_a_huge_run_fits_one_comment_and_keeps_its_blame(projects):
    tags = [{"project": f"p{n % projects}", "args": f"{n}{'é' * 200}"} for n in range(1500)]
    save_run(*((one, "failure" if n == 1499 else "success") for n, one in enumerate(tags)))
    page = summary("--format", "markdown")
    assert len((MARKER + "\n" + page).encode()) <= 65_536
    assert "🔥 1499é" in page
    assert page.count("<details>") == page.count("</details>")


def test_a_race_adds_its_verdict_but_does_not_decide_the_status():
    save_run(({}, "success"))
    state = {"suite": "s", "benchmark": "b", "axes": {}, "metric": "gpu_time", "status": "slower"}
    sides = {"base": {"label": "main"}, "target": {"label": "@team"}}
    race = {"schema": "photofinish.comparison/1", "verdict": "unchanged", "states": [state]}
    write({"race/comparison.json": json.dumps(race | sides)})
    page = summary("--race", "race", "--format", "markdown", code=0)
    assert "🟥 Race: regression (1 slower), `@team` against `main`" in page


@pytest.mark.parametrize(
    ("file", "right", "wrong", "complaint"),
    [
        ("plan.json", "ci-plan/1", "run/1", "this is not a photofinish.ci-plan/1"),
        ("plan.json", '"id": "1"', '"id": "../1"', "jobs[0].id: expected letters"),
        ("jobs.json", '"success"', '"fine"', "jobs[0].conclusion: expected success"),
        ("jobs.json", "2030-01-31", "yesterday", "jobs[0].started_at: expected a time"),
        ("jobs.json", '"jobs"', '"message"', "jobs: this key is missing"),
        ("jobs.json", "}]}", "", "line 1, column"),
    ],
)
def test_bad_input_is_told_with_its_place(file, right, wrong, complaint):
    save_run(({}, "success"))
    write({file: Path(file).read_text().replace(right, wrong)})
    assert f"{file}: {complaint}" in summary(code=2)


def test_a_paged_run_is_posted_in_place_of_the_last_summary(tmp_path, monkeypatch):
    hub = GitHubWithRuns(tmp_path, monkeypatch)
    head = hub.propose({"a": ""})
    listed = save_run(*[({}, "success")] * 250)
    hub.set_run(41, jobs=[*listed[:-1], listed[-1] | {"conclusion": "failure"}])
    ci("summary", "plan.json", "--run", RUN_URL, "--comment", URL, code=1)
    assert "Pass: 99%/250" in hub.comments()[0]["body"]

    hub.set_run(41, jobs=listed)
    again = ["summary", "plan.json", "--run", 41, "--repo", f"{HOST}/{PROJECT}", "--comment", 7]
    ci(*again, "--head", "0" * 40)
    assert "Pass: 99%/250" in hub.comments()[0]["body"]
    ci(*again, "--head", head)
    (comment,) = hub.comments()
    assert comment["body"].startswith(f"{MARKER}\n### 🟩 CI finished in 1m 00s: Pass: 100%/250")

    assert "gh finds no run" in ci("summary", "plan.json", "--run", RUN_URL + "9", code=2)
    assert "neither a run's number" in ci("summary", "plan.json", "--run", "41; id", code=2)
    hub.set(is_down=True)
    assert "HTTP 502" in ci(*again, code=3)
    hub.set(login="")
    assert "gh auth login" in ci(*again, code=2)
