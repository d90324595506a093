#include "harness/measure/stopping_rules.hpp"

#include "stats/estimators.hpp"
#include "support/error.hpp"

#include <cmath>
#include <map>
#include <numbers>
#include <utility>

namespace photofinish::harness {
namespace {
/// Keeps the latest `capacity` values, oldest first.
void slide(std::vector<double>& window, std::size_t capacity, double value) {
  if (window.size() == capacity) window.erase(window.begin());
  window.push_back(value);
}

/// Stops once enough time is measured and the relative deviation is small, or has stopped moving.
class stdrel final : public nvbench::stopping_criterion_base {
 public:
  stdrel() : stopping_criterion_base("stdrel", {{"max-noise", 0.005}, {"min-time", 0.5}}) {}

 private:
  void do_initialize() override { m_run = {}; }

  void do_add_measurement(double seconds) override {
    m_run.moments.add(seconds);
    if (m_run.moments.count() < 5) return;
    const double noise = m_run.moments.standard_deviation() / m_run.moments.mean();
    m_run.undefined_in_a_row = std::isfinite(noise) ? 0 : m_run.undefined_in_a_row + 1;
    if (std::isfinite(noise)) slide(m_run.noises, 512, noise);
  }

  bool do_is_finished() override {
    if (m_run.undefined_in_a_row >= 64) return true;
    const auto& noises = m_run.noises;
    if (noises.empty() || m_run.moments.sum() <= m_params.get_float64("min-time")) return false;
    if (noises.back() < m_params.get_float64("max-noise")) return true;
    return noises.size() > 64 && m_run.moments.count() % 16 == 0 &&
           stats::standard_deviation(noises) < 0.05 * stats::mean(noises);
  }

  struct progress {
    stats::running_moments moments;
    std::vector<double> noises;
    int undefined_in_a_row = 0;
  };
  progress m_run;
};

/// Stops once the Shannon entropy of the samples' exact values has stopped growing.
class entropy final : public nvbench::stopping_criterion_base {
 public:
  entropy() : stopping_criterion_base("entropy", {{"max-angle", 0.048}, {"min-r2", 0.36}}) {}

 private:
  void do_initialize() override { m_run = {}; }

  void do_add_measurement(double seconds) override {
    const auto weight = [](double count) { return count < 2 ? 0 : count * std::log2(count); };
    const double seen = ++m_run.occurrences[seconds];
    m_run.weights += weight(seen) - weight(seen - 1);
    const auto count = static_cast<double>(++m_run.count);
    const bool all_equal = m_run.occurrences.size() == 1;
    slide(m_run.bits, 299, all_equal ? 0 : std::log2(count) - m_run.weights / count);
  }

  bool do_is_finished() override {
    if (m_run.count < 2 || m_run.count % 2 != 0) return false;
    const auto trend = stats::fit_line(m_run.bits);
    return std::atan(trend.slope) * 180 / std::numbers::pi <= m_params.get_float64("max-angle") &&
           trend.r_squared >= m_params.get_float64("min-r2");
  }

  struct progress {
    std::map<double, double> occurrences;
    double weights = 0;  // the sum of n log2 n over the occurrences
    std::size_t count = 0;
    std::vector<double> bits;
  };
  progress m_run;
};

class sample_count final : public nvbench::stopping_criterion_base {
 public:
  sample_count()
      : stopping_criterion_base("sample-count", {{"target-samples", std::int64_t{100}}}) {}

 private:
  void do_initialize() override {
    m_left = m_params.get_int64("target-samples");
    if (m_left <= 0) throw bad_input("target-samples must be positive");
  }
  void do_add_measurement(double /*seconds*/) override { --m_left; }
  bool do_is_finished() override { return m_left <= 0; }

  std::int64_t m_left = 0;
};
}  // namespace

precise_rule::precise_rule()
    : stopping_criterion_base(default_stopping_rule, {{"max-error", 0.005},
                                                      {"min-wall-time", 0.05},
                                                      {"max-wall-time", 0.4},
                                                      {"max-samples", std::int64_t{10'000}}}) {}

void precise_rule::do_initialize() {
  m_precision = {};
  m_wall_seconds = 0;
}

void precise_rule::do_add_measurement(double seconds) { m_precision.add(seconds); }

bool precise_rule::is_precise() const {
  return m_precision.relative_error() <= m_params.get_float64("max-error");
}

bool precise_rule::has_most_samples() const {
  return std::cmp_greater_equal(m_precision.moments().count(), m_params.get_int64("max-samples"));
}

bool precise_rule::do_is_finished() {
  // Or a slow and noisy state would settle for `min_samples`, whose interval is very wide.
  constexpr std::size_t fewest_to_give_up = 50;
  const auto& taken = m_precision.moments();
  const double wall = std::max(m_wall_seconds, taken.sum());
  if (has_most_samples()) return true;
  if (wall >= m_params.get_float64("max-wall-time") && taken.count() >= fewest_to_give_up) {
    return true;
  }
  return wall >= m_params.get_float64("min-wall-time") && is_precise();
}

nvbench::criterion_manager::criterion_list built_in_stopping_rules() {
  nvbench::criterion_manager::criterion_list rules;
  rules.push_back(std::make_unique<precise_rule>());
  rules.push_back(std::make_unique<stdrel>());
  rules.push_back(std::make_unique<entropy>());
  rules.push_back(std::make_unique<sample_count>());
  return rules;
}
}  // namespace photofinish::harness
