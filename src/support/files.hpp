#pragma once

#include "support/descriptor.hpp"

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace photofinish {
namespace fs = std::filesystem;

/// @throws bad_input if the file cannot be read or holds more than `max_bytes`.
std::string read_file(const fs::path& path, std::size_t max_bytes);

/// Creates missing folders. A reader sees the old content or the new, never a part.
void write_file(const fs::path& path, std::string_view content);

/// For before long work, whose result `write_file` will save. It leaves nothing behind.
/// @throws bad_input
void check_writable(const fs::path& path);

/// Creates missing folders.
descriptor open_for_appending(const fs::path& path);

/// It has no name, and is ready to be read from its start.
descriptor file_in_memory(std::string_view content = {});

/// `name` is what an error calls the file.
void write_all(int file, std::string_view content, const std::string& name);

/// The last lines of a log, indented, for an error message. Empty if there is no such file.
std::string log_tail(const fs::path& path, std::size_t lines);

/// `text` reduced to characters that are safe in a file name.
std::string file_name_for(std::string_view text);

/// A new folder that lasts as long as this object.
class temporary_folder {
 public:
  explicit temporary_folder(const fs::path& parent = fs::canonical(fs::temp_directory_path()));
  temporary_folder(const temporary_folder&) = delete;
  temporary_folder& operator=(const temporary_folder&) = delete;
  ~temporary_folder();

  const fs::path& path() const { return m_path; }

 private:
  fs::path m_path;
};
}  // namespace photofinish
