#pragma once

#include "transfer/measure/station.hpp"

namespace photofinish::transfer {
/// Adds a trial for each candidate. Every rank calls it, and ends with the same findings.
void sweep(job& ranks, const request& asked, station& here,
           const std::vector<candidate>& candidates, findings& found);
}  // namespace photofinish::transfer
