#include "transfer/memory/memory_trace.hpp"

#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/wait.hpp"

namespace photofinish::transfer {
traced_memory::traced_memory(workplace& place, const std::optional<fs::path>& path)
    : m_place(&place), m_name(path.value_or("")), m_start(now()) {
  if (!path) return;
  write_file(*path, "seconds,activity,event,bytes,held_bytes,gpu_used_bytes,cupti_peak_bytes\n");
  m_file = open_for_appending(*path);
}

void traced_memory::begin(const std::string& activity) {
  m_activity = activity;
  add_line("begin", 0);
}

void* traced_memory::do_allocate(std::size_t bytes, std::size_t alignment) {
  void* const data = m_place->memory().allocate(bytes, alignment);
  m_held += bytes;
  add_line("allocate", bytes);
  return data;
}

void traced_memory::do_deallocate(void* data, std::size_t bytes, std::size_t alignment) {
  m_place->memory().deallocate(data, bytes, alignment);
  m_held -= bytes;
  try {
    add_line("release", bytes);
  } catch (const std::exception& error) {
    // Destructors call this.
    progress::warn(std::string("the memory trace lacks a line: ") + error.what());
  }
}

void traced_memory::add_line(const char* event, std::size_t bytes) {
  if (m_name.empty()) return;
  const auto gpu = m_place->usage();
  const auto peak = gpu ? gpu->cupti_peak_bytes : std::nullopt;
  write_all(
      m_file.get(),
      formatted("{:.6f},{},{},{},{},{},{}\n", now() - m_start, m_activity, event, bytes, m_held,
                gpu ? std::to_string(gpu->used_bytes) : "", peak ? std::to_string(*peak) : ""),
      m_name);
}
}  // namespace photofinish::transfer
