#pragma once

#include "tuner/variants/recipe.hpp"

namespace photofinish::tuner {
/// What builds a benchmark, apart from the project's sources.
struct toolchain {
  /// "CUDA 12.8.93", or else a host compiler's own name for itself. It may be empty.
  std::string name;
  /// Of the compilers' versions and the flags that the environment gives them. It holds no path.
  std::string digest;
  /// Of the files that the commands name, such as libraries, which may differ between machines.
  std::string files_digest;
  /// Where the running photofinish is installed.
  fs::path prefix;
};

toolchain toolchain_of(const recipe& how);
}  // namespace photofinish::tuner
