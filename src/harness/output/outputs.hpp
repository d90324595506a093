#pragma once

#include "harness/output/json.hpp"
#include "harness/output/sidecars.hpp"

#include <nvbench/printer_base.cuh>

#include <string>
#include <vector>

namespace photofinish::harness {
enum class output_format { markdown, json, json_with_sidecars, csv, log_only };

struct output {
  output_format format;
  std::string destination;  // a path, "stdout" or "stderr"
};

struct output_choices {
  std::vector<output> requested;
  bool quiet = false;
  bool color = false;
};

/// Writes every requested output. Files are saved as states end, and each is always whole.
class outputs final : public nvbench::printer_base {
 public:
  /// `benchmarks` are those to save along the way.
  /// @throws bad_input if a file could not be written, so that no run is wasted on it.
  void open(const output_choices& choices, std::vector<std::string> args,
            const nvbench::benchmark_vector& benchmarks);
  void open_log_only();

  void print_device_info() override;
  void print_log_preamble() override;
  void log(nvbench::log_level level, const std::string& message) override;
  void process_samples(nvbench::state& measured) override;
  void process_ended_state(const nvbench::state& ended) override;
  void print_log_epilogue() override;
  void print_benchmark_results(const nvbench::benchmark_vector& benchmarks) override;

 private:
  void add_markdown(const std::string& text);
  void print(const output& out, const std::string& text) const;
  std::string document(output_format format, const nvbench::benchmark_vector& benchmarks);

  std::vector<output> m_outputs;
  std::vector<std::string> m_args;
  const nvbench::benchmark_vector* m_benchmarks = nullptr;
  bool m_color = false;
  std::string m_markdown;
  bool m_log_is_open = false;
  json_results m_json;
  sidecars m_sidecars;
  double m_opened_at = 0;
  double m_saving_seconds = 0;
  bool m_saving_failed = false;
};
}  // namespace photofinish::harness
