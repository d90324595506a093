"""The manual is true: its commands run, its examples load, and its flags and links exist.

A new `photofinish` command runs in the scene `branch`. If it needs another, add a row to RUN; if CI
cannot run it, add one to LISTED. Patterns are searched for, and the first that is found counts.
"""

import functools
import json
import os
import re

import pytest
import yaml

import manual_scenes as scenes
from helpers import BUILD, PHOTOFINISH, ROOT, commit, git, needs_harness, run, script, write
from manual import PAGES, README, Page, words_of
from planning import ci
from transfers import TRANSFER, needs_transfer

LISTED = {
    r"^make\b": "builds the project, or needs a GPU",
    r"\bpip install\b": "builds the wheel, as tests/wheel does",
    r"^srun |--slurm ": "needs a cluster; test_slurm.py starts one",
    r"^cmake .*/tmp/example": "test_search_lines.py builds this example",
    r"^/tmp/example/search-lines ": "needs a GPU",
    r"build/corpus|build/fuzz": "takes minutes, and needs libFuzzer",
    r"^chromium ": "replaces the picture, which is of a race on a GPU",
}

# The command, its scene, and what its output has if it did its work.
RUN = [
    (r"photofinish ab .*--resume", scenes.stopped_race, "IMPROVEMENT"),
    (r"photofinish ab .*--executables", scenes.built_programs, "IMPROVEMENT"),
    (r"photofinish ab .*--explain", scenes.traceable_branch, "memset: size 1000 to 900 B"),
    (r"photofinish ab .*(--dry-run|--shard)", scenes.branch, ""),
    (r"photofinish ab\b", scenes.branch, "IMPROVEMENT"),
    (r"photofinish bisect .*--from", scenes.finished_race, "Culprit: "),
    (r"photofinish bisect .*--fetch", scenes.archived_builds, "Culprit: "),
    (r"photofinish bisect ", scenes.branch, "Culprit: "),
    (r"photofinish (clean|.*benchmark_compare/)", scenes.finished_race, ""),
    (r"photofinish calibrate \./", scenes.built_programs, "0 of 10 races"),
    (r"photofinish merge ", scenes.shards, ""),
    (r"photofinish init\b", scenes.cmake_project, "photofinish.toml"),
    (r"photofinish (compare|show) ", scenes.result_files, ""),
    (r"photofinish history .*--announce", scenes.nightly_races, r"\+10.0%"),
    (r"photofinish history\b", scenes.nightly_races, ""),
    (r"photofinish tune ", scenes.tunable, r"(?i)\bconfirmed"),
    (r"photofinish ci changes ", scenes.ci_project, "FULL_BUILD=lib\nLITE_BUILD=app\n"),
    (r"photofinish ci ", scenes.ci_project, ""),
    (r"^mpirun .*photofinish-transfer ", scenes.parquet_files, "lz4"),
    (r"^photofinish ", scenes.branch, ""),
]

WORKFLOW_VALUES = {
    "${{ github.event.pull_request.base.sha }}": "main",
    "${{ matrix.shard }}": "1",
}

# Flags of other programs that the manual names on their own, and the one that only shells pass.
OTHERS_FLAGS = {"--benchmark_min_time", "--benchmark_repetitions", "--bind-to", "--extended-lambda"}
OTHERS_FLAGS |= {"--mca", "--complete"}

COMMANDS = {command: page for page in PAGES for command in page.commands}
SUBCOMMANDS = {line.split()[1] for line in COMMANDS if re.match(r"photofinish [a-z]", line)}
HARNESS = (BUILD / "bin/nvbench-ctl",)
each_page = pytest.mark.parametrize("page", PAGES, ids=str)


def is_listed(command):
    return any(re.search(pattern, command) for pattern in LISTED)


def examples(language):
    return [
        pytest.param(text, id=f"{page}-{number}")
        for page in PAGES
        for number, text in enumerate(page.blocks(language), 1)
    ]


@pytest.fixture(scope="module")
def props_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("props")


@pytest.fixture
def props(props_folder):
    """Made inside the first test that needs them, where git has a test's settings."""
    if not any(props_folder.iterdir()):
        scenes.make_props(props_folder)
    return props_folder


