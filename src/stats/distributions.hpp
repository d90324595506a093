#pragma once

#include <cstddef>
#include <span>

namespace photofinish::stats {
/// The value that Student's t exceeds with probability `tail`.
double upper_t_quantile(double tail, std::size_t degrees_of_freedom);

/// The exact two-sided Mann-Whitney p-value of `high` lying above `low`. A tie counts against
/// that, and evidence for the other direction gives 1.
double rank_p_value(std::span<const double> high, std::span<const double> low);

/// The chance of `events` or more in `trials`, each having the chance `rate`.
double binomial_tail(std::size_t events, std::size_t trials, double rate);
}  // namespace photofinish::stats
