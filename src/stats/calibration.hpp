#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace photofinish::stats {
struct correlation {
  double value = 0;
  std::size_t pairs = 0;

  /// Too large to be chance, and large enough to break the false-alarm promise.
  bool is_clearly_positive() const;
};

/// The correlation of each round with the next, after removing each lead's mean. Every series
/// holds one state's observations in one race, and counts by its length, not its noise.
correlation lag_one_correlation(std::span<const std::vector<double>> series);

/// Whether this many races with a false alarm are more than chance allows under the promise.
bool breaks_the_promise(std::size_t alarms, std::size_t races);
}  // namespace photofinish::stats
