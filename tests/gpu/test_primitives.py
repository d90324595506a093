"""Adjacent difference, the batched copies and the sorts on a real GPU."""

import pytest

from gpu_suites import each_sanitizer, run_suites, run_suites_from_ptx, run_suites_under_sanitizer
from helpers import BUILD, needs_gpu

pytestmark = needs_gpu

TESTS = BUILD / "bin/primitives_gpu_tests"
SMALL_SUITES = [
    "DifferencePolicy",
    "DifferenceContract",
    "BatchedPolicy",
    "BatchedContract",
    "BatchedVoidPointers",
]
SMALL_SORTS = ["SortContract", "SortEdges", "SortSegments", "SortTypes"]


def test_every_primitive_agrees_with_the_reference():
    run_suites(TESTS, [*SMALL_SUITES, "Huge"])


def test_every_sort_agrees_with_the_hosts():
    run_suites(TESTS, [*SMALL_SORTS, "SortAtScale", "SortManySegments"])


def test_so_does_the_code_for_sm_75():
    run_suites_from_ptx(TESTS, [*SMALL_SUITES, *SMALL_SORTS])


@pytest.mark.sanitizer
@each_sanitizer
@pytest.mark.parametrize("suites", [SMALL_SUITES, *([one] for one in SMALL_SORTS)], ids=min)
def test_the_primitives_are_clean_under_compute_sanitizer(suites, tool):
    run_suites_under_sanitizer(TESTS, suites, tool)
