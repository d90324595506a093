#pragma once

#include <nvbench/benchmark_manager.cuh>
#include <nvbench/printer_base.cuh>

#include <memory>
#include <string>
#include <vector>

namespace nvbench {
namespace detail {
struct run_request;
}

/// Turns a command line into the benchmarks to run and the outputs to write.
struct option_parser {
  option_parser();
  ~option_parser();

  /// The first argument is the program's name. `--help`, `--list` and their like print and exit.
  /// @throws std::runtime_error for a bad command line.
  void parse(std::vector<std::string> args);
  void parse(int argc, const char* const* argv);

  benchmark_vector& get_benchmarks();
  const std::vector<std::string>& get_args() const;
  /// Stands for all the outputs.
  printer_base& get_printer();

  detail::run_request& get_request() { return *m_request; }

 private:
  std::unique_ptr<detail::run_request> m_request;
};
}  // namespace nvbench
