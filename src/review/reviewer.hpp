#pragma once

#include "review/gather/change.hpp"
#include "review/review.hpp"

namespace photofinish::review {
/// Gives `brief` to the outside program, and merges what it returns into the report. If it fails,
/// the report says why.
void consult_reviewer(const request& asked, const std::string& brief, change& reviewed,
                      report& into);
}  // namespace photofinish::review
