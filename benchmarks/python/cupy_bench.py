"""CuPy on the harness's stream."""

import sys

import cupy
import photofinish.bench as bench


@bench.register()
@bench.axis.string("Type", ["float16", "float32", "float64"])
@bench.axis.power_of_two("Items", range(22, 30))
def square_root(state: bench.State) -> None:
    with cupy.cuda.Stream.from_external(state.get_stream()):
        items = cupy.full(state.get_int64("Items"), 9, state.get_string("Type"))
        out = cupy.sqrt(items)
        assert (out == 3).all()
        state.exec(lambda launch: cupy.sqrt(items, out=out))


bench.run_all_benchmarks(sys.argv)
