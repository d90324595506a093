#include "harness/run/session.hpp"

#include "support/wait.hpp"

#include <nvbench/benchmark_base.cuh>
#include <nvbench/device_manager.cuh>

namespace nvbench::detail {
namespace harness = photofinish::harness;

void session::prepare(const device_info& device) {
  device.set_active();
  m_timers.try_emplace(device.get_id());
}

void session::call_function(state& current) {
  const auto& device = current.get_device();
  if (device) {
    prepare(*device);
  } else if (!current.get_is_cpu_only()) {
    const auto& reason = device_manager::get().get_absence_reason();
    current.skip("needs a GPU: " + (reason.empty() ? "its list of devices is empty" : reason));
    return;
  }
  current.get_benchmark().m_functions[current.get_type_config_index()](current);
  if (device) photofinish::device::check(cudaDeviceSynchronize(), "ending the state");
}

bool session::run(state& current) {
  const auto fail = [&](const std::string& what) {
    current.m_failed = true;
    current.skip("Unexpected error: " + what);
  };
  bool go_on = true;
  current.m_session = this;
  try {
    call_function(current);
  } catch (const harness::state_abandoned&) {
    current.m_failed = false;
  } catch (const stop_runner_loop& stop) {
    current.skip(std::string("Stopped: ") + stop.what());
    go_on = false;
  } catch (const std::exception& error) {
    fail(error.what());
  } catch (...) {
    fail("an exception that is not a std::exception");
  }
  current.m_session = nullptr;
  current.m_stream.reset();
  current.m_summaries.shrink_to_fit();

  if (current.is_skipped()) {
    log(current.has_failed() ? log_level::fail : log_level::skip, current.get_skip_reason());
  }
  return go_on;
}

void session::exec(state& current, unsigned flags, launcher_ref launcher) {
  const auto& device = current.get_device();
  if (!device) {
    // Creating a stream would start CUDA, which a CPU-only benchmark must not need.
    const cuda_stream default_stream = make_cuda_stream_view(nullptr);
    const auto& chosen = current.get_cuda_stream_optional();
    harness::cpu_sampler source(launcher, chosen ? *chosen : default_stream, photofinish::now);
    measure(current, flags, source);
    return;
  }

  device->set_active();
  auto& timer = m_timers.at(device->get_id());
  timer.attach(current.get_cuda_stream());
  const bool may_hold = (flags & exec_tag::flag::sync) == 0;
  harness::gpu_sampler source(launcher, current.get_cuda_stream(), photofinish::now, timer,
                              {.enabled = may_hold && !current.get_disable_blocking_kernel(),
                               .timeout = current.get_blocking_kernel_timeout()});
  measure(current, flags, source);
  if (source.found_hidden_sync()) {
    warn(
        "The launcher waits for the GPU, so it was measured as if it had exec_tag::sync. "
        "Add that tag.");
  }
}
}  // namespace nvbench::detail
