#pragma once

#include "saved/saved.hpp"
#include "support/error.hpp"

namespace photofinish::cli {
/// From its file or its race's folder, without the samples.
/// @throws bad_input
inline compare::comparison saved_comparison(const std::string& path) {
  auto content = saved::open(path, {}, formats::samples::leave, {});
  if (auto* found = std::get_if<compare::comparison>(&content)) return std::move(*found);
  throw bad_input(path + " is one run, not a saved comparison");
}
}  // namespace photofinish::cli
