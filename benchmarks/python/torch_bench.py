"""PyTorch on the harness's stream."""

import sys

import photofinish.bench as bench
import torch


@bench.register()
@bench.axis.string("Type", ["float16", "bfloat16", "float32"])
@bench.axis.power_of_two("Rows", range(10, 18))
def softmax(state: bench.State) -> None:
    with torch.cuda.stream(torch.cuda.ExternalStream(state.get_stream().addressof())):
        kind = getattr(torch, state.get_string("Type"))
        scores = torch.randn(state.get_int64("Rows"), 4096, dtype=kind, device="cuda")
        out = torch.softmax(scores, 1)
        tolerance = 1e-5 if kind == torch.float32 else 0.01
        assert (out.sum(1, dtype=torch.float32) - 1).abs().max() < tolerance
        state.exec(lambda launch: torch.softmax(scores, 1, out=out))


bench.run_all_benchmarks(sys.argv)
