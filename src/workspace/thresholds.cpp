#include "workspace/thresholds.hpp"

#include "support/pattern.hpp"

#include <algorithm>

namespace photofinish::workspace {
void threshold_rules::add(const std::string& pattern, double fraction) {
  m_rules.push_back(
      {.pattern = pattern, .matches = whole_name_matcher(pattern), .fraction = fraction});
}

std::optional<double> threshold_rules::find(const std::string& benchmark) const {
  std::optional<double> largest;
  for (const auto& [pattern, matches, fraction] : m_rules) {
    if (matches(benchmark)) largest = std::max(largest.value_or(0), fraction);
  }
  return largest;
}

std::vector<std::pair<std::string, double>> threshold_rules::listed() const {
  std::vector<std::pair<std::string, double>> rules;
  rules.reserve(m_rules.size());
  for (const auto& added : m_rules) rules.emplace_back(added.pattern, added.fraction);
  return rules;
}
}  // namespace photofinish::workspace
