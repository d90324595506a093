"""From changed paths to the projects that need building."""

import json
import random
from contextlib import chdir
from pathlib import Path

import pytest

from helpers import PHOTOFINISH, commit, git, run, write
from planning import CCCL, ci, ci_json, needs_cccl

PROJECTS = r"""projects:
  api: {name: Public API, include_regexes: [lib/include/]}
  lib:
    matrix_project: lib
    include_regexes: [lib/]
    exclude_regexes: ['lib/.*\.tmp$']
    exclude_project_files: [api]
    full_dependencies: [api]
  app: {matrix_project: app, include_regexes: ['app/(?!old/)', 'v\d+/'], lite_dependencies: [lib]}
  tool: {matrix_project: tool, include_regexes: [tool/, app/shared/], full_dependencies: [app]}
ignore_regexes: ['.*\.md$']
"""


@pytest.fixture(autouse=True)
def _projects(_own_folder, monkeypatch):
    monkeypatch.delenv("GITHUB_OUTPUT", raising=False)
    write({"ci/project_files_and_dependencies.yaml": PROJECTS})


def builds(report):
    return " ".join(report["full_build"]), " ".join(report["lite_build"])


def changed(report):
    return sorted(path for project in report["projects"] for path in project["files"])


@pytest.mark.parametrize(
    ("paths", "full", "lite"),
    [
        ("lib/include/a.hpp", "lib", "app tool"),
        ("app/a.cpp", "app tool", ""),
        ("v12/a.cpp", "app tool", ""),
        ("tool/a.cpp lib/README.md", "tool", ""),
        ("tool/a.cpp lib/a.cpp", "lib tool", "app"),
        ("", "", ""),
        *[(path, "lib app tool", "") for path in ("x/tool/a.cpp", "lib/a.tmp", "app/old/a.cpp")],
    ],
)
def test_full_and_lite_builds(paths, full, lite):
    assert builds(ci_json("changes", "--stdin", input=paths.replace(" ", "\n"))) == (full, lite)


def test_the_report_has_both_tables_each_cause_and_the_files(monkeypatch):
    monkeypatch.setenv("GITHUB_OUTPUT", "outputs")
    write({"outputs": "EARLIER=1\n", "paths": "lib/include/`@a`.hpp\nlib/notes.md\n"})
    page = ci("changes", "--paths", "paths", "--format", "markdown")
    assert Path("outputs").read_text() == "EARLIER=1\nFULL_BUILD=lib\nLITE_BUILD=app tool\n"
    _, itself, through, why = page.split("#### ")
    assert (itself.count("+/-"), through.count("+/-")) == (1, 4)
    assert "| +/- | `Public API` |\n|  | `lib` |" in itself
    for row in (
        "| `api` | Dirty | full | 1 file changed |",
        "| `lib` | Dirty Deps | full | its full dependency api changed |",
        "| `app` | Dirty Deps | lite | api changed, and reaches it through lib |",
        "| `(infrastructure)` | Clean |  |  |",
        "Public API (1 file)</summary>\n\n- `` lib/include/`@a`.hpp ``",
        "Ignored (1 file)</summary>\n\n- `lib/notes.md`",
    ):
        assert row in why


def test_random_graphs_with_cycles_follow_the_rules():
    chance, keys = random.Random(1), list("abcdefg")
    for _ in range(50):
        full, lite = ({key: chance.sample(keys, chance.randrange(2)) for key in keys} for _ in "fl")
        projects = {
            key: {"matrix_project": key, "include_regexes": [key]}
            | {"full_dependencies": full[key], "lite_dependencies": lite[key]}
            for key in keys
        }
        write({"graph.yaml": json.dumps({"projects": projects})})
        dirty = set(chance.sample(keys, chance.randint(1, 2)))
        reached = set(dirty)
        for _ in keys:
            reached |= {key for key in keys if reached & {*full[key], *lite[key]}}
        whole = {key for key in keys if dirty & {key, *full[key]}}
        report = ci_json("changes", "--stdin", "--projects", "graph.yaml", input="\n".join(dirty))
        assert builds(report) == (" ".join(sorted(whole)), " ".join(sorted(reached - whole)))


@pytest.mark.parametrize(
    "listing",
    [
        "\ufeff./tool/é.cu\r\n\r\ntool/a b\r\ntool/a b".encode(),
        "tool/é.cu\0tool/a b\0".encode(),
        b'"tool/\\303\\251.cu"\ntool/a b\n',
    ],
)
def test_lists_of_paths_as_people_and_git_write_them(listing):
    Path("paths").write_bytes(listing)
    assert changed(ci_json("changes", "--paths", "paths")) == ["tool/a b", "tool/é.cu"]


