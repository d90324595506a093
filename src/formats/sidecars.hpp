#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace photofinish::formats {
/// The files of raw times that NVBench's `--jsonbin` writes beside a JSON file.
class sidecars {
 public:
  explicit sidecars(std::string json_path) : m_json_path(std::move(json_path)) {}

  /// Empty, and counted as missing, unless a regular file of `count` times is found.
  std::vector<double> load(const std::string& stored_path, std::uint64_t count);

  /// Adds one warning for all that were missing.
  void warn(std::vector<std::string>& warnings) const;

 private:
  std::string m_json_path;
  std::uint64_t m_loaded = 0;  // samples
  std::size_t m_missing = 0;
  std::string m_first_missing;
};
}  // namespace photofinish::formats
