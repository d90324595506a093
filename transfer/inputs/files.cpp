#include "transfer/inputs/files.hpp"

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/mapped_file.hpp"
#include "support/text.hpp"
#include "transfer/inputs/parquet.hpp"

#include <glob.h>

namespace photofinish::transfer {
std::vector<std::string> matching_files(const std::vector<std::string>& patterns) {
  std::vector<std::string> paths;
  for (const auto& pattern : patterns) {
    if (std::error_code no_such_name; fs::exists(pattern, no_such_name)) {
      paths.push_back(pattern);
      continue;
    }
    glob_t found{};
    const int status = ::glob(pattern.c_str(), GLOB_TILDE, nullptr, &found);
    paths.insert(paths.end(), found.gl_pathv, found.gl_pathv + found.gl_pathc);
    ::globfree(&found);
    if (status != 0) throw bad_input(formatted("-F {}: no file matches", shell_word(pattern)));
  }
  return paths;
}

input_table read_input_file(const std::string& path) {
  if (fs::is_directory(path)) {
    throw bad_input(formatted("{} is a folder; name its files, as in -F {}", path,
                              shell_word((fs::path(path) / "*.parquet").string())));
  }
  if (!fs::is_regular_file(path)) throw bad_input(path + " is not a regular file");
  const auto file = std::make_shared<mapped_file>(path);
  const auto bytes = file->bytes();
  if (bytes.size() != fs::file_size(path)) throw bad_input(path + " cannot be read");

  const bool is_framed = bytes.starts_with("PAR1") && bytes.ends_with("PAR1");
  if (is_framed || lower_case(path).ends_with(".parquet")) return read_parquet(path);
  const leaf whole{.bytes = std::as_bytes(std::span(bytes))};
  return {.source = path, .columns = {{fs::path(path).filename(), {whole}}}, .owners = {file}};
}
}  // namespace photofinish::transfer