@pytest.fixture(autouse=True)
def _own_machine(tmp_path, monkeypatch):
    """A home, two idle GPUs, a gh with no login, and a folder whose name CMake can bear."""
    for folder in ("home", "my project", "nvml/0", "nvml/1"):
        (tmp_path / folder).mkdir(parents=True)
    script(tmp_path / "bin/gh", "exit 4")
    monkeypatch.chdir(tmp_path / "my project")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{PHOTOFINISH.parent}:{os.environ['PATH']}")
    monkeypatch.setenv("FAKE_NVML", str(tmp_path / "nvml"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(BUILD / "fake-nvml"))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"):
        monkeypatch.setenv(name, str(tmp_path / name))


@pytest.mark.parametrize("command", [command for command in COMMANDS if not is_listed(command)])
def test_a_command_succeeds(command, tmp_path, monkeypatch, props):
    assert "sudo" not in command, "it would reach beyond the scratch folder, so list it"
    rows = [row for row in RUN if re.search(row[0], command)]
    assert rows, f"{COMMANDS[command]} has a command that is in neither RUN nor LISTED"
    _, scene, proof = rows[0]
    scene(scenes.Stage(command, tmp_path, monkeypatch, props))
    for expression, value in WORKFLOW_VALUES.items():
        command = command.replace(expression, value)
    done = run("bash", "-euo", "pipefail", "-c", command, input="")
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(proof, done.stdout + done.stderr)


def test_each_pattern_still_finds_a_command():
    patterns = [*LISTED, *(pattern for pattern, _, _ in RUN)]
    assert [one for one in patterns if not any(re.search(one, line) for line in COMMANDS)] == []


def test_the_matrix_example_prints_what_is_shown():
    write({"ci/matrix.yaml": scenes.example_in("ci-matrix.md", "workflows:")})
    assert f"$ photofinish ci matrix\n{ci('matrix')}" in Page(ROOT / "docs/ci-matrix.md").blocks("")


@pytest.mark.parametrize("text", examples("toml"))
def test_a_configuration_loads(text):
    git("init", "--quiet", "--initial-branch=main")
    commit({"photofinish.toml": text if "[[suite]]" in text else text + scenes.CONFIG})
    doctor = run(PHOTOFINISH, "doctor", "--format", "json")
    checks = json.loads(doctor.stdout)["checks"]
    (loading,) = (one for one in checks if one["check"] == "configuration")
    assert loading["status"] == "ok", loading["message"]


@pytest.mark.parametrize("text", examples("yaml"))
def test_a_yaml_example_loads(text):
    """One that is neither a matrix nor projects is part of a workflow, whose steps are run."""
    write({"example.yaml": text})
    sections = yaml.safe_load(text)
    if "workflows" in sections:
        ci("matrix", "example.yaml")
    elif "projects" in sections:
        ci("changes", "--stdin", "--projects", "example.yaml", input="a")


def flags_in(words):
    return {found[0] for word in words if (found := re.match(r"--\w[\w-]*|-[A-Za-z]$", word))}


@functools.cache
def flags_of(*program):
    """From the left column of its help, since the descriptions name other programs' flags."""
    shown = run(*program, "--help").stdout
    assert " ".join([program[0].name, *program[1:]]) in shown or program == HARNESS, program
    column = re.findall(r"^ {2,6}(-\S*(?: \S+)*)", shown, re.MULTILINE)
    return flags_in(re.split(r"[ ,]+", " ".join(column)))


def call_in(text):
    """Which of our commands the text calls, and with which flags. Prose may just say `ab --pr`."""
    if found := re.search(r"photofinish-transfer( .*)", text):
        return (TRANSFER,), flags_in(words_of(found[1]))
    named = r"(?:^|\| |\$\()photofinish (?=[a-z])"
    if found := re.search(rf"(?:{named}|^(?=({'|'.join(SUBCOMMANDS)}) ))((?:ci )?\S+)(.*)", text):
        return (PHOTOFINISH, *found[2].split()), flags_in(words_of(found[3]))
    return None


def calls_in(texts):
    return [call for call in map(call_in, texts) if call]


@needs_harness
@needs_transfer
@each_page
def test_every_flag_exists(page):
    for program, flags in calls_in(page.commands + page.spans):
        assert flags - flags_of(*program) == set(), program

    def unknown(spans, programs):
        given = flags_in(word for span in spans if span[0] == "-" for word in span.split())
        return given.difference(*(flags_of(*program) for program in programs))

    shown = {program for program, _ in calls_in(page.commands)}
    everything = {HARNESS, *(program for program, _ in calls_in(COMMANDS))}
    assert unknown(page.flag_table_spans, shown or everything) == set()
    assert unknown(page.spans, everything) - OTHERS_FLAGS == set()


@each_page
def test_what_is_not_run_names_targets_and_files_that_exist(page):
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    for text in page.commands + page.spans:
        if found := re.match(r"make ([a-z][\w-]*)", text):
            assert found[1] in targets
        if found := re.match(r"python3 -m ((benchmarks|scripts)\.\w+)", text):
            assert (ROOT / f"{found[1].replace('.', '/')}.py").exists()
    ours = r"(?<!\S)(?:benchmarks|docs|kernels|scripts|src|tests)/\S+"
    for path in re.findall(ours, " ".join(filter(is_listed, page.commands))):
        assert run("bash", "-c", f"ls {path}", cwd=ROOT).returncode == 0, path


def test_the_figures_name_the_parts_that_make_bench_runs():
    (recipe,) = re.findall(r"^bench:.*\n((?:\t.*\n)+)", (ROOT / "Makefile").read_text(), re.M)
    parts = re.findall(r"[\w-]+", " ".join(re.findall(r"/run ([^;&]+)", recipe)))
    assert set(parts) - set(Page(ROOT / "docs/performance.md").spans) == set()


@each_page
def test_every_link_resolves(page):
    for link in page.relative_links:
        file, _, anchor = link.partition("#")
        target = page.path.parent / file if file else page.path
        assert target.exists(), link
        assert not anchor or anchor in Page(target).anchors, link


def test_every_page_is_in_the_readmes_table():
    rows = "".join(re.findall(r"^\|.*", README.prose, re.MULTILINE))
    assert [str(page) for page in PAGES if page != README and f"]({page})" not in rows] == []
