#pragma once

#include <optional>
#include <span>
#include <vector>

namespace photofinish::stats {
/// The tail is the slowest 3% of samples.
inline constexpr double tail_quantile = 0.97;

/// Where each side's tail begins, as a multiple of its typical sample.
struct tail_ratios {
  double base;
  double target;
};

/// The tails, if one side's lies well beyond nearly all of the other's samples, in many rounds.
/// Each element of `base` and `target` holds the samples of one round.
std::optional<tail_ratios> moved_tail(std::span<const std::vector<double>> base,
                                      std::span<const std::vector<double>> target,
                                      double threshold);
}  // namespace photofinish::stats
