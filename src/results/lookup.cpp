#include "results/lookup.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace photofinish::results {
const figure* find_figure(const result_file& file, const state_run& state,
                          std::string_view metric) {
  const auto found = std::ranges::find_if(
      state.figures, [&](const figure& one) { return file.metrics[one.metric].name == metric; });
  return found == state.figures.end() ? nullptr : &*found;
}

std::string machine_of(const result_file& file) {
  std::vector<std::string> names;
  for (const auto& [index, gpu] : file.gpus) {
    if (std::ranges::count(names, gpu) == 0) names.push_back(gpu);
  }
  for (const char* kind : {"CPU", "host"}) {
    if (names.empty() && file.environment.contains(kind)) return file.environment.at(kind);
  }
  return join(names, ", ");
}
}  // namespace photofinish::results
