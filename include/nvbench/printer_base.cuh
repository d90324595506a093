#pragma once

#include <nvbench/benchmark_manager.cuh>

#include <string>

namespace nvbench {
enum class log_level { run, pass, fail, skip, warn, info };

/// One kind of output. Each stage does nothing unless overridden.
struct printer_base {
  virtual ~printer_base() = default;

  virtual void print_device_info() {}
  virtual void print_log_preamble() {}
  virtual void log(log_level /*level*/, const std::string& /*message*/) {}
  /// The latest of the state's sample sets is new.
  virtual void process_samples(state& /*measured*/) {}
  /// The state is complete, and stored in its benchmark.
  virtual void process_ended_state(const state& /*ended*/) {}
  virtual void print_log_epilogue() {}
  virtual void print_benchmark_results(const benchmark_vector& /*benchmarks*/) {}
};
}  // namespace nvbench
