#include "transfer/report/summary.hpp"

#include "stats/distributions.hpp"
#include "stats/estimators.hpp"

#include <tuple>

namespace photofinish::transfer {
namespace {
std::vector<double> logarithms(std::vector<double> values) {
  for (auto& value : values) value = std::log(value);
  return values;
}

double variance_of_mean(const std::vector<double>& values) {
  return std::pow(stats::standard_deviation(values), 2) / static_cast<double>(values.size());
}

bool shrinks(const findings& found, const trial& of) { return compression_ratio(found, of) > 1; }

speed_up::bounds bounds_of(const speed_up& gain) {
  return gain.interval.value_or(speed_up::bounds{gain.value, gain.value});
}
}  // namespace

double busiest_raw_bytes(const findings& found) {
  std::uint64_t most = 0;
  for (const auto& rank : found.ranks) most = std::max(most, rank.counts.raw_bytes);
  return static_cast<double>(most);
}

std::vector<double> job_seconds(const findings& found, const trial& of, phase which) {
  std::vector<double> seconds(found.runs);
  for (std::size_t run = 0; run < found.runs; ++run) {
    run_times slowest;
    for (const auto& rank : of.ranks) {
      std::ranges::transform(slowest.seconds, rank.runs[found.warm_ups + run].seconds,
                             slowest.seconds.begin(), std::ranges::max);
    }
    slowest.sum_serial();
    seconds[run] = slowest[which];
  }
  return seconds;
}

std::vector<double> pooled_seconds(const findings& found, phase which) {
  std::vector<double> all;
  for (const auto& each : found.trials) {
    if (!each.failure.empty()) continue;
    for (const double seconds : job_seconds(found, each, which)) all.push_back(seconds);
  }
  return all;
}

double median_job_seconds(const findings& found, const trial& of, phase which) {
  return stats::median(job_seconds(found, of, which));
}

std::optional<double> compression_ratio(const findings& found, const trial& of) {
  double raw = 0;
  double wire = 0;
  for (const auto& rank : found.ranks) raw += static_cast<double>(rank.counts.raw_bytes);
  for (const auto& rank : of.ranks) wire += static_cast<double>(rank.wire_bytes);
  return wire > 0 ? std::optional(raw / wire) : std::nullopt;
}

std::size_t segments_finished_at_once(const findings& found, const trial& of) {
  return found.on == processor::gpu ? 1 : of.lanes;
}

link_model model_of(const findings& found, const trial& of) {
  const auto& busiest = *std::ranges::max_element(of.ranks, {}, &rank_trial::wire_bytes);
  return {.raw_bytes = busiest_raw_bytes(found),
          .wire_bytes = static_cast<double>(busiest.wire_bytes),
          .codec_seconds = median_job_seconds(found, of, phase::compress) +
                           median_job_seconds(found, of, phase::decompress),
          .overlap_seconds = median_job_seconds(found, of, phase::overlap),
          .last_steps = static_cast<double>(busiest.segments) /
                        static_cast<double>(segments_finished_at_once(found, of)),
          .paths = of.paths};
}

speed_up speed_up_of(const findings& found, const trial& of, schedule how) {
  const auto raw = logarithms(pooled_seconds(found, phase::raw));
  const auto compressed = logarithms(job_seconds(found, of, phase_of(how)));
  const double centre = stats::mean(raw) - stats::mean(compressed);
  speed_up gain{.value = std::exp(centre)};
  if (found.runs < 2) return gain;
  // Bonferroni's share of 5%, and the degrees of freedom of the smaller sample.
  const double tail = 0.025 / static_cast<double>(2 * found.trials.size());
  const double margin = stats::upper_t_quantile(tail, found.runs - 1) *
                        std::sqrt(variance_of_mean(raw) + variance_of_mean(compressed));
  gain.interval = {std::exp(centre - margin), std::exp(centre + margin)};
  return gain;
}

bool contends(const findings& found, const trial& of) {
  if (!of.failure.empty() || busiest_raw_bytes(found) == 0) return false;
  return !of.tried.is_per_column() || std::ranges::any_of(of.ranks, [](const rank_trial& rank) {
    return std::ranges::count(rank.codecs, algorithm::none, &codec::kind) < std::ssize(rank.codecs);
  });
}

std::vector<contender> ranking(const findings& found) {
  const auto standing = [&](const contender& entry) {
    return std::tuple(shrinks(found, *entry.of), bounds_of(entry.gain).low > 1, entry.gain.value);
  };
  std::vector<contender> all;
  for (const auto& each : found.trials) {
    if (!contends(found, each)) continue;
    for (const auto how : {schedule::pipelined, schedule::serial}) {
      const contender entry{&each, how, speed_up_of(found, each, how)};
      const auto is_behind = [&](auto& other) { return standing(other) < standing(entry); };
      all.insert(std::ranges::find_if(all, is_behind), entry);
    }
  }
  return all;
}

std::vector<const trial*> widest_paying(const findings& found) {
  const auto limit = [&](const trial& of) {
    return model_of(found, of).break_even(schedule::pipelined).value_or(0);
  };
  std::vector<const trial*> best;
  for (const auto& each : found.trials) {
    if (!contends(found, each)) continue;
    // An algorithm's trials are adjacent.
    if (best.empty() || best.back()->tried.kind != each.tried.kind) best.push_back(&each);
    if (limit(each) > limit(*best.back())) best.back() = &each;
  }
  return best;
}

verdict verdict_of(const findings& found) {
  for (const auto& each : found.trials) {
    if (!each.failure.empty()) return verdict::wrong_output;
  }
  const auto all = ranking(found);
  if (all.empty()) return verdict::nothing_sent;
  const auto [low, high] = bounds_of(all.front().gain);
  // Sending as many bytes or more cannot be a reason to compress, whatever the noise.
  if (high < 1 || !shrinks(found, *all.front().of)) return verdict::send_raw;
  return low > 1 ? verdict::compress : verdict::unresolved;
}
}  // namespace photofinish::transfer
