#pragma once

#include <nvbench/printer_base.cuh>

#include <string>
#include <vector>

namespace photofinish::harness {
enum class output_format { markdown, json, csv, log_only };

struct output {
  output_format format;
  std::string destination;  // a path, "stdout" or "stderr"
};

struct output_choices {
  std::vector<output> requested;
  bool quiet = false;
};

/// Writes every requested output. A file keeps its old content until the new one is complete.
class outputs final : public nvbench::printer_base {
 public:
  /// @throws bad_input if a file could not be written, so that no run is wasted on it.
  void open(const output_choices& choices, std::vector<std::string> args);
  void open_log_only();

  void print_device_info() override;
  void print_log_preamble() override;
  void log(nvbench::log_level level, const std::string& message) override;
  void print_log_epilogue() override;
  void print_benchmark_results(const nvbench::benchmark_vector& benchmarks) override;

 private:
  void add_markdown(const std::string& text);

  std::vector<output> m_outputs;
  std::vector<std::string> m_args;
  std::string m_markdown;
};
}  // namespace photofinish::harness
