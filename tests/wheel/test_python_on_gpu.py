"""The package with PyTorch and CuPy on a real GPU."""

import random
from importlib.util import find_spec

import numpy
import photofinish
import pyarrow
import pytest
from photofinish import kernels

from helpers import needs_gpu

pytestmark = [
    needs_gpu,
    pytest.mark.skipif(not (find_spec("cupy") and find_spec("torch")), reason="needs both"),
]

TYPES = [f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)]
TYPES += ["float16", "float32", "float64"]
COUNTS = [0, 1, 1000, 3_000_001]
TARGETS = ["ab", "", "é", "bab"]


@pytest.fixture
def cupy():
    return pytest.importorskip("cupy")


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


def numbers(kind, count):
    return numpy.random.default_rng(count).integers(-30000, 30000, count).astype(kind)


@pytest.mark.parametrize("kind", TYPES)
@pytest.mark.parametrize("count", COUNTS)
def test_a_sort_agrees_with_numpys(cupy, kind, count):
    given = numbers(kind, count)
    keys = cupy.asarray(given)
    kernels.sort(keys, descending=True)
    assert numpy.array_equal(keys.get(), numpy.sort(given)[::-1])
    for index in ("int32", "int64"):
        keys, values = cupy.asarray(given), cupy.arange(count, dtype=index)
        kernels.sort(keys, values)
        assert numpy.array_equal(values.get(), numpy.argsort(given, kind="stable"))
        assert numpy.array_equal(keys.get(), given[values.get()])


@pytest.mark.parametrize("kind", TYPES)
@pytest.mark.parametrize("count", COUNTS)
@pytest.mark.parametrize("neighbour", ["left", "right"])
def test_differences_agree_with_numpys(cupy, kind, count, neighbour):
    given = numbers(kind, count)
    expected = given.copy()
    if neighbour == "left":
        expected[1:] -= given[:-1]
    else:
        expected[:-1] -= given[1:]
    items, out = cupy.asarray(given), cupy.empty(count, kind)
    kernels.adjacent_difference(items, out, neighbour=neighbour)
    kernels.adjacent_difference(items, neighbour=neighbour)
    assert numpy.array_equal(out.get(), expected)
    assert numpy.array_equal(items.get(), expected)


@pytest.mark.parametrize("queues", [False, True])
def test_a_slice_is_sorted_in_place_after_its_streams_work(torch, queues):
    stream = torch.cuda.Stream()
    with torch.cuda.stream(stream):
        whole = torch.zeros(100_000, dtype=torch.bfloat16, device="cuda")
        torch.cuda._sleep(100_000_000)
        whole.normal_()
        before = whole.clone()
        kernels.sort(whole[1:], stream=stream.cuda_stream if queues else None)
        assert whole[0] == before[0]
        assert torch.equal(whole[1:], before[1:].sort().values)


def some_rows(nulls):
    dice = random.Random(1)
    rows = ["".join(dice.choices("abé", k=dice.randrange(9))) for _ in range(3000)]
    return [None if dice.random() < nulls else row for row in rows]


@pytest.mark.parametrize("offset_type", ["int32", "int64"])
def test_strings_on_the_gpu_are_searched(cupy, offset_type):
    rows = some_rows(nulls=0)
    ends = numpy.cumsum([0, *(len(row.encode()) for row in rows)]).astype(offset_type)
    strings = cupy.asarray(numpy.frombuffer("".join(rows).encode(), "uint8")), cupy.asarray(ends)
    shape = len(TARGETS), len(rows)
    has, places, any_of = (
        cupy.empty(shape, bool),
        cupy.empty(shape, int),
        cupy.empty(len(rows), bool),
    )
    targets = kernels.Targets(TARGETS)
    kernels.contains_multiple(strings, targets, has)
    kernels.find_multiple(strings, targets, places)
    kernels.contains_any(strings, ["bab", "éé"], any_of)
    assert has.tolist() == [[target in row for row in rows] for target in TARGETS]
    assert places.tolist() == [[row.find(target) for row in rows] for target in TARGETS]
    assert any_of.tolist() == ["bab" in row or "éé" in row for row in rows]


@pytest.mark.parametrize("kind", ["string", "large_string"])
def test_a_pyarrow_column_keeps_its_nulls_through_slices_and_chunks(kind):
    whole = pyarrow.array(some_rows(nulls=0.1), kind)
    blank = pyarrow.array(["", None], kind)
    column = pyarrow.chunked_array([whole[:70], whole[:0], whole[13:], blank])

    def each(answer):
        return [None if row is None else answer(row) for row in column.to_pylist()]

    has, places = kernels.contains_multiple(column, TARGETS), kernels.find_multiple(column, TARGETS)
    for target in TARGETS:
        assert has[target].to_pylist() == each(lambda row, target=target: target in row)
        assert places[target].to_pylist() == each(lambda row, target=target: row.find(target))
    assert kernels.contains_any(column, ["ab"]).to_pylist() == each(lambda row: "ab" in row)


@pytest.mark.alone
def test_a_race_times_the_gpus_work_and_not_the_calls(torch):
    race = photofinish.race(lambda: torch.cuda._sleep(10**6), lambda: torch.cuda._sleep(11 * 10**5))
    assert (race.metric, race.status) == ("gpu_time", "slower")
    assert race.delta == pytest.approx(0.1, abs=0.02)
