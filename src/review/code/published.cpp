#include "review/code/published.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
/// The name before the innermost bracket, in lower case.
std::string callee_around(const code& m, position at) {
  const auto opening = m.parent(at);
  if (!opening) return "";
  const auto before = *opening - 1;
  return lower_case(m[m[before] == ">" ? m.partner(before) - 1 : before].text);
}

/// From "-b,--benchmark" or "--json=". Nothing from a sentence that mentions one.
std::vector<std::string> flags_named_by(std::string text) {
  std::ranges::replace(text, '|', ',');
  std::vector<std::string> flags;
  for (const auto& part : split(text, ',')) {
    const auto word = trimmed(part).substr(0, trimmed(part).find('='));
    if (!word.starts_with('-') || word.find(' ') != std::string::npos) return {};
    if (word.starts_with("--") && word.size() > 2 && word[2] != '-') flags.emplace_back(word);
  }
  return flags;
}
}  // namespace

published flags_in(const code& source, const std::string& path) {
  const auto& m = source;
  const bool is_parser = contains_any(lower_case(path.substr(path.rfind('/') + 1)),
                                      {"option", "flag", "argument", "args"});
  published found;
  for (position at = 0; at < m.all().end; ++at) {
    if (!m[at].is_string() || !m[at].text.starts_with('-')) continue;
    const auto callee = callee_around(m, at);
    const bool is_accepted =
        is_parser || m[at - 1] == "==" || m[at + 1] == "==" ||
        (m[at - 1] == "=" && contains_any(m[at - 2].text, {"name", "flag", "option"})) ||
        contains_any(callee,
                     {"option", "flag", "add_argument", "strcmp", "strncmp", "starts_with"});
    for (const auto& flag :
         is_accepted ? flags_named_by(m[at].str()) : std::vector<std::string>{}) {
      found.emplace(flag, m[at].line);
    }
  }
  return found;
}

published summary_tags_in(const code& source) {
  const auto& m = source;
  published found;
  for (position at = 0; at < m.all().end; ++at) {
    if (!m[at].is_string() || m[at].text.empty()) continue;
    const auto callee = callee_around(m, at);
    const auto opening = m.parent(at).value_or(at);
    const auto is_argument = [&](std::size_t index) {
      const auto arguments = m.parts(m.inside(opening));
      return index < arguments.size() && arguments[index].begin == at &&
             arguments[index].end == at + 1;
    };
    const bool is_own_tag = m[at].text.starts_with("nv/") && !contains_any(m[at].text, {" "}) &&
                            !contains_any(callee, {"get", "find"}) && m[at - 1] != "==";
    if (is_own_tag || (callee == "add_summary" && is_argument(0)) ||
        (callee == "add_buffer_size" && is_argument(1))) {
      found.emplace(m[at].str(), m[at].line);
    }
  }
  return found;
}
}  // namespace photofinish::review
