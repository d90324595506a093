#include "harness/measure/timers.hpp"

#include "stats/estimators.hpp"
#include "support/wait.hpp"

#include <algorithm>

namespace photofinish::harness {
namespace {
using nvbench::detail::launcher_ref;
using nvbench::detail::region_timer;

// Spreads the few microseconds that a pair of events costs. Fixed, so that runs are comparable.
constexpr int launches_per_graph = 64;

double median_time(gpu_work work, const std::string& timer, bool launches_a_kernel) {
  auto launcher = [&](nvbench::launch& launch, region_timer& region) {
    region.start();
    if (launches_a_kernel) {
      device::check(device::launch_empty_kernel(launch.get_stream()), "launching an empty kernel");
    }
    region.stop();
  };
  work.launcher = launcher_ref::to(launcher);
  timed_work timed(work, {.probes_clock = true, .timer = timer});
  timed.source().warm_up();
  std::vector<double> times(21);
  for (double& seconds : times) seconds = timed.source().take().seconds();
  return stats::median(times);
}
}  // namespace

gpu_sampler gpu_work::sampler(gpu_sampling how) const {
  return {launcher, *stream, now, *timer, std::move(how)};
}

timed_work::timed_work(const gpu_work& work, gpu_sampling how)
    : m_work(work), m_source(set_up(std::move(how))) {}

gpu_sampler timed_work::set_up(gpu_sampling how) {
  if (how.timer == "cupti") {
    m_trace = device::trace_work();
    m_work.timer->read_from(m_trace.get());
  } else if (how.timer == "graph") {
    m_graph = device::capture_graph(*m_work.stream, [&] {
      nvbench::launch launch(*m_work.stream);
      ignored_timer untimed;
      for (int i = 0; i < launches_per_graph; ++i) m_work.launcher(launch, untimed);
    });
    m_replay = [this](nvbench::launch& launch, region_timer& region) {
      region.start();
      device::check(cudaGraphLaunch(m_graph.get(), launch.get_stream()), "replaying the graph");
      region.stop();
    };
    m_work.launcher = launcher_ref::to(m_replay);
    how.launches = launches_per_graph;
  }
  return m_work.sampler(std::move(how));
}

results::traced_work trace_calls(const gpu_work& work) try {
  constexpr int most_calls = 5;
  constexpr double enough_seconds = 1;
  const auto trace = device::trace_launches();
  const auto take_launches = [&] {
    device::check(cudaDeviceSynchronize(), "running the benchmark's work");
    return trace->take_launches();
  };
  results::gpu_operations launches;
  auto source = work.sampler(
      {.holds = false,
       .before_region = [&] { take_launches(); },
       .after_region = [&] { std::ranges::move(take_launches(), std::back_inserter(launches)); }});
  // The first call pays for CUPTI's own set-up.
  source.take();
  launches.clear();
  int calls = 0;
  for (const double started = now(); calls < most_calls; ++calls) {
    if (calls > 0 && now() - started > enough_seconds) break;
    source.take();
  }
  return results::mean_call(launches, calls);
} catch (const device::unavailable& why) {
  return {.obstacle = why.what()};
}

double time_of_empty_kernel(const gpu_work& place, const std::string& timer) {
  return median_time(place, timer, true);
}

double time_of_nothing(const gpu_work& place) { return median_time(place, "events", false); }
}  // namespace photofinish::harness
