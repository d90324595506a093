#include "harness/run/standalone_session.hpp"

#include "harness/measure/counters.hpp"
#include "harness/measure/log_texts.hpp"
#include "harness/measure/summaries.hpp"
#include "stats/estimators.hpp"
#include "support/format.hpp"
#include "support/wait.hpp"

#include <algorithm>

namespace photofinish::harness {
namespace {
using nvbench::log_level;
namespace exec_flag = nvbench::exec_tag::flag;

measurement single_sample(sampler& source) {
  measurement measured(source);
  const double started = source.now();
  measured.add(source.warm_up());
  measured.wall_seconds = source.now() - started;
  measured.stopped_by = stop_reason::run_once;
  return measured;
}

double remembered(auto& known, const auto& key, auto measure) {
  if (!known.contains(key)) known.emplace(key, measure());
  return known.at(key);
}
}  // namespace

void standalone_session::log(log_level level, const std::string& message) {
  m_log.emplace_back(level, message);
  session::log(level, message);
}

void standalone_session::before_function(nvbench::state& state) {
  m_memory_trace.reset();
  m_peak_memory.reset();
  if (!state.get_benchmark().get_collects_peak_memory() || state.get_run_once()) return;
  try {
    m_memory_trace = device::trace_memory();
  } catch (const device::unavailable& why) {
    warn(formatted("No peak memory: {}.", why.what()));
  }
}

void standalone_session::before_timing(nvbench::state& state, const gpu_work& work) {
  // Tracing slows CUDA's calls, so it ends before anything is timed.
  if (const auto trace = std::move(m_memory_trace)) m_peak_memory = trace->peak_bytes();
  if (state.is_cupti_required()) read_counters(state, work);
}

void standalone_session::read_counters(nvbench::state& state, const gpu_work& work) {
  try {
    const auto run = collect_counters(state, work);
    log(log_level::pass, formatted("CUPTI: {:.2f}s total wall, {}x", run.wall_seconds, run.passes));
  } catch (const device::unavailable& why) {
    warn(formatted("No hardware counters: {}.", why.what()));
  } catch (const std::exception& error) {
    warn(formatted("Reading the hardware counters failed: {}", error.what()));
    throw;
  }
}

throttle_guard standalone_session::throttle_for(const nvbench::state& state, unsigned flags) {
  const auto& gpu = state.get_device();
  // A GPU that waits for its host may slow down by design.
  if (!gpu || (flags & exec_flag::sync) != 0) return throttle_guard();
  return throttle_guard({.lowest_clock = static_cast<double>(gpu->get_sm_default_clock_rate()) *
                                         state.get_throttle_threshold(),
                         .recovery_delay = state.get_throttle_recovery_delay(),
                         .sleep = [](double seconds) { sleep_until(now() + seconds); },
                         .warn = [this](const std::string& message) { warn(message); }});
}

void standalone_session::measure(nvbench::state& state, unsigned flags, sampler& source) {
  const auto& settings = state.get_settings();
  if (settings.run_once) {
    const auto measured = single_sample(source);
    record(state, measured);
    summarize_ending(state, measured);
    return;
  }
  if (const double seconds = warm_up(source, settings).seconds(); seconds < settings.skip_time) {
    state.skip(formatted("The warm-up took {:.3g} s, under the skip time of {:.3g} s", seconds,
                         settings.skip_time));
    throw state_abandoned{};
  }
  const auto measured = collect(source, settings, throttle_for(state, flags));
  record(state, measured);
  log(log_level::info, ending_text(measured, settings));

  auto* const gpu = dynamic_cast<gpu_sampler*>(&source);
  const bool wants_batch = (flags & exec_flag::no_batch) == 0 && !settings.skip_batched;
  if (gpu != nullptr && wants_batch && gpu->timer_name() == "events" && !gpu->found_hidden_sync() &&
      !gpu->found_escaped_work()) {
    run_batch(state, *gpu, std::ssize(measured.samples.gpu));
  }
  summarize_ending(state, measured);
}

void standalone_session::record(nvbench::state& state, const measurement& measured) {
  if (measured.stopped_by == stop_reason::timeout) {
    for (const auto& line : timeout_texts(measured, state.get_settings())) warn(line);
  }
  summarize(state, measured);
  printer().process_samples(state);
  log(log_level::pass, pass_text(measured));
}

void standalone_session::run_batch(nvbench::state& state, gpu_sampler& source,
                                   std::int64_t cold_samples) {
  const auto batch =
      run_batches(source, state.get_settings(), std::max(state.get_min_samples(), cold_samples));
  if (batch.timed_out) {
    warn(
        formatted("The batch timed out after {:.3g} s, and keeps what it has", batch.wall_seconds));
  }
  summarize(state, batch);
  log(log_level::pass, pass_text(batch));
}

void standalone_session::after_timing(nvbench::state& state, const gpu_work& work) {
  const auto& samples = state.get_samples().back();
  if (const auto bytes = std::exchange(m_peak_memory, {})) summarize_peak_memory(state, *bytes);
  if (state.get_disable_blocking_kernel()) return;  // a floor needs the blocker

  const int gpu = device::current_device();
  const double floor = remembered(m_floors, std::pair(gpu, samples.timer),
                                  [&] { return time_of_empty_kernel(work, samples.timer); });
  summarize_timer_floor(state, samples.timer, floor);

  // This finds escaped work that is too short to outlast the timed stream.
  const double nothing =
      samples.timer == "events"
          ? remembered(m_times_of_nothing, gpu, [&] { return time_of_nothing(work); })
          : 0;
  if (stats::median(samples.gpu) < nothing + (floor - nothing) / 4) {
    warn(
        "The time is under that of an empty kernel, so nothing ran on the timed stream. If the "
        "work went to another stream, launch it on launch.get_stream().");
  }
}
}  // namespace photofinish::harness
