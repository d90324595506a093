#pragma once

#include <limits>

namespace photofinish {
/// Seconds on the steady clock. Deadlines are values of this clock.
double now();
inline constexpr double never = std::numeric_limits<double>::infinity();

/// From here on, SIGINT, SIGTERM and SIGHUP make every wait below throw `interrupted`.
void catch_interrupts();

/// False if the deadline came first.
bool wait_until_readable(int file, double deadline);
void sleep_until(double deadline);
}  // namespace photofinish
