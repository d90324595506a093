#include "workspace/cache.hpp"

#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "support/units.hpp"
#include "workspace/cache_entry.hpp"

#include <cmath>
#include <functional>

namespace photofinish::workspace {
namespace {
constexpr std::uint64_t default_cap = std::uint64_t{50} << 30U;

fs::path usual_root() {
  if (auto own = environment_variable("PHOTOFINISH_CACHE_DIR"); !own.empty()) return own;
  if (const fs::path xdg = environment_variable("XDG_CACHE_HOME"); !xdg.empty()) {
    return xdg / "photofinish";
  }
  if (const fs::path home = environment_variable("HOME"); !home.empty()) {
    return home / ".cache" / "photofinish";
  }
  throw bad_input("HOME is not set; set PHOTOFINISH_CACHE_DIR to a folder for the builds");
}

descriptor wait_for(const cache_entry& entry) {
  for (bool said = false;; said = true) {
    if (auto lock = entry.try_to_lock()) return std::move(*lock);
    if (!said) progress::say("Waiting for another race in this repository to end");
    sleep_until(now() + 0.1);
  }
}
}  // namespace

fs::path cache_settings::root() const {
  auto folder = fs::weakly_canonical(fs::absolute(place.empty() ? usual_root() : fs::path(place)));
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    throw bad_input(formatted("the cache's place, {}, is not a folder", folder.string()));
  }
  return folder;
}

fs::path cache_settings::folder_of(const repo::repository& user) const {
  return root() / formatted("{}-{:012x}", file_name_for(user.root().filename().string()),
                            std::hash<std::string>{}(user.root()) >> 16U);
}

std::uint64_t cache_settings::cap_or_default() const {
  if (cap) return *cap;
  const auto text = environment_variable("PHOTOFINISH_CACHE_SIZE");
  try {
    return text.empty() ? default_cap : parse_size(text);
  } catch (const bad_input& error) {
    throw bad_input(formatted("PHOTOFINISH_CACHE_SIZE: {}", error.what()));
  }
}

std::uint64_t parse_size(std::string_view text) {
  const auto digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto number = parse_number(text.substr(0, digits));
  const auto unit = lower_case(trimmed(text.substr(digits)));
  double scale = 1;
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    const bool matches = unit == prefix || unit == prefix + "b" || unit == prefix + "ib";
    if (number && matches && *number * scale < 0x1p60) return std::llround(*number * scale);
    scale *= 1024;
  }
  throw bad_input(formatted("'{}' is not a size, like 800M or 50G", text));
}

cache::cache(const repo::repository& user, const cache_settings& settings)
    : m_folder(settings.folder_of(user)),
      m_cap(settings.cap_or_default()),
      m_lock(wait_for({m_folder})) {
  cache_entry{m_folder}.mark_as_used();
}

std::uint64_t cache::make_room() const {
  const auto entries = cache_entry::all_in(m_folder.parent_path());
  std::vector<std::uint64_t> sizes;
  std::uint64_t total = 0;
  for (const auto& entry : entries) total += sizes.emplace_back(entry.size());

  for (std::size_t oldest = 0; oldest < entries.size() && total > m_cap; ++oldest) {
    const auto& entry = entries[oldest];
    try {
      if (entry.folder == m_folder || !entry.remove_unless_in_use()) continue;
      total -= sizes[oldest];
      progress::say(formatted("Removed {} ({}) to keep the cache under {}", entry.folder.string(),
                              format_bytes(sizes[oldest]), format_bytes(m_cap)));
    } catch (const std::system_error& error) {
      progress::warn(formatted("cannot remove {}: {}", entry.folder.string(), error.what()));
    }
  }
  return total;
}
}  // namespace photofinish::workspace
