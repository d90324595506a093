#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace photofinish::audit {
/// One source file's device code for one architecture, as nvcc embeds it.
struct fatbin_entry {
  bool is_ptx = false;
  std::uint32_t architecture = 0;  // 90 for 9.0
  std::string_view stored;
  std::uint64_t unpacked_size = 0;  // 0 unless it is compressed

  /// "sm_90", or "compute_90" for PTX.
  std::string target() const;

  /// Nothing if it is damaged, or this machine lacks the zstd or LZ4 library that it needs.
  std::optional<std::string> content() const;
};

/// From a section of fat binaries. NVIDIA does not document the format, so anything unexpected
/// gives nothing.
std::optional<std::vector<fatbin_entry>> fatbin_entries(std::string_view section);
}  // namespace photofinish::audit
