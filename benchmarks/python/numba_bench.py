"""Numba on the harness's stream."""

import sys
from typing import Any

import numpy
import photofinish.bench as bench
from numba import cuda

THREADS = 256


@cuda.jit
def double(items: Any, out: Any) -> None:
    at = cuda.grid(1)
    out[at] = items[at] + items[at]


@bench.register()
@bench.axis.power_of_two("Items", range(22, 28))
def doubling(state: bench.State) -> None:
    stream = cuda.external_stream(state.get_stream().addressof())
    items = cuda.to_device(numpy.ones(state.get_int64("Items"), numpy.float32), stream)
    out = cuda.device_array_like(items, stream)
    kernel = double[items.size // THREADS, THREADS, stream]
    kernel(items, out)
    doubled = out.copy_to_host(stream=stream)
    stream.synchronize()
    assert (doubled == 2).all()
    state.exec(lambda launch: kernel(items, out))


bench.run_all_benchmarks(sys.argv)
