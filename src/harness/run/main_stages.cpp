#include <nvbench/device_manager.cuh>
#include <nvbench/main.cuh>

#include "harness/isolation/supervisor.hpp"
#include "harness/isolation/watch.hpp"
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

// Only a program that uses these stages links this file, and so gets a supervisor. 101 is the
// earliest priority that a program may use; glibc hands constructors the arguments of main.
[[gnu::constructor(101)]] void start_supervisor(int argc, char** argv) {
  harness::supervise_if_possible(argc, argv);
}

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
    harness::serve_race(parser.get_request());
    return;
  }
  auto& printer = parser.get_printer();
  if (const char* reason = harness::reason_for_no_supervisor) {
    printer.log(log_level::info, std::string("A crash will end this run, since ") + reason);
  }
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
  const auto failed = harness::failed_state_count();
  if (failed > 0) complain(photofinish::counted(failed, "state") + " failed");
  return exit_status;
}
}  // namespace nvbench::detail
