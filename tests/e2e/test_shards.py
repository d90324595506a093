"""`ab --shard` and `merge`."""

import json
from pathlib import Path

import pytest

from helpers import PHOTOFINISH, Race, ab, commit, run, script, write
from histories import recorded
from scripted_nvbench import scripted_sides


@pytest.fixture(autouse=True)
def _no_listed_gpu(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


def shard(part, *arguments, **options):
    return ab("--shard", part, *arguments, **options).report["folder"]


def merge(*arguments):
    result = run(PHOTOFINISH, "merge", "--format", "json", *arguments)
    return Race(result.returncode, result.stderr, json.loads(result.stdout or "{}"))


def refusal(*arguments):
    result = merge(*arguments)
    assert (result.code, result.report) == (2, {})
    return result.errors


def edited(folder, edit):
    report = json.loads(Path(folder, "comparison.json").read_text())
    edit(report)
    path = Path(f"edited {Path(folder).name}.json")
    path.write_text(json.dumps(report))
    return path


@pytest.fixture
def quick():
    """One state, which falls to shard 1."""
    return [*scripted_sides(sizes=[1]), "-b", "copy"]


def test_merged_shards_are_the_unsharded_race():
    """Among 26 states a change takes 16 rounds; judged among a shard's 9 it would take 12."""
    target = {"copy n=3": 105, "copy n=5": "skipped today", "copy n=7": "crash"}
    sides = scripted_sides(target=target, sizes=range(1, 26), base_sizes=range(24 + 1))
    whole = ab(*sides, threshold="1")
    parts = [ab(*sides, "--shard", f"{index}/3", threshold="1") for index in (3, 1, 2)]
    merged = merge(*(part.report["folder"] for part in parts))

    assert sorted(len(part.report["states"]) for part in parts) == [9, 9, 10]
    assert len({part.report["seed"] for part in parts}) == 3
    for state in whole.report["states"] + merged.report["states"]:
        del state["reason"]  # it names the race's own log
    assert merged.report["states"] == whole.report["states"]
    by_size = {state["axes"].get("n"): state for state in merged.report["states"]}
    assert (by_size["3"]["status"], by_size["3"]["rounds"]) == ("slower", 16)
    assert [by_size[n]["status"] for n in ("0", "25", "7")] == [
        "only_base",
        "only_target",
        "failed",
    ]
    assert (merged.code, merged.report["verdict"]) == (1, "regression")
    assert "shard" not in merged.report
    assert "--shard" not in merged.report["command"]
    assert "one part of a race" in parts[0].notes
    assert "one part of a race" not in merged.notes
    assert merge("--report-only", *(part.report["folder"] for part in parts)).code == 0


def test_an_empty_shard_is_fine_and_every_format_is_written(quick):
    empty = run(PHOTOFINISH, "ab", *quick, "--shard", "2/2", "--threshold", "25", "-o", "2.json")
    assert empty.returncode == 0
    assert "no states in shard 2/2" in run(PHOTOFINISH, "show", "2.json").stdout
    first = shard("1/2", *quick)
    for name in ("all.txt", "all.md", "all.csv", "all.html", "all.json"):
        assert run(PHOTOFINISH, "merge", "2.json", first, "-o", name).returncode == 0
        assert "copy" in Path(name).read_text()
    assert len(json.loads(Path("all.json").read_text())["states"]) == 1
    assert "would overwrite 2.json" in refusal(first, "2.json", "-o", "2.json")
    assert "all.json is not a shard" in refusal(first, "all.json")


def test_only_the_merged_race_is_recorded_and_only_once(quick, monkeypatch):
    monkeypatch.setenv("PHOTOFINISH_HISTORY", "kept")
    parts = [shard(f"{index}/2", *quick) for index in (1, 2)]
    assert merge(*parts, "--history", "off").code == 0
    assert not Path("kept").exists()
    assert [merge(*order).code for order in (parts, parts[::-1])] == [0, 0]
    assert recorded("kept") == [{"copy": "same"}]


def test_missing_repeated_and_damaged_shards_are_named(quick):
    first, second, third = (shard(f"{index}/3", *quick) for index in (1, 2, 3))
    errors = refusal(first, third, third)
    assert "shard 2/3 is missing" in errors
    assert f"shard 3/3 is repeated: {third}, {third}" in errors
    cut = edited(first, lambda report: report["states"].clear())
    assert f"shard 1/3 ({cut}) is damaged" in refusal(cut, second, third)
    beyond = edited(first, lambda report: report["shard"].update(index=4))
    assert "is not a shard" in refusal(beyond, second, third)
    assert "has no comparison.json" in refusal("benchmark_compare")


def test_the_shard_that_is_of_other_programs_or_settings_is_named(quick):
    ours = [shard(f"{index}/4", *quick) for index in (2, 3)]
    other_base = [quick[0], script("other.sh", 'exec ./base.sh "$@"'), *quick[2:]]
    for trait, foreign in {
        "number of shards is 5": shard("4/5", *quick),
        "threshold is 30%": shard("4/4", *quick, threshold="30"),
        "--accept is x": shard("4/4", *quick, "--accept", "x"),
        "digest of the programs": shard("4/4", *other_base),
    }.items():
        assert f"({foreign}) is of another race: its {trait}" in refusal(foreign, *ours)


def test_other_selections_and_lists_of_states_are_foreign():
    sides = scripted_sides()
    empty = shard("9/9", *sides)
    assert "its selection is target.sh -b copy" in refusal(
        empty, shard("8/9", *sides, "-b", "copy")
    )
    assert "its list of states is 4 states" in refusal(
        empty, shard("8/9", *scripted_sides(sizes=[1, 2]))
    )


def test_other_commits_edits_and_thresholds_are_foreign(main_commit):
    head = commit({"notes": "1"})
    ours = shard("2/3")
    write({"notes": "2"})
    assert f"its target is {head} with edits" in refusal(ours, shard("3/3"))
    assert f"its base is {head}" in refusal(ours, shard("3/3", head, "--base", head))

    config = Path("photofinish.toml")
    commit({config: config.read_text() + 'thresholds = { "sleeper" = 3 }\n'})
    own, overridden = shard("2/3", threshold=None), shard("3/3", threshold="1")
    assert "the states' thresholds" in refusal(own, overridden)


def test_a_shard_whose_build_failed_leaves_the_race_unfinished(main_commit, monkeypatch):
    config = Path("photofinish.toml")
    commit({config: config.read_text().replace('"cp ', '"test -z $BROKEN && cp ')})
    finished = shard("2/2")
    monkeypatch.setenv("BROKEN", "1")
    merged = merge(shard("1/2", "--cache-dir", Path.cwd().parent / "other"), finished)
    assert (merged.code, merged.report["verdict"]) == (3, "unresolved")
    assert "shard 1/2 did not finish" in merged.errors
    assert [suite["name"] for suite in merged.report["suites"]] == ["sleeper"]


def test_whether_anything_ran_is_judged_for_the_whole():
    broken = ["--executables", "/bin/false", "/bin/false"]
    merged = merge(shard("1/2", *broken), shard("2/2", *broken))
    assert merged.code == 3
    assert "nothing in suite false runs on either side" in merged.errors


def test_shards_of_different_machines_are_merged_with_a_note(quick):
    def on(model, driver, cpu):
        hardware = {"gpu": {"name": model, "driver_version": driver}, "cpu": {"name": cpu}}
        return lambda report: report.update(hardware=hardware)

    first, second = shard("1/2", *quick), shard("2/2", *quick)
    merged = merge(edited(first, on("A", "570", "X")), edited(second, on("B", "580", "X")))
    assert (merged.code, merged.states["copy"]["gpu"]["name"]) == (0, "A")
    assert "different GPU models: 1/2 on A; 2/2 on B" in merged.notes
    assert "different drivers: 1/2 on 570; 2/2 on 580" in merged.notes
    assert "CPU" not in merged.notes
    merged = merge(edited(first, on("A", "570", "X")), edited(second, on("A", "570", "Y")))
    assert "different CPU models: 1/2 on X; 2/2 on Y" in merged.notes


@pytest.mark.parametrize("part", ["0/2", "3/2", "1/0", "2", "1/2/3", "a/b", "/", "1/1001"])
def test_a_bad_shard_is_refused(quick, part):
    result = ab(*quick, "--shard", part)
    assert result.code == 2
    assert "--shard: " in result.errors


def test_a_shard_is_not_posted(quick):
    assert "takes no --comment" in ab("--pr", "1", "--shard", "1/2", "--comment").errors
    posted = run(PHOTOFINISH, "comment", shard("2/2", *quick), "--pr", "1")
    assert posted.returncode == 2
    assert "only shard 2/2" in posted.stderr
