"""CuPy on the harness's stream."""

import sys

import cupy
import photofinish.bench as bench


@bench.register()
@bench.axis.power_of_two("Items", range(22, 30))
def square_root(state: bench.State) -> None:
    with cupy.cuda.ExternalStream(state.get_stream().addressof()):
        items = cupy.full(state.get_int64("Items"), 9, cupy.float32)
        out = cupy.sqrt(items)
        assert (out == 3).all()
        state.exec(lambda launch: cupy.sqrt(items, out=out))


bench.run_all_benchmarks(sys.argv)
