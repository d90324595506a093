"""`ab --resume`, after real processes are stopped."""

import json
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from github import GitHub
from helpers import BUILD, PHOTOFINISH, ab, commit, git, run, script, wait_until, write
from histories import recorded
from scripted_nvbench import scripted_sides

# Notes each measuring process, and holds up the one whose number is in the file `stall`.
STALL = """case "$*" in *--jsonbin*) echo $SIDE >> runs
  if [ "$(wc -l < runs)" = "$(cat stall)" ]; then touch stalled; sleep 60; fi;; esac"""

# Stalls once the race has saved its list of states and one round.
STALLS_LATER = """#include <stdlib.h>
int work(void);
int main(void) {
  system("[ $(cat */*/rounds.jsonl | wc -l) = 2 ] && touch stalled && sleep 60");
  return work() < 0;
}"""

TWO_SUITES = """
[build]
command = "cp program {build}/program"

[[suite]]
name = "first"
command = "{build}/program"
gpu = false

[[suite]]
name = "second"
command = "if [ -e $GATE/stall ]; then touch $GATE/stalled; sleep 60; fi"
gpu = false
"""

SETTINGS_KEYS = """schema request heading programs shards gpu_model target base pull_request
executables suites selection full accepted all_suites explain build target_folder base_folder
spares_users_folder allows_differences cache place cap race budget timeout threshold seed in_turn
benchmarks shard index count gpu patience allow_busy spread most_gpus slurm_shards sbatch_options"""
ROUND_KEYS = """race_states states_digest thresholds_digest states mode gpu notes redone_rounds
seconds rank timer device round lead interleaved sides base target ending blocks timed_out
longest_step status reason elements bytes wrong_output digest peak_bandwidth"""


