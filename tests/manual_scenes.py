"""Scratch projects in which the manual's commands have something to work on.

A scene fills the current folder for one command. Every time is made up, and every change is a
speed-up, so that each command ends with status 0.
"""

import json
import os
import re
import shlex
import shutil
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

import pytest

import projects
import spreading
import tunables
from benchmarks.transfer_jobs import ON_ONE_MACHINE
from github import GitHub
from helpers import BUILD, PHOTOFINISH, ROOT, ab, commit, git, run, script, write
from histories import add_race, saved_race, state
from manual import Page
from planning import GitHubWithRuns, ci_json, github_job
from transfers import TRANSFER

CONFIG = """
[build]
command = "test ! -e $HOME/build-fails && cp bench {build}"

[[suite]]
name = "gpu"
executable = "{build}/bench"
"""
PULL_REQUEST = 123


@dataclass
class Stage:
    command: str
    folder: Path
    monkeypatch: pytest.MonkeyPatch
    props: Path


def bench(props, path, microseconds):
    return script(path, f'COPY={microseconds} exec {shlex.quote(str(props / "bench"))} "$@"')


def make_props(folder):
    """What is too costly to make for each command: the scripted benchmark, and a repository."""
    times = '#define NAME ""\n#define COPY atof(getenv("COPY"))\n#define FILL 100\n'
    (folder / "times.h").write_text(times + '#define AXIS "items"\n#define LARGE 4096\n')
    source = ROOT / "tests/fixtures/reporting_bench.c"
    compiled = run("cc", "-I", folder, source, "-o", folder / "bench")
    assert compiled.returncode == 0, compiled.stderr

    git("init", "--quiet", "--initial-branch=main", "--template=", folder / "repository")
    with chdir(folder / "repository"):
        bench(folder, "bench", 1200)
        release = commit({"photofinish.toml": CONFIG})
        bench(folder, "bench", 1100)
        commit()
        for name, sha in {"v25.10": release, "A": release, "B": commit()}.items():
            git("tag", name, sha)
        git("switch", "--quiet", "--create", "my-branch")
        bench(folder, "bench", 1000)
        commit()


def branch(stage):
    """The change is faster than main, as main is than its last release."""
    if "--pr " in stage.command:
        pull_request(stage)
    else:
        shutil.copytree(stage.props / "repository", ".", dirs_exist_ok=True)


def pull_request(stage):
    hub = GitHub(stage.folder, stage.monkeypatch, CONFIG)
    bench(stage.props, hub.authors / "bench", 1100)
    main = hub.advance_main({})
    bench(stage.props, hub.authors / "bench", 1000)
    hub.propose({}, parent=main, number=PULL_REQUEST)
    stage.monkeypatch.setenv("NUMBER", str(PULL_REQUEST))


def name_results_as_shown(stage):
    (folder,) = Path("benchmark_compare").glob("2*")
    if shown := re.search(r"benchmark_compare/\w+", stage.command):
        folder.rename(shown[0])


def finished_race(stage):
    branch(stage)
    race = ab(*(["--pr", PULL_REQUEST] if "--pr " in stage.command else []), threshold=None)
    assert race.code == 0, race.errors
    name_results_as_shown(stage)


def stopped_race(stage):
    branch(stage)
    (obstacle := Path.home() / "build-fails").touch()
    assert ab(threshold=None).code == 3
    obstacle.unlink()
    name_results_as_shown(stage)


def archived_builds(stage):
    branch(stage)
    (Path.home() / "builds").mkdir()
    for sha in git("rev-list", "main").split():
        git("archive", "--output", Path.home() / f"builds/{sha}.tar", sha)


def built_programs(stage):
    for name, microseconds in {"old": 1100, "new": 1000, "my_bench": 1000}.items():
        bench(stage.props, name, microseconds)


