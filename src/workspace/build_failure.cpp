#include "workspace/build_failure.hpp"

#include "support/mapped_file.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::workspace {
namespace {
/// Make goes on with ", needed by" if what it lacks is a source, which is a real failure.
bool calls_unknown(std::string_view line, const std::string& target) {
  return contains_any(line, {"ninja: error: unknown target '" + target + "'",
                             "No rule to make target '" + target + "'.",
                             "No rule to make target `" + target + "'."});
}
}  // namespace

build_failure build_failure::in(const fs::path& log, std::uintmax_t start,
                                const std::set<std::string>& targets) {
  const mapped_file whole(log);
  const auto text = whole.bytes();
  build_failure failure;
  for (const auto& line : split(text.substr(std::min<std::size_t>(start, text.size())), '\n')) {
    const bool is_makes = contains_any(line, {"make"}) && contains_any(line, {": *** "});
    if (!line.starts_with("ninja: ") && !is_makes) continue;
    failure.is_of_a_known_tool = true;
    for (const auto& target : targets) {
      if (calls_unknown(line, target)) failure.unknown_targets.push_back(target);
    }
  }
  return failure;
}
}  // namespace photofinish::workspace
