#include "workspace/cmake_cache.hpp"

#include "support/text.hpp"

namespace photofinish::workspace {
cmake_cache cmake_cache::of(const fs::path& build_folder) {
  cmake_cache cache;
  const auto file = build_folder / "CMakeCache.txt";
  if (!fs::is_regular_file(file)) return cache;
  for (const auto& line : split(read_file(file, 64 << 20), '\n')) {
    const auto equals = line.find('=');
    const auto colon = line.rfind(':', equals);
    if (line.starts_with('#') || line.starts_with("//")) continue;
    if (equals == std::string::npos || colon == std::string::npos) continue;
    cache.entries[line.substr(0, colon)] = {.type = line.substr(colon + 1, equals - colon - 1),
                                            .value = std::string(trimmed(line.substr(equals + 1)))};
  }
  return cache;
}

std::string cmake_cache::value(const std::string& name) const {
  const auto found = entries.find(name);
  return found == entries.end() ? "" : found->second.value;
}
}  // namespace photofinish::workspace
