#pragma once

#include "transfer/report/findings.hpp"

namespace photofinish::transfer {
/// Unless `shows_every_run`, a sweep leaves out the runs, and all but rank 0's choices by column.
std::string as_text(const findings& found, bool shows_every_run);
std::string as_markdown(const findings& found, bool shows_every_run);

/// `photofinish.run/1`, with the key `transfer` added.
std::string as_json(const findings& found);

/// The states of that JSON, a line each: "state BENCHMARK AXIS=VALUE...".
std::string state_listing(const std::vector<candidate>& candidates);

/// Effective throughput against link speed.
std::string as_svg(const findings& found);
}  // namespace photofinish::transfer
