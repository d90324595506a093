#pragma once

#include "tune/features.hpp"

#include <cstddef>
#include <random>
#include <span>
#include <vector>

namespace photofinish::tune {
struct prediction {
  double mean = 0;
  double deviation = 0;
};

/// A column for each feature, with a row for each variant.
struct feature_table {
  feature_table(const std::vector<feature>& features, const std::vector<variant>& variants);

  std::size_t rows = 0;
  std::vector<std::vector<float>> columns;
};

/// Regression in which two variants' results correlate as exp(-sum of weighted differences).
/// Small weights make the knobs' effects add up, and large ones let them interact.
class gaussian_process {
 public:
  explicit gaussian_process(const std::vector<feature>& features);

  /// Moves the weights and the noise by `steps` of Metropolis sampling from their posterior, so
  /// that successive predictions span what few results leave open. `results` are of the first rows.
  void resample(const feature_table& known, std::span<const double> results, int steps,
                std::mt19937_64& random);

  /// Rows of `known` beyond the results are awaited: they narrow the deviation near them, no more.
  std::vector<prediction> predict(const feature_table& known, std::span<const double> results,
                                  const feature_table& candidates) const;

 private:
  /// For each pair of the first `rows`, packed as a lower triangle.
  std::vector<float> distances(const feature_table& known, std::size_t rows) const;

  std::vector<feature::effect> m_effects;
  std::vector<double> m_usual_logs;  // of each feature's weight, and last of the noise
  std::vector<double> m_logs;
};
}  // namespace photofinish::tune
