#include "harness/measure/loops.hpp"

#include "harness/measure/stopping_rules.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace photofinish::harness {
namespace {
/// Finer digits are rounding error, and would double the size of a result file.
double to_picoseconds(double seconds) { return std::round(seconds * 1e12) / 1e12; }

double timeout_of(const nvbench::detail::settings& settings) {
  return settings.timeout < 0 ? HUGE_VAL : settings.timeout;
}

stop_reason why_it_finished(const precise_rule* rule) {
  if (rule == nullptr) return stop_reason::criterion;
  if (rule->is_precise()) return stop_reason::precise;
  return rule->has_most_samples() ? stop_reason::max_samples : stop_reason::max_wall_time;
}
}  // namespace

const char* name(stop_reason reason) {
  return std::array{"precise", "max-wall-time", "max-samples", "criterion", "timeout", "run-once"}
      [static_cast<std::size_t>(reason)];
}

void measurement::add(const sample& taken) {
  samples.cpu.push_back(to_picoseconds(taken.cpu));
  if (taken.gpu) samples.gpu.push_back(to_picoseconds(*taken.gpu));
  if (taken.sm_clock) samples.sm_clock.push_back(std::round(*taken.sm_clock));
}

double relative_error(const measurement& measured) {
  stats::mean_precision precision;
  for (const double seconds : measured.samples.times()) precision.add(seconds);
  return precision.relative_error();
}

sample warm_up(sampler& source, const nvbench::detail::settings& settings) {
  const double started = source.now();
  const double limit = settings.cold_max_warmup_walltime;
  sample last = source.warm_up();
  for (std::int64_t run = 1; run < settings.cold_warmup_runs; ++run) {
    if (limit >= 0 && source.now() - started > limit) break;
    last = source.warm_up();
  }
  return last;
}

measurement collect(sampler& source, const nvbench::detail::settings& settings,
                    throttle_guard throttle) {
  auto& criterion = nvbench::criterion_manager::get().get_criterion(settings.criterion);
  auto* const precise = dynamic_cast<precise_rule*>(&criterion);
  criterion.initialize(settings.criterion_parameters);
  measurement measured(source);
  const double started = source.now();
  while (true) {
    const sample taken = source.take();
    measured.wall_seconds = source.now() - started;
    const bool timed_out = measured.wall_seconds > timeout_of(settings);
    if (!source.found_hidden_sync() && !throttle.accepts(taken, !timed_out)) continue;

    measured.add(taken);
    criterion.add_measurement(measured.samples.times().back());
    if (precise != nullptr) {
      precise->set_wall_seconds(measured.wall_seconds - throttle.seconds_slept());
    }
    const bool finished =
        std::ssize(measured.samples.cpu) >= settings.min_samples && criterion.is_finished();
    if (!finished && !timed_out) continue;
    measured.stopped_by = finished ? why_it_finished(precise) : stop_reason::timeout;
    return measured;
  }
}

double batch_seconds(const nvbench::detail::settings& settings) {
  // Thousands of tiny launches, or ten long ones, already average as well as the cold samples do.
  constexpr double quick_seconds = 0.02;
  const bool quick =
      settings.criterion == default_stopping_rule && !settings.batch_target_time_was_chosen;
  return quick ? quick_seconds : settings.batch_target_time;
}

batch_result run_batches(gpu_sampler& source, const nvbench::detail::settings& settings,
                         std::int64_t fewest_launches) {
  const double started = source.now();
  const double target = batch_seconds(settings);
  // No launch is quicker than this, even one that queues nothing.
  constexpr double least_seconds = 1e-7;
  double seconds_per_launch = std::max(source.take_batch(1), least_seconds);
  batch_result total;
  while (total.gpu_seconds < target || total.launches < fewest_launches) {
    total.timed_out = total.launches > 0 && total.wall_seconds > timeout_of(settings);
    if (total.timed_out) break;
    const double wanted = std::max((target - total.gpu_seconds) / seconds_per_launch,
                                   static_cast<double>(fewest_launches - total.launches));
    const double affordable = (timeout_of(settings) - total.wall_seconds) / seconds_per_launch;
    // The first estimate leaves out the host's pace, so the first batch is kept short.
    const double most = total.launches == 0 ? std::min(affordable, 1000.0) : affordable;
    const auto launches = std::max<std::int64_t>(1, std::llround(std::min(wanted, most)));

    total.gpu_seconds += source.take_batch(launches);
    total.launches += launches;
    total.wall_seconds = source.now() - started;
    seconds_per_launch =
        std::max(total.gpu_seconds / static_cast<double>(total.launches), least_seconds);
  }
  return total;
}
}  // namespace photofinish::harness
