#pragma once

#include "results/result_file.hpp"

#include <functional>
#include <set>
#include <string>
#include <vector>

namespace photofinish::saved {
/// `-b` and `-a`. As for a benchmark program, an `-a` before the first `-b` applies to every
/// benchmark, and a later one to the latest `-b`. A state without that axis is left out.
class state_filter {
 public:
  /// These throw bad_input.
  void add_benchmark(const std::string& name_or_pattern);
  void add_axis(const std::string& spec);

  bool is_empty() const { return m_benchmarks.empty() && m_everywhere.empty(); }

  /// @throws bad_input if a flag matches nothing in any of the files, or if no state is left.
  void apply(const std::vector<results::result_file*>& files) const;

  /// The same for anything whose member `id` names a state.
  template <typename State>
  void apply(std::vector<State>& states, results::state_id State::* id) const {
    results::result_file names;
    for (const auto& state : states) names.states.push_back({.id = state.*id});
    apply({&names});
    std::erase_if(states, [&](const State& state) { return !keeps(state.*id); });
  }

 private:
  using text_test = std::function<bool(const std::string&)>;
  struct axis_condition {
    std::string name;
    text_test accepts;
  };
  struct benchmark_condition {
    std::string typed;
    text_test accepts;
    std::vector<axis_condition> axes;
  };

  bool keeps(const results::state_id& id) const;
  void check_names(const std::set<std::string>& benchmarks,
                   const std::set<std::string>& axes) const;

  std::vector<axis_condition> m_everywhere;
  std::vector<benchmark_condition> m_benchmarks;
};
}  // namespace photofinish::saved
