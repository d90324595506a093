#include "tune/user_template.hpp"

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "tune/source_text.hpp"

#include <algorithm>

namespace photofinish::tune {
user_template::user_template(std::string text, const std::string& file_name, space variants,
                             const std::vector<std::string>& axis_names)
    : m_space(std::move(variants)) {
  std::vector<std::string> known{"sm", "variant", "mean", "worst"};
  for (const auto& each : m_space.knobs) known.insert(known.end(), {each.name, each.macro});
  known.insert(known.end(), axis_names.begin(), axis_names.end());

  const auto lines = lines_of(text, file_name);
  if (lines.empty()) throw bad_input(file_name + " is empty");
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const text_with_placeholders line(lines[index]);
    for (const auto& name : line.placeholders) {
      if (std::ranges::count(known, name) == 0 && !axis_of(name, axis_names)) {
        fail_at(file_name, index, not_among("placeholder", printable(name), known));
      }
    }
  }
  text.erase(0, lines.front().data() - text.data());  // a byte-order mark
  if (!text.ends_with('\n')) text += text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  m_text = std::move(text);
}

std::string user_template::render(const template_values& winner) const {
  const auto text_of = [&](const std::string& name) {
    if (const auto k = m_space.find_knob(name)) return std::to_string(winner.values.at(*k));
    if (name == "sm") return std::to_string(winner.sm);
    if (name == "variant") return m_space.name_of(winner.values);
    if (name == "mean") return formatted("{:.3f}", winner.mean_speedup);
    if (name == "worst") return formatted("{:.3f}", winner.worst_speedup);
    return axis_text(name, winner.axes);
  };
  const text_with_placeholders parts(m_text);
  auto values = parts.placeholders;
  std::ranges::transform(values, values.begin(), text_of);
  return parts.filled(values);
}
}  // namespace photofinish::tune
