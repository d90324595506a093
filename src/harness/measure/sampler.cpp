#include "harness/measure/sampler.hpp"

#include "harness/isolation/watch.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace photofinish::harness {
namespace {
// How long a launcher may take to queue its work, beyond twice what it usually needs in all.
constexpr double hold_slack_seconds = 0.1;

// Idle streams answer in a few microseconds. The limit is for a kernel that never ends.
constexpr double least_escaped_seconds = 25e-6;
constexpr double longest_wait_for_streams = 0.05;

/// A launcher that throws must not leave the stream held.
struct release_on_exit {
  device::timed_stream* timer;
  ~release_on_exit() { timer->release(); }
};

[[noreturn]] void throw_timer_misuse(const std::string& fault) {
  throw std::runtime_error(
      "a launcher must call timer.start() and then timer.stop() once each, "
      "but this one " +
      fault);
}
}  // namespace

sampler::sampler(nvbench::detail::launcher_ref launcher, const nvbench::cuda_stream& stream,
                 clock_function clock)
    : m_launcher(launcher), m_launch(stream), m_clock(std::move(clock)) {}

void sampler::run_timed() {
  give_sign_of_life();
  m_phase = phase::before;
  m_launcher(m_launch, *this);
  if (m_phase == phase::before) throw_timer_misuse("never started the timer");
  if (m_phase == phase::inside) throw_timer_misuse("never stopped the timer");
}

void sampler::run_untimed() {
  give_sign_of_life();
  ignored_timer timer;
  m_launcher(m_launch, timer);
}

void sampler::start() {
  if (std::exchange(m_phase, phase::inside) != phase::before) throw_timer_misuse("started twice");
  enter_region();
}

void sampler::stop() {
  if (std::exchange(m_phase, phase::after) != phase::inside) {
    throw_timer_misuse("stopped a timer that was not running");
  }
  leave_region();
}

sample cpu_sampler::take() {
  run_timed();
  return {.cpu = m_seconds};
}

gpu_sampler::gpu_sampler(nvbench::detail::launcher_ref launcher, const nvbench::cuda_stream& stream,
                         clock_function clock, device::timed_stream& timer, gpu_sampling how)
    : sampler(launcher, stream, std::move(clock)), m_timer(&timer), m_how(std::move(how)) {}

void gpu_sampler::enter_region() {
  m_timer->evict_l2();
  m_timer->synchronize();
  if (m_how.before_region) m_how.before_region();
  m_started = now();
  if (m_holding) m_timer->hold(hold_limit());
  if (m_how.probes_clock) m_timer->probe_clock_before();
  m_timer->mark_start();
}

void gpu_sampler::leave_region() {
  m_timer->mark_stop();
  if (m_how.probes_clock) m_timer->probe_clock_after();
  m_timer->release();
  m_timer->synchronize();
  m_latest.cpu = (now() - m_started) / m_how.launches;
  if (m_watches_other_streams) watch_other_streams();
  m_latest.gpu = m_timer->elapsed() / m_how.launches;
  if (m_how.probes_clock) m_latest.sm_clock = m_timer->sm_clock();
  if (m_how.after_region) m_how.after_region();
}

/// One quiet look clears a launcher. After that, waiting keeps escaped work from piling up.
void gpu_sampler::watch_other_streams() {
  const double waited = m_timer->wait_for_all_streams(longest_wait_for_streams);
  if (waited >= least_escaped_seconds) ++m_escapes;
  m_watches_other_streams =
      found_escaped_work() ? waited < longest_wait_for_streams : waited >= least_escaped_seconds;
}

double gpu_sampler::hold_limit() const {
  if (m_how.hold_timeout < 0) return m_how.hold_timeout;
  return std::min(m_how.hold_timeout, hold_slack_seconds + 2 * m_usual_seconds);
}

sample gpu_sampler::take_one(bool held) {
  const release_on_exit guard{m_timer};
  m_holding = held;
  run_timed();
  return m_latest;
}

std::optional<sample> gpu_sampler::take_held() {
  const sample taken = take_one(true);
  return m_timer->hold_timed_out() ? std::nullopt : std::optional(taken);
}

sample gpu_sampler::warm_up() { return take_one(false); }

sample gpu_sampler::take() {
  if (!m_how.holds) return take_one(false);
  if (const auto taken = take_held()) return *taken;

  // The launcher may only be slow, or have loaded a kernel. Learn its pace and try once more.
  m_usual_seconds = take_one(false).cpu;
  if (const auto taken = take_held()) return *taken;

  m_how.holds = false;
  m_found_hidden_sync = true;
  return take_one(false);
}

double gpu_sampler::take_batch(std::int64_t launches) {
  const release_on_exit guard{m_timer};
  if (m_how.holds) m_timer->hold(hold_limit());
  m_timer->mark_start();
  for (std::int64_t launch = 0; launch < launches; ++launch) {
    // Holding more would overflow the driver's queue; two are enough to keep the GPU fed.
    if (launch == 2) m_timer->release();
    run_untimed();
  }
  m_timer->mark_stop();
  m_timer->release();
  m_timer->synchronize();
  return m_timer->elapsed();
}
}  // namespace photofinish::harness