def test_strange_bytes_in_a_name_and_a_list_in_utf16():
    Path("paths").write_bytes(b"tool/\xff\n\x1b.cu\0")
    report = ci_json("changes", "--paths", "paths")
    assert (builds(report), changed(report)) == (("tool", ""), ["tool/\ufffd\n\x1b.cu"])
    for encoding in ("utf-16", "utf-16-le"):
        Path("paths").write_text("tool/a\r\n", encoding)
        assert "UTF-16" in ci("changes", "--paths", "paths", code=2)


def test_refs_are_compared_from_their_merge_base_with_both_paths_of_a_rename():
    git("init", "--quiet", "--initial-branch=main")
    git("remote", "add", "origin", "/no/such/remote")
    commit({"lib/kernel.cu": "a kernel\n" * 9})
    git("switch", "--quiet", "--create", "$(work)")
    Path("tool").mkdir()
    git("mv", "lib/kernel.cu", "tool/é.cu")
    commit()
    git("switch", "--quiet", "main")
    commit({"app/later.cpp": ""})
    assert changed(ci_json("changes", "main", "$(work)")) == ["lib/kernel.cu", "tool/é.cu"]
    assert "Did you mean 'main'?" in ci("changes", "mian", code=2)


def test_a_shallow_clone_is_deepened_from_whichever_remote_it_has(tmp_path):
    upstream = Path.cwd()
    git("init", "--quiet", "--initial-branch=main")
    commit()
    fork = commit({"lib/before.cpp": ""})
    later = commit({"app/later.cpp": ""})
    git("switch", "--quiet", "--create", "work", fork)
    commit({"tool/first.cpp": ""})
    commit({"tool/second.cpp": ""})
    for number, base in enumerate(["upstream/main", later, "HEAD~3", later]):
        clone = tmp_path / f"clone{number}"
        git("clone", "--quiet", "--depth=1", "--origin=upstream", upstream.as_uri(), clone)
        with chdir(clone):
            commit({"tool/local.cpp": ""})
            if number == 3:
                git("fetch", "--quiet", "--depth=1", "upstream", later)
                git("remote", "set-url", "upstream", "/no/such/remote")
                assert "too shallow" in ci("changes", base, code=3)
            else:
                found = changed(ci_json("changes", base))
                assert found == ["tool/first.cpp", "tool/local.cpp", "tool/second.cpp"]


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("full_dependencies: [api]", "full_dependencies: [apy]", ":8: there is no project 'apy'"),
        ("exclude_regexes", "exclude_regex", ":6: there is no key 'exclude_regex'. Did you mean"),
        ("ignore_regexes", "ignore", ":11: there is no key 'ignore'"),
        ("[lib/]", "['lib/(']", ":5: 'lib/(' is not a regular expression: missing closing"),
        ("[lib/]", "['(a|aa)+$']", ":5: this pattern takes too long on 'aaa"),
        ("matrix_project: lib", 'matrix_project: "a\\nB=c"', ":4: expected a name of letters"),
    ],
)
def test_a_fault_is_told_with_its_line(right, wrong, complaint):
    write({"bad.yaml": PROJECTS.replace(right, wrong)})
    said = ci("changes", "--stdin", "--projects", "bad.yaml", input="a" * 80 + "!", code=2)
    assert f"bad.yaml{complaint}" in said


def test_an_empty_list_is_pointed_out():
    assert "lists no path" in run(PHOTOFINISH, "ci", "changes", "--stdin", input="").stderr


def test_it_takes_exactly_one_source_of_paths():
    assert "exactly one" in ci("changes", code=2)
    assert "exactly one" in ci("changes", "main", "--stdin", code=2)
    assert "not a git working tree" in ci("changes", "main", code=2)


@needs_cccl
def test_cccls_projects():
    file = CCCL / "project_files_and_dependencies.yaml"
    report = ci_json("changes", "--stdin", "--projects", file, input="cudax/include/a\ndocs/b")
    assert builds(report) == ("cudax tidy", "cccl_c_stf python packaging")
    report = ci_json("changes", "--stdin", "--projects", file, input="CMakeLists.txt")
    assert {project["build"] for project in report["projects"]} == {"full"}
    assert report["projects"][0]["files"] == ["CMakeLists.txt"]
