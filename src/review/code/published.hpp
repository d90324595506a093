#pragma once

#include "review/code/code.hpp"

#include <map>

/// The strings that users' scripts depend on, each with its line.
namespace photofinish::review {
using published = std::map<std::string, int>;

/// The long flags that the file accepts, as opposed to those that it passes to other programs.
published flags_in(const code& source, const std::string& path);
published summary_tags_in(const code& source);
}  // namespace photofinish::review
