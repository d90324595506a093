"""Races of programs that link NVBench itself, or hold a pool, on a real GPU."""

import pytest

from benchmarks.peer_builds import Harness, nvbench_in
from helpers import BUILD, ROOT, ab, fixture_sides, needs_gpu

pytestmark = needs_gpu

LINKED = BUILD / "bin/stock_fixture"


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    if not (BUILD / "peers").exists():
        pytest.skip("needs NVBench, which `make build/peers` fetches")
    folder = tmp_path_factory.mktemp("stock")
    peer = Harness("nvbench", nvbench_in(BUILD / "peers"))
    own = peer.compile_with_gcc(ROOT / "tests/fixtures/stock_fixture.cpp", folder / "own.o")
    return peer.link([own], folder / "stock")


def test_every_kind_of_state_is_raced_and_each_fault_is_traced_to_its_own(stock):
    race = ab(*fixture_sides({"FAULT": "throw"}, {"FAULT": "crash"}, program=stock))
    assert race.code == 0, race.errors
    states = race.report["states"]
    assert [state["status"] for state in states] == ["same"] * 8 + ["failed", "same"]
    assert "planted failure; on target: crashed with signal 11" in states[8]["reason"]
    assert (states[0]["metric"], states[0]["device"]) == ("gpu_time", 0)
    assert (states[6]["metric"], states[6]["device"]) == ("cpu_time", None)
    assert len(states[0]["distribution"]["base"]) > 8, "from samples, not one mean a round"


def test_linked_sides_with_a_pool_run_in_turn():
    race = ab(*fixture_sides({"POOL": 1}, {"POOL": 1}, program=LINKED), "-b", "faulty", "-a", "n=1")
    assert (race.code, race.statuses) == (0, {"faulty": "same"})
    assert race.report["suites"][0]["mode"] == "in_turn"
    assert "over a fifth of the GPU's memory" in race.notes
