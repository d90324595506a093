#pragma once

#include "transfer/report/findings.hpp"

namespace photofinish::transfer {
/// Each rank's runs are shown for a single trial, or if `shows_every_run`.
std::string as_text(const findings& found, bool shows_every_run);
std::string as_markdown(const findings& found, bool shows_every_run);

/// `photofinish.run/1`, with the key `transfer` added.
std::string as_json(const findings& found);

/// The states of that JSON, a line each: "state BENCHMARK AXIS=VALUE...".
std::string state_listing(const std::vector<candidate>& candidates);

/// Effective throughput against link speed.
std::string as_svg(const findings& found);
}  // namespace photofinish::transfer
