#pragma once

#include "support/files.hpp"
#include "transfer/library/block.hpp"
#include "transfer/memory/workplace.hpp"

namespace photofinish::transfer {
/// A workplace's memory. With a path, each allocation and release is a line of CSV there, written
/// at once, so that a job that runs out of memory leaves its trace.
class traced_memory final : public own_memory {
 public:
  traced_memory(workplace& place, const std::optional<fs::path>& path);

  /// Adds a line, and labels the later ones.
  void begin(const std::string& activity);

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* data, std::size_t bytes, std::size_t alignment) override;
  void add_line(const char* event, std::size_t bytes);

  workplace* m_place;
  descriptor m_file;
  std::string m_name;
  std::string m_activity = "setting up";
  double m_start;
  std::size_t m_held = 0;
};
}  // namespace photofinish::transfer
