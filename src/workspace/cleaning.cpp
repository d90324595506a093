#include "workspace/cleaning.hpp"

#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"
#include "workspace/cache_entry.hpp"

namespace photofinish::workspace {
namespace {
repo::repository current_repository() {
  try {
    return repo::repository(fs::current_path());
  } catch (const bad_input&) {
    throw bad_input(
        "this is not a git working tree. Run 'photofinish clean' in one, or add --all to remove "
        "every repository's cache.");
  }
}

std::vector<cache_entry> entries_for(const clean_request& asked) {
  if (asked.all) return cache_entry::all_in(asked.cache.root());
  const cache_entry own{asked.cache.folder_of(current_repository())};
  return own.is_ours() ? std::vector{own} : std::vector<cache_entry>{};
}
}  // namespace

std::string clean(const clean_request& asked) {
  const auto entries = entries_for(asked);
  if (entries.empty()) {
    return formatted("Nothing to remove in {}.\n", printable(asked.cache.root().string()));
  }
  std::string lines;
  std::uint64_t freed = 0;
  for (const auto& entry : entries) {
    const auto size = entry.size();
    const auto named = formatted("{} ({})", printable(entry.folder.string()), format_bytes(size));
    if (asked.dry_run ? entry.try_to_lock().has_value() : entry.remove_unless_in_use()) {
      freed += size;
      lines += formatted("{} {}\n", asked.dry_run ? "Would remove" : "Removed", named);
    } else if (asked.all || asked.dry_run) {
      lines += formatted("Kept {}, which a race is using\n", named);
    } else {
      throw cannot_finish(formatted("a race is using {}. Try again when it has ended.", named));
    }
  }
  return lines + formatted("{} {}.\n", asked.dry_run ? "Would free" : "Freed", format_bytes(freed));
}
}  // namespace photofinish::workspace
