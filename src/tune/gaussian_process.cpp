#include "tune/gaussian_process.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace photofinish::tune {
namespace {
constexpr double least_noise = 1e-5;    // keeps the factorisation stable with distances in floats
constexpr double usual_noise = 0.003;   // as a share of the results' variance
constexpr double spread_of_logs = 1.5;  // of the prior around each usual weight

std::size_t row_start(std::size_t row) { return row * (row + 1) / 2; }

double dot(const double* a, const double* b, std::size_t count) {
  return std::transform_reduce(a, a + count, b, 0.0);
}

/// Adds the weighted difference between `from` and each of `column`'s first values.
void add_differences(feature::effect kind, float weight, float from, const float* column,
                     std::span<float> sums) {
  const auto add = [&](auto difference) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += weight * difference(column[i] - from);
  };
  switch (kind) {
    case feature::effect::smooth:
      return add([](float gap) { return gap * gap; });
    case feature::effect::rough:
      return add([](float gap) { return std::abs(gap); });
    case feature::effect::unordered:
      return add([](float gap) { return gap != 0 ? 1.0F : 0.0F; });
  }
}

void add_pairs(feature::effect kind, double weight, const std::vector<float>& column,
               std::size_t rows, std::vector<float>& sums) {
  for (std::size_t row = 0; row < rows; ++row) {
    add_differences(kind, static_cast<float>(weight), column[row], column.data(),
                    std::span(sums).subspan(row_start(row), row));
  }
}

/// Ordinary kriging: the level and the scale are those most likely for the given correlations.
struct fit {
  fit(const std::vector<float>& distances, std::size_t rows, double noise,
      std::span<const double> results)
      : factor(distances.size()), residuals(results.begin(), results.end()) {
    for (std::size_t i = 0; i < rows; ++i) {
      double* row = &factor[row_start(i)];
      for (std::size_t j = 0; j < i; ++j) {
        const double* above = &factor[row_start(j)];
        row[j] = (std::exp(-distances[row_start(i) + j]) - dot(row, above, j)) / above[j];
      }
      row[i] = std::sqrt(std::max(1 + least_noise + noise - dot(row, row, i), least_noise));
    }
    const auto count = results.size();
    std::vector<double> ones(count, 1);
    whiten(ones);
    whiten(residuals);
    const double certainty = dot(ones.data(), ones.data(), count);
    level = dot(ones.data(), residuals.data(), count) / certainty;
    for (std::size_t i = 0; i < count; ++i) {
      residuals[i] -= level * ones[i];
      log_likelihood -= std::log(factor[row_start(i) + i]);
    }
    const auto freedom = static_cast<double>(count - 1);
    variance = std::max(dot(residuals.data(), residuals.data(), count) / freedom, 1e-12);
    log_likelihood -= (freedom * std::log(variance) + std::log(certainty)) / 2;
  }

  void whiten(std::vector<double>& values) const {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double* row = &factor[row_start(i)];
      values[i] = (values[i] - dot(row, values.data(), i)) / row[i];
    }
  }

  std::vector<double> factor;     // Cholesky's, of the correlations
  std::vector<double> residuals;  // whitened
  double level = 0;
  double variance = 0;
  double log_likelihood = 0;
};
}  // namespace

feature_table::feature_table(const std::vector<feature>& features,
                             const std::vector<variant>& variants)
    : rows(variants.size()) {
  for (const auto& each : features) {
    auto& column = columns.emplace_back(rows);
    for (std::size_t i = 0; i < rows; ++i) column[i] = static_cast<float>(each.of(variants[i]));
  }
}

gaussian_process::gaussian_process(const std::vector<feature>& features) {
  for (const auto& each : features) {
    m_effects.push_back(each.kind);
    m_usual_logs.push_back(std::log(each.usual_weight));
  }
  m_usual_logs.push_back(std::log(usual_noise));
  m_logs = m_usual_logs;
}

std::vector<float> gaussian_process::distances(const feature_table& known, std::size_t rows) const {
  std::vector<float> sums(row_start(rows));
  for (std::size_t f = 0; f < m_effects.size(); ++f) {
    add_pairs(m_effects[f], std::exp(m_logs[f]), known.columns[f], rows, sums);
  }
  return sums;
}

void gaussian_process::resample(const feature_table& known, std::span<const double> results,
                                int steps, std::mt19937_64& random) {
  const auto rows = results.size();
  auto sums = distances(known, rows);
  double likelihood = fit(sums, rows, std::exp(m_logs.back()), results).log_likelihood;
  std::normal_distribution<double> normal(0, spread_of_logs);
  std::exponential_distribution<double> leniency;
  for (int step = 0; step < steps; ++step) {
    const auto f = random() % m_logs.size();
    const double before = m_logs[f];
    // This move keeps the normal prior as it is, so the likelihood alone decides.
    m_logs[f] = m_usual_logs[f] + 0.6 * (before - m_usual_logs[f]) + 0.8 * normal(random);
    auto moved = sums;
    if (f < m_effects.size()) {
      add_pairs(m_effects[f], std::exp(m_logs[f]) - std::exp(before), known.columns[f], rows,
                moved);
    }
    const double proposed = fit(moved, rows, std::exp(m_logs.back()), results).log_likelihood;
    if (proposed + leniency(random) > likelihood) {
      likelihood = proposed;
      sums = std::move(moved);
    } else {
      m_logs[f] = before;
    }
  }
}

std::vector<prediction> gaussian_process::predict(const feature_table& known,
                                                  std::span<const double> results,
                                                  const feature_table& candidates) const {
  const fit fitted(distances(known, known.rows), known.rows, std::exp(m_logs.back()), results);
  const auto count = candidates.rows;
  std::vector<prediction> predictions(count, {fitted.level, 1});
  std::vector<std::vector<float>> whitened(known.rows, std::vector<float>(count));
  for (std::size_t i = 0; i < known.rows; ++i) {
    auto& line = whitened[i];
    for (std::size_t f = 0; f < m_effects.size(); ++f) {
      add_differences(m_effects[f], static_cast<float>(std::exp(m_logs[f])), known.columns[f][i],
                      candidates.columns[f].data(), line);
    }
    for (auto& value : line) value = std::exp(-value);
    const double* row = &fitted.factor[row_start(i)];
    for (std::size_t j = 0; j < i; ++j) {
      const auto share = static_cast<float>(row[j]);
      for (std::size_t c = 0; c < count; ++c) line[c] -= share * whitened[j][c];
    }
    const double residual = i < results.size() ? fitted.residuals[i] : 0;
    for (std::size_t c = 0; c < count; ++c) {
      line[c] /= static_cast<float>(row[i]);
      predictions[c].mean += line[c] * residual;
      predictions[c].deviation -= line[c] * line[c];
    }
  }
  for (auto& each : predictions) {
    each.deviation = std::sqrt(fitted.variance * std::max(each.deviation, least_noise));
  }
  return predictions;
}
}  // namespace photofinish::tune
