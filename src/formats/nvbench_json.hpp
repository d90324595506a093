#pragma once

#include "formats/json_value.hpp"
#include "formats/nvbench_summaries.hpp"
#include "formats/sidecars.hpp"

namespace photofinish::formats {
/// Reads NVBench's JSON of any age: first each state as it is parsed, then what surrounds them.
class nvbench_json {
 public:
  nvbench_json(std::string path, bool wants_samples)
      : m_out(wants_samples), m_summaries(m_out), m_sidecars(std::move(path)) {}
  nvbench_json(const nvbench_json&) = delete;
  nvbench_json& operator=(const nvbench_json&) = delete;

  void add_state(json_value state, std::size_t benchmark);
  results::result_file finish(json_value root);

 private:
  /// Gives the summary that names the sidecar of times, if there is one.
  std::optional<json_value> add_summaries(json_value summaries);
  void add_samples(json_value state, std::optional<json_value> sidecar);

  file_builder m_out;
  nvbench_summaries m_summaries;
  sidecars m_sidecars;
  std::vector<std::size_t> m_benchmarks;  // the position of each state's
};
}  // namespace photofinish::formats
