"""`photofinish doctor`, against stand-ins for NVML and gh."""

import json
import os
import shutil
from pathlib import Path

import pytest

from helpers import BUILD, PHOTOFINISH, commit, git, run, script, write

GPU_SUITE = '[[suite]]\nname = "kernels"\nexecutable = "{build}/kernels"\n'


@pytest.fixture(autouse=True)
def tools(tmp_path, monkeypatch):
    """The only folder on the PATH, so that the real gh is out of reach."""
    folder = tmp_path / "tools"
    script(
        folder / "gh", 'echo "Token: secret"; echo "Token: secret" >&2; test "$*" = "auth status"'
    )
    script(folder / "ccache", "")
    (folder / "git").symlink_to(shutil.which("git") or "")
    monkeypatch.setenv("PATH", str(folder))
    return folder


@pytest.fixture(autouse=True)
def gpu(tmp_path, monkeypatch):
    folder = tmp_path / "nvml/0"
    write({folder / "persistence": "1", folder / "clock": "1500"})
    monkeypatch.setenv("FAKE_NVML", str(folder.parent))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(BUILD / "fake-nvml"))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    return folder


def doctor():
    """The exit status, and what is amiss by check."""
    result = run(PHOTOFINISH, "doctor", "--format", "json")
    assert "secret" not in result.stdout + result.stderr
    amiss = [check for check in json.loads(result.stdout)["checks"] if check["status"] != "ok"]
    text = "{status}: {message} {advice}"
    return result.returncode, {check["check"]: text.format(**check) for check in amiss}


def repository(config):
    git("init", "--quiet", "--initial-branch=main")
    commit({"photofinish.toml": config, "src/deep/a.cu": ""})


def test_a_sound_machine_and_project_pass_and_nothing_is_changed(gpu):
    build = '[build]\nrequire = "test -d {source}/src"\ncommand = "cd {build} && true"\n'
    repository(build + GPU_SUITE + 'paths = ["src/**"]')
    assert doctor() == (0, {})
    assert "1500 of 2000 MHz" in run(PHOTOFINISH, "doctor").stdout
    assert not (gpu / "changes").exists()
    assert git("status", "--short", "--ignored") == ""


def test_no_gpu_no_gh_and_no_repository_are_only_warnings(gpu, tools):
    shutil.rmtree(gpu)
    (tools / "gh").unlink()
    (tools / "ccache").unlink()
    code, amiss = doctor()
    assert (code, list(amiss)) == (0, ["driver", "gh", "compiler cache", "configuration"])
    script(tools / "gh", "exit 1")
    assert "not logged in" in doctor()[1]["gh"]
    (tools / "git").unlink()
    code, amiss = doctor()
    assert (code, amiss["git"].split(":")[0]) == (3, "problem")


@pytest.mark.parametrize(("sign", "value"), [("processes", "1"), ("load", "80"), ("used", "5000")])
def test_a_busy_gpu_is_a_problem_if_it_is_needed_and_the_only_one(gpu, sign, value):
    repository(GPU_SUITE)
    (gpu / sign).write_text(value)
    code, amiss = doctor()
    assert (code, "--allow-busy-gpu" in amiss["other users"]) == (3, True)
    write({"photofinish.toml": GPU_SUITE + "gpu = false"})
    assert doctor()[0] == 0
    write({"photofinish.toml": GPU_SUITE, gpu.parent / "1/persistence": "1"})
    assert doctor() == (0, {})


def test_throttling_and_persistence_are_warnings_but_idling_is_not(gpu):
    repository(GPU_SUITE)
    write({gpu / "throttle": str(0x1)})
    assert doctor() == (0, {})
    write({gpu / "throttle": str(0x40 | 0x8 | 0x4), gpu / "persistence": "0"})
    code, amiss = doctor()
    assert code == 0
    assert "held down by heat and its power limit." in amiss["clocks"]
    assert "--persistence-mode=1" in amiss["persistence"]


def test_a_build_folder_that_races_cannot_reuse_is_named():
    repository('[build]\ndirectory = "b"\nconfigure = "./setup -GNinja"\n' + GPU_SUITE)
    write({"b/CMakeCache.txt": "CMAKE_GENERATOR:INTERNAL=Ninja\n"})
    assert doctor() == (0, {})
    write({"b/CMakeCache.txt": "CMAKE_GENERATOR:INTERNAL=Unix Makefiles\n"})
    assert "'Unix Makefiles', but build.configure sets 'Ninja'" in doctor()[1]["build.directory"]


def test_hidden_gpus_are_told_from_none(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "CUDA_VISIBLE_DEVICES hides" in doctor()[1]["driver"]


@pytest.mark.parametrize(
    ("config", "code", "check", "words"),
    [
        ("bsae = 1\n" + GPU_SUITE, 3, "configuration", "photofinish.toml:1"),
        ('base = "mian"\n' + GPU_SUITE, 3, "base", "Did you mean 'main'"),
        ('[build]\nrequire = "echo no$?env; false"\n' + GPU_SUITE, 3, "build.require", "no0env"),
        ('[build]\nconfigure = "cmake -G Ninja"\n' + GPU_SUITE, 3, "programs", "cmake, ninja"),
        ('[build]\ndirectory = "gone"\n' + GPU_SUITE, 0, "build.directory", "gone"),
        (GPU_SUITE + 'paths = ["src/*.cu"]', 0, "paths", "src/*.cu (suite kernels)"),
    ],
)
def test_each_fault_of_the_configuration_is_named(config, code, check, words):
    repository(config)
    status, amiss = doctor()
    assert (status, list(amiss)) == (code, [check])
    assert words in amiss[check]


def test_a_missing_configuration_points_to_init():
    repository("")
    Path("photofinish.toml").unlink()
    code, amiss = doctor()
    assert (code, "photofinish init" in amiss["configuration"]) == (3, True)


def test_markdown_keeps_the_users_text_as_text():
    repository(GPU_SUITE + 'paths = ["a|<b>/**"]')
    lines = run(PHOTOFINISH, "doctor", "--format", "markdown").stdout.split(os.linesep)
    (row,) = [line for line in lines if line.startswith("| paths")]
    assert row.replace("\\|", "").count("|") == 5
    assert "<b>" not in row
