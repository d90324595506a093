#pragma once

#include "support/files.hpp"

namespace photofinish::workspace {
inline bool is_cmake_script(const fs::path& path) {
  return path.filename() == "CMakeLists.txt" || path.extension() == ".cmake" ||
         path.string().ends_with(".cmake.in");
}

/// Makefile, makefile, GNUmakefile, or a part that one includes.
inline bool is_makefile(const fs::path& path) {
  return path.filename().string().find("akefile") != std::string::npos ||
         path.extension() == ".mk" || path.extension() == ".make";
}
}  // namespace photofinish::workspace
