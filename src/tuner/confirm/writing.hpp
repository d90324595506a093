#pragma once

#include "tune/user_template.hpp"
#include "tuner/tuning.hpp"

namespace photofinish::tuner {
/// Puts the confirmed winners into the header as it is now, so that edits made meanwhile stay.
/// @throws bad_input if those have spoilt its layout.
void write_header(const tuning& result, const fs::path& file, const strings& axis_names);

/// For each combination of the group's axes; empty unless its winner is confirmed.
std::string filled_in(const tune::user_template& form, const group_result& one, int sm);
}  // namespace photofinish::tuner
