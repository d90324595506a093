"""Decorators that add an axis. They go below `@register()`."""

from photofinish.bench._native import Benchmark
from photofinish.bench._steps import decorator_for

int64 = decorator_for(Benchmark.add_int64_axis)
int64_power_of_two = decorator_for(Benchmark.add_int64_power_of_two_axis)
float64 = decorator_for(Benchmark.add_float64_axis)
string = decorator_for(Benchmark.add_string_axis)

add_int64_axis = int64
add_int64_power_of_two_axis = power_of_two = int64_power_of_two
add_float64_axis = float64
add_string_axis = string
