#pragma once

#include "tune/axis_values.hpp"
#include "tune/space.hpp"

#include <string>
#include <vector>

namespace photofinish::tune {
/// What a template can say of one group's winner.
struct template_values {
  int sm = 0;
  axis_values axes;  // those that make up the group
  variant values;
  double mean_speedup = 1;  // 1.05 is 5% faster
  double worst_speedup = 1;
};

/// Text with the placeholders `@sm@`, `@variant@`, `@mean@`, `@worst@`, and those of knobs and
/// axes.
class user_template {
 public:
  /// @throws bad_input, naming `file_name` and the line, for an unknown placeholder.
  user_template(std::string text, const std::string& file_name, space variants,
                const std::vector<std::string>& axis_names);

  /// One winner's text, ending in a newline. @throws bad_input as `axis_text` does.
  std::string render(const template_values& winner) const;

 private:
  std::string m_text;
  space m_space;
};
}  // namespace photofinish::tune
