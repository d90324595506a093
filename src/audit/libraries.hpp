#pragma once

#include "support/files.hpp"
#include "support/process.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace photofinish::audit {
/// "libfoo.so" for "libfoo.so.1.2". Empty unless it is a shared library's name.
std::string library_name(const fs::path& file);

/// The shared libraries that lie under the folders, by `library_name`. The first folder's win.
std::map<std::string, fs::path> libraries_under(const std::vector<fs::path>& folders);

/// The libraries that the loader would give `program` in the folder and environment of `context`.
/// It runs none of their code. Nothing unless it is an ELF program whose loader can tell.
std::optional<std::vector<fs::path>> libraries_loaded_by(const fs::path& program, command context);
}  // namespace photofinish::audit
