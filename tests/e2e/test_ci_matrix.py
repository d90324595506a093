"""From a YAML matrix to its jobs."""

import itertools
import json
import random
from pathlib import Path

import pytest

from helpers import PHOTOFINISH, ROOT, run, write
from planning import CCCL, ci, ci_json, needs_cccl

TABLES = (ROOT / "tests/data/ci/tables.yaml").read_text()


def matrix(*entries, more=""):
    """Its first entry is on line 3."""
    listed = "".join(f"    - {entry}\n" for entry in entries)
    write({"ci/matrix.yaml": f"workflows:\n  pull_request:\n{listed}{more}{TABLES}"})


def jobs(*arguments):
    return ci_json("matrix", *arguments)["jobs"]


def names(*arguments):
    return [job["name"] for job in jobs(*arguments)]


def test_a_test_brings_its_build_and_both_are_named_by_the_grammar():
    matrix("{jobs: test, ctk: old, std: 20, sm: gpu}")
    build, test = jobs()
    assert build["full_name"] == "Kernels nvcc GCC / 1 / [CTK12.6 GCC13 C++20] Build(amd64): sm{90}"
    assert test["name"] == "[CTK12.6 GCC13 C++20] Test(amd64, H100): sm{90}"
    assert test["full_name"] == f"Kernels nvcc GCC / 1 / {test['name']}"
    assert (build["runner"], test["runner"]) == ("linux-amd64-cpu16", "linux-amd64-gpu-h100")
    assert (build["needs"], test["needs"]) == (None, build["id"])
    assert "gpu" not in build["tags"]
    derived = {"cxx_family": "GCC", "cudacxx": "nvcc12.6", "cudacxx_family": "nvcc", "jobs": "Test"}
    assert derived.items() <= test["tags"].items()


def test_optional_parts_other_compilers_and_own_tags():
    matrix(
        "{jobs: build, cxx: msvc2022, py_version: 3.10, cmake_options: -DA=1, args: -x, mode: on}",
        "{jobs: build, cxx: clang-18, cudacxx: clang, cpu: arm64}",
    )
    assert [(job["full_name"], job["runner"]) for job in jobs()] == [
        ("Kernels ClangCUDA / [CTK12.10 Clang18] Build(arm64)", "linux-arm64-cpu16"),
        (
            "Kernels nvcc MSVC / [CTK12.10 MSVC14.40 py3.10 mode=on] Build(amd64): -DA=1 -x",
            "windows-amd64-cpu16",
        ),
    ]


@pytest.mark.parametrize(
    ("tags", "standards"),
    [
        ("std: all", "17 20 23"),
        ("std: minmax", "17 23"),
        ("std: max, ctk: 12.6", "20"),
        ("std: minmax, cxx: gcc9", "17"),
        ("std: min, project: cli", "20"),
        ("std: [min, 26]", "17 26"),
    ],
)
def test_standards_are_those_that_everything_supports(tags, standards):
    matrix(f"{{jobs: build, {tags}}}")
    assert [job["tags"]["std"] for job in jobs()] == standards.split()


def test_chains_job_maps_and_forced_toolkits():
    matrix("{jobs: soak}", "{jobs: test, project: cli}", "{jobs: wheel_test, cxx: clang}")
    assert [(job["stage"], job["tags"]["jobs"], job["tags"]["ctk"]) for job in jobs()] == [
        *[(1, "Build", "12.6"), (2, "Wheel", "12.10")],
        *[(1, "Build", "12.10"), (2, "Test", "12.10"), (3, "Soak", "12.10")],
        *[(1, "Build", "12.10"), (2, "TestCPU", "12.10")],
    ]


def test_jobs_that_differ_only_in_environment_get_names_of_their_own():
    matrix("{jobs: build, environment: [A=1, B=2]}", "{jobs: build}", "{jobs: build, args: ''}")
    first, second = jobs()
    assert (first["environment"], second["environment"]) == (["A=1", "B=2"], [])
    assert second["name"] == first["name"] + " (2)"


