#include "workspace/cache_entry.hpp"

#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>

namespace photofinish::workspace {
namespace {
constexpr const char* lock_name = "lock";
// It hides a cache that is placed inside a repository, and its time is that of the last race.
constexpr const char* ignore_name = ".gitignore";
constexpr std::string_view ignore_everything = "*\n";

bool ends_with_a_hash(const std::string& name) {
  constexpr std::size_t digits = 12;
  if (name.size() <= digits) return false;
  const auto dash = name.size() - digits - 1;
  return name[dash] == '-' && name.find_last_not_of("0123456789abcdef") == dash;
}

bool is_plain_file_of(const fs::path& file, std::size_t bytes) {
  struct stat found{};
  return ::lstat(file.c_str(), &found) == 0 && S_ISREG(found.st_mode) &&
         static_cast<std::size_t>(found.st_size) == bytes && ::access(file.c_str(), R_OK) == 0;
}

/// Some builds leave folders that even their owner may not write to.
void remove_tree(const fs::path& top) {
  if (fs::is_directory(fs::symlink_status(top))) {
    ::chmod(top.c_str(), S_IRWXU);
    for (const auto& inner : fs::directory_iterator(top)) remove_tree(inner);
  }
  fs::remove(top);
}
}  // namespace

std::vector<cache_entry> cache_entry::all_in(const fs::path& root) {
  std::multimap<fs::file_time_type, cache_entry> by_last_use;
  std::error_code gone;
  for (const auto& found : fs::directory_iterator(root, gone)) {
    if (const cache_entry entry{found}; entry.is_ours()) {
      by_last_use.emplace(fs::last_write_time(entry.folder / ignore_name, gone), entry);
    }
  }
  std::vector<cache_entry> entries;
  for (const auto& [time, entry] : by_last_use) entries.push_back(entry);
  return entries;
}

bool cache_entry::is_ours() const {
  return ends_with_a_hash(folder.filename()) && !fs::is_symlink(folder) &&
         is_plain_file_of(folder / lock_name, 0) &&
         is_plain_file_of(folder / ignore_name, ignore_everything.size()) &&
         read_file(folder / ignore_name, 1024) == ignore_everything;
}

std::optional<descriptor> cache_entry::try_to_lock() const {
  const auto file = folder / lock_name;
  auto lock = open_for_appending(file);
  if (::flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) throw_errno("cannot lock " + folder.string());
    return std::nullopt;
  }
  // Whoever held it last may have removed the folder, and this file with it.
  struct stat held{};
  if (::fstat(lock.get(), &held) != 0 || held.st_nlink == 0) return std::nullopt;
  return lock;
}

void cache_entry::mark_as_used() const { write_file(folder / ignore_name, ignore_everything); }

std::uint64_t cache_entry::size() const {
  std::uint64_t bytes = 0;
  // Another race may be changing it.
  std::error_code changed;
  fs::recursive_directory_iterator file(folder, fs::directory_options::skip_permission_denied,
                                        changed);
  for (; !changed && file != fs::end(file); file.increment(changed)) {
    struct stat found{};
    if (::lstat(file->path().c_str(), &found) == 0) bytes += found.st_blocks * 512;
  }
  return bytes;
}

bool cache_entry::remove_unless_in_use() const {
  const auto lock = try_to_lock();
  if (!lock) return false;
  // A removal that is cut short must leave nothing that passes for a build, and a folder that is
  // still known as ours.
  const auto doomed = folder / "doomed";
  remove_tree(doomed);
  const std::vector<fs::path> contents(fs::directory_iterator(folder), {});
  fs::create_directory(doomed);
  for (const auto& inner : contents) {
    const auto name = inner.filename();
    if (name != lock_name && name != ignore_name) fs::rename(inner, doomed / name);
  }
  remove_tree(doomed);
  fs::remove(folder / ignore_name);
  fs::remove(folder / lock_name);
  ::rmdir(folder.c_str());  // fails, as it should, if a new race has just moved in
  return true;
}
}  // namespace photofinish::workspace
