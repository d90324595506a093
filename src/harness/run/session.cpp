#include "harness/run/session.hpp"

#include "device/named_range.hpp"
#include "device/persisting_l2.hpp"
#include "harness/isolation/watch.hpp"
#include "harness/measure/output_checks.hpp"
#include "stats/estimators.hpp"
#include "support/format.hpp"
#include "support/units.hpp"
#include "support/wait.hpp"

#include <nvbench/benchmark_base.cuh>
#include <nvbench/device_manager.cuh>

void photofinish::harness::fail(nvbench::state& state, std::string reason) {
  state.get_outcome().failed = true;
  state.skip(std::move(reason));
}

namespace nvbench::detail {
namespace device = photofinish::device;
namespace harness = photofinish::harness;
using photofinish::formatted;

namespace {
/// A borrowed stream may be gone when its state ends, so its window cannot be removed that late.
struct window_remover {
  cudaStream_t stream;
  std::optional<cudaAccessPolicyWindow>* removed;
  ~window_remover() { *removed = device::remove_access_window(stream); }
};
}  // namespace

device::stream_timer& session::timer_on(const device_info& gpu) {
  gpu.set_active();
  auto& timer = m_timers[gpu.get_id()];
  if (timer && timer->is_stale()) std::ignore = timer.release();
  if (!timer) timer = std::make_unique<device::stream_timer>();
  return *timer;
}

void session::call_function(state& current) {
  const auto& function = current.get_benchmark().m_functions[current.get_type_config_index()];
  const auto& gpu = current.get_device();
  if (current.get_is_cpu_only()) return function(current);
  if (!gpu) {
    const auto& reason = device_manager::get().get_absence_reason();
    current.skip("needs a GPU: " + (reason.empty() ? "its list of devices is empty" : reason));
    return;
  }
  timer_on(*gpu);
  m_access_window.reset();
  const device::persisting_l2_scope persisting_l2;
  before_function(current);
  function(current);
  device::check(cudaDeviceSynchronize(), "ending the state");
  timer_on(*gpu);  // in case the function reset the device
}

void session::run(state& current) {
  const device::named_range range(current.get_short_description());
  auto& outcome = current.get_outcome();
  current.m_session = this;
  try {
    call_function(current);
    check_rate(current);
  } catch (const harness::state_abandoned&) {
    outcome.failed = false;
  } catch (const stop_runner_loop& stop) {
    current.skip(std::string("Stopped: ") + stop.what());
    outcome.stops_benchmark = true;
  } catch (const harness::wrong_output& fault) {
    harness::fail(current, std::string("Wrong output: ") + fault.what());
    outcome.wrong_output = true;
  } catch (const std::exception& error) {
    harness::fail(current, std::string("Unexpected error: ") + error.what());
  } catch (...) {
    harness::fail(current, "Unexpected error: an exception that is not a std::exception");
  }
  current.m_session = nullptr;
  current.m_inspections.clear();
  current.m_stream.reset();
  current.m_summaries.shrink_to_fit();

  if (current.is_skipped()) {
    log(current.has_failed() ? log_level::fail : log_level::skip, current.get_skip_reason());
  }
}

/// After the function, since benchmarks also count their bytes after `exec`.
void session::check_rate(const state& current) {
  const auto& gpu = current.get_device();
  if (!gpu || current.is_skipped() || current.get_samples().empty()) return;
  const auto& samples = current.get_samples().back();
  const auto bytes = current.get_global_memory_rw_bytes();
  if (samples.timer == "graph" && bytes <= gpu->get_l2_cache_size()) return;  // a warm cache
  const double rate = static_cast<double>(bytes) / photofinish::stats::mean(samples.gpu);
  const auto peak = static_cast<double>(gpu->get_global_memory_bus_bandwidth());
  if (peak == 0 || !(rate > peak)) return;
  warn(formatted(
      "{}B/s is beyond this GPU's peak of {}B/s. Either the byte counts are too high, or some of "
      "the work was not done or not timed.",
      photofinish::format_magnitude(rate), photofinish::format_magnitude(peak)));
}

void session::inspect_output(state& current) {
  current.m_has_launched = true;
  for (const auto& inspection : std::exchange(current.m_inspections, {})) inspection(current);
}

void session::exec(state& current, unsigned flags, launcher_ref launcher) try {
  if (const auto& gpu = current.get_device()) {
    auto& timer = timer_on(*gpu);
    exec_on_gpu(current, flags,
                {.launcher = launcher, .stream = &current.get_cuda_stream(), .timer = &timer});
  } else {
    exec_on_cpu(current, flags, launcher);
  }
  inspect_output(current);
} catch (const std::exception& error) {
  harness::announce_error(error.what());
  throw;
}

void session::exec_on_cpu(state& current, unsigned flags, launcher_ref launcher) {
  // Creating a stream would start CUDA, which a CPU-only benchmark must not need.
  const cuda_stream default_stream = make_cuda_stream_view(nullptr);
  const auto& chosen = current.get_cuda_stream_optional();
  harness::cpu_sampler source(launcher, chosen ? *chosen : default_stream, photofinish::now);
  if (!current.m_inspections.empty() && !current.get_run_once()) {
    source.warm_up();
    inspect_output(current);
  }
  measure(current, flags, source);
}

void session::exec_on_gpu(state& current, unsigned flags, const gpu_work& work) {
  work.timer->attach(*work.stream);
  if (m_access_window) device::restore_access_window(*work.stream, *m_access_window);
  const window_remover remover{.stream = *work.stream, .removed = &m_access_window};

  if (current.get_run_once()) {
    auto source = work.sampler({.holds = false,
                                .before_region = [] { device::switch_profiler(true); },
                                .after_region = [] { device::switch_profiler(false); }});
    measure(current, flags, source);
    return;
  }
  // One plain launch gives an output to look at, and loads kernels where that is still allowed.
  if (!current.m_inspections.empty() || current.is_cupti_required() ||
      current.get_timer() != "events" || current.get_benchmark().get_collects_peak_memory()) {
    work.sampler({}).warm_up();
  }
  before_timing(current, work);
  inspect_output(current);
  time_on_gpu(current, flags, work);
  after_timing(current, work);
}

void session::time_on_gpu(state& current, unsigned flags, const gpu_work& work) {
  const bool syncs = (flags & exec_tag::flag::sync) != 0;
  harness::gpu_sampling how{.holds = !syncs && !current.get_disable_blocking_kernel(),
                            .hold_timeout = current.get_blocking_kernel_timeout(),
                            .probes_clock = probes_clock(),
                            .timer = current.get_timer()};
  std::optional<harness::timed_work> timed;
  try {
    if (how.timer == "graph" && (syncs || (flags & exec_tag::flag::timer) != 0)) {
      throw device::unavailable("a graph cannot hold a launcher tagged sync or timer");
    }
    timed.emplace(work, how);
  } catch (const device::unavailable& why) {
    warn(formatted("Timing with events instead of {}: {}.", how.timer, why.what()));
    how.timer = "events";
    timed.emplace(work, how);
  }
  auto& source = timed->source();
  measure(current, flags, source);
  if (source.found_hidden_sync()) {
    warn(
        "The launcher waits for the GPU, so it was measured as if it had exec_tag::sync. "
        "Add that tag.");
  }
  if (source.found_escaped_work()) {
    warn(
        "Work on another stream outlasts the timed one, and is missing from the time. Launch on "
        "launch.get_stream(), or make that stream wait for the others.");
  }
}
}  // namespace nvbench::detail
