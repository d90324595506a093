#pragma once

#include "ab/plan.hpp"

namespace photofinish::cli {
/// On a terminal, in the foreground, and not in CI.
bool someone_can_answer();

/// Shows the plan and asks. With no answer it goes on after a while, so that an unattended script
/// is not held up for good, unless the code is someone else's.
bool confirm(const ab::plan& planned);
}  // namespace photofinish::cli
