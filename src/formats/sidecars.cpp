#include "formats/sidecars.hpp"

#include "formats/input.hpp"
#include "formats/limits.hpp"
#include "support/files.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <bit>
#include <cmath>
#include <cstring>

namespace photofinish::formats {
namespace {
/// Stored paths go stale: old ones start at the launch folder, and results get moved and renamed.
/// The file's own folder of sidecars is first, since a later run may have reused the stored path.
std::vector<fs::path> places(const fs::path& json, const fs::path& stored) {
  const auto folder = json.parent_path();
  return {fs::path(json.string() + "-bin") / stored.filename(), folder / stored,
          folder / stored.parent_path().filename() / stored.filename(), folder / ".." / stored,
          stored};
}

std::vector<double> times_in(const std::string& bytes) {
  static_assert(std::endian::native == std::endian::little);
  std::vector<double> times;
  times.reserve(bytes.size() / sizeof(float));
  for (std::size_t at = 0; at + sizeof(float) <= bytes.size(); at += sizeof(float)) {
    float time = 0;
    std::memcpy(&time, &bytes[at], sizeof time);
    if (std::isfinite(time)) times.push_back(time);
  }
  return times;
}
}  // namespace

std::vector<double> sidecars::load(const std::string& stored_path, std::uint64_t count) {
  if (count == 0) return {};
  const bool fits = count <= limits::values - m_loaded;
  for (const auto& path : places(m_json_path, stored_path)) {
    std::error_code error;  // also for anything but a regular file
    if (!fits || fs::file_size(path, error) != count * sizeof(float)) continue;
    if (::access(path.c_str(), R_OK) != 0) continue;
    m_loaded += count;
    return times_in(read_file(path, count * sizeof(float)));
  }
  if (m_missing++ == 0) m_first_missing = stored_path;
  return {};
}

void sidecars::warn(std::vector<std::string>& warnings) const {
  if (m_missing == 0) return;
  warnings.push_back(
      formatted("no raw samples for {}: a sidecar such as {} is missing or has the wrong size",
                counted(m_missing, "state"), in_quotes(m_first_missing)));
}
}  // namespace photofinish::formats