def shards(stage):
    built_programs(stage)
    Path("shards").mkdir()
    for index in (1, 2):
        file = f"shard-{index}.json"
        race = ab("--executables", "./old", "./new", "--shard", f"{index}/2", threshold=None)
        write({file: json.dumps(race.report), f"shards/{file}": json.dumps(race.report)})
    stage.monkeypatch.setenv("RUNNER_TEMP", str(Path.cwd()))


def traceable_branch(_stage):
    git("init", "--quiet", "--initial-branch=main")
    spreading.side("bench", "base", {"kernel": 1000})
    commit({"photofinish.toml": CONFIG, ".gitignore": "trace"})
    git("switch", "--quiet", "--create", "my-branch")
    spreading.side("bench", "target", {"kernel": 900})


def cmake_project(_stage):
    git("init", "--quiet", "--initial-branch=main")
    commit(projects.FILES)


def result_files(_stage):
    row = "join_inner,0,GPU,2^20,1048576,No,10,0.002,0.01,4096"
    heading = "Benchmark,Device,Device Name,rows (pow2),rows,Skipped,Samples,GPU Time (sec),Noise"
    write({"main.csv": f"{heading},peak_memory_usage (bytes)\n{row}\n"})
    converted = run(PHOTOFINISH, "show", "main.csv", "--format", "json").stdout
    names = ("main", "branch", "main/a", "branch/a", "a1", "a2", "b1", "b2")
    write({f"{name}.json": converted for name in names})


def nightly_races(stage):
    git("init", "--quiet", "--initial-branch=main")
    first, second, third = commit(), commit(), commit()
    add_race(first, second, state("copy", 1, 1.1, axes={"items": "4096"}))
    Path("ci-results").mkdir()
    saved_race(second, third, state("copy", 1.1, 1)).rename("ci-results/comparison.json")
    script(stage.folder / "bin/gh", '[ "$1 $2" = "issue create" ] && cat')


def tunable(stage):
    tunables.project(x="1:2:1", y="1:1:1")
    stage.monkeypatch.setenv("TRACE", str(stage.folder / "trace"))
    write({re.search(r"\S+\.cu", stage.command)[0]: Path("bench.cpp").read_text()})


def example_in(page, key):
    shown = Page(ROOT / "docs" / page).blocks("yaml")
    return next(text for text in shown if text.startswith(key))


def ci_project(stage):
    """Has the manual's own matrix and projects, a change, and a run in which every job passed."""
    hub = GitHubWithRuns(stage.folder, stage.monkeypatch)
    listed = example_in("ci-changes.md", "projects:")
    files = dict.fromkeys(["ci/project_files_and_dependencies.yaml", ".ci/projects.yaml"], listed)
    write(files | {"ci/matrix.yaml": example_in("ci-matrix.md", "workflows:")})
    git("tag", "BASE", commit())
    git("push", "--quiet", "origin", "HEAD:main")
    commit({"lib/include/a.hpp": ""})
    write({"lib/include/a.hpp": "edited"})
    jobs = ci_json("matrix", "--plan", "plan.json")["jobs"]
    hub.set_run(1234, jobs=[github_job(job["full_name"]) for job in jobs])
    Path("results").mkdir()


def parquet_files(stage):
    wheels = BUILD / "transfer-libraries"
    if not (TRANSFER.exists() and (wheels / "pyarrow").exists()):
        pytest.skip("needs MPI, UCX and Arrow's wheel")
    Path("data").mkdir()
    Path("build").symlink_to(BUILD)
    table = "import pyarrow.parquet; table = pyarrow.table({'id': range(1000)})"
    code = f"{table}; pyarrow.parquet.write_table(table, 'data/a.parquet')"
    written = run("python3", "-c", code, env=os.environ | {"PYTHONPATH": str(wheels)})
    assert written.returncode == 0, written.stderr
    own_machine = {"OMPI_MCA_rmaps_base_oversubscribe": "1", "CUDA_VISIBLE_DEVICES": ""}
    for name, value in (ON_ONE_MACHINE | own_machine).items():
        stage.monkeypatch.setenv(name, value)
