#include "bindings.hpp"
#include "harness/run/race_side.hpp"

#include <nvbench/benchmark_manager.cuh>
#include <nvbench/main.cuh>

#include <cstdio>
#include <iostream>

namespace photofinish::python {
namespace {
using namespace nb::literals;

bool has_run = false;
/// Ctrl-C or `sys.exit`, which waits until the results so far are written.
std::exception_ptr interruption;

/// Python and C++ each buffer the same files.
void flush_python() {
  const auto sys = nb::module_::import_("sys");
  for (const char* name : {"stdout", "stderr"}) sys.attr(name).attr("flush")();
}

void run_state(nb::handle function, nvbench::state& state) {
  if (interruption) throw nvbench::stop_runner_loop("interrupted");
  try {
    call_with_state(function, state);
    flush_python();
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) {
      interruption = std::current_exception();
      throw nvbench::stop_runner_loop("interrupted");
    }
    nb::module_::import_("traceback").attr("print_exception")(error.value());
    flush_python();
    throw std::runtime_error(
        nb::str("{}: {}").format(error.type().attr("__name__"), error.value()).c_str());
  }
}

nvbench::benchmark_base& add_benchmark(const nb::callable& function, std::string name) {
  require_no_run_yet();
  // Never released, since the harness's benchmarks outlive the interpreter.
  const nb::handle kept = function.inc_ref();
  auto made = std::make_unique<nvbench::benchmark_base>(
      [kept](nvbench::state& state) { run_state(kept, state); });
  return nvbench::benchmark_manager::get().add(std::move(made)).set_name(std::move(name));
}

/// The stages of `NVBENCH_MAIN` but for its reset of the device, whose memory Python still holds.
int run_stages(std::vector<std::string> arguments) {
  try {
    nvbench::option_parser parser;
    parser.parse(std::move(arguments));
    NVBENCH_MAIN_PRINT_PREAMBLE(parser);
    NVBENCH_MAIN_RUN_BENCHMARKS(parser);
    NVBENCH_MAIN_PRINT_EPILOGUE(parser);
    NVBENCH_MAIN_PRINT_RESULTS(parser);
    return nvbench::detail::main_exit_status();
  }
  NVBENCH_MAIN_CATCH_EXCEPTIONS
}

int run(std::vector<std::string> arguments) {
  require_no_run_yet();
  has_run = true;
  flush_python();
  const int status = run_stages(std::move(arguments));
  std::cout.flush();
  std::fflush(nullptr);
  if (interruption) std::rethrow_exception(std::exchange(interruption, nullptr));
  return status;
}
}  // namespace

void require_no_run_yet() {
  if (has_run) throw misuse("run_all_benchmarks has been called, and a process can run them once");
}

void bind_running(nb::module_& module) {
  module.def("add_benchmark", add_benchmark, "fn"_a, "name"_a, nb::rv_policy::reference,
             nb::sig("def add_benchmark(fn: collections.abc.Callable[[State], object], name: str) "
                     "-> Benchmark"));
  module.def("run", run, "argv"_a, "Gives the exit status of a C++ benchmark program.");
  module.def("is_racing", harness::is_racing);
  module.def("refuse_race", harness::refuse_race, "reason"_a);
  module.attr("cuda_major") = CUDART_VERSION / 1000;
}
}  // namespace photofinish::python
