#include "harness/options/selection.hpp"

#include "harness/grid.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/pattern.hpp"
#include "support/units.hpp"

#include <utility>

namespace photofinish::harness {
namespace {
/// By name, else by index, else by regular expression.
std::vector<const nvbench::benchmark_base*> find_benchmarks(const std::string& wanted) {
  const auto& manager = nvbench::benchmark_manager::get();
  for (const auto& benchmark : manager.get_benchmarks()) {
    if (benchmark->get_name() == wanted) return {benchmark.get()};
  }
  if (const auto index = parse_integer(wanted).value_or(-1); index >= 0) {
    return {&manager.get_benchmark(static_cast<std::size_t>(index))};
  }
  std::vector<const nvbench::benchmark_base*> found;
  const auto matches = whole_name_matcher(wanted);
  for (const auto& benchmark : manager.get_benchmarks()) {
    if (matches(benchmark->get_name())) found.push_back(benchmark.get());
  }
  // Throws, with a suggestion.
  if (found.empty()) manager.get_benchmark(wanted);
  return found;
}

void check_grids(const nvbench::benchmark_vector& benchmarks, bool may_be_empty) {
  std::size_t room = most_states;
  bool filtered = false;
  for (const auto& benchmark : benchmarks) {
    const grid states(*benchmark);
    states.require_room(room);
    room -= states.size();
    filtered = filtered || !benchmark->get_state_filters().empty();
  }
  if (filtered && room == most_states && !may_be_empty) {
    throw bad_input("no state passes the filters");
  }
}
}  // namespace

void selection::select(std::string name_or_index) {
  m_selected.push_back({.name = std::move(name_or_index)});
}

void selection::adjust(std::string flag, adjustment change) {
  current().changes.emplace_back(std::move(flag), std::move(change));
}

bool selection::mention_criterion() { return std::exchange(current().mentions_criterion, true); }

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
    std::vector<const nvbench::benchmark_base*> found;
    try {
      found = find_benchmarks(selected.name);
    } catch (const bad_input&) {
      if (unmatched == nullptr) throw;
      unmatched->push_back(selected.name);
    }
    for (const auto* benchmark : found) {
      auto& copy = *chosen.emplace_back(benchmark->clone());
      m_global.apply(copy);
      selected.apply(copy);
    }
  }
  check_grids(chosen, unmatched != nullptr);
  return chosen;
}
}  // namespace photofinish::harness
