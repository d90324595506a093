#pragma once

#include "support/wait.hpp"

#include <algorithm>

namespace photofinish::ab {
/// A race saves as it goes, so that even `kill -9` leaves a report. This passes over as many calls
/// of `save` as keeps that to a twentieth of the time.
auto paced(auto save, double least_pause = 0) {
  return [=, next = now() + least_pause](const auto&... arguments) mutable {
    const double started = now();
    if (started < next) return;
    save(arguments...);
    next = now() + std::max(least_pause, 20 * (now() - started));
  };
}
}  // namespace photofinish::ab
