#include "workspace/cache.hpp"

#include "support/format.hpp"
#include "support/progress.hpp"

#include <sys/file.h>

#include <functional>

namespace photofinish::workspace {
namespace {
fs::path cache_root() {
  if (auto own = environment_variable("PHOTOFINISH_CACHE_DIR"); !own.empty()) return own;
  if (const fs::path xdg = environment_variable("XDG_CACHE_HOME"); !xdg.empty()) {
    return xdg / "photofinish";
  }
  if (const fs::path home = environment_variable("HOME"); !home.empty()) {
    return home / ".cache" / "photofinish";
  }
  throw bad_input("HOME is not set; set PHOTOFINISH_CACHE_DIR to a folder for the builds");
}

fs::path folder_for(const fs::path& repository_root) {
  const auto name = formatted("{}-{:012x}", file_name_for(repository_root.filename().string()),
                              std::hash<std::string>{}(repository_root) >> 16U);
  return fs::weakly_canonical(fs::absolute(cache_root())) / name;
}
}  // namespace

cache::cache(const repo::repository& user)
    : m_folder(folder_for(user.root())), m_lock(open_for_appending(m_folder / "lock")) {
  for (bool said = false; ::flock(m_lock.get(), LOCK_EX | LOCK_NB) != 0; said = true) {
    if (errno != EWOULDBLOCK) throw_errno("cannot lock " + m_folder.string());
    if (!said) progress::say("Waiting for another race in this repository to end");
    sleep_until(now() + 0.1);
  }
  // For a cache that is placed inside the repository.
  write_file(m_folder / ".gitignore", "*\n");
}
}  // namespace photofinish::workspace
