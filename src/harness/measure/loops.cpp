#include "harness/measure/loops.hpp"

#include <nvbench/criterion_manager.cuh>

#include <algorithm>
#include <cmath>

namespace photofinish::harness {
void sample_set::add(const sample& taken) {
  cpu.push_back(taken.cpu);
  if (taken.gpu) gpu.push_back(*taken.gpu);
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

sample_set collect(sampler& source, const nvbench::detail::settings& settings) {
  auto& criterion = nvbench::criterion_manager::get().get_criterion(settings.criterion);
  criterion.initialize(settings.criterion_parameters);
  sample_set samples;
  const double started = source.now();
  while (!samples.timed_out) {
    const sample taken = source.take();
    samples.add(taken);
    criterion.add_measurement(taken.seconds());
    samples.wall_seconds = source.now() - started;
    if (std::ssize(samples.cpu) >= settings.min_samples && criterion.is_finished()) break;
    samples.timed_out = samples.wall_seconds > settings.timeout;
  }
  return samples;
}

batch_result run_batches(gpu_sampler& source, const nvbench::detail::settings& settings,
                         std::int64_t fewest_launches) {
  const double started = source.now();
  // No launch is quicker than this, even one that queues nothing.
  constexpr double least_seconds = 1e-7;
  double seconds_per_launch = std::max(source.take_batch(1), least_seconds);
  batch_result total;
  while (total.gpu_seconds < settings.batch_target_time || total.launches < fewest_launches) {
    total.timed_out = total.launches > 0 && total.wall_seconds > settings.timeout;
    if (total.timed_out) break;
    const double wanted =
        std::max((settings.batch_target_time - total.gpu_seconds) / seconds_per_launch,
                 static_cast<double>(fewest_launches - total.launches));
    const double affordable = (settings.timeout - total.wall_seconds) / seconds_per_launch;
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
