#pragma once

#include "ci/files/yaml.hpp"

#include <memory>

namespace photofinish::ci {
/// A Perl-style regular expression for the start of a path.
class path_pattern {
 public:
  /// @throws bad_input, with its line, if it is not one.
  explicit path_pattern(const yaml_node& source);

  /// @throws bad_input, with its line, if it backtracks without end.
  bool matches(const std::string& path) const;

 private:
  struct compiled;
  std::shared_ptr<compiled> m_compiled;
};

bool any_matches(const std::vector<path_pattern>& patterns, const std::string& path);
}  // namespace photofinish::ci
