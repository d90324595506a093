#pragma once

#include "formats/file_builder.hpp"

#include <array>
#include <cmath>
#include <functional>

namespace photofinish::formats {
/// Turns the summaries of NVBench's states into figures, for its JSON and its CSV.
class nvbench_summaries {
 public:
  /// The summaries that mean something together come first.
  enum class role {
    samples,
    gpu_mean,
    gpu_deviation,
    gpu_noise,
    cpu_mean,
    cpu_deviation,
    cpu_noise,
    batch_samples,
    batch_mean,
    item_rate,
    byte_rate,
    utilization,
    other,
    sample_file,
    bookkeeping
  };

  /// What is known of a tag.
  struct kind {
    role use = role::bookkeeping;
    results::metric metric;
    std::string tag;
    bool is_rate = false;
    std::optional<std::size_t> position;  // of its metric, once that has a figure
    std::size_t last_user = 0;            // counting states from 1
  };

  explicit nvbench_summaries(file_builder& out) : m_out(out) { m_values.fill(NAN); }

  /// Null until the tag has been learnt.
  kind* find(std::string_view tag);
  kind& learn(std::string_view tag, std::string_view name, std::string_view hint);

  /// To the builder's last state. Of those with one tag, the first counts.
  void add(kind& what, double value);
  /// Gives that state its timer, figures and work.
  void end_state();

 private:
  struct text_hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  static constexpr auto own_roles = static_cast<std::size_t>(role::other);

  double value(role use) const { return m_values[static_cast<std::size_t>(use)]; }
  reading time(role mean, role deviation, role noise) const;
  void add_figure(kind& what, const reading& numbers);
  void add_figure(role use, const reading& numbers);

  file_builder& m_out;
  std::unordered_map<std::string, kind, text_hash, std::equal_to<>> m_kinds;
  // Of the current state.
  std::array<double, own_roles> m_values{};
  std::array<kind*, own_roles> m_sources{};
  std::vector<std::pair<kind*, double>> m_others;
};

/// NVBench reports an exception as a skipped state.
void skip_nvbench_state(results::state_run& state, std::string_view reason);
}  // namespace photofinish::formats
