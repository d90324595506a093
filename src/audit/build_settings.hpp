#pragma once

#include "support/files.hpp"

#include <set>
#include <string>
#include <vector>

namespace photofinish::audit {
using word_set = std::set<std::string>;

/// One side's build, and what is bound to differ between any two.
struct built_side {
  fs::path build;
  std::vector<fs::path> sources;  // each folder that it may know its files by
  std::vector<std::string> commits;

  /// With this side's folders as {build} and {source}.
  std::string neutral(std::string text) const;

  /// A compiler's words that bear on the code it makes: not its files, search paths, warnings,
  /// debug information or version stamps. They are neutral.
  word_set flags_in(std::string_view command_line) const;
};

/// A setting that is not the same in two builds. The words that both have are left out.
struct difference {
  enum class kind { build_type, compiler, architectures, flags, file_flags, option };
  kind of = kind::flags;
  std::string setting;  // "CMAKE_BUILD_TYPE", "the flags of src/a.cpp"
  word_set base;
  word_set target;

  /// Adds one to `found` unless the words are the same.
  static void note(std::vector<difference>& found, kind of, std::string setting,
                   const word_set& base, const word_set& target);

  std::string describe() const;
};

/// What CMake remembers of each: build type, compilers, flags, architectures and the project's
/// switches. None unless both are CMake builds.
std::vector<difference> configured_differences(const built_side& base, const built_side& target);

/// The flags of what both have compiled, but for those that `configured_differences` sees. Each
/// difference is there once, however many files have it.
std::vector<difference> compiled_differences(const built_side& base, const built_side& target);

/// The compilers and GPU architectures that two ELF files own to.
std::vector<difference> embedded_differences(const fs::path& base, const fs::path& target);

/// "NVIDIA 12.8.93". Empty unless it is a CMake build that compiles CUDA.
std::string cuda_compiler(const built_side& side);

/// The flags that CMake gives every file of that build.
word_set common_flags(const built_side& side);
}  // namespace photofinish::audit
