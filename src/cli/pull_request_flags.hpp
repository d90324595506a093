#pragma once

#include "cli/race_flags.hpp"

/// What `ab` does for a pull request, and for CI.
namespace photofinish::cli {
struct pull_request_options {
  bool comment = false;
  bool report_only = false;
};

flag_list pull_request_flags(ab::request& asked, pull_request_options& options);

/// @throws bad_input for flags that do not go together.
void check(const pull_request_options& options, const ab::request& asked);

/// Prints the report, then posts it if asked to, so that a failure to post loses nothing.
exit_code deliver(const compare::comparison& result, const output_options& output,
                  const pull_request_options& options);
}  // namespace photofinish::cli
