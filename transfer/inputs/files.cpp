#include "transfer/inputs/files.hpp"

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/mapped_file.hpp"
#include "support/text.hpp"
#include "transfer/inputs/parquet.hpp"

#include <glob.h>

#include <algorithm>

namespace photofinish::transfer {
namespace {
/// Such as the _SUCCESS, _metadata and .crc files that are written beside a table's parts.
bool is_bookkeeping(const fs::path& path) {
  const auto name = path.filename().string();
  return name.starts_with('_') || name.starts_with('.');
}

std::vector<std::string> names_matching(const std::string& pattern) {
  if (std::error_code no_such_name; fs::exists(pattern, no_such_name)) return {pattern};
  glob_t found{};
  ::glob(pattern.c_str(), GLOB_TILDE | GLOB_BRACE, nullptr, &found);
  std::vector<std::string> names(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  ::globfree(&found);
  if (fs::path(pattern).filename() == "*") std::erase_if(names, is_bookkeeping);
  return names;
}

void add_files(const std::string& name, std::vector<std::string>& paths) {
  if (!fs::is_directory(name)) return paths.push_back(name);
  const auto earlier = std::ssize(paths);
  for (fs::recursive_directory_iterator entry(name), end; entry != end; ++entry) {
    if (is_bookkeeping(entry->path())) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      paths.push_back(entry->path());
    }
  }
  std::sort(paths.begin() + earlier, paths.end());
}

/// A file that was cut short has no mark at its end, and must not pass for plain bytes.
bool is_parquet(const fs::path& path, std::string_view bytes) {
  const auto extension = lower_case(path.extension().string());
  if (extension == ".parquet" || extension == ".parq" || extension == ".pq") return true;
  // 0x15 opens the first page's header.
  return bytes.starts_with("PAR1\x15") || (bytes.starts_with("PAR1") && bytes.ends_with("PAR1"));
}
}  // namespace

std::vector<std::string> matching_files(const std::vector<std::string>& patterns) {
  std::vector<std::string> paths;
  for (const auto& pattern : patterns) {
    const auto earlier = paths.size();
    for (const auto& name : names_matching(pattern)) add_files(name, paths);
    if (paths.size() == earlier) {
      throw bad_input(formatted("-F {}: no file matches", shell_word(pattern)));
    }
  }
  return paths;
}

input_table read_input_file(const std::string& path) {
  if (!fs::is_regular_file(path)) throw bad_input(path + " is not a regular file");
  const auto file = std::make_shared<mapped_file>(path);
  const auto bytes = file->bytes();
  if (bytes.size() != fs::file_size(path)) throw bad_input(path + " cannot be read");

  if (is_parquet(path, bytes)) return read_parquet(path);
  const leaf whole{.bytes = std::as_bytes(std::span(bytes))};
  return {.source = path, .columns = {{fs::path(path).filename(), {whole}}}, .owners = {file}};
}
}  // namespace photofinish::transfer
