"""PyTorch on the harness's stream."""

import sys

import photofinish.bench as bench
import torch


@bench.register()
@bench.axis.power_of_two("Rows", range(10, 18))
def softmax(state: bench.State) -> None:
    with torch.cuda.stream(torch.cuda.ExternalStream(state.get_stream().addressof())):
        scores = torch.randn(state.get_int64("Rows"), 4096, device="cuda")
        out = torch.softmax(scores, 1)
        torch.testing.assert_close(out.sum(1), torch.ones_like(out[:, 0]))
        state.exec(lambda launch: torch.softmax(scores, 1, out=out))


bench.run_all_benchmarks(sys.argv)
