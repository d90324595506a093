#pragma once

#include "tune/user_template.hpp"
#include "tuner/tuning.hpp"

namespace photofinish::tuner {
/// Puts the confirmed winners into the header as it is now, so that edits made meanwhile stay.
/// Notes that there were some, since the race has not seen them.
/// @throws bad_input if they have spoilt its layout, or are to an entry that would be replaced.
void write_header(tuning& result, const tune::policy_header& as_raced, const fs::path& file,
                  const strings& axis_names);

/// For each combination of the group's axes; empty unless its winner is confirmed.
std::string filled_in(const tune::user_template& form, const group_result& one, int sm);
}  // namespace photofinish::tuner
