#pragma once

#include <nvbench/benchmark_manager.cuh>

#include <functional>
#include <string>
#include <vector>

namespace photofinish::harness {
/// The benchmarks that `-b` picks, with the flags that apply to each. Flags before the first `-b`
/// apply to every benchmark that runs, and later ones to the latest `-b` alone.
class selection {
 public:
  using adjustment = std::function<void(nvbench::benchmark_base&)>;

  void select(std::string name_or_index);

  /// `flag` is what an error in `change` is blamed on.
  void adjust(std::string flag, adjustment change);

  /// Notes a flag about the stopping criterion. True if the current scope already had one.
  bool mention_criterion();

  /// Given `unmatched`, a name that matches nothing goes there instead of being an error.
  /// @throws bad_input
  nvbench::benchmark_vector resolve(std::vector<std::string>* unmatched) const;

 private:
  struct scope {
    std::string name;
    std::vector<std::pair<std::string, adjustment>> changes;
    bool mentions_criterion = false;

    void apply(nvbench::benchmark_base& benchmark) const;
  };

  scope& current() { return m_selected.empty() ? m_global : m_selected.back(); }

  scope m_global;
  std::vector<scope> m_selected;
};
}  // namespace photofinish::harness