@pytest.fixture(autouse=True)
def _no_listed_gpu(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


def sides(**options):
    """Of its 5 states, one is slower, which takes 12 rounds to call. The others take 8."""
    write({"stall": "0"})
    return [*scripted_sides(target={"copy n=2": 105}, before=STALL, **options), "--threshold", "1"]


@contextmanager
def stalled(*arguments, stop=signal.SIGKILL, gate=Path()):
    words = [str(word) for word in (PHOTOFINISH, "ab", *arguments)]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as race:
        try:
            wait_until((gate / "stalled").exists)
            yield
        finally:
            race.send_signal(stop)
    (gate / "stalled").unlink()


def stop_after(rounds, *arguments, stop=signal.SIGKILL):
    """Of this process's own rounds. Gives the folder."""
    write({"runs": "", "stall": str(2 * rounds + 1)})
    with stalled(*arguments, stop=stop):
        pass
    write({"runs": "", "stall": "0"})
    return max(Path("benchmark_compare").iterdir())


def resume(*arguments):
    return ab("--resume", *arguments, threshold=None)


def saved(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.json*")}


def refusal(folder, *arguments, code=2):
    before = saved(folder)
    result = resume(folder, *arguments)
    assert (result.code, result.report) == (code, {})
    assert saved(folder) == before
    return result.errors


def test_a_race_stopped_again_and_again_ends_as_if_it_never_was():
    race = sides()
    whole = ab(*race, "--output-dir", "whole", threshold=None)
    folder = stop_after(3, *race)
    stop_after(7, "--resume", stop=signal.SIGINT)
    resumed = resume()

    assert resumed.report["states"] == whole.report["states"]
    assert sorted(state["rounds"] for state in resumed.report["states"]) == [8, 8, 8, 8, 12]
    assert Path("runs").read_text().split() == ["base", "target", "target", "base"]
    assert (resumed.code, resumed.report["unfinished"]) == (1, None)
    assert json.loads((folder / "comparison.json").read_text()) == resumed.report
    for name in ("main/target_sh.json", "target/target_sh.json"):
        assert (folder / name).read_text() == Path(whole.report["folder"], name).read_text()
    assert "has finished" in refusal(folder)
    assert "no unfinished race" in resume().errors


def test_the_extra_look_of_an_early_end_is_not_kept():
    """Among 5 states, 10 rounds can call a change, but that is no planned look."""
    folder = stop_after(10, *sides(), stop=signal.SIGINT)
    early = json.loads((folder / "comparison.json").read_text())["states"][1]
    final = resume().report["states"][1]
    assert (early["status"], early["rounds"]) == ("slower", 10)
    assert (final["status"], final["rounds"]) == ("slower", 12)


def test_a_resumed_race_is_explained_if_that_was_asked():
    stop_after(1, *sides(), "--explain")
    assert "Cannot explain copy n=2" in resume().notes


def test_a_spent_budget_is_renewed_from_any_folder(monkeypatch):
    race = sides()
    write({"stall": "1"})
    spent = ab(*race, "-b", "copy", "--budget", "1", threshold=None)
    assert spent.code == 3
    assert f"To go on: photofinish ab --resume {spent.report['folder']}" in spent.errors
    folder = Path(spent.report["folder"]).resolve()
    write({"elsewhere/stall": "0"})
    monkeypatch.chdir("elsewhere")
    resumed = resume(folder, "--budget", "5m")
    assert [state["status"] for state in resumed.report["states"]] == ["same", "slower", "same"]
    for key in ("command", "seed", "started_at", "base", "threshold"):
        assert resumed.report[key] == spent.report[key]


def test_a_race_that_was_recorded_when_its_budget_ended_stays_one_record(monkeypatch):
    """After 8 rounds it lacks only a confirmation, which counts as finished."""
    monkeypatch.setenv("PHOTOFINISH_HISTORY", "kept")
    stop_after(8, *sides())
    write({"stall": "1"})
    budget = 0.5
    while not Path("stalled").exists():  # a busy machine needs longer to list the states
        write({"runs": ""})
        resume("--budget", budget)
        budget *= 2
    assert [race["copy"] for race in recorded("kept")] == ["same same unresolved"]
    write({"stall": "0"})
    assert resume().code == 1
    assert recorded("kept") == [{"copy": "same same slower", "2d": "same same"}]


def test_a_killed_shard_is_named_by_merge_and_can_be_resumed():
    race = sides()
    ab(*race, "--shard", "1/2", "--output-dir", "first", threshold=None)
    folders = [*Path("first").iterdir(), stop_after(2, *race, "--shard", "2/2")]
    assert "shard 2/2 did not finish" in run(PHOTOFINISH, "merge", *folders).stderr
    assert resume().report["shard"]["index"] == 2
    assert "1 slower, 4 same" in run(PHOTOFINISH, "merge", *folders).stdout


def test_refusals_and_failures_leave_what_was_saved():
    folder = stop_after(2, *sides())
    for flag in (["-b", "copy"], ["--threshold", "2"], ["--shard", "1/2"], ["--dry-run"]):
        assert "as it was set up, so it takes no --" in refusal(folder, *flag)
    sides(base_sizes=[1, 2])
    assert "the program on base" in refusal(folder)
    sides()
    wrapper = Path("nvbench").read_text()
    write({"nvbench": wrapper.replace("exec", "SIZES=[1] exec")})
    assert "now list other states (3) than the race had (5)" in refusal(folder)
    write({"nvbench": wrapper.replace("exec", "[ $SIDE$1 = target--jsonlist-benches ] || exec")})
    assert "no longer starts" in refusal(folder, code=3)
    write({"nvbench": wrapper.replace("exec", "sleep 60;")})
    assert "budget ran out" in refusal(folder, "--budget", "0.1", code=3)
    write({"nvbench": wrapper})

    settings = folder / "resume.json"
    text = settings.read_text()
    settings.write_text(text[:-20])
    assert "resume.json: " in refusal(folder)
    settings.write_text(text)

    log = folder / "rounds.jsonl"
    lines = log.read_text().splitlines(keepends=True)
    log.write_text("".join([*lines[:2], "{]\n", *lines[2:]]))
    assert "rounds.jsonl: line 3" in refusal(folder)
    log.write_text("".join(lines).replace('"measured"', '"Measured"'))
    assert "line 2: 'Measured' is an unknown word" in refusal(folder)
    log.write_text("[" * 100_000 + "]" * 100_000 + "\n")
    assert "line 1: " in refusal(folder)
    log.write_text("".join([*lines, lines[-1]]))
    assert "not in the order of a race" in refusal(folder)

    log.write_text("".join(lines)[:-20])  # as a kill in mid-write leaves it
    stop_after(1, "--resume")
    assert resume().code == 1
    assert len(Path("runs").read_text().split()) == 2 * 10


def keys_in(value):
    if isinstance(value, list):
        return set().union(*map(keys_in, value))
    return set(value) | keys_in(list(value.values())) if isinstance(value, dict) else set()


def test_the_saved_files_keep_their_keys_and_survive_an_editor():
    """The keys are the names of C++ members, and a race may be resumed after an upgrade."""
    folder = stop_after(1, *sides(), "--shard", "1/1")
    settings, log = folder / "resume.json", folder / "rounds.jsonl"
    assert keys_in(json.loads(settings.read_text())) == {"target.sh", *SETTINGS_KEYS.split()}
    assert keys_in([*map(json.loads, log.read_text().splitlines())]) == {*ROUND_KEYS.split()}

    for path in (settings, log):
        path.write_text(path.read_text() + "\n", encoding="utf-8-sig", newline="\r\n")
    assert resume().code == 1
    assert len(Path("runs").read_text().split()) == 2 * 11


def test_a_race_that_is_running_is_left_alone():
    race = sides()
    write({"stall": "1"})
    with stalled(*race):
        assert "is still running" in refusal(*Path("benchmark_compare").iterdir())
        assert "is still running" in resume().errors
    assert "not the results folder" in resume("benchmark_compare").errors


def test_another_gpu_model_is_refused(tmp_path, monkeypatch):
    (tmp_path / "nvml/0").mkdir(parents=True)
    monkeypatch.setenv("FAKE_NVML", str(tmp_path / "nvml"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(BUILD / "fake-nvml"))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES")
    folder = stop_after(1, *sides())
    (tmp_path / "nvml/0/model").write_text("2")
    assert "model Fake GPU, but would go on with Fake GPU 2" in refusal(folder)
    (tmp_path / "nvml/0/model").unlink()
    assert resume().report["hardware"]["gpu"]["name"] == "Fake GPU"


def test_a_rebuilt_library_is_another_program():
    def build_library(folder, value):
        write({f"{folder}/work.c": f"int work(void) {{ return {value}; }}"})
        assert (
            run("cc", "-shared", "-o", f"{folder}/libwork.so", f"{folder}/work.c").returncode == 0
        )

    write({"main.c": STALLS_LATER})
    for side in ("old", "new"):
        build_library(side, 1)
        flags = [f"-L{side}", "-lwork", "-Wl,-rpath,$ORIGIN", "-o", f"{side}/bench"]
        assert run("cc", "main.c", *flags).returncode == 0
    with stalled("--executables", "old/bench", "new/bench"):
        (folder,) = Path("benchmark_compare").iterdir()
    build_library("new", 2)
    assert "the program on target, or a library of its own" in refusal(folder)


def test_a_repository_goes_on_in_mid_round_with_the_same_code_only(tmp_path, monkeypatch):
    monkeypatch.setenv("GATE", str(tmp_path))
    git("init", "--quiet", "--initial-branch=main")
    script("program", "exit 0")
    base = commit({"photofinish.toml": TWO_SUITES})
    git("switch", "--quiet", "--create", "feature")
    write({"sub/edit": "1", tmp_path / "stall": ""})
    with stalled("--base", "main", "--all-suites", "--threshold", "90", gate=tmp_path):
        (tmp_path / "stall").unlink()
    (folder,) = Path("benchmark_compare").iterdir()
    assert len((folder / "rounds.jsonl").read_text().splitlines()) == 2

    write({"sub/edit": "2"})
    assert "the code has changed since the race began: its target" in refusal(folder)
    write({"sub/edit": "1"})
    git("branch", "--force", "main", git("commit-tree", "-p", base, "-m", "Later", "HEAD^{tree}"))
    monkeypatch.chdir("sub")
    resumed = resume()
    assert (resumed.code, resumed.report["base"]["sha"]) == (0, base)
    assert resumed.report["base"]["label"] == "main"
    assert list(resumed.states) == ["first", "second"]
    for state in resumed.states.values():
        leads = [observation["lead"] for observation in state["observations"]]
        assert leads == ["base", "target"] * (len(leads) // 2)
        assert len(leads) >= 8


def test_a_pull_request_goes_on_at_the_commits_that_it_began_with(tmp_path, monkeypatch):
    monkeypatch.setenv("GATE", str(tmp_path))
    hub = GitHub(tmp_path, monkeypatch, TWO_SUITES.replace("cp program", "cp /bin/true"))
    head = hub.propose({"ours": ""})
    base = hub.advance_main({"theirs": ""})
    write({tmp_path / "stall": ""})
    with stalled("--pr", "7", "--all-suites", "--threshold", "90", gate=tmp_path):
        (tmp_path / "stall").unlink()
    hub.propose({"later": ""}, parent=head)
    hub.advance_main({"much later": ""})

    resumed = resume("--comment")
    assert (resumed.code, list(resumed.states)) == (3, ["first", "second"]), resumed.errors
    assert (resumed.report["base"]["sha"], resumed.report["pull_request"]["head"]) == (base, head)
    assert "Going on with 2 of 2 states" in resumed.errors
    assert (resumed.report["unfinished"], hub.comments()) == (None, [])
    assert "this result is stale" in resumed.errors
