#include "stats/blocks.hpp"

#include "stats/estimators.hpp"

#include <array>
#include <cmath>

namespace photofinish::stats {
namespace {
constexpr double seconds_per_round = 1;
constexpr double nanosecond = 1e-9;

// A round costs half a second to start on a GPU, so spending this much on more samples is cheap
// beside the extra rounds that a short, jittery state would need.
constexpr double spare_seconds = 0.015;
constexpr block_plan short_state_plan{.blocks = 4, .discarded = 1, .kept = 15};

constexpr std::array sample_plans{
    block_plan{.blocks = 4, .discarded = 1, .kept = 5},
    block_plan{.blocks = 4, .discarded = 1, .kept = 3},
    block_plan{.blocks = 4, .discarded = 1, .kept = 1},
    block_plan{.blocks = 2, .discarded = 1, .kept = 1},
    block_plan{.blocks = 2, .discarded = 0, .kept = 1},
};

constexpr std::array process_plans{
    block_plan{.blocks = 20, .discarded = 0, .kept = 1},
    block_plan{.blocks = 10, .discarded = 0, .kept = 1},
    block_plan{.blocks = 4, .discarded = 0, .kept = 1},
    block_plan{.blocks = 2, .discarded = 0, .kept = 1},
    block_plan{.blocks = 1, .discarded = 0, .kept = 1},
};

double cost_of(const block_plan& plan, double seconds_per_sample) {
  return 2 * plan.blocks * (plan.discarded + plan.kept) * seconds_per_sample;
}

block_plan fullest_that_fits(std::span<const block_plan> plans, double seconds_per_sample) {
  for (const auto& plan : plans) {
    if (cost_of(plan, seconds_per_sample) <= seconds_per_round) return plan;
  }
  return plans.back();
}

/// An empty timed region can read 0, which has no logarithm.
double log_ratio(double base, double target) {
  return std::log(std::max(target, nanosecond) / std::max(base, nanosecond));
}
}  // namespace

block_plan plan_blocks(double seconds_per_sample) {
  if (cost_of(short_state_plan, seconds_per_sample) <= spare_seconds) return short_state_plan;
  return fullest_that_fits(sample_plans, seconds_per_sample);
}

block_plan replan_blocks(block_plan plan, const block& one, const block& other) {
  const auto is_long_and_steady = [](const block& samples) {
    return samples.size() > 3 && mean(samples) > 250e-6 &&
           standard_deviation(samples) < 0.002 * mean(samples);
  };
  if (is_long_and_steady(one) && is_long_and_steady(other)) plan.kept = 3;
  return plan;
}

block_plan plan_process_runs(double seconds_per_run) {
  return fullest_that_fits(process_plans, seconds_per_run);
}

std::vector<double> all_samples(std::span<const block> blocks) {
  std::vector<double> samples;
  for (const auto& kept : blocks) samples.insert(samples.end(), kept.begin(), kept.end());
  return samples;
}

double paired_log_ratio(std::span<const block> base, std::span<const block> target) {
  std::vector<double> ratios(base.size());
  std::ranges::transform(base, target, ratios.begin(), [](const block& from, const block& to) {
    return log_ratio(trimmed_mean(from), trimmed_mean(to));
  });
  return median(ratios);
}

double median_log_ratio(std::span<const block> base, std::span<const block> target) {
  return log_ratio(median(all_samples(base)), median(all_samples(target)));
}

double timer_step(std::span<const double> samples) {
  const auto ordered = sorted(samples);
  double step = 0;
  for (std::size_t i = 1; i < ordered.size(); ++i) {
    const double gap = ordered[i] - ordered[i - 1];
    // Less than that is rounding, not the timer.
    if (gap > nanosecond / 2 && (step == 0 || gap < step)) step = gap;
  }
  return step;
}
}  // namespace photofinish::stats
