#pragma once

#include "results/result_file.hpp"

#include <span>
#include <string_view>
#include <unordered_map>

namespace photofinish::formats {
/// A figure's numbers, before it has a metric.
struct reading {
  double value = 0;
  std::optional<double> deviation;
  std::uint64_t samples = 0;
};

/// The mean of some values, which is NaN for none.
reading reading_of(std::span<const double> values);

/// The work that was done at that rate in that time; 0 if it makes no sense.
std::uint64_t work_done(double rate, double seconds);

/// Nothing unless the number can be one.
std::optional<int> device_index(std::optional<double> number);

/// Collects a file's states, one at a time, and keeps the promises of the model.
class file_builder {
 public:
  explicit file_builder(bool wants_samples) : m_wants_samples(wants_samples) {}

  results::result_file& file() { return m_file; }
  bool wants_samples() const { return m_wants_samples; }

  /// Its position. Metrics of one name are one metric.
  std::size_t add_metric(results::metric metric);
  /// Does nothing for an empty value.
  void describe(const char* kind, std::string_view value);

  /// The calls below are about the state that was added last.
  /// @throws bad_input beyond the limit.
  results::state_run& add_state();
  results::state_run& state() { return m_file.states.back(); }
  bool has_figure(std::size_t metric) const { return m_last_user[metric] == m_file.states.size(); }
  /// Does nothing if the value is not finite, or the state has a figure for that metric.
  void add_figure(std::size_t metric, reading numbers);
  void add_figure(results::metric metric, const reading& numbers);
  /// As one round of one block, if samples are wanted.
  void add_samples(std::vector<double> seconds);

  /// Skips the states that have no time, and numbers repeated identities.
  /// @throws bad_input for a negative time.
  results::result_file finish(std::string format);

 private:
  bool m_wants_samples;
  results::result_file m_file;
  std::unordered_map<std::string, std::size_t> m_metrics;
  std::vector<std::size_t> m_last_user;  // of each metric, counting states from 1
};
}  // namespace photofinish::formats
