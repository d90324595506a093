#include "bindings.hpp"

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature
  using namespace photofinish::python;
  const nb::exception<misuse> error(module, "NVBenchRuntimeError", PyExc_RuntimeError);
  // The harness keeps its benchmarks, and so their functions, until the process ends.
  nb::set_leak_warnings(false);
  bind_benchmark(module);
  bind_state(module);
  bind_running(module);
  bind_duel(module);
}
