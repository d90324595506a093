#pragma once

#include "support/process.hpp"

namespace photofinish::repo {
/// An exit code; see `gh help exit-codes`.
inline constexpr int needs_login = 4;

/// @throws bad_input if it is not installed.
captured gh(std::vector<std::string> arguments);

/// Why a call failed, in gh's own words.
std::string complaint_in(const captured& reply);
}  // namespace photofinish::repo
