#include "tuner/variants/shelf.hpp"

#include "workspace/cache_entry.hpp"

#include <algorithm>

namespace photofinish::tuner {
shelf::shelf(const workspace::cache& cache, fs::path folder)
    : m_folder(std::move(folder)), m_cap(cache.cap()), m_bytes(cache.make_room()) {}

held_folder shelf::take(const std::string& name) {
  const auto path = m_folder / name;
  fs::create_directories(path);
  fs::last_write_time(path, fs::file_time_type::clock::now());
  auto held = m_held[path].lock();
  if (!held) m_held[path] = held = std::make_shared<const fs::path>(path);
  return held;
}

void shelf::weigh(const fs::path& filled) {
  m_bytes += workspace::cache_entry{filled}.size();
  if (m_bytes <= m_cap) return;
  std::multimap<fs::file_time_type, fs::path> by_last_use;
  for (const auto& entry : fs::directory_iterator(m_folder)) {
    if (m_held[entry].expired()) by_last_use.emplace(entry.last_write_time(), entry);
  }
  for (const auto& [time, path] : by_last_use) {
    if (m_bytes <= m_cap) break;
    m_bytes -= std::min(m_bytes, workspace::cache_entry{path}.size());
    fs::remove(seal_of(path));
    fs::remove_all(path);
  }
}
}  // namespace photofinish::tuner