def test_random_matrices_give_the_product_less_exclusions_each_once():
    chance = random.Random(1)
    axes = {"jobs": ["build", "test"], "cpu": ["a", "b", "c"], "sm": ["70", "80"], "mode": "xyz"}

    def entry(tags):
        return {tag: chance.sample(axes[tag], chance.randint(1, 2)) for tag in tags}

    for _ in range(25):
        entries = [entry(axes) for _ in range(3)]
        excluded = [entry(chance.sample(list(axes), chance.randint(2, 3))) for _ in range(2)]
        matrix(*map(json.dumps, entries), more=f"  exclude: {json.dumps(excluded)}\n")

        def with_builds(found):
            return found | {("build", *job[1:]) for job in found}

        asked = with_builds({job for one in entries for job in itertools.product(*one.values())})
        kept = {
            job
            for job in asked
            for tags in [dict(zip(axes, job, strict=True))]
            if not any(all(tags[tag] in rule[tag] for tag in rule) for rule in excluded)
        }
        found = [tuple(job["tags"][tag].lower() for tag in axes) for job in jobs()]
        assert sorted(found) == sorted(with_builds(kept))


def test_lite_projects_use_the_lite_workflow_or_else_the_full_one():
    full = "{jobs: build, project: [kernels, cli], std: [20, 23]}"
    matrix(full, more="  pull_request_lite: [{jobs: build, project: [kernels, cli]}]\n")

    def built(*arguments):
        return [(job["run"]["project"], job["tags"].get("std")) for job in jobs(*arguments)]

    both = [("kernels", "20"), ("kernels", "23"), ("cli", None)]
    assert built("--full", "kernels", "--lite", "cli kernels") == both
    assert built("--full", "", "--lite", "") == []
    matrix(full)
    assert built("--full", "", "--lite", "cli") == [("cli", "20"), ("cli", "23")]
    assert "project 'clii'" in run(PHOTOFINISH, "ci", "matrix", "--full", "clii").stderr


def test_an_override_replaces_the_matrix_and_fails_the_run():
    matrix("{jobs: test}", more="  override: [{jobs: build, cxx: gcc9}]\n")
    assert names("--full", "cli", "--plan", "plan.json") == ["[CTK12.10 GCC9] Build(amd64)"]
    write({"results/1/outcome": "success\n"})
    report = ci("summary", "plan.json", "--results", "results", code=1)
    assert report.startswith("🟥 CI finished: Pass: 100%/1\n🟥 The override workflow")
    assert len(names("--ignore-override")) == 2


def test_github_gets_a_matrix_a_stage_or_a_group():
    matrix("{jobs: test, cxx: [gcc, clang]}")
    full_names = sorted(job["full_name"] for job in jobs())
    stages = dict(line.split("=", 1) for line in ci("matrix", "--github", "stages").splitlines())
    assert list(stages) == ["STAGE_1", "STAGE_2"]
    listed = [job for stage in stages.values() for job in json.loads(stage)["include"]]
    assert sorted(job["name"] for job in listed) == full_names
    groups = json.loads(ci("matrix", "--github", "groups").removeprefix("GROUPS="))["include"]
    assert full_names == [
        f"{group['name']} / {job['name']}"
        for group in groups
        for stage in ("stage_1", "stage_2")
        for job in group[stage]["include"]
    ]

    matrix(f"{{jobs: build, cxx: [gcc, clang], sm: {list(range(129))}}}")
    assert "258 jobs, and GitHub allows 256" in ci("matrix", "--github", "stages", code=2)
    assert ci("matrix", "--github", "groups").count('"runner"') == 258


