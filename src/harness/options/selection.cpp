#include "harness/options/selection.hpp"

#include "harness/grid.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <set>

namespace photofinish::harness {
namespace {
const nvbench::benchmark_base& find_benchmark(const std::string& name_or_index) {
  const auto& manager = nvbench::benchmark_manager::get();
  const bool is_name = std::ranges::any_of(manager.get_benchmarks(), [&](const auto& benchmark) {
    return benchmark->get_name() == name_or_index;
  });
  const auto index = parse_integer(name_or_index).value_or(-1);
  return is_name || index < 0 ? manager.get_benchmark(name_or_index)
                              : manager.get_benchmark(static_cast<std::size_t>(index));
}

void check_grids(const nvbench::benchmark_vector& benchmarks) {
  std::size_t room = most_states;
  for (const auto& benchmark : benchmarks) {
    std::set<std::string> names;
    for (const auto& axis : benchmark->get_axes()) {
      if (!names.insert(axis.name).second) {
        throw bad_input(
            formatted("'{}' has two axes named '{}'", benchmark->get_name(), axis.name));
      }
    }
    if (grid_size(*benchmark) > room) {
      throw bad_input(formatted("'{}' takes the run over the limit of {} states; narrow it with -a",
                                benchmark->get_name(), most_states));
    }
    room -= grid_size(*benchmark);
  }
}
}  // namespace

void selection::select(std::string name_or_index) {
  m_selected.push_back({.name = std::move(name_or_index)});
}

void selection::adjust(std::string flag, adjustment change) {
  auto& current = m_selected.empty() ? m_global : m_selected.back();
  current.changes.emplace_back(std::move(flag), std::move(change));
}

void selection::scope::apply(nvbench::benchmark_base& benchmark) const {
  for (const auto& [flag, change] : changes) {
    try {
      change(benchmark);
    } catch (const std::exception& error) {
      throw bad_input(formatted("{}, for '{}': {}", flag, benchmark.get_name(), error.what()));
    }
  }
}

nvbench::benchmark_vector selection::resolve(std::vector<std::string>* unmatched) const {
  nvbench::benchmark_vector chosen;
  if (m_selected.empty()) {
    chosen = nvbench::benchmark_manager::get().clone_benchmarks();
    for (const auto& benchmark : chosen) m_global.apply(*benchmark);
  }
  for (const auto& selected : m_selected) {
    try {
      chosen.push_back(find_benchmark(selected.name).clone());
    } catch (const bad_input&) {
      if (unmatched == nullptr) throw;
      unmatched->push_back(selected.name);
      continue;
    }
    m_global.apply(*chosen.back());
    selected.apply(*chosen.back());
  }
  check_grids(chosen);
  return chosen;
}
}  // namespace photofinish::harness
