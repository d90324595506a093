#include <nvbench/device_manager.cuh>
#include <nvbench/main.cuh>

#include "harness/run/race_side.hpp"
#include "harness/run/standalone.hpp"
#include "support/text.hpp"

#include <cstdio>
#include <set>

namespace nvbench::detail {
namespace harness = photofinish::harness;

namespace {
int exit_status = 0;
bool used_a_gpu = false;

void complain(const std::string& message) {
  std::fprintf(stderr, "error: %s\n", message.c_str());
  exit_status = 1;
}

void judge_run(const benchmark_vector& benchmarks) {
  std::size_t without_gpu = 0;
  std::size_t total = 0;
  for (const auto& benchmark : benchmarks) {
    for (const auto& state : benchmark->get_states()) {
      ++total;
      if (!state.get_device() && !state.get_is_cpu_only()) ++without_gpu;
    }
  }
  used_a_gpu = without_gpu == 0 && device_manager::get().get_number_of_used_devices() > 0;
  if (total > 0 && without_gpu == total) complain("every state needs a GPU, and there is none");
}
}  // namespace

void main_print_preamble(option_parser& parser) {
  if (harness::is_racing()) return;
  std::set<device_info> used;
  for (const auto& benchmark : parser.get_benchmarks()) {
    used.insert(benchmark->get_devices().begin(), benchmark->get_devices().end());
  }
  device_manager::get().set_used_devices({used.begin(), used.end()});
  parser.get_printer().print_device_info();
  parser.get_printer().print_log_preamble();
}

void main_run_benchmarks(option_parser& parser) {
  if (harness::is_racing()) {
    harness::serve_race();
    return;
  }
  auto& printer = parser.get_printer();
  std::vector<benchmark_base*> benchmarks;
  for (const auto& benchmark : parser.get_benchmarks()) {
    benchmark->set_printer(printer);
    benchmarks.push_back(benchmark.get());
  }
  harness::run_standalone(benchmarks, printer);
  judge_run(parser.get_benchmarks());
}

void main_finalize() {
  // Lets profilers and leak checkers finish. A race saves the time: exiting does the same.
  if (used_a_gpu) cudaDeviceReset();
}

int main_report_exception() {
  try {
    throw;
  } catch (const std::exception& error) {
    complain(error.what());
  } catch (...) {
    complain("an exception that is not a std::exception");
  }
  return exit_status;
}

int main_exit_status() {
  constexpr std::size_t most_named = 10;
  const auto& failed = harness::failures();
  if (failed.empty()) return exit_status;
  auto message = photofinish::counted(failed.size(), "state") + " failed:";
  for (std::size_t i = 0; i < std::min(failed.size(), most_named); ++i) {
    message += "\n  " + photofinish::printable(failed[i]);
  }
  complain(message + (failed.size() > most_named ? "\n  ..." : ""));
  return exit_status;
}

int standard_main(int argc, char** argv) {
  try {
    NVBENCH_MAIN_BODY(argc, argv);
  }
  NVBENCH_MAIN_CATCH_EXCEPTIONS
}
}  // namespace nvbench::detail
