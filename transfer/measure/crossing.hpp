#pragma once

#include <cmath>
#include <functional>
#include <optional>

namespace photofinish::transfer {
/// The link speed at which `speed_up_at` falls through 1. It walks from `guess` until it has
/// measured a speed on each side, and interpolates. Nothing if a speed cannot be measured.
inline std::optional<double> find_crossing(
    double guess, const std::function<std::optional<double>(double rate)>& speed_up_at) {
  constexpr double step = 1.2;
  constexpr int most_steps = 12;
  double rate = guess / std::sqrt(step);
  auto gain = speed_up_at(rate);
  for (int taken = 0; gain && taken < most_steps; ++taken) {
    const double next_rate = *gain > 1 ? rate * step : rate / step;
    const auto next_gain = speed_up_at(next_rate);
    if (next_gain && (*next_gain > 1) != (*gain > 1)) {
      return rate * std::pow(next_rate / rate, std::log(*gain) / std::log(*gain / *next_gain));
    }
    rate = next_rate;
    gain = next_gain;
  }
  return std::nullopt;
}
}  // namespace photofinish::transfer
