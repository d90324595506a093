#pragma once

#include "tuner/variants/recipe.hpp"

namespace photofinish::tuner {
/// A benchmark's arguments, with `changes` in place of what they speak of: an `-a` replaces that of
/// the same axis, any `-b` replaces every `-b` and what follows it, and other words replace the
/// rest.
strings overridden(const strings& arguments, const strings& changes);

/// Those that may change what a cell does, and do not just choose the cells.
strings beyond_selection(const strings& arguments);

/// Up to three odd sizes between those given and below the least, so none needs more memory.
std::vector<std::int64_t> sizes_among(std::vector<std::int64_t> seen);
}  // namespace photofinish::tuner
