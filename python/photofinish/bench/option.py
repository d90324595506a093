"""Decorators that call one of a benchmark's setters. They go below `@register()`."""

from photofinish.bench._native import Benchmark
from photofinish.bench._steps import Decorator, decorator_for


def run_once(value: bool = True) -> Decorator:
    return decorator_for(Benchmark.set_run_once)(value)


def is_cpu_only(value: bool = True) -> Decorator:
    return decorator_for(Benchmark.set_is_cpu_only)(value)


set_run_once = run_once
set_is_cpu_only = is_cpu_only
name = set_name = decorator_for(Benchmark.set_name)
skip_time = set_skip_time = decorator_for(Benchmark.set_skip_time)
timeout = set_timeout = decorator_for(Benchmark.set_timeout)
batch_target_time = set_batch_target_time = decorator_for(Benchmark.set_batch_target_time)
throttle_threshold = set_throttle_threshold = decorator_for(Benchmark.set_throttle_threshold)
throttle_recovery_delay = set_throttle_recovery_delay = decorator_for(
    Benchmark.set_throttle_recovery_delay
)
stopping_criterion = set_stopping_criterion = decorator_for(Benchmark.set_stopping_criterion)
min_samples = set_min_samples = decorator_for(Benchmark.set_min_samples)
cold_warmup_runs = set_cold_warmup_runs = decorator_for(Benchmark.set_cold_warmup_runs)
cold_max_warmup_walltime = set_cold_max_warmup_walltime = decorator_for(
    Benchmark.set_cold_max_warmup_walltime
)
criterion_param_int64 = set_criterion_param_int64 = decorator_for(
    Benchmark.set_criterion_param_int64
)
criterion_param_float64 = set_criterion_param_float64 = decorator_for(
    Benchmark.set_criterion_param_float64
)
criterion_param_string = set_criterion_param_string = decorator_for(
    Benchmark.set_criterion_param_string
)