def test_anchors_merges_a_mark_and_windows_line_ends_change_nothing():
    matrix("{jobs: test, std: 17}", "{jobs: test, std: 20}")
    expected = jobs()
    matrix("&first {jobs: test, std: 17}", "{<<: *first, std: 20}")
    file = Path("ci/matrix.yaml")
    saved = "\ufeff" + file.read_text().replace("\n", "\r\n")
    for encoding in ("utf-8", "utf-16-le"):
        file.write_bytes(saved.encode(encoding))
        assert jobs() == expected


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ("{jobs: build, cxxx: gcc}", "there is no tag 'cxxx'. Did you mean 'cxx'?"),
        ("{jobs: biuld}", "there is no job 'biuld'. Did you mean 'build'?"),
        ("{jobs: build, cxx: gcc14}", "there is no cxx 'gcc14'"),
        ("{jobs: build, std: mx}", "Did you mean 'max'?"),
        ("{cxx: gcc}", "needs the tag 'jobs'"),
        ("{jobs: []}", "'jobs' has no value"),
        ("{jobs: build, jobs: test}", "'jobs' was already given on line 4"),
        ("{jobs: {a: b}}", "expected one value, found a map"),
        ("{jobs: build, cudacxx: clang}", "needs the same cxx, not 'gcc13'"),
        ("{jobs: build, project: cli, cxx: gcc9, std: all}", "no C++ standard suits"),
        ("{jobs: build]", "this is not YAML"),
        ("&loop [*loop]", "no value with the anchor 'loop' ends above"),
        ("[" * 100_000, "32 levels of nesting"),
        (str({"jobs": "build", **{tag: [*range(999)] for tag in ("sm", "cpu")}}), "50000 jobs"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_is_told_with_its_line(entry, complaint):
    matrix("{jobs: build}", entry)
    said = ci("matrix", code=2)
    assert said.startswith("error: ci/matrix.yaml:4: ")
    assert complaint in said


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("needs: build}", "needs: bild}", "Did you mean 'build'?"),
        ("gpu: true, needs: build", "gpu: true, need: build", "Did you mean 'needs'?"),
        ("  build:\n", "  build: {needs: soak}\n", "need each other: build, soak, test, build"),
        ("gpus:", "gpu:", "Did you mean 'gpus'?"),
        ("  exclude:", "  exlcude:", "Did you mean 'exclude'?"),
        ("  exclude:", "exclude:", "belongs under 'workflows'"),
        ("  exclude:", "  weekly: [{jobs: tset}]", "there is no job 'tset'"),
    ],
)
def test_a_fault_in_a_table_or_another_workflow_is_told_too(right, wrong, complaint):
    matrix("{jobs: build}", more="  exclude:\n")
    text = Path("ci/matrix.yaml").read_text()
    write({"ci/matrix.yaml": text.replace(right, wrong, 1)})
    said = ci("matrix", code=2)
    line = text[: text.index(right)].count("\n") + 1
    assert said.startswith(f"error: ci/matrix.yaml:{line}: ")
    assert complaint in said


def test_an_alias_bomb_is_refused():
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30)]
    write({"bomb.yaml": "a0: &a0 x\n" + "".join(levels)})
    assert "bomb.yaml:7: with its aliases expanded" in ci("matrix", "bomb.yaml", code=2)


def test_defaults_cannot_multiply_a_small_file_past_the_limit():
    tables = TABLES.replace("  mode:", f"  mode: {{default: {[*range(5000)]}}}")
    write({"big.yaml": f"workflows: {{weekly: {[{'jobs': 'build'}] * 5000}}}\n{tables}"})
    assert "big.yaml:1: with their defaults" in ci("matrix", "big.yaml", code=2)


def test_damaged_files_are_read_or_refused_with_a_place():
    matrix("{jobs: [soak, wheel_test], std: all, sm: gpu}")
    sound, chance = Path("ci/matrix.yaml").read_bytes(), random.Random(2)
    for _ in range(100):
        start = chance.randrange(len(sound))
        patch = chance.choice([b"", b"''", b"~", b"[]", b"{}", b"\xff", b"\n", b": "])
        damaged = sound[:start] + patch + sound[start + chance.randrange(8) :]
        Path("damaged.yaml").write_bytes(damaged)
        result = run(PHOTOFINISH, "ci", "matrix", "damaged.yaml")
        refused = result.returncode == 2 and result.stderr.startswith("error: damaged.yaml:")
        assert result.returncode == 0 or refused, result.stderr


def test_commands_of_ci_are_named_in_its_errors():
    assert "Did you mean 'matrix'?" in ci("matrx", code=2)
    assert "See 'photofinish ci matrix --help'" in ci("matrix", "--nope", code=2)
    assert "summary" in ci(code=2)


@needs_cccl
@pytest.mark.parametrize(
    ("workflow", "count"), [("pull_request", 531), ("pull_request_lite", 61), ("weekly", 1202)]
)
def test_cccls_matrix_gives_as_many_jobs_as_its_own_script(workflow, count):
    found = jobs(CCCL / "matrix.yaml", "--workflow", workflow)
    assert len({job["full_name"] for job in found}) == len(found) == count
