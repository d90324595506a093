"""photofinish.race, load and compare."""

import json
import time
from pathlib import Path

import numpy
import photofinish
import pytest


@pytest.mark.alone
@pytest.mark.parametrize(
    ("pause", "status"), [(0.002, "slower"), (0.001, "same"), (0.0003, "faster")]
)
def test_a_race_tells_which_way_a_change_goes(pause, status):
    race = photofinish.race(
        lambda: time.sleep(0.001), lambda: time.sleep(pause), cpu=True, threshold_percent=20
    )
    assert race.status == status
    assert race.interval[0] <= race.delta <= race.interval[1]
    assert repr(race).startswith(status)
    assert "weaker evidence" in race._repr_html_()


@pytest.mark.parametrize(
    ("first", "second"),
    [(1, 2), (numpy.ones(3), numpy.ones(1)), (numpy.ones(2), numpy.arange(2)), (None, None)],
)
def test_outputs_that_are_not_shown_to_agree_are_refused(first, second):
    with pytest.raises(photofinish.PhotofinishError):
        photofinish.race(lambda: first, lambda: second, check=True)


def test_outputs_can_agree_by_a_function():
    assert photofinish.race(
        lambda: 1.0, lambda: 1 + 1e-12, check=numpy.allclose, cpu=True
    ).outputs_agree


def test_a_callables_exception_comes_out_as_it_is():
    with pytest.raises(ZeroDivisionError):
        photofinish.race(lambda: None, lambda: 1 / 0, cpu=True)


def saved_run(name, seconds):
    times = [seconds * (1 + n / 1000) for n in range(20)]
    result = {"command": "sleep", "mean": sum(times) / 20, "stddev": seconds / 200, "times": times}
    Path(name).write_text(json.dumps({"results": [result]}))
    return name


def test_files_are_loaded_compared_and_converted():
    base, target = saved_run("-base.json", 1), saved_run("target.json", 2)
    assert photofinish.load(base).to_pandas()["mean"][0] == pytest.approx(1, rel=0.02)
    comparison = photofinish.compare(base, Path(target), threshold_percent=5)
    assert comparison.verdict == "regression"
    assert comparison.to_pandas()["delta"][0] == pytest.approx(1)
    Path("comparison.json").write_text(json.dumps(comparison.document))
    assert photofinish.load("comparison.json").verdict == "regression"


def test_a_file_that_cannot_be_read_is_named():
    with pytest.raises(photofinish.PhotofinishError, match=r"absent\.json"):
        photofinish.load("absent.json")
