#pragma once
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>
#include <nvbench/benchmark_base.cuh>

#include <stdexcept>

namespace photofinish::python {
namespace nb = nanobind;

/// `NVBenchRuntimeError` in Python.
struct misuse : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void bind_benchmark(nb::module_& module);
void bind_state(nb::module_& module);
void bind_running(nb::module_& module);
void bind_duel(nb::module_& module);

/// Of a library's stream, which has `__cuda_stream__`.
std::uintptr_t address_of_stream(const nb::object& owner);
void time_on_stream(nvbench::state& current, std::uintptr_t address);

/// Calls `function(state)`. What the harness threw inside it comes out again as it was.
void call_with_state(nb::handle function, nvbench::state& current);

/// @throws misuse once the benchmarks have begun to run.
void require_no_run_yet();
}  // namespace photofinish::python
