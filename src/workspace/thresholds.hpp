#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace photofinish::workspace {
/// Thresholds by benchmark name.
class threshold_rules {
 public:
  /// `pattern` is a regular expression for the whole name.
  /// @throws bad_input if it is not one.
  void add(const std::string& pattern, double fraction);

  /// The largest of those that match, so that their order does not matter.
  std::optional<double> find(const std::string& benchmark) const;

  /// What was added.
  std::vector<std::pair<std::string, double>> listed() const;

 private:
  struct rule {
    std::string pattern;
    std::function<bool(const std::string&)> matches;
    double fraction;
  };
  std::vector<rule> m_rules;
};
}  // namespace photofinish::workspace
