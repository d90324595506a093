"""Triton on the harness's stream. Its time is in proportion to STEPS."""

import sys

import photofinish.bench as bench
import torch
import triton
import triton.language as tl

STEPS = 1600


@triton.jit
def approach(items: tl.tensor, out: tl.tensor, steps: tl.constexpr, block: tl.constexpr) -> None:
    at = tl.program_id(0) * block + tl.arange(0, block)
    goal = tl.load(items + at)
    found = goal
    for _ in range(steps):
        found = found * 0.5 + goal
    tl.store(out + at, found)


@bench.register()
@bench.axis.int64("Block", [256, 512, 1024])
@bench.axis.power_of_two("Items", range(20, 28))
def series(state: bench.State) -> None:
    with torch.cuda.stream(torch.cuda.ExternalStream(state.get_stream().addressof())):
        items = torch.rand(state.get_int64("Items"), device="cuda")
        out = torch.empty_like(items)
        block = state.get_int64("Block")
        kernel = approach[(len(items) // block,)]
        kernel(items, out, STEPS, block)
        torch.testing.assert_close(out, 2 * items)
        state.exec(lambda launch: kernel(items, out, STEPS, block))


bench.run_all_benchmarks(sys.argv)
