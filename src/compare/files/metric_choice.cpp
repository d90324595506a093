#include "compare/files/metric_choice.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>

namespace photofinish::compare {
namespace {
/// "GPU Time" and "gpu-time" are both "gpu_time".
std::string folded(const std::string& name) {
  auto lower = lower_case(name);
  std::ranges::replace_if(lower, [](char c) { return c == ' ' || c == '-'; }, '_');
  return lower;
}

std::vector<const results::metric*> recorded_metrics(const std::vector<file_suite>& suites) {
  std::vector<const results::metric*> metrics;
  for (const auto& suite : suites) {
    for (const auto one : results::both_sides) {
      for (const auto& file : suite.runs[one]) {
        for (const auto& metric : file.metrics) metrics.push_back(&metric);
      }
    }
  }
  return metrics;
}
}  // namespace

const results::metric* metric_meant_by(const std::string& typed,
                                       const std::vector<file_suite>& suites) {
  // Names, then units, in order of preference.
  static const std::map<std::string, std::vector<std::string>> words{
      {"cold", {"gpu_time"}},      {"gpu", {"gpu_time"}},
      {"batch", {"batch_time"}},   {"cpu", {"cpu_time"}},
      {"wall", {"wall_time"}},     {"bandwidth", {"byte_rate", "B/s"}},
      {"memory", {"peak_memory"}}, {"throughput", {"item_rate", "byte_rate", "elem/s", "B/s"}}};
  if (typed.empty()) return nullptr;
  const auto metrics = recorded_metrics(suites);
  std::vector<std::string> names;
  for (const auto* metric : metrics) {
    if (metric->name == typed) return metric;
    if (std::ranges::count(names, metric->name) == 0) names.push_back(metric->name);
  }
  const auto wanted = folded(typed);
  for (const auto* metric : metrics) {
    if (folded(metric->name) == wanted || std::ranges::count(metric->aliases, wanted, folded) > 0) {
      return metric;
    }
  }
  for (const auto& meaning :
       words.contains(wanted) ? words.at(wanted) : std::vector<std::string>{}) {
    const auto found = std::ranges::find_if(metrics, [&](const auto* metric) {
      return metric->name == meaning || metric->unit == meaning;
    });
    if (found != metrics.end()) return *found;
  }
  if (wanted == "time") return nullptr;
  throw bad_input("--metric: " + not_among("recorded metric", typed, names));
}
}  // namespace photofinish::compare
