#pragma once

#include "ci/markup.hpp"

namespace photofinish::ci {
/// What `head` changed since it left `base`, with both paths of a rename. A shallow clone is
/// deepened until that point is certain; no other is fetched into.
/// @throws bad_input
strings paths_between(const std::string& base, const std::string& head);

/// One a line, as git quotes them or plain; or parted by NULs.
/// @throws bad_input
strings paths_listed_in(const std::string& file);
}  // namespace photofinish::ci
