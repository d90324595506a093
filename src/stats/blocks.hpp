#pragma once

#include <cstddef>
#include <span>
#include <vector>

/// How one round samples one state, and the single number that comes of it.
namespace photofinish::stats {
/// The kept samples of one turn, in seconds.
using block = std::vector<double>;

struct block_plan {
  int blocks;  // per side
  int discarded;
  int kept;

  bool operator==(const block_plan&) const = default;
};

/// The fullest plan that takes about a second for both sides, down to ABBA with a sample each.
block_plan plan_blocks(double seconds_per_sample);

/// The plan for the rest of a round, given each side's first block. Long samples that all agree
/// need fewer repeats.
block_plan replan_blocks(block_plan plan, const block& one, const block& other);

/// For when every sample is a whole process: none is discarded, and the least is AB.
block_plan plan_process_runs(double seconds_per_run);

/// Whether the lead takes this turn, in the order ABBAABBA.
constexpr bool is_leads_turn(int turn) { return (turn + 1) % 4 < 2; }

std::vector<double> all_samples(std::span<const block> blocks);

/// For sides that took turns: the median, over adjacent blocks, of ln(target / base).
double paired_log_ratio(std::span<const block> base, std::span<const block> target);

/// For sides that ran one after the other: ln(target / base) of their medians.
double median_log_ratio(std::span<const block> base, std::span<const block> target);

/// An upper bound on the timer's step: the least gap between unequal samples, 0 if all are equal.
double timer_step(std::span<const double> samples);
}  // namespace photofinish::stats
