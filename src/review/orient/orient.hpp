#pragma once

#include "review/gather/change.hpp"

/// How to approach a change. None of this is a finding.
namespace photofinish::review {
/// By role, and within one what is included before what includes it. Each has its reason.
std::vector<changed_file> in_reading_order(change& reviewed);

/// Those that the changed lines and files touch: ours, then the project's.
std::vector<raised_contract> contracts_touched(change& reviewed,
                                               const std::vector<changed_file>& in_order);

/// The configured suites that the change reaches; without any, the benchmark sources that it does.
std::vector<suite_to_race> suites_for(change& reviewed);
}  // namespace photofinish::review
